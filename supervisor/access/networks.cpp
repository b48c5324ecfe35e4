#include "supervisor/access/networks.h"

#include <tuple>

#include "ipc/text.h"

namespace bsk {

bool is_allowed(const std::vector<Cidr>& networks, const IpAddress& address) {
  return networks.empty() || address.is_loopback() || is_listed(networks, address);
}

IpAddress choose_gateway_address(const std::vector<Interface>& interfaces, const std::vector<Cidr>& networks) {
  const std::vector link_local{*Cidr::parse("fe80::/10"), *Cidr::parse("169.254.0.0/16")};
  const auto merit = [&](const Interface& candidate) {
    return std::tuple{lower_case(candidate.name).starts_with("tailscale"), is_listed(networks, candidate.address),
                      candidate.address.is_v4()};
  };
  const Interface* best = nullptr;
  for (const Interface& candidate : interfaces) {
    if (candidate.address.is_loopback() || is_listed(link_local, candidate.address)) continue;
    if (!best || merit(candidate) > merit(*best)) best = &candidate;
  }
  return best ? best->address : IpAddress::loopback();
}

}  // namespace bsk

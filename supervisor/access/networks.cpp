#include "supervisor/access/networks.h"

#include <algorithm>
#include <tuple>

#include "ipc/text.h"

namespace bsk {
namespace {

constexpr int kV6Bits = 128;
constexpr int kV4Bits = 32;

bool is_listed(const std::vector<Cidr>& networks, const IpAddress& address) {
  return std::ranges::any_of(networks, [&](const Cidr& network) { return network.contains(address); });
}

}  // namespace

std::optional<Cidr> Cidr::parse(std::string_view text) {
  const auto address_text = text.substr(0, text.find('/'));
  const auto address = IpAddress::parse(address_text);
  const int width = address_text.find(':') == std::string_view::npos ? kV4Bits : kV6Bits;
  const auto length = address_text.size() == text.size() ? width : parse_integer(text.substr(address_text.size() + 1));
  if (!address || !length || *length < 0 || *length > width || text.find('-') != std::string_view::npos)
    return std::nullopt;
  const auto bits = static_cast<unsigned>(kV6Bits - width + *length);
  return Cidr{address->prefix(bits), bits};
}

// The families are kept apart, or ::/0 would let in all of IPv4 too.
bool Cidr::contains(const IpAddress& address) const {
  return address.is_v4() == base.is_v4() && address.prefix(bits) == base;
}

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

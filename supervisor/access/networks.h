// The allow-list of networks, and the address that a gateway picks for itself.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ipc/platform/network.h"

namespace bsk {

struct Cidr {
  IpAddress base;
  unsigned bits;  // counted in the IPv6 form

  // A bare address stands for itself. Host bits are ignored.
  static std::optional<Cidr> parse(std::string_view text);
  [[nodiscard]] bool contains(const IpAddress& address) const;
};

// Loopback always passes, and an empty list admits everyone.
bool is_allowed(const std::vector<Cidr>& networks, const IpAddress& address);

// Tailscale's, else one inside the networks, else any that is not loopback, else loopback.
IpAddress choose_gateway_address(const std::vector<Interface>& interfaces, const std::vector<Cidr>& networks);

}  // namespace bsk

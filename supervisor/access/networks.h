// The allow-list of networks, and the address that a gateway picks for itself.
#pragma once

#include <vector>

#include "ipc/platform/network.h"
#include "ipc/policy/cidr.h"

namespace bsk {

// Loopback always passes, and an empty list admits everyone.
bool is_allowed(const std::vector<Cidr>& networks, const IpAddress& address);

// Tailscale's, else one inside the networks, else any that is not loopback, else loopback.
IpAddress choose_gateway_address(const std::vector<Interface>& interfaces, const std::vector<Cidr>& networks);

}  // namespace bsk

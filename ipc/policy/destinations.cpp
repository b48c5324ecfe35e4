#include "ipc/policy/destinations.h"

#include <algorithm>

#include "ipc/policy/hosts.h"
#include "ipc/text.h"

namespace bsk {
namespace {

using Ranges = std::initializer_list<std::string_view>;

bool is_within(Ranges ranges, const IpAddress& address) {
  return std::ranges::any_of(ranges, [&](std::string_view range) { return Cidr::parse(range)->contains(address); });
}

// These IPv6 forms lead to the IPv4 address in their last four bytes. :: and ::1 do not.
IpAddress carried_by(const IpAddress& address) {
  const auto& bytes = address.bytes;
  if (!is_within({"::/96", "64:ff9b::/96"}, address) || is_within({"::/127"}, address)) return address;
  return IpAddress::v4({bytes[12], bytes[13], bytes[14], bytes[15]});
}

bool is_forbidden(std::string_view host, const std::vector<Cidr>& exceptions) {
  const auto address = address_of_host(host);
  if (!address) return host == "metadata.google.internal" || host == "metadata.azure.internal";
  return is_within({"169.254.0.0/16", "100.100.100.200", "fc00::/7", "fe80::/10"}, carried_by(*address)) &&
         !is_listed(exceptions, *address);
}

bool is_private(std::string_view host) {
  const auto address = address_of_host(host);
  if (!address) return pattern_covers("*.localhost", host);
  return is_within({"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12",
                    "192.168.0.0/16", "::/127", "fc00::/7", "fe80::/10"},
                   carried_by(*address));
}

Error address_refused(std::string message, std::string hint) {
  return Error{Code::permission_denied, std::move(message), std::move(hint)}.because("address_not_allowed");
}

}  // namespace

Status check_destination(std::string_view url, const std::optional<Grant>& grant, const std::vector<Cidr>& exceptions) {
  const auto host = host_of_url(url);
  if (host && is_forbidden(*host, exceptions))
    return address_refused(cat(quoted(*host), " is a cloud metadata, link-local or unique local address"),
                           "the gateway's owner can allow a range with --allow-address");
  if (!grant || (host && (grant->names(*host) || !is_ascii(*host)))) return kOk;
  if (!grant->domains.empty())
    return Error{Code::permission_denied, cat(quoted(host.value_or(std::string(url))), " is outside your domains"),
                 grant->domains_hint()}
        .because("domain_not_allowed");
  if (grant->public_only && host && is_private(*host))
    return address_refused(cat(quoted(*host), " is a private address, which a tunnel does not reach"),
                           "the gateway's owner can name it with --domain when pairing");
  return kOk;
}

}  // namespace bsk

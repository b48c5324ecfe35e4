// Where a caller may send a browser, as far as the URL's text shows. The extension checks where a name really leads.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ipc/policy/cidr.h"
#include "ipc/policy/grant.h"

namespace bsk {

// For an http or https URL. Cloud metadata and link-local addresses are refused to everyone, unless in `exceptions`.
Status check_destination(std::string_view url, const std::optional<Grant>& grant = {},
                         const std::vector<Cidr>& exceptions = {});

}  // namespace bsk

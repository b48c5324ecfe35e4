// What the text of an option means.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ipc/commands/check.h"
#include "ipc/result.h"

namespace bsk::cli {

// For an option that takes a value, given once or more.
Result<Json> value_of(const Param& option, const std::vector<std::string>& texts);

// Adds the scheme that people leave out: http for an address, a port or a local name, and https otherwise.
std::string with_scheme(std::string_view url);

}  // namespace bsk::cli

// What a caller may ask of this browser.
#pragma once

#include <string>

#include "ipc/calls/call.h"
#include "ipc/commands/row.h"

namespace bsk {

// The row's own checks, the rule on URL schemes, and whether this extension can do what is asked.
Status check_call(const Command& command, const Call& call, bool extension_is_native);

// Scheme, host and port, with no user name, password or path. Only the scheme for other kinds of URL.
std::string origin_of(std::string_view url);

}  // namespace bsk

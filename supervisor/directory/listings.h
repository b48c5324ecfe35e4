// The directory as agents see it.
#pragma once

#include "supervisor/directory/directory.h"

namespace bsk {

// Those that are connected, the longest first.
Json list_browsers(const Directory& directory, const Caller& viewer);
Json list_version_skew(const Directory& directory, const Caller& viewer);
Json list_sessions(const Directory& directory, const Caller& viewer);

}  // namespace bsk

// The supervisor's state files: one JSON object each, with a version.
#pragma once

#include <filesystem>
#include <functional>

#include "ipc/platform/files.h"

namespace bsk {

// Where a part of the supervisor keeps what must outlive a restart.
using Store = std::function<Status(Json state)>;

// An empty object if there is no file yet.
Result<Json> load_state(const std::filesystem::path& path, std::int64_t latest_version = 1);
// A state that names no version is in version 1.
Store store_at(std::filesystem::path path, Durability durability);

}  // namespace bsk

// What `bsk update` needs of the system.
#pragma once

#include <filesystem>
#include <string>

#include "ipc/result.h"

namespace bsk::cli {

// As manifests name it: linux, darwin or windows.
std::string_view release_system();
// The program that unpacks this system's release, given `-xf ARCHIVE -C FOLDER`.
std::string release_unpacker();

// Each takes the other's content, even while programs in them run. On failure neither has changed.
Status exchange_folders(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace bsk::cli

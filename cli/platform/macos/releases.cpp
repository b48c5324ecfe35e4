#include "cli/platform/releases.h"

#include <cstdio>

#include "ipc/platform/posix/posix.h"

namespace bsk::cli {

std::string_view release_system() { return "darwin"; }

std::string release_unpacker() { return "tar"; }

Status exchange_folders(const std::filesystem::path& one, const std::filesystem::path& other) {
  if (::renamex_np(one.c_str(), other.c_str(), RENAME_SWAP) == 0) return kOk;
  return posix::failure(cat("cannot swap ", one.string(), " in one step"));
}

}  // namespace bsk::cli

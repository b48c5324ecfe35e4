#include "cli/platform/folders.h"

#include "ipc/platform/process.h"
#include "ipc/text.h"

namespace bsk::cli {

std::filesystem::path application_folder(std::string_view name) { return user_folder() / cat('.', name); }

}  // namespace bsk::cli

#pragma once

#include "ipc/platform/files.h"

namespace bsk::win32 {

// This user's token at low integrity and with no privilege. It opens only what every user may open, which takes in
// the system's libraries and leaves out the user's files, the gateway's among them.
Result<File> make_restricted_token();

}  // namespace bsk::win32

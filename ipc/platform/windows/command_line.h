#pragma once

#include <string>

#include "ipc/platform/process.h"

namespace bsk::win32 {

// One string, from which the C runtime gets the same arguments back.
std::wstring command_line_for(const Launch& launch);
// Sorted NAME=value entries, each ended by a NUL.
std::wstring environment_for(const Launch& launch);

}  // namespace bsk::win32

// Every method that the extension serves for a session. Flags, help, the worker's checks and the extension's types all
// come from here.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ipc/commands/row.h"

namespace bsk {

std::span<const Command* const> all_commands();

// Null when there is no such method.
const Command* find_command(std::string_view method);

std::vector<std::string_view> choices_of(const Param& param);

}  // namespace bsk

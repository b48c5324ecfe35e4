// Replacing this process, and ending others.
#pragma once

#include <string>

#include "ipc/platform/process.h"

namespace bsk::cli {

// Runs the program in place of this one, with the same streams. Returns only if it cannot.
Error become(const Launch& launch);
void forget_variable(const char* name);

// Empty once the process has ended. An id from a file may have been reused, so check this before acting on one.
std::string command_line_of(Pid pid);
// As its Quit command would. A browser that is only asked to end loses its latest cookies.
void ask_browser_to_quit(Pid pid);
void ask_to_end(Pid pid);
void force_to_end(Pid pid);

// Does not reap it, so its id stays taken.
bool has_ended(Pid child);
// For a detached child: ends whatever it started too.
void kill_group_of(Pid child);

}  // namespace bsk::cli

// Starting processes in ways that only Windows has.
#pragma once

#include "ipc/platform/windows/win32.h"

namespace bsk::win32 {

// Every child has a job of its own, which also holds whatever the child starts.
struct Restraints {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  DWORD forbidden_ui = 0;
  HANDLE token = nullptr;  // this process's own, if null
  const wchar_t* folder = nullptr;
};
Result<Pid> start_restrained(const Launch& launch, const Restraints& restraints);

struct Child {
  File process;
  File job;
};
// Null unless this process started it and has yet to reap it.
const Child* find_child(Pid pid);

}  // namespace bsk::win32

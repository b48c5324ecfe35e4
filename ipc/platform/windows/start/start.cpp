// Part of every program, and run before its main().
#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "ipc/platform/windows/win32.h"

// An argument such as the selector `*` is not a pattern of file names.
extern "C" {
int _dowildcard = 0;
}

namespace {

[[gnu::constructor]] void start_program() {
  WSADATA winsock{};
  ::WSAStartup(MAKEWORD(2, 2), &winsock);
  // Another of bsk's programs reads these lines.
  ::_setmode(::_fileno(stderr), _O_BINARY);
  // Nobody would see a daemon's message box, or close it.
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

}  // namespace

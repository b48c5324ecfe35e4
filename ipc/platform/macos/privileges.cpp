#include "ipc/platform/macos/privileges.h"

#include <sys/types.h>

#include <sys/ptrace.h>
#include <sys/resource.h>

#include "ipc/platform/posix/posix.h"

// <sandbox.h> calls these deprecated, but nothing else confines a program that is not an app bundle.
extern "C" int sandbox_init(const char* profile, std::uint64_t flags, char** explanation);
extern "C" void sandbox_free_error(char* explanation);

namespace bsk {

Status forbid_core_dumps() {
  const rlimit none{0, 0};
  if (::setrlimit(RLIMIT_CORE, &none) != 0) return posix::failure("cannot turn off core dumps");
  if (::ptrace(PT_DENY_ATTACH, 0, nullptr, 0) != 0) return posix::failure("cannot refuse debuggers");
  return kOk;
}

Status enter_profile(const char* profile) {
  char* explanation = nullptr;
  if (sandbox_init(profile, 0, &explanation) == 0) return kOk;
  Error error{Code::local, cat("cannot enter the sandbox: ", explanation ? explanation : "no cause was given")};
  sandbox_free_error(explanation);
  return error;
}

}  // namespace bsk

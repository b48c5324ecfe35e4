#include "ipc/platform/process.h"

#include <pwd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace bsk {

Pid own_pid() { return ::getpid(); }

std::filesystem::path sibling_program(std::string_view name) { return own_program().parent_path() / name; }

std::filesystem::path user_folder() {
  if (const auto home = environment_value("HOME")) return *home;
  const passwd* user = ::getpwuid(::geteuid());
  return user ? user->pw_dir : "/";
}

std::optional<std::string> environment_value(const char* name) {
  const char* value = std::getenv(name);
  if (!value || *value == '\0') return std::nullopt;
  return value;
}

Ending reap(Pid child) {
  int status = 0;
  while (::waitpid(static_cast<pid_t>(child), &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.status = WEXITSTATUS(status)};
}

void kill_child(Pid child) { ::kill(static_cast<pid_t>(child), SIGKILL); }

}  // namespace bsk

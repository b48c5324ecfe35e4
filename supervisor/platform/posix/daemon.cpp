#include "supervisor/platform/daemon.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "ipc/platform/posix/posix.h"

namespace bsk {
namespace {

namespace fs = std::filesystem;

// The folder changes hands last, so that the user cannot swap things in it while root is at work there.
Status give_folder(const fs::path& folder, const passwd& user) {
  struct stat facts {};
  if (::lstat(folder.c_str(), &facts) == 0 && facts.st_uid == user.pw_uid) return kOk;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (!entry.is_symlink(ignored) && entry.is_directory(ignored)) {
      if (auto given = give_folder(entry.path(), user); !given) return given;
    } else if (::lchown(entry.path().c_str(), user.pw_uid, user.pw_gid) != 0) {
      return posix::failure(cat("cannot give ", entry.path().string(), " to ", user.pw_name));
    }
  }
  if (::lchown(folder.c_str(), user.pw_uid, user.pw_gid) != 0)
    return posix::failure(cat("cannot give ", folder.string(), " to ", user.pw_name));
  return kOk;
}

}  // namespace

std::optional<std::string> take_from_environment(const char* name) {
  char* value = std::getenv(name);
  if (!value || *value == '\0') return std::nullopt;
  std::string taken = value;
  std::fill_n(value, taken.size(), '\0');
  return taken;
}

void prepare_process() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  constexpr rlim_t kPlenty = 1 << 18;
  files.rlim_cur = std::min(files.rlim_max, kPlenty);
  ::setrlimit(RLIMIT_NOFILE, &files);
  ::umask(077);
  std::signal(SIGPIPE, SIG_IGN);
  // Whoever started us may have had it ignored, which would let a worker's pid be reused before we have reaped it.
  std::signal(SIGCHLD, SIG_DFL);
}

Result<fs::path> place_daemon_file(const Home& home) {
  const fs::path target = home.gateway().filename() / home.daemon_file().filename();
  ::unlink(home.daemon_file().c_str());
  if (::symlink(target.c_str(), home.daemon_file().c_str()) != 0)
    return posix::failure(cat("cannot write ", home.daemon_file().string()));
  return target.filename();
}

Status become_user(const std::string& name, const Home& home, const std::vector<fs::path>& sockets) {
  const passwd* user = ::getpwnam(name.c_str());
  if (!user) return Error{Code::local, cat("there is no user ", quoted(name)), "create it, or leave out --user"};
  if (user->pw_uid == ::geteuid()) return kOk;
  if (::geteuid() != 0) return Error{Code::local, "only root can change user", "start as root, or leave out --user"};
  if (auto given = give_folder(home.gateway(), *user); !given) return given;
  for (const auto& socket : sockets)
    if (::lchown(socket.c_str(), user->pw_uid, user->pw_gid) != 0)
      return posix::failure(cat("cannot give ", socket.string(), " to ", name));
  if (::setgroups(0, nullptr) != 0 || ::setgid(user->pw_gid) != 0 || ::setuid(user->pw_uid) != 0)
    return posix::failure(cat("cannot change to the user ", name));
  return kOk;
}

void release_standard_error() {
  const File null_device{::open("/dev/null", O_WRONLY | O_CLOEXEC)};
  ::dup2(static_cast<int>(null_device.native()), STDERR_FILENO);
}

std::list<Watch> watch_signals(EventLoop& loop, const std::function<void()>& stop,
                               const std::function<void()>& reload) {
  std::list<Watch> watches;
  watches.emplace_back(loop, SIGTERM, stop);
  watches.emplace_back(loop, SIGINT, stop);
  watches.emplace_back(loop, SIGHUP, reload);
  return watches;
}

}  // namespace bsk

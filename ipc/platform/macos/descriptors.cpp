// macOS cannot set these flags as it makes a descriptor. bsk has one thread, so no fork can come in between.
#include <fcntl.h>
#include <libproc.h>
#include <unistd.h>

#include <algorithm>

#include "ipc/platform/posix/posix.h"

namespace bsk::posix {
namespace {

void close_on_exec(int descriptor) { ::fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

int prepared(int socket) {
  if (socket < 0) return socket;
  close_on_exec(socket);
  ::fcntl(socket, F_SETFL, O_NONBLOCK);
  const int yes = 1;
  ::setsockopt(socket, SOL_SOCKET, SO_NOSIGPIPE, &yes, sizeof yes);
  return socket;
}

}  // namespace

Socket open_socket(int family) { return Socket{prepared(::socket(family, SOCK_STREAM, 0))}; }

Socket accept_socket(const Socket& listener, sockaddr_storage& peer) {
  socklen_t size = sizeof peer;
  return Socket{prepared(::accept(fd_of(listener), reinterpret_cast<sockaddr*>(&peer), &size))};
}

bool open_socket_pair(int (&ends)[2]) {
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return false;
  std::ranges::for_each(ends, prepared);
  return true;
}

bool open_pipe(int (&ends)[2]) {
  if (::pipe(ends) != 0) return false;
  std::ranges::for_each(ends, close_on_exec);
  return true;
}

// Only a worker receives descriptors, and it can start no program that would inherit them.
ssize_t receive_message(const Socket& channel, msghdr& message) { return ::recvmsg(fd_of(channel), &message, 0); }

std::optional<uid_t> peer_user(const Socket& connection) {
  uid_t user = 0;
  gid_t group = 0;
  return ::getpeereid(fd_of(connection), &user, &group) == 0 ? std::optional{user} : std::nullopt;
}

void close_on_exec_from(int first) {
  // Asked for no list, the kernel gives the size of one for the whole table, which is far below the limit on files.
  const int bytes = ::proc_pidinfo(::getpid(), PROC_PIDLISTFDS, 0, nullptr, 0);
  const int end = bytes > 0 ? bytes / static_cast<int>(sizeof(proc_fdinfo)) : ::getdtablesize();
  for (int descriptor = first; descriptor < end; ++descriptor) close_on_exec(descriptor);
}

// macOS will not run /dev/fd/N.
std::string path_of_open_program(int /*descriptor*/) { return {}; }

}  // namespace bsk::posix

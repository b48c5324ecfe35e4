// Stands in for bsk-worker. It joins its channel to the first socket that it is passed, the browser's, so that a test
// can speak to the supervisor as a worker. It keeps every later socket, and SIGUSR1 makes it spin.
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <string>

namespace {

constexpr int kChannel = 3;

// Exits when the other end has closed.
std::string receive(int from, int& first_passed) {
  std::array<char, 64 << 10> bytes{};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  iovec part{bytes.data(), bytes.size()};
  msghdr message{nullptr, 0, &part, 1, control.data(), control.size(), 0};
  const ssize_t count = ::recvmsg(from, &message, 0);
  if (count <= 0) ::_exit(0);
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&message); rights && first_passed < 0)
    std::memcpy(&first_passed, CMSG_DATA(rights), sizeof first_passed);
  return {bytes.data(), static_cast<std::size_t>(count)};
}

void send_all(int to, const std::string& bytes) { ::send(to, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

}  // namespace

int main() {
  std::signal(SIGUSR1, [](int) {
    while (::getpid() > 0) continue;
  });
  int test = -1;
  std::string early;
  ::fcntl(kChannel, F_SETFL, 0);
  while (test < 0) early += receive(kChannel, test);
  ::fcntl(test, F_SETFL, 0);
  send_all(test, early);
  for (std::array<pollfd, 2> ends{{{kChannel, POLLIN, 0}, {test, POLLIN, 0}}}; ::poll(ends.data(), 2, -1) > 0;) {
    if (ends[0].revents != 0) send_all(test, receive(kChannel, test));
    if (ends[1].revents != 0) send_all(kChannel, receive(test, test));
  }
}

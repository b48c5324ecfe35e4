#include "ipc/platform/socket.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "ipc/platform/posix/posix.h"

namespace bsk {
namespace {

using posix::fd_of;

Moved moved(ssize_t count) {
  if (count > 0) return {static_cast<std::size_t>(count)};
  return {0, count == 0 || (errno != EAGAIN && errno != EINTR)};
}

// A message with room for one descriptor.
struct Carrier {
  Carrier(const char* bytes, std::size_t size) : part{const_cast<char*>(bytes), size} {
    message.msg_iov = &part;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = CMSG_SPACE(sizeof(int));
  }

  iovec part;
  // Enough for CMSG_SPACE, which is not a constant everywhere.
  alignas(cmsghdr) std::array<char, 2 * sizeof(cmsghdr)> control{};
  msghdr message{};
};

}  // namespace

Socket::~Socket() {
  if (*this) ::close(static_cast<int>(native_));
}

Moved read_some(const Socket& socket, std::span<char> into) {
  return moved(::recv(fd_of(socket), into.data(), into.size(), 0));
}

Moved write_some(const Socket& socket, std::string_view bytes) {
  return moved(::send(fd_of(socket), bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

void end_writing(const Socket& socket) { ::shutdown(fd_of(socket), SHUT_WR); }

Waited wait_for(const Socket& socket, Direction direction, Millis limit) {
  pollfd watched{fd_of(socket), direction == Direction::read ? short{POLLIN} : short{POLLOUT}, 0};
  const int ready = ::poll(&watched, 1, static_cast<int>(std::clamp<std::int64_t>(limit.count(), 0, INT32_MAX)));
  if (ready < 0) return Waited::interrupted;
  return ready == 0 ? Waited::timed_out : Waited::ready;
}

Result<std::string> issue_ticket(const Socket& /*passenger*/, std::int64_t /*receiver_pid*/) { return std::string{}; }

Moved write_carrying(const Socket& channel, std::string_view bytes, const Socket& passenger) {
  Carrier carrier(bytes.data(), bytes.size());
  cmsghdr* rights = CMSG_FIRSTHDR(&carrier.message);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  const int descriptor = fd_of(passenger);
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  return moved(::sendmsg(fd_of(channel), &carrier.message, MSG_NOSIGNAL));
}

Moved read_carried(const Socket& channel, std::span<char> into, std::deque<Socket>& arrived) {
  Carrier carrier(into.data(), into.size());
  const Moved got = moved(posix::receive_message(channel, carrier.message));
  if (got.bytes == 0) return got;
  // A read stops after bytes that carry a descriptor, so there is one at most.
  const cmsghdr* rights = CMSG_FIRSTHDR(&carrier.message);
  if (rights && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == CMSG_LEN(sizeof(int))) {
    int descriptor = -1;
    std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
    arrived.emplace_back(descriptor);
  } else if ((carrier.message.msg_flags & MSG_CTRUNC) != 0) {
    // With a full descriptor table the kernel delivers the bytes and drops the socket.
    arrived.emplace_back();
  }
  return got;
}

Socket redeem_ticket(std::string_view /*ticket*/, std::deque<Socket>& arrived) {
  if (arrived.empty()) return {};
  Socket first = std::move(arrived.front());
  arrived.pop_front();
  return first;
}

}  // namespace bsk

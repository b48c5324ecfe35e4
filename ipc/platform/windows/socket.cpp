#include "ipc/platform/socket.h"

#include <algorithm>
#include <cstring>

#include "ipc/platform/windows/win32.h"

namespace bsk {
namespace {

using win32::handle_of;

// Windows accepts a send of any size whole and keeps it in the kernel, which would hide a slow reader's backlog.
constexpr std::size_t kLargestSend = 256 << 10;
// Ctrl-C does not cut select() short.
constexpr Millis kWaitSlice = 100ms;

Moved moved(int count) {
  if (count > 0) return {static_cast<std::size_t>(count)};
  return {0, count == 0 || ::WSAGetLastError() != WSAEWOULDBLOCK};
}

// WSAPoll misses a failed connect on older systems. select() reports it as an exception.
int select_one(const Socket& socket, Direction direction, Millis limit) {
  fd_set ready{1, {handle_of(socket)}};
  fd_set failed = ready;
  timeval wait{0, static_cast<long>(limit / 1us)};
  return direction == Direction::read ? ::select(0, &ready, nullptr, nullptr, &wait)
                                      : ::select(0, nullptr, &ready, &failed, &wait);
}

}  // namespace

Socket win32::adopt_socket(SOCKET handle) {
  if (handle == INVALID_SOCKET) return {};
  u_long yes = 1;
  ::ioctlsocket(handle, FIONBIO, &yes);
  ::SetHandleInformation(reinterpret_cast<HANDLE>(handle), HANDLE_FLAG_INHERIT, 0);
  return Socket{static_cast<std::intptr_t>(handle)};
}

Socket::~Socket() {
  if (*this) ::closesocket(handle_of(*this));
}

Moved read_some(const Socket& socket, std::span<char> into) {
  return moved(::recv(handle_of(socket), into.data(), static_cast<int>(into.size()), 0));
}

Moved write_some(const Socket& socket, std::string_view bytes) {
  return moved(::send(handle_of(socket), bytes.data(), static_cast<int>(std::min(bytes.size(), kLargestSend)), 0));
}

void end_writing(const Socket& socket) { ::shutdown(handle_of(socket), SD_SEND); }

Waited wait_for(const Socket& socket, Direction direction, Millis limit) {
  for (const unsigned requests = win32::end_requests(); requests == win32::end_requests(); limit -= kWaitSlice) {
    // After a failure, the read or write that follows says what is wrong.
    if (select_one(socket, direction, std::clamp(limit, 0ms, kWaitSlice)) != 0) return Waited::ready;
    if (limit <= kWaitSlice) return Waited::timed_out;
  }
  return Waited::interrupted;
}

Result<std::string> issue_ticket(const Socket& passenger, std::int64_t receiver_pid) {
  WSAPROTOCOL_INFOW ticket{};
  if (::WSADuplicateSocketW(handle_of(passenger), static_cast<DWORD>(receiver_pid), &ticket) != 0)
    return win32::failure("cannot pass the connection to a worker", "try again");
  return std::string(reinterpret_cast<const char*>(&ticket), sizeof ticket);
}

Moved write_carrying(const Socket& channel, std::string_view bytes, const Socket& /*passenger*/) {
  return write_some(channel, bytes);
}

Moved read_carried(const Socket& channel, std::span<char> into, std::deque<Socket>& /*arrived*/) {
  return read_some(channel, into);
}

Socket redeem_ticket(std::string_view ticket, std::deque<Socket>& /*arrived*/) {
  WSAPROTOCOL_INFOW protocol{};
  if (ticket.size() != sizeof protocol) return {};
  std::memcpy(&protocol, ticket.data(), sizeof protocol);
  return win32::adopt_socket(
      ::WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, &protocol, 0, WSA_FLAG_OVERLAPPED));
}

}  // namespace bsk

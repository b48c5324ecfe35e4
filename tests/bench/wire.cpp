#include "tests/bench/wire.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <array>

#include "tests/bench/measure.h"

namespace bsk::bench {
namespace {
constexpr timeval kLongestSilence{60, 0};
constexpr int kPollLimitMs = 100;
}  // namespace

Wire::Wire(Socket socket, std::size_t first_buffer_bytes)
    : socket_(std::move(socket)), buffer_(first_buffer_bytes, '\0') {
  require(::fcntl(descriptor(), F_SETFL, 0) == 0, "cannot make a socket block");
  ::setsockopt(descriptor(), SOL_SOCKET, SO_RCVTIMEO, &kLongestSilence, sizeof kLongestSilence);
}

void Wire::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const Moved sent = write_some(socket_, bytes);
    require(!sent.ended, "a peer stopped reading");
    bytes.remove_prefix(sent.bytes);
  }
}

bool Wire::read() {
  if (start_ == end_) start_ = end_ = 0;
  if (end_ == buffer_.size()) buffer_.resize(2 * end_);
  const Moved got = read_some(socket_, std::span{buffer_}.subspan(end_));
  end_ += got.bytes;
  return got.bytes > 0;
}

std::string_view Wire::take(std::size_t count) {
  const auto taken = unread().substr(0, count);
  start_ += count;
  return taken;
}

std::string_view Wire::read_through(std::string_view ending) {
  for (std::size_t searched = 0;;) {
    const std::size_t found = unread().find(ending, searched);
    if (found != std::string_view::npos) return take(found + ending.size());
    searched = unread().size() - std::min(unread().size(), ending.size());
    require(read(), "the gateway closed a connection, or fell silent");
  }
}

Poller::Poller() : epoll_(::epoll_create1(EPOLL_CLOEXEC)) {}

void Poller::watch(const Wire& wire, std::size_t number) const {
  epoll_event event{.events = EPOLLIN, .data = {.u64 = number}};
  require(::epoll_ctl(static_cast<int>(epoll_.native()), EPOLL_CTL_ADD, wire.descriptor(), &event) == 0,
          "cannot watch a socket");
}

std::vector<std::size_t> Poller::ready() const {
  std::array<epoll_event, 64> events{};
  const int count = ::epoll_wait(static_cast<int>(epoll_.native()), events.data(), events.size(), kPollLimitMs);
  std::vector<std::size_t> numbers;
  for (const epoll_event& event : std::span{events}.first(std::max(count, 0))) numbers.push_back(+event.data.u64);
  return numbers;
}

}  // namespace bsk::bench

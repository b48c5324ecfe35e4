// Blocking sockets that do as little as they can, so that the figures are the gateway's and not its peers'.
#pragma once

#include <string>
#include <vector>

#include "ipc/platform/socket.h"

namespace bsk::bench {

class Wire {
 public:
  explicit Wire(Socket socket, std::size_t first_buffer_bytes = 4096);

  [[nodiscard]] int descriptor() const { return static_cast<int>(socket_.native()); }
  void write(std::string_view bytes) const;
  // Waits for some bytes, and adds them to `unread`. False once the peer has gone or fallen silent.
  bool read();
  [[nodiscard]] std::string_view unread() const { return std::string_view{buffer_}.substr(start_, end_ - start_); }
  // The view lasts until the next read.
  std::string_view take(std::size_t count);
  std::string_view read_through(std::string_view ending);

 private:
  Socket socket_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
};

// Tells which of many wires has something to read.
class Poller {
 public:
  Poller();

  void watch(const Wire& wire, std::size_t number) const;
  // The numbers of those that are ready, or none after a short while.
  [[nodiscard]] std::vector<std::size_t> ready() const;

 private:
  Socket epoll_;
};

}  // namespace bsk::bench

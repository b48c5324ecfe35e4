// The least that anything between an agent and a browser can cost: a process that copies bytes from a Unix socket to a
// TCP connection and back.
#pragma once

#include "ipc/platform/process.h"
#include "ipc/platform/socket.h"

namespace bsk::bench {

class Relay {
 public:
  Relay();
  Relay(const Relay&) = delete;
  ~Relay();

  Socket agents_end;
  Socket browsers_end;

 private:
  Pid pid_ = 0;
};

// The relay's own process, which is this program again. It has the two sockets as descriptors 0 and 1.
int run_relay();
inline constexpr std::string_view kRelayArgument = "--as-relay";

}  // namespace bsk::bench

#include "tests/bench/relay.h"

#include <array>

#include "ipc/platform/network.h"
#include "tests/bench/measure.h"
#include "tests/bench/wire.h"

namespace bsk::bench {

Relay::Relay() {
  const Socket listener = must(listen_tcp({IpAddress::loopback(), 0}));
  browsers_end = must(connect_tcp("127.0.0.1", port_of(listener), 5s));
  const Socket to_browser = must(accept_from(listener)).socket;
  auto [outer, to_agent] = must(socket_pair());
  agents_end = std::move(outer);
  pid_ = must(start_process({.program = own_program(),
                             .arguments = {std::string(kRelayArgument)},
                             .handles = {to_agent.native(), to_browser.native()}}));
}

Relay::~Relay() {
  kill_child(pid_);
  reap(pid_);
}

int run_relay() {
  constexpr std::size_t kBufferBytes = 256 << 10;
  std::array wires{Wire(Socket(0), kBufferBytes), Wire(Socket(1), kBufferBytes)};
  const Poller poller;
  for (const std::size_t side : {0, 1}) poller.watch(wires.at(side), side);
  for (;;) {
    for (const std::size_t side : poller.ready()) {
      Wire& from = wires.at(side);
      if (!from.read()) return 0;
      wires.at(1 - side).write(from.take(from.unread().size()));
    }
  }
}

}  // namespace bsk::bench

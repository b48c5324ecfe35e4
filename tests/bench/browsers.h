// Scripted extensions, which answer every call at once.
#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "tests/bench/wire.h"

namespace bsk::bench {

// The value of the expression "large" has this size. Any other expression gives 2.
inline constexpr std::size_t kLargeResultBytes = 8 << 20;

// A gateway speaks WebSocket to a browser, and a relay passes on the agent's lines.
enum class Framing : std::uint8_t { websocket, lines };

// A wire on which the gateway has admitted a browser.
Wire join_as_browser(std::uint16_t port, const std::string& instance_id, std::string_view token);

// Serves all the wires from one thread, for as long as it lives.
class Browsers {
 public:
  Browsers(std::vector<Wire> wires, Framing framing);
  Browsers(Wire wire, Framing framing);
  ~Browsers();

 private:
  void serve();
  void answer(const Wire& wire, std::string_view request);

  std::vector<Wire> wires_;
  Framing framing_;
  std::string large_ending_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace bsk::bench

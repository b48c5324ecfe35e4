// What the unit tests and the fuzzers share.
#pragma once

#include <filesystem>
#include <string>

#include "ipc/crypto/secrets.h"
#include "ipc/json/read.h"
#include "ipc/loop/scheduler.h"
#include "ipc/wire/websocket.h"

namespace bsk::testing_support {

inline Json json(std::string text) { return *parse_json(std::move(text)); }

// "ok", or the error's code and reason.
template <typename T>
std::string refusal_of(const Result<T>& result) {
  if (result) return "ok";
  const Error& error = result.error();
  return std::string(name_of(error.code)) + (error.reason().empty() ? "" : "/" + error.reason());
}

struct ManualTime {
  Instant now = Instant{} + 24h;
  Scheduler timers{[this] { return now; }};

  void advance(Millis by) {
    const Instant end = now + by;
    for (auto due = timers.next_due(); due && *due <= end; due = timers.next_due()) {
      now = *due;
      timers.run_due();
    }
    now = end;
  }
};

struct ScratchFolder {
  std::filesystem::path path = std::filesystem::temp_directory_path() / ("bsk-test-" + random_hex(6));

  ScratchFolder() { std::filesystem::create_directory(path); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

// A frame as a client sends it. Its mask of zeros leaves the payload as it is.
inline std::string client_frame(Opcode opcode, std::string_view payload, bool final = true) {
  std::string frame = websocket_head(opcode, payload.size());
  if (!final) frame[0] = static_cast<char>(opcode);
  frame[1] = static_cast<char>(frame[1] | '\x80');
  return frame.append(4, '\0').append(payload);
}

inline std::string upgrade_request(const std::string& origin = "chrome-extension://" + std::string(32, 'a')) {
  return "GET / HTTP/1.1\r\nHost: gateway\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nOrigin: " + origin +
         "\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
}

}  // namespace bsk::testing_support

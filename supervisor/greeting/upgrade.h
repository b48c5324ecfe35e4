// The HTTP request that opens an extension's WebSocket.
#pragma once

#include <string>
#include <string_view>

namespace bsk {

struct UpgradeAnswer {
  std::string response;
  bool is_upgraded = false;
  std::string_view refusal{};  // its cause, if the request was refused
};

// `head` ends with its blank line.
UpgradeAnswer answer_upgrade(std::string_view head);

}  // namespace bsk

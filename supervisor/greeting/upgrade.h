// The HTTP request that opens an extension's WebSocket.
#pragma once

#include <string>
#include <string_view>

#include "ipc/http/request.h"

namespace bsk {

struct UpgradeAnswer {
  std::string response;
  std::string_view refusal{};  // its cause, if the request was refused
};

UpgradeAnswer answer_upgrade(const HttpReader& request);

}  // namespace bsk

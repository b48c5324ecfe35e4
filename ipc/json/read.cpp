#include "ipc/json/read.h"

namespace bsk {

Result<Json> parse_json(std::string text) { return parse_json_keeping(std::move(text), {}); }

Json unwrapped(Json json) {
  const auto* raw = std::get_if<Json::Raw>(&json.value());
  if (!raw) return json;
  auto parsed = parse_json(std::string(raw->text()));
  return parsed ? std::move(*parsed) : Json();
}

}  // namespace bsk

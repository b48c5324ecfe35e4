// A second reader, for `bsk` alone. It accepts the same texts as read.h and gives the same values, but more slowly.
// Its merit is that it needs no shared library: loading simdjson's takes longer than all else that a command does.
#pragma once

#include <string>
#include <string_view>

#include "ipc/json/json.h"
#include "ipc/result.h"

namespace bsk {

Result<Json> parse_json_lightly(const std::string& text);
bool is_utf8_lightly(std::string_view bytes);

}  // namespace bsk

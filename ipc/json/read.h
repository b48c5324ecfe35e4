#pragma once

#include <string>
#include <string_view>

#include "ipc/json/json.h"
#include "ipc/result.h"

namespace bsk {

// Refuses repeated keys, so that nobody further on can read the text differently.
Result<Json> parse_json(std::string text);

// The same, but an object's last member stays Json::Raw if it is named `raw_key` and the text before it is as bsk would
// write it. That spares a large result from being taken apart and written again.
Result<Json> parse_json_keeping(std::string text, std::string_view raw_key);

// Takes apart a value that was kept raw; any other is returned as it is.
Json unwrapped(Json json);

bool is_utf8(std::string_view bytes);

}  // namespace bsk

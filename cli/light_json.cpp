// Linked into `bsk` alone. With these defined, the linker leaves ipc/json/fast_read.cpp and simdjson out.
#include "ipc/json/light_read.h"
#include "ipc/json/read.h"

namespace bsk {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the other reader keeps the text.
Result<Json> parse_json_keeping(std::string text, std::string_view /*raw_key*/) { return parse_json_lightly(text); }

bool is_utf8(std::string_view bytes) { return is_utf8_lightly(bytes); }

}  // namespace bsk

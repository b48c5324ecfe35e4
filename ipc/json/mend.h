#pragma once

#include <string>
#include <string_view>

namespace bsk {

// JSON.stringify writes two things that simdjson refuses: half of a surrogate pair, which becomes U+FFFD here, and
// whole numbers beyond 64 bits, which gain an exponent.
std::string mend_javascript_json(std::string_view text);

}  // namespace bsk

#include "ipc/json/mend.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace bsk {
namespace {

constexpr std::size_t kEscapeSize = 6;
constexpr std::size_t kDigitsThatAlwaysFit = 18;

enum class Half : std::uint8_t { none, high, low };

Half half_at(std::string_view rest) {
  if (rest.size() < kEscapeSize || !rest.starts_with("\\u")) return Half::none;
  unsigned unit = 0;
  const char* end = rest.data() + kEscapeSize;
  if (std::from_chars(rest.data() + 2, end, unit, 16).ptr != end || unit < 0xd800 || unit > 0xdfff) return Half::none;
  return unit < 0xdc00 ? Half::high : Half::low;
}

// Each returns how many bytes it took from `rest`.
std::size_t copy_escape(std::string_view rest, std::string& out) {
  const Half half = half_at(rest);
  const bool paired = half == Half::high && half_at(rest.substr(kEscapeSize)) == Half::low;
  if (half != Half::none && !paired) {
    out += "\\ufffd";
    return kEscapeSize;
  }
  const auto escape = rest.substr(0, paired ? 2 * kEscapeSize : 2);
  out += escape;
  return escape.size();
}

std::size_t copy_number(std::string_view rest, std::string& out) {
  const auto number = rest.substr(0, rest.find_first_not_of("0123456789.eE+-"));
  out += number;
  if (number.size() > kDigitsThatAlwaysFit && number.find_first_of(".eE") == std::string_view::npos) out += "e0";
  return number.size();
}

}  // namespace

std::string mend_javascript_json(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  bool in_string = false;
  while (!text.empty()) {
    const char next = text.front();
    std::size_t taken = 1;
    if (in_string && next == '\\') {
      taken = copy_escape(text, out);
    } else if (!in_string && next >= '0' && next <= '9') {
      taken = copy_number(text, out);
    } else {
      in_string = in_string != (next == '"');
      out += next;
    }
    text.remove_prefix(taken);
  }
  return out;
}

}  // namespace bsk

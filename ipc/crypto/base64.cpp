// Beast's base64 is not in its public interface, but it saves 8% of a screenshot through MCP whose picture has 2 MB.
// libsodium's takes the same time for any bytes, which files, pictures, public keys and encrypted text do not need.
#include <boost/beast/core/detail/base64.hpp>

#include "ipc/crypto/secrets.h"

namespace bsk {

std::string to_base64(std::string_view bytes) {
  namespace coding = boost::beast::detail::base64;
  std::string base64(coding::encoded_size(bytes.size()), '\0');
  coding::encode(base64.data(), bytes.data(), bytes.size());
  return base64;
}

std::optional<std::string> from_base64(std::string_view base64) {
  namespace coding = boost::beast::detail::base64;
  if (base64.size() % 4 != 0) return std::nullopt;
  std::string bytes(coding::decoded_size(base64.size()), '\0');
  bytes.resize(coding::decode(bytes.data(), base64.data(), base64.size()).first);
  // Decoding stops at padding or at a stray character, so the end shows whether the text was whole.
  const std::size_t whole_groups = bytes.size() / 3;
  if (base64.substr(4 * whole_groups) != to_base64(std::string_view{bytes}.substr(3 * whole_groups)))
    return std::nullopt;
  return bytes;
}

}  // namespace bsk

// libsodium counts in unsigned char, and the rest of bsk in char.
#pragma once

#include <string>
#include <string_view>

namespace bsk {

inline const unsigned char* octets(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}
inline unsigned char* writable_octets(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

}  // namespace bsk

#include "ipc/crypto/secrets.h"

#include <sodium.h>

#include <algorithm>

#include "ipc/crypto/octets.h"

namespace bsk {
namespace {
constexpr std::size_t kKeyIdBytes = 8;
}

bool start_crypto() { return sodium_init() >= 0; }

std::string random_hex(std::size_t bytes) {
  std::string random(bytes, '\0');
  randombytes_buf(random.data(), random.size());
  return to_hex(random);
}

std::uint32_t random_below(std::uint32_t bound) { return randombytes_uniform(bound); }

std::string to_hex(std::string_view bytes) {
  std::string hex(bytes.size() * 2 + 1, '\0');
  sodium_bin2hex(hex.data(), hex.size(), octets(bytes), bytes.size());
  hex.pop_back();
  return hex;
}

std::optional<std::string> from_hex(std::string_view hex) {
  std::string bytes(hex.size() / 2, '\0');
  if (sodium_hex2bin(writable_octets(bytes), bytes.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) != 0)
    return std::nullopt;
  return bytes;
}

std::string_view bytes_of(const Key& key) { return {reinterpret_cast<const char*>(key.data()), key.size()}; }

std::optional<Key> key_from_bytes(std::string_view bytes) {
  Key key{};
  if (bytes.size() != key.size()) return std::nullopt;
  std::copy_n(octets(bytes), key.size(), key.begin());
  return key;
}

Key hmac_sha256(std::string_view key, std::string_view message) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, octets(key), key.size());
  crypto_auth_hmacsha256_update(&state, octets(message), message.size());
  Key mac{};
  crypto_auth_hmacsha256_final(&state, mac.data());
  return mac;
}

bool same_secret(std::string_view one, std::string_view other) {
  return one.size() == other.size() && sodium_memcmp(one.data(), other.data(), one.size()) == 0;
}

Key key_of_token(std::string_view token) { return hmac_sha256(token, "bsk psk 1"); }

std::string id_of_key(const Key& key) {
  return to_hex(bytes_of(hmac_sha256(bytes_of(key), "bsk key id 1")).substr(0, kKeyIdBytes));
}

}  // namespace bsk

// Randomness, encodings, and the keys that stand for tokens.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bsk {

using Key = std::array<unsigned char, 32>;

// Call once before the rest. It may open files, so a worker calls it before entering its sandbox.
[[nodiscard]] bool start_crypto();

std::string random_hex(std::size_t bytes);
std::uint32_t random_below(std::uint32_t bound);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);
std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view base64);

std::string_view bytes_of(const Key& key);
std::optional<Key> key_from_bytes(std::string_view bytes);
Key hmac_sha256(std::string_view key, std::string_view message);
// Takes the same time wherever they differ.
bool same_secret(std::string_view one, std::string_view other);

// The gateway keeps only these, never the token.
Key key_of_token(std::string_view token);
std::string id_of_key(const Key& key);

}  // namespace bsk

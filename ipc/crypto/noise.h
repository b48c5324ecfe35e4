// Noise_NNpsk0_25519_ChaChaPoly_SHA256, after revision 34 of the Noise specification.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ipc/crypto/secrets.h"

namespace bsk {

struct Cipher {
  static constexpr std::size_t kTagBytes = 16;

  Key key{};
  std::uint64_t nonce = 0;

  // Both append to `out`. A message that was altered, repeated or moved does not open.
  void seal(std::string_view plain, std::string& out, std::string_view associated = {});
  [[nodiscard]] bool open(std::string_view sealed, std::string& out, std::string_view associated = {});
};

struct Ciphers {
  Cipher sending;
  Cipher receiving;
};

// The initiator writes and then reads; the responder reads and then writes.
class NoiseHandshake {
 public:
  // Only test vectors choose the ephemeral key.
  NoiseHandshake(const Key& shared, std::string_view prologue, const Key& ephemeral = fresh_key());

  std::string write(std::string_view payload = {});
  // The payload, or nothing if the peer has another key or prologue.
  std::optional<std::string> read(std::string_view message);
  [[nodiscard]] Ciphers finish() const;
  [[nodiscard]] const Key& hash() const { return hash_; }

 private:
  static Key fresh_key();
  void mix_hash(std::string_view bytes);
  void mix_key(std::string_view material);
  void mix_ephemeral(const Key& public_key);
  bool agree_with(const Key& public_key);

  Key ephemeral_;
  Key hash_{};
  Key chain_{};
  Key agreed_{};
  Cipher cipher_;
  bool initiator_ = false;
  bool has_read_ = false;
};

enum class Role : std::uint8_t { agent, extension };
std::string_view name_of(Role role);
std::string noise_prologue(Role role, std::string_view key_id);

}  // namespace bsk

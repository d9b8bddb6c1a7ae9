#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace throng::proto::zmtp {

/// libsodium's authenticated encryption between the holders of two key pairs.
class CryptoBox {
 public:
  static constexpr std::size_t key_size = 32;
  static constexpr std::size_t nonce_size = 24;
  /// The bytes that sealing adds.
  static constexpr std::size_t overhead = 16;

  /// Throws ProtocolError for a public key that would give away the shared key.
  CryptoBox(std::string_view their_public_key, std::string_view own_secret_key);
  CryptoBox(const CryptoBox&) = delete;
  CryptoBox& operator=(const CryptoBox&) = delete;
  ~CryptoBox();

  /// A nonce must never be used twice with the same keys.
  std::string seal(std::string_view nonce, std::string_view plain) const;
  /// Returns nullopt if the bytes were sealed with other keys, or have been changed.
  std::optional<std::string> open(std::string_view nonce, std::string_view sealed) const;

 private:
  std::array<unsigned char, key_size> shared_key_{};
};

/// Any `key_size` random bytes are a secret key.
std::string random_bytes(std::size_t count);
std::string public_key_of(std::string_view secret_key);

}  // namespace throng::proto::zmtp

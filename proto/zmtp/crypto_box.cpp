#include "proto/zmtp/crypto_box.h"

#include <sodium.h>

#include "base/check.h"
#include "proto/zmtp/wire.h"

namespace throng::proto::zmtp {
namespace {

static_assert(CryptoBox::key_size == crypto_box_BEFORENMBYTES);
static_assert(CryptoBox::nonce_size == crypto_box_NONCEBYTES);
static_assert(CryptoBox::overhead == crypto_box_MACBYTES);

void start_sodium() {
  if (sodium_init() < 0) throw Failure("libsodium cannot start");
}

const unsigned char* input(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

unsigned char* output(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

}  // namespace

CryptoBox::CryptoBox(std::string_view their_public_key, std::string_view own_secret_key) {
  THRONG_ASSERT(their_public_key.size() == key_size && own_secret_key.size() == key_size);
  start_sodium();
  if (crypto_box_beforenm(shared_key_.data(), input(their_public_key), input(own_secret_key)) != 0)
    throw ProtocolError("the peer's public key is weak");
}

CryptoBox::~CryptoBox() {
  sodium_memzero(shared_key_.data(), shared_key_.size());
}

std::string CryptoBox::seal(std::string_view nonce, std::string_view plain) const {
  THRONG_ASSERT(nonce.size() == nonce_size);
  std::string sealed(plain.size() + overhead, '\0');
  crypto_box_easy_afternm(output(sealed), input(plain), plain.size(), input(nonce),
                          shared_key_.data());
  return sealed;
}

std::optional<std::string> CryptoBox::open(std::string_view nonce, std::string_view sealed) const {
  THRONG_ASSERT(nonce.size() == nonce_size);
  if (sealed.size() < overhead) return std::nullopt;
  std::string plain(sealed.size() - overhead, '\0');
  if (crypto_box_open_easy_afternm(output(plain), input(sealed), sealed.size(), input(nonce),
                                   shared_key_.data()) != 0)
    return std::nullopt;
  return plain;
}

std::string random_bytes(std::size_t count) {
  start_sodium();
  std::string bytes(count, '\0');
  randombytes_buf(bytes.data(), count);
  return bytes;
}

std::string public_key_of(std::string_view secret_key) {
  THRONG_ASSERT(secret_key.size() == CryptoBox::key_size);
  start_sodium();
  std::string public_key(CryptoBox::key_size, '\0');
  crypto_scalarmult_base(output(public_key), input(secret_key));
  return public_key;
}

}  // namespace throng::proto::zmtp

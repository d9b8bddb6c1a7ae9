#include "base/bytes.h"

#include <xxhash.h>
#include <zstd.h>

#include <algorithm>

#include "base/error.h"

namespace throng::inline base {
namespace {

std::size_t decompressed_size(std::string_view packed) {
  constexpr unsigned long long max_size = 8ULL << 30;  // zstd's error codes lie above this too.
  // zstd can expand a few bytes to gigabytes. Only small data of Throng's is nearly that uniform.
  constexpr unsigned long long small_size = 64 << 20;
  constexpr unsigned long long max_ratio = 1 << 10;
  const unsigned long long limit = std::clamp(packed.size() * max_ratio, small_size, max_size);
  std::size_t total = 0;
  while (true) {
    const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    const std::size_t frame = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
    if (size > limit - total || ZSTD_isError(frame) != 0)
      throw InputError("compressed data is damaged");
    total += size;
    packed.remove_prefix(frame);
    if (packed.empty()) return total;
  }
}

}  // namespace

std::uint64_t hash_bytes(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::string format_hash(std::uint64_t hash) {
  return fmt::format("{:016x}", hash);
}

Hasher::Hasher() : state_(XXH3_createState(), [](XXH3_state_s* state) { XXH3_freeState(state); }) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

void Hasher::add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

std::uint64_t Hasher::hash() const {
  return XXH3_64bits_digest(state_.get());
}

std::string compress(std::string_view bytes) {
  constexpr int fastest = 1;
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), fastest);
  if (ZSTD_isError(size) != 0) throw Failure("cannot compress: {}", ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

std::string decompress(std::string_view bytes) {
  const std::size_t size = decompressed_size(bytes);
  std::string plain(size, '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size()) != size) {
    throw InputError("compressed data is damaged");
  }
  return plain;
}

}  // namespace throng::inline base

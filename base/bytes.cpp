#include "base/bytes.h"

#include <xxhash.h>
#include <zstd.h>

#include "base/error.h"

namespace throng::inline base {

std::uint64_t hash_bytes(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::string format_hash(std::uint64_t hash) {
  return fmt::format("{:016x}", hash);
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
  constexpr unsigned long long largest = 8ULL << 30;  // zstd's error codes lie above this too.
  const unsigned long long size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  // A block of four bytes can stand for 128 KiB, and none for more.
  constexpr unsigned long long best_ratio = 1 << 15;
  if (size > std::min(largest, bytes.size() * best_ratio))
    throw InputError("compressed data is damaged");
  std::string plain(size, '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size()) != size) {
    throw InputError("compressed data is damaged");
  }
  return plain;
}

}  // namespace throng::inline base

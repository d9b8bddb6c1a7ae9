#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;  // NOLINT(*-identifier-naming): xxHash's own

namespace throng::inline base {

/// An XXH3 hash, which is the same on every host and in every release.
std::uint64_t hash_bytes(std::string_view bytes);
std::string format_hash(std::uint64_t hash);

/// An incremental hash. The result equals `hash_bytes` of all the added bytes, concatenated.
class Hasher {
 public:
  Hasher();

  void add(std::string_view bytes);
  std::uint64_t hash() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

std::string compress(std::string_view bytes);
/// Accepts one or more concatenated results of `compress`. Throws InputError if they are damaged.
std::string decompress(std::string_view bytes);

}  // namespace throng::inline base

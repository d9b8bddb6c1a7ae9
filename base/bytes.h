#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;  // NOLINT(*-identifier-naming): xxHash's own

namespace throng::inline base {

/// The same on every host and in every release (XXH3).
std::uint64_t hash_bytes(std::string_view bytes);
std::string format_hash(std::uint64_t hash);

/// Gives what `hash_bytes` would for all that it has been given.
class Hasher {
 public:
  Hasher();

  void add(std::string_view bytes);
  std::uint64_t hash() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

std::string compress(std::string_view bytes);
/// Of one result of `compress`, or of several in a row. Throws InputError if the bytes are damaged.
std::string decompress(std::string_view bytes);

}  // namespace throng::inline base

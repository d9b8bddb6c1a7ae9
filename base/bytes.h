#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace throng::inline base {

/// The same on every host and in every release (XXH3).
std::uint64_t hash_bytes(std::string_view bytes);
std::string format_hash(std::uint64_t hash);

std::string compress(std::string_view bytes);
/// Throws InputError if the bytes are damaged.
std::string decompress(std::string_view bytes);

}  // namespace throng::inline base

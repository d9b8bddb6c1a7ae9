#pragma once

// Cities fetched from a cluster are cached by hash in the user's cache directory. Errors are
// treated as cache misses, because a city can always be fetched again.

#include <optional>
#include <string_view>

#include "city/model/city.h"

namespace throng::viewer {

std::optional<city::City> cached_city(std::uint64_t hash);
/// Stores a city, and evicts all but the newest eight.
void cache_city(std::string_view packed);

}  // namespace throng::viewer

#pragma once

// Cities that were fetched from a cluster, kept by their hash in the user's cache directory. Since
// a city can always be fetched again, a cache that fails is only an empty one.

#include <optional>
#include <string_view>

#include "city/model/city.h"

namespace throng::viewer {

std::optional<city::City> cached_city(std::uint64_t hash);
/// Also drops all but the newest few.
void cache_city(std::string_view packed);

}  // namespace throng::viewer

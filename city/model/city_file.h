#pragma once

#include "base/files.h"
#include "city/model/city.h"

namespace throng::city {

/// Serialises and compresses a city for storing or sending.
std::string pack_city(const City& city);
/// Throws InputError if the bytes are damaged, or the city in them is not valid.
City unpack_city(std::string_view packed);

City load_city(const Path& path);

}  // namespace throng::city

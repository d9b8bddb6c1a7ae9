#include "city/model/city_file.h"

#include "base/archive.h"
#include "base/bytes.h"
#include "base/record_file.h"

namespace throng::city {

std::string pack_city(const City& city) {
  return compress(to_bytes(city));
}

City unpack_city(std::string_view packed) {
  return from_bytes<City>(decompress(packed));
}

void save_city(const Path& path, std::string_view packed) {
  write_sole_record(path, city_format, packed);
}

City load_city(const Path& path) {
  const std::string packed = read_sole_record(path, city_format);
  try {
    return unpack_city(packed);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace throng::city

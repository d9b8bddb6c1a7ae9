#include "city/model/city_file.h"

#include "base/bytes.h"
#include "base/record_file.h"
#include "base/sections.h"
#include "base/untrusted.h"
#include "city/model/city_validation.h"
#include "migration/city.h"

namespace throng::city {

std::string pack_city(const City& city) {
  return compress(to_blob(city_blob, city));
}

City unpack_city(std::string_view packed) {
  City city = from_blob<City>(city_blob, decompress(packed));
  validate_city(city, "the compiled city is damaged");
  return city;
}

City load_city(const Path& path) {
  StoredRecord record = read_single_record(path, city_format);
  City city;
  read_untrusted(path.string(),
                 [&] { city = unpack_city(migration::upgrade_city(std::move(record))); });
  return city;
}

}  // namespace throng::city

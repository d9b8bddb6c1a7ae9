#include "migration/city.h"

#include "migration/stored_state.h"

namespace throng::migration {

std::string upgrade_city(StoredRecord record) {
  if (record.version == city_format.version) return std::move(record.bytes);
  StoredState city("CityFile", decompress(record.bytes));
  city.edit_records("city.TileMesh", "tags:[u64]", {});
  return compress(city.encode());
}

}  // namespace throng::migration

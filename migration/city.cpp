#include "migration/city.h"

#include "migration/stored_state.h"

namespace throng::migration {

std::string upgrade_city(StoredRecord record) {
  if (record.version == city_format.version) return std::move(record.bytes);
  return compress(StoredState("CityFile", decompress(record.bytes)).encode());
}

}  // namespace throng::migration

#pragma once

#include "base/record_file.h"

namespace throng::migration {

/// Returns the packed city in the record of a city file, in today's format.
std::string upgrade_city(StoredRecord record);

}  // namespace throng::migration

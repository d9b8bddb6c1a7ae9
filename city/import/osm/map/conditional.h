#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "city/import/osm/map/tag_table.h"
#include "city/model/opening_hours.h"

namespace throng::city {

/// One `value @ condition` of a tag such as `access:conditional`.
struct ConditionalValue {
  std::string_view value;
  /// When the condition holds for the traveller.
  OpeningHours hours;
  /// What had to be assumed about the condition, if anything.
  std::string guess;
};

/// Returns nothing if the text has no condition.
std::vector<ConditionalValue> conditional_values_in(std::string_view text,
                                                    const TravellerTraits& traveller);

}  // namespace throng::city

#include "city/model/area.h"

namespace throng::city {

std::string_view name_of(AreaKind kind) {
  constexpr std::array names{"city",         "quarter",  "block",    "street",   "parcel",
                             "yard",         "park",     "square",   "water",    "railway",
                             "walking_area", "sidewalk", "roadway",  "junction", "shared_street",
                             "footway",      "steps",    "crossing", "building", "room"};
  static_assert(names.size() == static_cast<std::size_t>(AreaKind::room) + 1);
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(TravelMode travel_mode) {
  constexpr std::array names{"pedestrian", "bicycle", "car", "bus"};
  return names.at(static_cast<std::size_t>(travel_mode));
}

std::vector<std::string_view> names_of(PlaceActivities activities) {
  constexpr std::array names{"play",  "sit",  "shop", "eat",     "learn",
                             "visit", "work", "live", "worship", "wait"};
  static_assert(names.size() == static_cast<std::size_t>(PlaceActivity::wait) + 1);
  std::vector<std::string_view> present;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if ((activities & mask_of(static_cast<PlaceActivity>(bit))) != 0)
      present.emplace_back(names[bit]);
  }
  return present;
}

bool is_street_part(AreaKind kind) {
  return kind >= AreaKind::sidewalk && kind <= AreaKind::crossing && kind != AreaKind::junction;
}

bool may_use(TravelMode travel_mode, AreaKind leaf) {
  switch (leaf) {
    case AreaKind::crossing:
    case AreaKind::shared_street: return true;
    case AreaKind::roadway:
    case AreaKind::junction: return travel_mode != TravelMode::pedestrian;
    case AreaKind::yard:
    case AreaKind::water:
    case AreaKind::railway: return false;
    default: return travel_mode == TravelMode::pedestrian;
  }
}

}  // namespace throng::city

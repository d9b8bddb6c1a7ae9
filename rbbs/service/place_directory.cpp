#include "rbbs/service/place_directory.h"

#include "base/error.h"

namespace throng::rbbs {

void PlaceDirectory::add(const proto::PlaceList& places) {
  for (const proto::PlaceList::Entry& place : places.places()) {
    *places_.add_places() = place;
    std::vector<std::string> kinds{place.kind()};
    std::ranges::transform(place.activities(), std::back_inserter(kinds), kind_for_activity);
    names_.add({place.place()}, place.name(), kinds, place.reachable());
  }
}

proto::Point PlaceDirectory::point_of(const proto::Spot& spot) const {
  if (spot.has_point()) {
    proto::Point point;
    point.set_x(static_cast<float>(spot.point().x() - origin_.x()));
    point.set_y(static_cast<float>(spot.point().y() - origin_.y()));
    point.set_level(spot.point().level());
    return point;
  }
  const std::span<const PlaceId> found = names_.find(spot.place());
  if (found.empty()) throw InputError("{}", names_.explain_not_found(spot.place()));
  return places_.places(static_cast<int>(found.front().value)).meeting_point();
}

}  // namespace throng::rbbs

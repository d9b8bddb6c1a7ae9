#include "crowd/model/errand_destinations.h"

namespace throng::crowd {
namespace {

constexpr float min_errand_distance = 150;
constexpr float max_errand_distance = 1000;
constexpr float band_height = 500;

int band_of(float y) {
  return floor_to_int(y / band_height);
}

}  // namespace

ErrandDestinations::ErrandDestinations(const city::Atlas& atlas) : atlas_(atlas) {
  const bool has_one_way_lines = !std::ranges::all_of(atlas.city().passages, std::ranges::empty,
                                                      &city::Passage::one_way_lines);
  for (const PlaceId id : atlas.compiled_places()) {
    const city::Place& place = atlas.city().places[id];
    if (place.access_points.empty()) continue;
    const NetworkId network = place.access_points.front().network;
    const auto is_elsewhere = [&](const auto& access) { return access.network != network; };
    // A route to such a place could end where there is no way back.
    if (has_one_way_lines && std::ranges::any_of(place.access_points, is_elsewhere)) continue;
    const Vec2 at = place.position.point;
    destinations_.push_back({network, band_of(at.y), at.x, at.y, id});
  }
  std::sort(destinations_.begin(), destinations_.end());
}

ErrandDestinations::Range ErrandDestinations::between(const Destination& first,
                                                      const Destination& last) const {
  return {std::lower_bound(destinations_.begin(), destinations_.end(), first),
          std::lower_bound(destinations_.begin(), destinations_.end(), last)};
}

PlaceId ErrandDestinations::choose(Vec2 from, NetworkId network, PlaceId other_than,
                                   Random& random) const {
  const auto will_do = [&](PlaceId place) {
    return place != other_than && atlas_.after_hours(place) == nullptr;
  };
  const Box box = Box::around(from, max_errand_distance);
  std::vector<Range> bands;
  std::size_t count = 0;
  for (int band = band_of(box.low.y); band <= band_of(box.high.y); ++band) {
    count +=
        bands.emplace_back(between({network, band, box.low.x}, {network, band, box.high.x})).size();
  }

  constexpr int attempts = 50;
  for (int attempt = 0; attempt < attempts && count > 0; ++attempt) {
    std::size_t index = random.below(count);
    auto band = bands.begin();
    for (; index >= band->size(); ++band) {
      index -= band->size();
    }
    const Destination& destination = (*band)[index];
    const float apart = distance(from, {destination.x, destination.y});
    if (apart >= min_errand_distance && apart <= max_errand_distance && will_do(destination.place))
      return destination.place;
  }

  const Range all = all_on(network);
  const PlaceId drawn = all[random.below(all.size() - 1)].place;
  const PlaceId any = drawn == other_than ? all.back().place : drawn;
  if (will_do(any)) return any;
  std::vector<PlaceId> open;
  for (const Destination& destination : all) {
    if (will_do(destination.place)) open.push_back(destination.place);
  }
  return open.empty() ? any : open[random.below(open.size())];
}

}  // namespace throng::crowd

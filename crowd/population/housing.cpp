#include "crowd/population/housing.h"

#include "base/error.h"

namespace throng::crowd {
namespace {

bool has_door(const city::Place& place) {
  return static_cast<bool>(place.access_points.front().entrance);
}

/// How many people the building's floors hold. A place without a door holds only a few.
double capacity_of(const city::Place& place, const city::City& city) {
  constexpr float storey_height = 3.2F;
  constexpr float floor_per_person = 40;
  constexpr float min_capacity = 4;
  constexpr float max_capacity = 1000;
  if (!has_door(place)) return min_capacity;
  const float height =
      city.solids[city.entrances[place.access_points.front().entrance].building].height;
  return std::clamp(place.shape.area() * height / storey_height / floor_per_person, min_capacity,
                    max_capacity);
}

std::string_view draw_occupation(Random& random) {
  const std::uint32_t percent = random.below(100);
  return percent < 80 ? "worker" : percent < 83 ? "night_worker" : "homemaker";
}

}  // namespace

PlaceId Housing::PlacePool::draw(Random& random) const {
  const double sample = capacity() * random.bits() * 0x1p-32;
  return places[std::ranges::upper_bound(cumulative_capacity, sample) -
                cumulative_capacity.begin()];
}

void Housing::add_to(PlacePool& pool, auto&& is_wanted) const {
  for (const PlaceId id : atlas_.compiled_places()) {
    const city::Place& place = atlas_.city().places[id];
    if (place.access_points.empty() || !is_wanted(place)) continue;
    pool.places.push_back(id);
    pool.cumulative_capacity.push_back(pool.capacity() + capacity_of(place, atlas_.city()));
  }
}

// Many maps do not say what their buildings are for, so each pool falls back on wider criteria.
Housing::Housing(const city::Atlas& atlas, std::uint32_t residents) : atlas_(atlas) {
  using city::Place;
  using city::PlaceActivity;
  constexpr city::PlaceActivities staffed =
      mask_of(PlaceActivity::work) | mask_of(PlaceActivity::shop) | mask_of(PlaceActivity::eat) |
      mask_of(PlaceActivity::learn) | mask_of(PlaceActivity::visit);
  add_to(homes_, [](const Place& place) { return place.kind == "home"; });
  if (homes_.capacity() < residents)
    add_to(homes_, [](const Place& place) { return place.kind == "building"; });
  if (homes_.places.empty()) add_to(homes_, has_door);
  if (homes_.places.empty()) add_to(homes_, [](const Place&) { return true; });
  if (homes_.places.empty())
    throw InputError("residents need homes, and this city has no place that can be reached");

  add_to(jobs_, [&](const Place& any) { return has_door(any) && (any.activities & staffed) != 0; });
  if (jobs_.capacity() < residents / 4.0)
    add_to(jobs_, [](const Place& place) { return place.kind == "building"; });
  if (jobs_.places.empty()) add_to(jobs_, [](const Place& place) { return place.kind != "home"; });

  add_to(schools_, [](const Place& place) { return place.kind == "school"; });
  if (schools_.places.empty())
    add_to(schools_,
           [](const Place& any) { return (any.activities & mask_of(PlaceActivity::learn)) != 0; });
}

void Housing::keep_nearer(std::pair<float, PlaceId>& nearest, PlaceId home, PlaceId other) const {
  const city::Place& from = atlas_.city().places[home];
  const city::Place& to = atlas_.city().places[other];
  if (home != other && from.access_points.front().network == to.access_points.front().network)
    nearest = std::min(nearest, {distance(from.position.point, to.position.point), other});
}

PlaceId Housing::work_for(PlaceId home, Random& random) const {
  constexpr int max_tries = 20;
  constexpr float easy_walk_distance = 1500;
  std::pair<float, PlaceId> nearest{infinity, {}};
  for (int tried = 0;
       tried < max_tries && jobs_.capacity() > 0 && nearest.first > easy_walk_distance; ++tried) {
    keep_nearer(nearest, home, jobs_.draw(random));
  }
  return nearest.second;
}

PlaceId Housing::school_for(PlaceId home) const {
  std::pair<float, PlaceId> nearest{infinity, {}};
  for (const PlaceId school : schools_.places) {
    keep_nearer(nearest, home, school);
  }
  return nearest.second;
}

Household Housing::draw(std::uint32_t most, Random& random) const {
  using agentlib::Physique;
  constexpr auto sizes = std::to_array<std::uint32_t>({1, 1, 1, 1, 2, 2, 2, 3, 4, 4});
  constexpr float share_retired = 0.3F;
  Household household{homes_.draw(random)};
  const std::uint32_t size = std::min(sizes.at(random.below(sizes.size())), most);
  const bool is_retired = size <= 2 && random.uniform() < share_retired;
  for (std::uint32_t index = 0; index < size; ++index) {
    Household::Member member{"retiree", Physique::senior};
    if (!is_retired) member = {draw_occupation(random)};
    if (index >= 2) member = {"pupil", Physique::child};
    member.places.emplace_back("home", household.home);
    const PlaceId work =
        member.role.ends_with("worker") ? work_for(household.home, random) : PlaceId();
    const PlaceId school = member.role == "pupil" ? school_for(household.home) : PlaceId();
    if (work) member.places.emplace_back("work", work);
    if (school) member.places.emplace_back("school", school);
    household.members.push_back(std::move(member));
  }
  return household;
}

}  // namespace throng::crowd

#include "crowd/traffic/sightlines.h"

namespace throng::traffic {

using agentlib::Hazard;
using agentlib::Passer;

float Sightlines::foresight_of(const Vehicle& vehicle) {
  constexpr float warning_seconds = 1.5F;
  const float wanted =
      square(vehicle.speed) / (2 * firm_braking) + warning_seconds * vehicle.speed + 3;
  return std::min(wanted, vehicle.open_road);
}

Box Sightlines::surroundings_of(const Vehicle& vehicle) const {
  constexpr float stride = 6;
  const float foresight = foresight_of(vehicle) + 1;
  Box box = streets_.footprint_at(vehicle, vehicle.at + foresight).hull.bounds();
  for (float ahead = 0; ahead < foresight; ahead += stride) {
    box.add(streets_.footprint_at(vehicle, vehicle.at + ahead).hull.bounds());
  }
  return box.grown(Hazard::range);
}

// A person beside the vehicle is in the way only if driving on would bring it closer to them.
float Sightlines::way_clear(const Vehicle& vehicle, std::span<const Passer> people) const {
  constexpr float clearance = Hazard::body_clearance + 0.03F;
  constexpr float finest_move = 0.15F;
  const Footprint now = streets_.footprint_at(vehicle, vehicle.at);
  const float foresight = foresight_of(vehicle) + 0.5F;

  float clear = infinity;
  for (const Passer& person : people) {
    float apart = now.hull.distance_to(person.position);
    const float least = std::min(clearance, apart - 0.005F);
    Vec2 axis = now.hull.axis;
    for (float ahead = 0; ahead < std::min(clear, foresight);) {
      // In one step, no point of the vehicle may move farther than its distance to the person.
      const float most = std::max(apart - clearance, finest_move);
      float stride = 0.8F * most;
      Footprint footprint = streets_.footprint_at(vehicle, vehicle.at + ahead + stride);
      while (stride > 0.01F &&
             stride + footprint.hull.half.x * distance(axis, footprint.hull.axis) > most) {
        stride /= 2;
        footprint = streets_.footprint_at(vehicle, vehicle.at + ahead + stride);
      }
      axis = footprint.hull.axis;
      apart = footprint.hull.distance_to(person.position);
      if (apart < least && std::abs(footprint.z - person.z) < Hazard::headroom)
        clear = std::min(clear, ahead);
      ahead += stride;
    }
  }
  return clear;
}

void Sightlines::look(const agentlib::People& people,
                      const std::function<bool(PersonId)>& is_aboard, Tick now) {
  look_away();
  std::vector<Box> boxes;
  for (const VehicleId id : streets_.on_the_road()) {
    boxes.push_back(surroundings_of(streets_[id]));
    streets_.crossings.watch(streets_[id], now, crossings_);
  }
  for (const CrossingId id : crossings_) {
    boxes.push_back(streets_.crossings.surroundings_of(id));
  }
  std::vector<Passer> seen = people.passers_in(boxes);
  std::erase_if(seen, [&](const Passer& person) { return is_aboard(person.id); });

  auto next = seen.begin();
  const std::size_t vehicles = streets_.on_the_road().size();
  for (std::size_t box = 0; box < boxes.size(); ++box) {
    const auto first = next;
    next = std::find_if(first, seen.end(), [&](const Passer& person) { return person.box != box; });
    if (box >= vehicles) {
      streets_.crossings.note_people(crossings_[box - vehicles], {first, next}, now);
    } else if (first == next) {
      watches_.emplace_back();
    } else {
      watches_.push_back({true, way_clear(streets_[streets_.on_the_road()[box]], {first, next})});
    }
  }
}

void Sightlines::look_away() {
  watches_.clear();
  crossings_.clear();
}

// One box covers the path for as long as the vehicle keeps its heading.
void Sightlines::add_path(const Vehicle& vehicle, std::vector<Hazard>& hazards) const {
  constexpr float stride = 1;
  constexpr float same_heading = 0.995F;
  const float foresight = foresight_of(vehicle);
  if (foresight < 0.5F) return;
  Footprint first = streets_.footprint_at(vehicle, vehicle.at);
  for (float ahead = 0; ahead < foresight;) {
    ahead = std::min(ahead + stride, foresight);
    const Footprint last = streets_.footprint_at(vehicle, vehicle.at + ahead);
    if (ahead < foresight && dot(first.hull.axis, last.hull.axis) > same_heading) continue;
    Oblong area{between(first.hull.centre, last.hull.centre, 0.5F),
                unit(first.hull.axis + last.hull.axis)};
    const Vec2 travel = area.to_own(last.hull.centre);
    area.half = {std::abs(travel.x) + last.hull.reach_along(area.axis),
                 std::abs(travel.y) + last.hull.reach_along(left_of(area.axis))};
    hazards.push_back({Hazard::Kind::path, area, last.z, vehicle.speed});
    first = last;
  }
}

std::vector<Hazard> Sightlines::hazards(Tick now) const {
  constexpr Tick a_while = 2 * ticks_per_second;
  std::vector<Hazard> all;
  for (std::size_t index = 0; index < watches_.size(); ++index) {
    if (!watches_[index].has_company) continue;
    const Vehicle& vehicle = streets_[streets_.on_the_road()[index]];
    const Footprint footprint = streets_.footprint_at(vehicle, vehicle.at);
    all.push_back({Hazard::Kind::vehicle, footprint.hull, footprint.z, vehicle.speed,
                   now > vehicle.moved_at + a_while});
    add_path(vehicle, all);
  }
  for (const CrossingId id : crossings_) {
    const Crossing& crossing = streets_.crossings[id];
    if (crossing.is_shut) all.push_back({Hazard::Kind::crossing, crossing.area, crossing.z});
  }
  return all;
}

}  // namespace throng::traffic

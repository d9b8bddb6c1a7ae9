#include "crowd/traffic/driving/pedestrian_sensing.h"

namespace throng::traffic {
namespace {

using agentlib::Hazard;
using agentlib::NearbyPedestrian;

float lookahead_of(const Vehicle& vehicle) {
  constexpr float warning_seconds = 1.5F;
  const float wanted =
      square(vehicle.speed) / (2 * firm_braking) + warning_seconds * vehicle.speed + 3;
  return std::min(wanted, vehicle.free_distance);
}

Box sensing_area_of(const Streets& streets, const Vehicle& vehicle) {
  constexpr float stride = 6;
  const float lookahead = lookahead_of(vehicle) + 1;
  Box box = streets.footprint_at(vehicle, vehicle.offset + lookahead).hull.bounds();
  for (float ahead = 0; ahead < lookahead; ahead += stride) {
    box.add(streets.footprint_at(vehicle, vehicle.offset + ahead).hull.bounds());
  }
  return box.grown(Hazard::range);
}

// A person beside the vehicle is in the way only if driving on would bring it closer to them.
float clear_distance(const Streets& streets, const Vehicle& vehicle,
                     std::span<const NearbyPedestrian> people) {
  constexpr float clearance = Hazard::body_clearance + 0.03F;
  constexpr float min_move = 0.15F;
  const Footprint now = streets.footprint_at(vehicle, vehicle.offset);
  const float lookahead = lookahead_of(vehicle) + 0.5F;

  float free_distance = infinity;
  for (const NearbyPedestrian& person : people) {
    float apart = now.hull.distance_to(person.position);
    const float least = std::min(clearance, apart - 0.005F);
    Vec2 axis = now.hull.axis;
    for (float ahead = 0; ahead < std::min(free_distance, lookahead);) {
      // In one step, no point of the vehicle may move farther than its distance to the person.
      const float most = std::max(apart - clearance, min_move);
      float stride = 0.8F * most;
      Footprint footprint = streets.footprint_at(vehicle, vehicle.offset + ahead + stride);
      while (stride > 0.01F &&
             stride + footprint.hull.half_size.x * distance(axis, footprint.hull.axis) > most) {
        stride /= 2;
        footprint = streets.footprint_at(vehicle, vehicle.offset + ahead + stride);
      }
      axis = footprint.hull.axis;
      apart = footprint.hull.distance_to(person.position);
      if (apart < least && std::abs(footprint.z - person.z) < Hazard::max_height_difference)
        free_distance = std::min(free_distance, ahead);
      ahead += stride;
    }
  }
  return free_distance;
}

// One box covers the path for as long as the vehicle keeps its heading.
void add_path(const Streets& streets, const Vehicle& vehicle, std::vector<Hazard>& hazards) {
  constexpr float stride = 1;
  constexpr float same_heading = 0.995F;
  const float lookahead = lookahead_of(vehicle);
  if (lookahead < 0.5F) return;
  Footprint first = streets.footprint_at(vehicle, vehicle.offset);
  for (float ahead = 0; ahead < lookahead;) {
    ahead = std::min(ahead + stride, lookahead);
    const Footprint last = streets.footprint_at(vehicle, vehicle.offset + ahead);
    if (ahead < lookahead && dot(first.hull.axis, last.hull.axis) > same_heading) continue;
    OrientedBox area{lerp(first.hull.centre, last.hull.centre, 0.5F),
                     unit(first.hull.axis + last.hull.axis)};
    const Vec2 travel = area.to_local(last.hull.centre);
    area.half_size = {std::abs(travel.x) + last.hull.extent_along(area.axis),
                      std::abs(travel.y) + last.hull.extent_along(left_of(area.axis))};
    hazards.push_back({Hazard::Kind::path, area, last.z, vehicle.speed});
    first = last;
  }
}

}  // namespace

void PedestrianSensing::update(const agentlib::PopulationView& population,
                               const std::function<bool(PersonId)>& is_aboard) {
  views_.clear();
  crossings_.clear();
  if (population.count(agentlib::Presence::outdoors) == 0 || streets_.active().empty()) return;
  const Tick now = population.tick();
  std::vector<Box> boxes;
  for (const VehicleId id : streets_.active()) {
    boxes.push_back(sensing_area_of(streets_, streets_[id]));
    streets_.crossings.watch(streets_[id], now, crossings_);
  }
  for (const CrossingId id : crossings_) {
    boxes.push_back(streets_.crossings[id].area.grown(Hazard::range).bounds());
  }
  std::vector<NearbyPedestrian> seen = population.people().pedestrians_in(boxes);
  std::erase_if(seen, [&](const NearbyPedestrian& person) { return is_aboard(person.id); });

  auto next = seen.begin();
  const std::size_t vehicles = streets_.active().size();
  for (std::size_t box = 0; box < boxes.size(); ++box) {
    const auto first = next;
    next = std::ranges::find_if(first, seen.end(), [&](const auto& one) { return one.box != box; });
    if (box >= vehicles) {
      streets_.crossings.update_people(crossings_[box - vehicles], {first, next}, now);
    } else if (first == next) {
      views_.emplace_back();
    } else {
      views_.push_back(
          {true, clear_distance(streets_, streets_[streets_.active()[box]], {first, next})});
    }
  }
}

std::vector<Hazard> PedestrianSensing::hazards(Tick now) const {
  constexpr Tick min_stopped_time = 2 * ticks_per_second;
  std::vector<Hazard> all;
  for (std::size_t index = 0; index < views_.size(); ++index) {
    if (!views_[index].has_people_near) continue;
    const Vehicle& vehicle = streets_[streets_.active()[index]];
    const Footprint footprint = streets_.footprint_at(vehicle, vehicle.offset);
    all.push_back({Hazard::Kind::vehicle, footprint.hull, footprint.z, vehicle.speed,
                   now > vehicle.moved_at + min_stopped_time});
    add_path(streets_, vehicle, all);
  }
  for (const CrossingId id : crossings_) {
    const Crossing& crossing = streets_.crossings[id];
    if (crossing.is_closed) all.push_back({Hazard::Kind::crossing, crossing.area, crossing.z});
  }
  return all;
}

}  // namespace throng::traffic

#include "crowd/traffic/driving/streets.h"

#include <set>

#include "base/geometry_3d.h"

namespace throng::traffic {
namespace {

// A route round a small block can contain a track twice, so `start` must match too.
void remove_entry(std::vector<Streets::Entry>& entries, VehicleId id, PathOffset start) {
  std::erase_if(entries, [&](const auto& entry) { return entry.id == id && entry.start == start; });
}

}  // namespace

Neighbour Streets::leader_of(VehicleId id) const {
  const Vehicle& vehicle = vehicles_[id];
  Neighbour nearest;
  PathOffset nearest_tail = far_away;
  const auto consider = [&](const Entry& entry, PathOffset start) {
    const Vehicle& other = vehicles_[entry.id];
    const PathOffset shift = start - entry.start;
    const PathOffset tail = other.offset + shift - other.type().length / 2;
    if (entry.id == id || tail >= nearest_tail) return;
    nearest_tail = tail;
    nearest = {entry.id, &other, shift, entry.leaves_at + shift};
  };
  const auto consider_queue = [&](TrackId track, PathOffset start) {
    const std::vector<Entry>& queue = queues_[track];
    const auto own = std::ranges::find(queue, id, &Entry::id);
    if (own != queue.begin()) consider(*(own - 1), start);
  };
  for (const VacatedLane& vacated : vehicle.vacated_lanes) {
    consider_queue(vacated.track, vacated.start);
  }
  consider_queue(vehicle.legs.front().track, vehicle.legs.front().start);
  for (auto leg = vehicle.legs.begin() + 1;
       leg != vehicle.legs.end() && leg->start - network.longest_vehicle() / 2 < nearest_tail;
       ++leg) {
    if (!queues_[leg->track].empty()) consider(queues_[leg->track].back(), leg->start);
  }
  return nearest;
}

Footprint Streets::footprint_at(const Vehicle& vehicle, PathOffset at) const {
  auto leg = vehicle.legs.begin();
  while (leg->end < at && leg + 1 != vehicle.legs.end()) {
    ++leg;
  }
  const TrackPoint track_point = network[leg->track].at(static_cast<float>(at - leg->start));
  Footprint footprint{{track_point.point, track_point.heading, vehicle.type().half_size()},
                      track_point.z};
  if (const LaneChange& change = vehicle.lane_change; at < change.end) {
    const auto metres = static_cast<float>(change.end - change.start);
    const float share = static_cast<float>(at - change.start) / metres;
    const Vec2 aside = left_of(track_point.heading) * change.left;
    footprint.hull.centre += aside * (1 - smoothstep(share));
    footprint.hull.axis = unit(track_point.heading - aside * (6 * share * (1 - share) / metres));
  }
  return footprint;
}

PathOffset Streets::offset_of(const Vehicle& vehicle, const StopPosition& stop) const {
  if (stop.step > vehicle.legs.back().step) return far_away;
  for (const PathLeg& leg : vehicle.legs) {
    if (leg.step == stop.step && !network[leg.track].is_connector)
      return std::min(leg.start + stop.along, leg.end);
  }
  return vehicle.offset;
}

bool Streets::is_in_traffic(Vec2 point, float z) const {
  constexpr float min_clearance = 0.4F;
  constexpr float seconds_ahead = 2;
  for (const TrackId track :
       network.tracks_near(Box::around(point, network.longest_vehicle() / 2 + 2))) {
    for (const Entry& entry : expected_[track]) {
      const Vehicle& vehicle = vehicles_[entry.id];
      for (float ahead = 0; ahead <= vehicle.speed * seconds_ahead; ahead += 2) {
        const Footprint footprint = footprint_at(vehicle, vehicle.offset + ahead);
        if (footprint.hull.grown(min_clearance).contains(point) &&
            std::abs(footprint.z - z) < agentlib::Hazard::max_height_difference)
          return true;
      }
    }
  }
  return false;
}

bool Streets::is_uncontested(TrackId track, VehicleKind kind, Span span) const {
  constexpr float margin = 0.7F;
  const float half = vehicle_type_of(kind).length / 2 + margin;
  const auto overlaps = [&](Span other) {
    return other.from <= span.to + margin && span.from - margin <= other.to;
  };
  const auto covers = [&](const Crossings::TrackCrossing& at) {
    return at.along - at.reach - half <= span.to && span.from <= at.along + at.reach + half;
  };
  return std::ranges::none_of(conflicts.of(track, kind).contested, overlaps) &&
         std::ranges::none_of(crossings.on(track), covers);
}

bool Streets::has_gap(TrackId lane, float along, VehicleKind kind, float speed,
                      VehicleId self) const {
  constexpr float reaction_seconds = 0.6F;
  const auto is_safe = [](VehicleKind rear, float rear_speed, VehicleKind front, float front_speed,
                          float apart) {
    const float braking = (square(rear_speed) - square(front_speed)) /
                          (2 * vehicle_type_of(rear).comfortable_braking);
    return apart >= queue_spacing(rear, front) + reaction_seconds * rear_speed +
                        std::max(braking, 0.0F) - 0.5F;
  };
  const auto allows = [&](const Entry& entry, float start) {
    const Vehicle& other = vehicles_[entry.id];
    const float ahead = start + this->along(entry) - along;
    if (entry.id == self) return true;
    if (ahead > 0) return is_safe(kind, speed, other.kind, other.speed, ahead);
    // A vehicle that holds a reservation relies on the room beyond it.
    const float taken = queue_spacing(other.kind, kind);
    const bool takes_its_room =
        other.offset < other.reserved.exit &&
        std::min(other.guaranteed_to, entry.start + along) - taken < other.reserved.exit;
    return !takes_its_room && is_safe(other.kind, other.speed, kind, speed, -ahead);
  };
  const auto allows_here = [&](const Entry& entry) { return allows(entry, 0); };
  // Check the vehicles that have just left the lane too.
  const auto is_clear_beyond = [&](auto&& recurse, TrackId track, float start) -> bool {
    return start > along + network.longest_vehicle() + 3 * speed + 3 ||
           std::ranges::all_of(network[track].successors, [&](TrackId next) {
             return (queues_[next].empty() || allows(queues_[next].back(), start)) &&
                    recurse(recurse, next, start + std::max(network[next].length, 0.5F));
           });
  };
  return std::ranges::all_of(queues_[lane], allows_here) &&
         std::ranges::all_of(expected_[lane], allows_here) &&
         is_clear_beyond(is_clear_beyond, lane, network[lane].length);
}

void Streets::join_queue(TrackId track, const Entry& entry) {
  std::vector<Entry>& queue = queues_[track];
  auto place = queue.end();
  while (place != queue.begin() && along(*(place - 1)) < along(entry)) {
    --place;
  }
  queue.insert(place, entry);
}

void Streets::vacate_lane(VehicleId id, const PathLeg& leg, PathOffset until) {
  const auto entry = std::ranges::find(queues_[leg.track], id, &Entry::id);
  THRONG_ASSERT(entry != queues_[leg.track].end());
  entry->leaves_at = until;
  vehicles_[id].vacated_lanes.push_back({leg.track, leg.start, until});
}

VehicleId Streets::add(Vehicle vehicle) {
  if (free_.empty()) free_.push_back(vehicles_.add({}));
  const VehicleId id = free_.back();
  free_.pop_back();
  if (vehicle.number == 0) vehicle.number = ++last_number_;
  THRONG_ASSERT(vehicle.number != 0 && vehicle.number <= last_number_);
  const auto number_of = [&](VehicleId other) { return vehicles_[other].number; };
  active_.insert(std::ranges::upper_bound(active_, vehicle.number, {}, number_of), id);
  vehicle.entered_at = vehicle.moved_at;
  vehicles_[id] = std::move(vehicle);
  return id;
}

void Streets::remove(VehicleId id) {
  Vehicle& vehicle = vehicles_[id];
  for (const VacatedLane& vacated : vehicle.vacated_lanes) {
    remove_entry(queues_[vacated.track], id, vacated.start);
  }
  for (const PathLeg& leg : vehicle.legs) {
    remove_entry(queues_[leg.track], id, leg.start);
    remove_entry(expected_[leg.track], id, leg.start);
  }
  vehicle = {};
  std::erase(active_, id);
  free_.push_back(id);
}

void Streets::add_leg(VehicleId id, TrackId track, PathOffset start, std::uint32_t step,
                      std::uint32_t junctions) {
  Vehicle& vehicle = vehicles_[id];
  vehicle.legs.push_back({track, start, start + network[track].length, step, junctions});
  crossings.add_ahead(vehicle, vehicle.legs.back());
  expected_[track].push_back({id, start});
  if (vehicle.legs.size() == 1) join_queue(track, {id, start});
}

void Streets::drop_legs(VehicleId id, std::size_t kept) {
  Vehicle& vehicle = vehicles_[id];
  for (; vehicle.legs.size() > kept; vehicle.legs.pop_back()) {
    remove_entry(expected_[vehicle.legs.back().track], id, vehicle.legs.back().start);
  }
  std::erase_if(vehicle.crossings_ahead, [&](const CrossingAhead& ahead) {
    return ahead.stop_line > std::max(vehicle.offset, vehicle.reserved.exit);
  });
  for (const PathLeg& leg : vehicle.legs) {
    crossings.add_ahead(vehicle, leg);
  }
}

void Streets::advance(VehicleId id, float metres) {
  constexpr float crossing_memory_distance = 100;
  Vehicle& vehicle = vehicles_[id];
  vehicle.offset += metres;
  while (vehicle.legs.size() > 1 && vehicle.offset > vehicle.legs.front().end) {
    const PathLeg left = vehicle.legs.front();
    vehicle.legs.erase(vehicle.legs.begin());
    const PathLeg& entered = vehicle.legs.front();
    remove_entry(expected_[left.track], id, left.start);
    if (network[left.track].successors.size() > 1) {
      const float lane_clear_distance = (vehicle.type().length + network.longest_vehicle()) / 2 + 1;
      const float diverges_at = conflicts.of(entered.track, vehicle.kind).diverges_at;
      vacate_lane(id, left, left.end + std::max(lane_clear_distance, diverges_at));
    } else {
      remove_entry(queues_[left.track], id, left.start);
    }
    join_queue(entered.track, {id, entered.start});
    std::erase_if(vehicle.crossings_ahead, [&](const CrossingAhead& ahead) {
      return ahead.end < vehicle.offset - crossing_memory_distance;
    });
  }
  std::erase_if(vehicle.vacated_lanes, [&](const VacatedLane& vacated) {
    if (vehicle.offset > vacated.until) remove_entry(queues_[vacated.track], id, vacated.start);
    return vehicle.offset > vacated.until;
  });
}

void Streets::resume(VehicleId id, Vehicle restored) {
  const Vehicle& vehicle = vehicles_[id] = std::move(restored);
  for (const PathLeg& leg : vehicle.legs) {
    expected_[leg.track].push_back({id, leg.start});
  }
  join_queue(vehicle.legs.front().track, {id, vehicle.legs.front().start});
  for (const VacatedLane& vacated : vehicle.vacated_lanes) {
    join_queue(vacated.track, {id, vacated.start, vacated.until});
  }
}

void Streets::validate_fields() const {
  THRONG_ASSERT(active_.size() + std::set(free_.begin(), free_.end()).size() == vehicles_.size());
  THRONG_ASSERT(active_.size() + free_.size() == vehicles_.size());
  THRONG_ASSERT(std::ranges::all_of(free_, [&](auto id) { return vehicles_[id].number == 0; }));
  std::uint32_t number = 0;
  for (const VehicleId id : active_) {
    THRONG_ASSERT(vehicles_[id].number > number && vehicles_[id].number <= last_number_);
    number = vehicles_[id].number;
  }
}

void Streets::validate() const {
  const auto lists = [](const std::vector<Entry>& entries, VehicleId id, PathOffset start) {
    return std::ranges::any_of(
        entries, [&](const Entry& entry) { return entry.id == id && entry.start == start; });
  };
  validate_fields();
  std::size_t entries = 0;
  for (const VehicleId id : active_) {
    const Vehicle& vehicle = vehicles_[id];
    vehicle.validate_fields();
    PathOffset end = vehicle.legs.front().start;
    THRONG_ASSERT(lists(queues_[vehicle.legs.front().track], id, end));
    for (const PathLeg& leg : vehicle.legs) {
      THRONG_ASSERT(leg.start == end && lists(expected_[leg.track], id, leg.start));
      THRONG_ASSERT(vehicle.route.at(leg.step) == network[leg.track].way);
      end = leg.end;
    }
    for (const VacatedLane& vacated : vehicle.vacated_lanes) {
      THRONG_ASSERT(lists(queues_[vacated.track], id, vacated.start));
    }
    entries += 1 + vehicle.legs.size() + vehicle.vacated_lanes.size();
    for (const CrossingAhead& ahead : vehicle.crossings_ahead) {
      THRONG_ASSERT(crossings.contains(ahead.crossing));
    }
  }
  for (const TrackId track : network.tracks()) {
    entries -= queues_[track].size() + expected_[track].size();
  }
  THRONG_ASSERT(entries == 0);
  crossings.validate();
}

}  // namespace throng::traffic

#include "crowd/traffic/streets.h"

#include "base/space.h"

namespace throng::traffic {

Neighbour Streets::leader_of(VehicleId id) const {
  const Vehicle& vehicle = vehicles_[id];
  Neighbour nearest;
  Mileage nearest_tail = far_away;
  const auto consider = [&](const Entry& entry, Mileage start) {
    const Vehicle& other = vehicles_[entry.id];
    const Mileage shift = start - entry.start;
    const Mileage tail = other.at + shift - other.build().length / 2;
    if (entry.id == id || tail >= nearest_tail) return;
    nearest_tail = tail;
    nearest = {entry.id, &other, shift, entry.leaves_at + shift};
  };
  const auto look_up_the_queue = [&](TrackId track, Mileage start) {
    const std::vector<Entry>& queue = queues_[track];
    const auto own = std::ranges::find(queue, id, &Entry::id);
    if (own != queue.begin()) consider(*(own - 1), start);
  };
  for (const Trail& trail : vehicle.trails) {
    look_up_the_queue(trail.track, trail.start);
  }
  look_up_the_queue(vehicle.legs.front().track, vehicle.legs.front().start);
  for (auto leg = vehicle.legs.begin() + 1;
       leg != vehicle.legs.end() && leg->start - network.longest_vehicle() / 2 < nearest_tail;
       ++leg) {
    if (!queues_[leg->track].empty()) consider(queues_[leg->track].back(), leg->start);
  }
  return nearest;
}

Footprint Streets::footprint_at(const Vehicle& vehicle, Mileage at) const {
  auto leg = vehicle.legs.begin();
  while (leg->end < at && leg + 1 != vehicle.legs.end()) {
    ++leg;
  }
  const Knot knot = network[leg->track].at(static_cast<float>(at - leg->start));
  Footprint footprint{{knot.point, knot.heading, vehicle.build().half()}, knot.z};
  if (const LaneChange& change = vehicle.change; at < change.end) {
    const auto metres = static_cast<float>(change.end - change.start);
    const float share = static_cast<float>(at - change.start) / metres;
    const Vec2 aside = left_of(knot.heading) * change.left;
    footprint.hull.centre += aside * (1 - eased(share));
    footprint.hull.axis = unit(knot.heading - aside * (6 * share * (1 - share) / metres));
  }
  return footprint;
}

bool Streets::is_in_traffic(Vec2 point, float z) const {
  constexpr float elbow_room = 0.4F;
  constexpr float seconds_ahead = 2;
  for (const TrackId track :
       network.tracks_near(Box::around(point, network.longest_vehicle() / 2 + 2))) {
    for (const Entry& entry : expected_[track]) {
      const Vehicle& vehicle = vehicles_[entry.id];
      for (float ahead = 0; ahead <= vehicle.speed * seconds_ahead; ahead += 2) {
        const Footprint footprint = footprint_at(vehicle, vehicle.at + ahead);
        if (footprint.hull.grown(elbow_room).contains(point) &&
            std::abs(footprint.z - z) < agentlib::Hazard::headroom)
          return true;
      }
    }
  }
  return false;
}

bool Streets::is_uncontested(TrackId track, Traveller kind, Span span) const {
  constexpr float margin = 0.7F;
  const float half = build_of(kind).length / 2 + margin;
  return std::ranges::none_of(conflicts.of(track, kind).contested,
                              [&](Span other) {
                                return other.from <= span.to + margin &&
                                       span.from - margin <= other.to;
                              }) &&
         std::ranges::none_of(crossings.on(track), [&](const Crossings::Meeting& meeting) {
           return meeting.along - meeting.reach - half <= span.to &&
                  span.from <= meeting.along + meeting.reach + half;
         });
}

bool Streets::has_gap(TrackId lane, float along, Traveller kind, float speed,
                      VehicleId self) const {
  constexpr float reaction_seconds = 0.6F;
  const auto is_safe = [](Traveller rear, float rear_speed, Traveller front, float front_speed,
                          float apart) {
    const float braking =
        (square(rear_speed) - square(front_speed)) / (2 * build_of(rear).comfortable_braking);
    return apart >=
           spacing(rear, front) + reaction_seconds * rear_speed + std::max(braking, 0.0F) - 0.5F;
  };
  const auto allows = [&](const Entry& entry, float start) {
    const Vehicle& other = vehicles_[entry.id];
    const float ahead = start + this->along(entry) - along;
    if (entry.id == self) return true;
    if (ahead > 0) return is_safe(kind, speed, other.kind, other.speed, ahead);
    // A vehicle that holds a reservation relies on the room beyond it.
    const float taken = spacing(other.kind, kind);
    const bool takes_its_room =
        other.at < other.claimed.exit &&
        std::min(other.assured, entry.start + along) - taken < other.claimed.exit;
    return !takes_its_room && is_safe(other.kind, other.speed, kind, speed, -ahead);
  };
  const auto all_allow = [&](const std::vector<Entry>& entries) {
    return std::ranges::all_of(entries, [&](const Entry& entry) { return allows(entry, 0); });
  };
  // Check the vehicles that have just left the lane too.
  const auto is_clear_beyond = [&](auto&& recurse, TrackId track, float start) -> bool {
    return start > along + network.longest_vehicle() + 3 * speed + 3 ||
           std::ranges::all_of(network[track].onward, [&](TrackId next) {
             return (queues_[next].empty() || allows(queues_[next].back(), start)) &&
                    recurse(recurse, next, start + std::max(network[next].length, 0.5F));
           });
  };
  return all_allow(queues_[lane]) && all_allow(expected_[lane]) &&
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

// A route round a small block can contain a track twice, so `start` must match too.
void Streets::leave(std::vector<Entry>& entries, VehicleId id, Mileage start) {
  std::erase_if(entries,
                [&](const Entry& entry) { return entry.id == id && entry.start == start; });
}

void Streets::leave_trail(VehicleId id, const Leg& leg, Mileage until) {
  std::ranges::find(queues_[leg.track], id, &Entry::id)->leaves_at = until;
  vehicles_[id].trails.push_back({leg.track, leg.start, until});
}

VehicleId Streets::add(Vehicle vehicle, std::uint32_t step, TrackId lane, float along) {
  if (free_.empty()) free_.push_back(vehicles_.add({}));
  const VehicleId id = free_.back();
  free_.pop_back();
  vehicle.number = ++count_;
  vehicle.entered_at = vehicle.moved_at;
  vehicle.assured = vehicle.cleared = vehicle.at = along;
  vehicles_[id] = std::move(vehicle);
  on_the_road_.push_back(id);
  add_leg(id, lane, 0, step, 0);
  join_queue(lane, {id, 0});
  find_next_passage(vehicles_[id]);
  plan_ahead(id);
  return id;
}

void Streets::remove(VehicleId id) {
  Vehicle& vehicle = vehicles_[id];
  for (const Trail& trail : vehicle.trails) {
    leave(queues_[trail.track], id, trail.start);
  }
  leave(queues_[vehicle.legs.front().track], id, vehicle.legs.front().start);
  drop_legs(id, 0);
  vehicle = {};
  std::erase(on_the_road_, id);
  free_.push_back(id);
}

void Streets::advance(VehicleId id, float metres) {
  constexpr float lights_remembered_for = 100;
  Vehicle& vehicle = vehicles_[id];
  vehicle.at += metres;
  while (vehicle.legs.size() > 1 && vehicle.at > vehicle.legs.front().end) {
    const Leg left = vehicle.legs.front();
    vehicle.legs.erase(vehicle.legs.begin());
    const Leg& entered = vehicle.legs.front();
    leave(expected_[left.track], id, left.start);
    if (network[left.track].onward.size() > 1) {
      const float clear_of_the_lane = (vehicle.build().length + network.longest_vehicle()) / 2 + 1;
      leave_trail(id, left,
                  left.end + std::max(clear_of_the_lane,
                                      conflicts.of(entered.track, vehicle.kind).parts_at));
    } else {
      leave(queues_[left.track], id, left.start);
    }
    join_queue(entered.track, {id, entered.start});
    std::erase_if(vehicle.marks,
                  [&](const Mark& mark) { return mark.end < vehicle.at - lights_remembered_for; });
  }
  std::erase_if(vehicle.trails, [&](const Trail& trail) {
    if (vehicle.at > trail.until) leave(queues_[trail.track], id, trail.start);
    return vehicle.at > trail.until;
  });
}

void Streets::save(ArchiveWriter& archive) const {
  archive.write(std::tie(vehicles_, on_the_road_, free_, count_));
  crossings.save(archive);
}

void Streets::restore(ArchiveReader& archive) {
  auto state = std::tie(vehicles_, on_the_road_, free_, count_);
  archive.read(state);
  crossings.restore(archive);
  for (const VehicleId id : on_the_road_) {
    const Vehicle& vehicle = vehicles_[id];
    if (vehicle.legs.empty() || !std::ranges::all_of(vehicle.legs, [&](const Leg& leg) {
          return queues_.contains(leg.track);
        }))
      throw InputError("a stored vehicle is not on the city's roads");
    for (const Leg& leg : vehicle.legs) {
      expected_[leg.track].push_back({id, leg.start});
    }
    join_queue(vehicle.legs.front().track, {id, vehicle.legs.front().start});
    for (const Trail& trail : vehicle.trails) {
      join_queue(trail.track, {id, trail.start, trail.until});
    }
  }
}

}  // namespace throng::traffic

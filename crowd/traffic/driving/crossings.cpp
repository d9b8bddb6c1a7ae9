#include "crowd/traffic/driving/crossings.h"

namespace throng::traffic {
namespace {

using Aspect = agentlib::CrossingSignal::Aspect;

/// A vehicle that is this many metres past its stop line is committed to crossing.
constexpr float commit_distance = 0.3F;

// The side with the right of way keeps it until the other side has waited this long.
constexpr Tick max_driver_wait = 12 * ticks_per_second;
constexpr Tick max_wait_for_gap = 45 * ticks_per_second;
/// People give up on a light that stays red this long.
constexpr Tick max_wait_for_green = 180 * ticks_per_second;
/// After this long, vehicles edge past any people who are still on the crossing.
constexpr Tick max_clearing_time = 8 * ticks_per_second;
constexpr Tick vehicle_turn_time = 12 * ticks_per_second;
/// Two adjacent crossings might never give vehicles a turn at the same time, so a vehicle that has
/// stood this long gets a turn at each immediately.
constexpr Tick max_stopped_time = 45 * ticks_per_second;

bool is_unmarked(const Crossing& crossing) {
  return !crossing.is_zebra && !crossing.light;
}

/// Whether somebody waits at a kerb to whom vehicles must give way.
bool has_person_with_priority(const Crossing& crossing, Tick now) {
  if (crossing.person_waiting_since == never) return false;
  const Tick waited = now - crossing.person_waiting_since;
  if (crossing.light) return crossing.lets_people_cross || waited >= max_wait_for_green;
  return crossing.is_zebra || waited >= max_wait_for_gap;
}

bool is_peoples_turn(const Crossing& crossing, Tick now) {
  if (crossing.vehicle_turn_since != never) return crossing.clear_since == never;
  return crossing.is_occupied || has_person_with_priority(crossing, now);
}

/// Within this distance, the vehicle would have to brake for somebody who began to cross now.
float critical_gap_of(const Vehicle& vehicle, const Crossing& crossing) {
  constexpr float walking_speed = 1.2F;
  constexpr float max_crossing_seconds = 12;
  const float seconds =
      std::min(2 * crossing.area.half_size.x / walking_speed, max_crossing_seconds);
  return vehicle.stopping_distance() + seconds * vehicle.speed;
}

bool is_held_at_stop(const Crossing& crossing, Tick now) {
  constexpr Tick max_red_time = 90 * ticks_per_second;
  return crossing.aspect != Aspect::go && now > crossing.aspect_since + max_red_time;
}

void update_since(Tick& since, bool holds, Tick now) {
  since = holds ? std::min(since, now) : never;
}

/// People do not step out in front of a vehicle that is within this distance.
float watching_distance(const Vehicle& vehicle) {
  constexpr float gap_seconds = 5;
  return std::max(vehicle.stopping_distance() + vehicle.speed, gap_seconds * vehicle.speed) + 3;
}

}  // namespace

Crossings::Crossings(const city::Atlas& atlas, const LaneNetwork& network)
    : atlas_(atlas), network_(network) {
  for (const auto& [area, level, is_zebra] : atlas.city().roads.crossings) {
    all_.add({area, level, atlas.height_at({area.centre, level}), is_zebra});
  }
  for (const auto& [area, level, heading] : atlas.city().roads.stop_lines) {
    all_.add({.area = area,
              .level = level,
              .z = atlas.height_at({area.centre, level}),
              .is_stop_line = true,
              .heading = heading});
  }
  place_on_tracks();
}

void Crossings::add_to_tracks(CrossingId id) {
  constexpr float kerb_margin = 0.5F;
  const Crossing& crossing = all_[id];
  const OrientedBox& area = crossing.area;
  by_x_.emplace(area.centre.x, id);
  const Vec2 half = area.half_size + Vec2{kerb_margin, 0};
  for (const TrackId near : network_.tracks_near(area.grown(1).bounds())) {
    const Track& track = network_[near];
    if (std::ranges::count(track.levels, crossing.level) == 0) continue;
    for (std::size_t index = 1; index < track.points.size(); ++index) {
      const Segment piece{area.to_local(track.points[index - 1].point),
                          area.to_local(track.points[index].point)};
      if (dot(track.points[index].heading, crossing.heading) < 0) continue;
      const bool is_alongside = !crossing.is_stop_line &&
                                track.travel_modes == mask_of(TravelMode::bicycle) &&
                                std::abs(piece.direction().x) > 0.7F;
      const Vec2 end = is_alongside ? Vec2{0, half.y} : Vec2{half.x, 0};
      const auto share = piece.intersection({-end, end});
      if (!share) continue;
      const float along = track.points[index - 1].along + *share * piece.length();
      std::vector<TrackCrossing>& known = track_crossings_[near];
      known.insert(std::ranges::upper_bound(known, along, {}, &TrackCrossing::along),
                   {id, along, is_alongside ? area.half_size.x : area.half_size.y, is_alongside});
      break;
    }
  }
}

void Crossings::add_ahead(Vehicle& vehicle, const PathLeg& leg) const {
  constexpr float stop_line_setback = 0.6F;
  const Track& track = network_[leg.track];
  std::vector<CrossingAhead>& listed = vehicle.crossings_ahead;
  for (const auto& [crossing, along, reach, is_alongside] : on(leg.track)) {
    const PathOffset middle = leg.start + along;
    const float half = reach + vehicle.type().length / 2;
    // The crossing may already be listed from the lane that the vehicle has changed from.
    const auto is_same = [&, id = crossing](const CrossingAhead& ahead) {
      return ahead.crossing == id && ahead.end > middle;
    };
    if (std::ranges::any_of(listed, is_same)) continue;
    const CrossingAhead ahead{
        crossing, middle - half - stop_line_setback, middle + half,
        leg.junctions + (track.is_in_junction && along > track.length / 2 ? 1 : 0), is_alongside};
    listed.insert(std::ranges::upper_bound(listed, ahead.stop_line, {}, &CrossingAhead::stop_line),
                  ahead);
  }
}

bool Crossings::apply_signal(ObjectId light, const std::optional<agentlib::CrossingSignal>& signal,
                             Tick now) {
  constexpr float match_distance = 1.5F;
  const auto distance_to = [&](CrossingId id) {
    if (!signal || all_[id].level != signal->level) return infinity;
    return distance(all_[id].area.centre, signal->area.centre);
  };
  if (const auto former = crossing_of_light_.find(light);
      former != crossing_of_light_.end() && distance_to(former->second) > match_distance) {
    all_[former->second].light = {};
    crossing_of_light_.erase(former);
  }
  if (!signal) return false;
  const std::size_t count = all_.size();
  CrossingId& id = crossing_of_light_[light];
  if (!id) {
    std::pair best{match_distance, CrossingId()};
    for (auto next = by_x_.lower_bound(signal->area.centre.x - match_distance);
         next != by_x_.end() && next->first < signal->area.centre.x + match_distance; ++next) {
      if (!all_[next->second].light)
        best = std::min(best, {distance_to(next->second), next->second});
    }
    id = best.second;
    if (!id) {
      id = all_.add(
          {signal->area, signal->level, atlas_.height_at({signal->area.centre, signal->level})});
      add_to_tracks(id);
    }
  }
  Crossing& crossing = all_[id];
  crossing.light = light;
  if (std::exchange(crossing.aspect, signal->aspect) != signal->aspect) crossing.aspect_since = now;
  crossing.lets_people_cross = signal->lets_people_cross;
  return all_.size() > count;
}

// A junction has a light on each arm. A vehicle that one light has let in ignores the light on its
// exit arm and only yields to people there, unless that light is being held at stop.
bool Crossings::obeys(const CrossingAhead& ahead, const CrossingAhead* entry, Tick now) const {
  constexpr float max_junction_width = 40;
  constexpr float same_line_distance = 2;
  const Crossing& crossing = all_[ahead.crossing];
  if (!crossing.light) return false;
  // A stop line for one direction is never on the way out of its junction.
  if (entry == nullptr || ahead.is_alongside || crossing.heading != Vec2{}) return true;
  const bool is_exit_light =
      ahead.junctions != entry->junctions &&
      (ahead.stop_line < entry->stop_line + max_junction_width ||
       (ahead.cluster_start == entry->cluster_start && ahead.cluster_start != far_away));
  if (!is_exit_light && ahead.stop_line > entry->stop_line + same_line_distance) return true;
  return is_held_at_stop(crossing, now);
}

RedLight Crossings::red_light_for(const Vehicle& vehicle, Tick now) const {
  constexpr float braking_for_red = 5;
  RedLight red;
  const CrossingAhead* entry = nullptr;
  for (const CrossingAhead& ahead : vehicle.crossings_ahead) {
    if (!obeys(ahead, entry, now)) continue;
    if (!ahead.is_alongside) entry = &ahead;
    if (vehicle.offset > ahead.stop_line + commit_distance) continue;
    const Crossing& crossing = all_[ahead.crossing];
    const bool says_stop =
        ahead.is_alongside ? !crossing.lets_people_cross : crossing.aspect != Aspect::go;
    const float braking = crossing.aspect == Aspect::stop ? braking_for_red : firm_braking;
    if (says_stop && vehicle.can_stop_at(ahead.stop_line, braking)) {
      red.stop_line = ahead.stop_line;
      red.is_held = is_held_at_stop(crossing, now);
      break;
    }
    red.previous_stop_line = ahead.stop_line;
  }
  return red;
}

void Crossings::watch(const Vehicle& vehicle, Tick now, std::vector<CrossingId>& watched) {
  const float usual_distance = watching_distance(vehicle);
  for (const CrossingAhead& ahead : vehicle.crossings_ahead) {
    if (ahead.is_alongside || ahead.end < vehicle.offset) continue;
    Crossing& crossing = all_[ahead.crossing];
    const float metres = vehicle.metres_to(ahead.stop_line);
    const bool leaves_no_gap = is_unmarked(crossing) && !vehicle.is_stopped() &&
                               metres < critical_gap_of(vehicle, crossing);
    if (crossing.is_stop_line || (metres > usual_distance && !leaves_no_gap)) continue;
    crossing.has_no_gap = crossing.has_no_gap || leaves_no_gap;
    if (crossing.watched_at == now) continue;
    if (std::exchange(crossing.watched_at, now) + 1 != now) {
      crossing.person_waiting_since = crossing.vehicle_waiting_since = crossing.vehicle_turn_since =
          crossing.clear_since = never;
      crossing.has_waiting_vehicle = false;
    }
    watched.push_back(ahead.crossing);
  }
}

void Crossings::update_people(CrossingId id, std::span<const agentlib::NearbyPedestrian> people,
                              Tick now) {
  Crossing& crossing = all_[id];
  const OrientedBox& area = crossing.area;
  bool has_waiting_person = false;
  crossing.is_occupied = false;
  for (const agentlib::NearbyPedestrian& person : people) {
    const Vec2 own = area.to_local(person.position);
    if (std::abs(own.y) > area.half_size.y + 1 ||
        std::abs(person.z - crossing.z) > agentlib::Hazard::max_height_difference)
      continue;
    const float gap = std::abs(own.x) - area.half_size.x;
    const Vec2 direction = area.to_local(person.aim) - own;
    const float inwards = own.x > 0 ? -direction.x : direction.x;
    if (gap < -0.3F) {
      crossing.is_occupied = crossing.is_occupied || person.is_walking;
    } else if (gap < agentlib::Hazard::range && inwards > gap + 1 &&
               inwards > 0.4F * length(direction)) {
      has_waiting_person = true;
    }
  }
  update_since(crossing.person_waiting_since, has_waiting_person, now);
  const bool has_waiting_vehicle = std::exchange(crossing.has_waiting_vehicle, false);
  update_since(crossing.vehicle_waiting_since,
               has_waiting_vehicle && crossing.vehicle_turn_since == never, now);
  if (crossing.vehicle_waiting_since != never &&
      now >= crossing.vehicle_waiting_since + max_driver_wait)
    crossing.vehicle_turn_since = now;
  if (crossing.vehicle_turn_since != never &&
      (!crossing.is_occupied || now >= crossing.vehicle_turn_since + max_clearing_time))
    crossing.clear_since = std::min(crossing.clear_since, now);
  if (crossing.clear_since != never && now >= crossing.clear_since + vehicle_turn_time)
    crossing.vehicle_turn_since = crossing.clear_since = never;
  // Without priority, nobody follows those who are crossing while a vehicle waits for them.
  const bool has_traffic = std::exchange(crossing.has_no_gap, false) || has_waiting_vehicle;
  const bool has_vehicle_turn = crossing.vehicle_turn_since != never;
  crossing.is_closed = (has_vehicle_turn && crossing.clear_since == never) ||
                       (is_unmarked(crossing) && has_traffic &&
                        (has_vehicle_turn || !has_person_with_priority(crossing, now)));
}

PathOffset Crossings::yield_to_people(const Vehicle& vehicle, PathOffset limit, Tick now) {
  const PathOffset horizon =
      std::min(vehicle.offset + watching_distance(vehicle), limit + commit_distance);
  for (const CrossingAhead& ahead : vehicle.crossings_ahead) {
    if (ahead.stop_line > horizon) break;
    Crossing& crossing = all_[ahead.crossing];
    if (ahead.is_alongside || ahead.end < vehicle.offset || crossing.watched_at != now) continue;
    const bool is_on_crossing = vehicle.offset > ahead.stop_line + commit_distance;
    if (!is_on_crossing && is_peoples_turn(crossing, now) &&
        vehicle.can_stop_at(ahead.stop_line, firm_braking)) {
      const bool is_at_line = vehicle.is_stopped() && vehicle.metres_to(ahead.stop_line) < 2;
      crossing.has_waiting_vehicle = crossing.has_waiting_vehicle || is_at_line;
      if (is_at_line && now > vehicle.moved_at + max_stopped_time)
        crossing.vehicle_turn_since = std::min(crossing.vehicle_turn_since, now);
      return ahead.stop_line;
    }
    const bool goes_over = is_on_crossing ? !vehicle.is_stopped()
                                          : std::min(limit, vehicle.guaranteed_to) >
                                                ahead.stop_line + 2 * commit_distance;
    if (goes_over) crossing.is_closed = true;
  }
  return far_away;
}

void Crossings::place_on_tracks() {
  by_x_.clear();
  track_crossings_ = {};
  track_crossings_.resize(network_.tracks().count);
  for (const CrossingId id : all_.ids()) {
    add_to_tracks(id);
  }
}

void Crossings::validate() const {
  for (const auto& [light, id] : crossing_of_light_) {
    THRONG_ASSERT(all_[id].light == light);
  }
  const auto has_light = [](const Crossing& crossing) { return bool(crossing.light); };
  THRONG_ASSERT(std::cmp_equal(std::ranges::count_if(all_, has_light), crossing_of_light_.size()));
  THRONG_ASSERT(by_x_.size() == all_.size());
}

}  // namespace throng::traffic

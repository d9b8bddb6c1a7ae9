// Streets: turning a vehicle's route into lanes, connectors and reservations.

#include "crowd/traffic/driving/streets.h"

namespace throng::traffic {
namespace {

/// How many steps of its route a driver thinks of when choosing a lane.
constexpr std::uint32_t lookahead_steps = 4;
/// A longer reservation is split: instead of waiting for room beyond all of it, the vehicle may
/// stop inside, where that obstructs least.
constexpr float max_reservation_length = 36;
/// A reservation extends this many metres beyond its conflicts, at both ends.
constexpr float reservation_margin = 0.05F;

PathOffset horizon_of(const Vehicle& vehicle) {
  constexpr float min_horizon = 70;
  constexpr float beyond_reservation = 20;
  const PathOffset seen = vehicle.offset + min_horizon + 2 * vehicle.stopping_distance();
  return vehicle.next.entry > seen ? seen : std::max(seen, vehicle.next.end() + beyond_reservation);
}

/// Merges the first of the sorted `parts` with all that follow too closely to stop in between.
JunctionReservation merge_leading_parts(std::span<const JunctionReservation> parts) {
  constexpr float min_stopping_gap = 1.5F;
  JunctionReservation run = parts.empty() ? JunctionReservation() : parts.front();
  for (const JunctionReservation& part : parts) {
    if (part.entry < run.exit + min_stopping_gap) run.exit = std::max(run.exit, part.exit);
  }
  return run;
}

}  // namespace

float Streets::cost_of(const Vehicle& vehicle, TrackId connector, const LaneCosts& onward) const {
  constexpr float wrong_lane_cost = 60;
  constexpr float lane_shift_cost = 3;
  constexpr float lane_change_cost = 2;
  constexpr float lane_change_length = 35;
  const Track& track = network[connector];
  const Carriageway& way = network[track.way];
  const float room = network[way.lanes.front()].length - 2 * vehicle.type().length;
  float least = onward[track.lane];
  for (std::size_t lane = 0; lane < way.lanes.size(); ++lane) {
    const auto changes = static_cast<float>(std::abs(static_cast<int>(lane) - track.lane));
    if (changes * lane_change_length < room)
      least = std::min(least, onward[lane] + changes * lane_change_cost);
  }
  // In a turn, one target lane is nearly as good as another.
  return least + (track.is_from_wrong_lane ? wrong_lane_cost : 0) +
         static_cast<float>(track.lane_shift) *
             (track.turn == Track::Turn::none ? lane_shift_cost : 0.5F);
}

Streets::LaneCosts Streets::lane_costs(const Vehicle& vehicle, std::uint32_t step) const {
  LaneCosts costs{};
  if (network[vehicle.route[step]].lanes.size() == 1) return costs;
  for (std::size_t next = std::min<std::size_t>(step + lookahead_steps, vehicle.route.size() - 1);
       next > step; --next) {
    const LaneCosts onward = costs;
    costs.fill(infinity);
    for (const TrackId lane : network[vehicle.route[next - 1]].lanes) {
      for (const TrackId connector : network[lane].successors) {
        if (network[connector].way != vehicle.route[next] ||
            !has_mode(network[connector].travel_modes, vehicle.kind))
          continue;
        float& cost = costs[network[lane].lane];
        cost = std::min(cost, cost_of(vehicle, connector, onward));
      }
    }
  }
  return costs;
}

TrackId Streets::choose_connector(const Vehicle& vehicle) const {
  const PathLeg& last = vehicle.legs.back();
  const LaneCosts onward = lane_costs(vehicle, last.step + 1);
  const auto queue_cost_of = [&](TrackId lane) {
    constexpr float seconds_per_metre = 0.4F;
    constexpr float max_queue_cost = 20;
    float metres = 0;
    for (const Entry& entry : expected_[lane]) {
      metres +=
          vehicles_[entry.id].speed < 3 ? 2 + std::floor(vehicles_[entry.id].type().length) : 0;
    }
    return std::min(metres * seconds_per_metre, max_queue_cost);
  };
  std::pair best{infinity, TrackId()};
  for (const TrackId connector : network[last.track].successors) {
    if (network[connector].way == vehicle.route[last.step + 1] &&
        has_mode(network[connector].travel_modes, vehicle.kind))
      best = std::min(best, {cost_of(vehicle, connector, onward) +
                                 queue_cost_of(network[connector].successors.front()),
                             connector});
  }
  if (!best.second)
    throw Failure("a {} has a route that its lane does not lead along", name_of(vehicle.kind));
  return best.second;
}

void Streets::add_crossings_ahead(Vehicle& vehicle, const PathLeg& leg) const {
  constexpr float stop_line_setback = 0.6F;
  const Track& track = network[leg.track];
  for (const auto& [crossing, along, reach, is_alongside] : crossings.on(leg.track)) {
    const PathOffset middle = leg.start + along;
    const float half = reach + vehicle.type().length / 2;
    // The crossing may already be listed from the lane that the vehicle has changed from.
    const bool is_known = std::ranges::any_of(vehicle.crossings_ahead,
                                              [&, id = crossing](const CrossingAhead& ahead) {
                                                return ahead.crossing == id && ahead.end > middle;
                                              });
    if (is_known) continue;
    const CrossingAhead ahead{
        crossing, middle - half - stop_line_setback, middle + half,
        leg.junctions + (track.is_in_junction && along > track.length / 2 ? 1 : 0), is_alongside};
    vehicle.crossings_ahead.insert(
        std::ranges::upper_bound(vehicle.crossings_ahead, ahead.stop_line, {},
                                 &CrossingAhead::stop_line),
        ahead);
  }
}

void Streets::add_leg(VehicleId id, TrackId track, PathOffset start, std::uint32_t step,
                      std::uint32_t junctions) {
  Vehicle& vehicle = vehicles_[id];
  add_crossings_ahead(vehicle, vehicle.legs.emplace_back(PathLeg{
                                   track, start, start + network[track].length, step, junctions}));
  expected_[track].push_back({id, start});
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
    add_crossings_ahead(vehicle, leg);
  }
}

void Streets::refresh_crossings_ahead() {
  for (const VehicleId id : active_) {
    drop_legs(id, vehicles_[id].legs.size());
    find_next_reservation(vehicles_[id]);
  }
}

std::optional<PathOffset> Streets::find_split_point(const Vehicle& vehicle,
                                                    const JunctionReservation& reservation) const {
  constexpr float min_piece_length = 8;
  constexpr float usual_piece_length = 18;
  if (reservation.exit - reservation.entry <= max_reservation_length) return std::nullopt;
  const auto first_free_from = [&](PathOffset point) {
    for (const PathLeg& leg : vehicle.legs) {
      for (const Span span : conflicts.of(leg.track, vehicle.kind).crossed) {
        if (leg.start + span.from - 1 < point)
          point = std::max(point, leg.start + span.to + reservation_margin);
      }
    }
    return point;
  };
  PathOffset split = first_free_from(reservation.entry + usual_piece_length);
  for (const CrossingAhead& ahead : vehicle.crossings_ahead) {
    const bool is_a_stop_line =
        crossings[ahead.crossing].light && ahead.stop_line > reservation.entry + min_piece_length;
    if (is_a_stop_line && ahead.stop_line < split + usual_piece_length &&
        first_free_from(ahead.stop_line) == ahead.stop_line)
      return ahead.stop_line;
  }
  return split < reservation.exit - min_piece_length ? std::optional(split) : std::nullopt;
}

void Streets::find_next_reservation(Vehicle& vehicle) const {
  const PathOffset from = std::max(vehicle.offset, vehicle.reserved.exit);
  std::vector<JunctionReservation> contested;
  for (const PathLeg& leg : vehicle.legs) {
    if (leg.end < from) continue;
    for (const Span span : conflicts.of(leg.track, vehicle.kind).contested) {
      if (leg.start + span.to > from)
        contested.push_back(
            {leg.start + span.from - reservation_margin, leg.start + span.to + reservation_margin});
    }
  }
  std::vector<JunctionReservation> parts = contested;
  for (const CrossingAhead& ahead : vehicle.crossings_ahead) {
    if (ahead.end > from) parts.push_back({ahead.stop_line, ahead.end + reservation_margin});
  }
  std::ranges::sort(parts, {}, &JunctionReservation::entry);
  JunctionReservation whole = merge_leading_parts(parts);
  const bool is_inside =
      whole.entry < from - 1 || (vehicle.reserved.is_split() && whole.entry < from + 1);
  if (!is_inside) vehicle.cluster_start = whole.entry;
  for (CrossingAhead& ahead : vehicle.crossings_ahead) {
    if (ahead.end > from && ahead.stop_line < whole.exit)
      ahead.cluster_start = vehicle.cluster_start;
  }
  const JunctionReservation core = merge_leading_parts(contested);
  if (is_inside && core.entry < whole.exit) {
    whole.entry = std::max(core.entry, from);
  } else if (is_inside) {
    std::erase_if(parts, [&](const JunctionReservation& part) { return part.entry < whole.exit; });
    whole = merge_leading_parts(parts);
  }
  const bool is_too_long =
      whole.exit - whole.entry > max_reservation_length && core.entry < whole.exit;
  vehicle.next = {whole.entry, is_too_long ? core.exit : whole.exit};
  if (const auto split = find_split_point(vehicle, vehicle.next);
      split && *split < vehicle.next.exit)
    vehicle.next.stretch_end = std::exchange(vehicle.next.exit, *split);
  const bool leaves =
      vehicle.leaves_at_route_end && vehicle.legs.back().step + 1 == vehicle.route.size();
  vehicle.cleared_to =
      std::max(from, std::min(vehicle.next.entry, leaves ? far_away : vehicle.legs.back().end));
}

bool Streets::needs_more_route(const Vehicle& vehicle) {
  return !vehicle.leaves_at_route_end &&
         vehicle.legs.back().step + lookahead_steps >= vehicle.route.size();
}

void Streets::plan_ahead(VehicleId id) {
  Vehicle& vehicle = vehicles_[id];
  const auto can_see_more = [&] {
    return vehicle.legs.back().end < horizon_of(vehicle) &&
           vehicle.legs.back().step + 1 < vehicle.route.size();
  };

  while (can_see_more()) {
    const PathLeg last = vehicle.legs.back();
    const TrackId connector = choose_connector(vehicle);
    add_leg(id, connector, last.end, last.step + 1, last.junctions);
    add_leg(id, network[connector].successors.front(), vehicle.legs.back().end, last.step + 1,
            last.junctions + (network[connector].is_in_junction ? 1 : 0));
    find_next_reservation(vehicle);
  }
}

std::size_t Streets::last_committed_leg(const Vehicle& vehicle) const {
  const PathOffset braked = vehicle.offset + square(vehicle.speed) / (2 * firm_braking);
  const PathOffset committed_to =
      std::max(braked, std::max(vehicle.reserved.end(), vehicle.offset - 1) + 1);
  std::size_t leg = 0;
  while (leg + 1 < vehicle.legs.size() &&
         (vehicle.legs[leg].end < committed_to || network[vehicle.legs[leg].track].is_connector)) {
    ++leg;
  }
  return leg;
}

void Streets::cut_route(VehicleId id, std::size_t leg) {
  Vehicle& vehicle = vehicles_[id];
  drop_legs(id, leg + 1);
  vehicle.route.resize(vehicle.legs.back().step + 1);
  vehicle.leaves_at_route_end = false;
  vehicle.lane_change_by = far_away;
  find_next_reservation(vehicle);
}

void Streets::end_route(VehicleId id) {
  vehicles_[id].leaves_at_route_end = true;
  find_next_reservation(vehicles_[id]);
}

void Streets::change_lane(VehicleId id, TrackId lane, float along, float metres) {
  Vehicle& vehicle = vehicles_[id];
  const PathLeg left = vehicle.legs.front();
  const TrackPoint there = network[lane].at(along);
  const float aside =
      cross(there.heading, footprint_at(vehicle, vehicle.offset).hull.centre - there.point);
  vehicle.lane_change = {vehicle.offset, vehicle.offset + metres, aside};
  vacate_lane(id, left, vehicle.lane_change.end);
  drop_legs(id, 0);
  add_leg(id, lane, vehicle.offset - along, left.step, left.junctions);
  join_queue(lane, {id, vehicle.legs.front().start});
  find_next_reservation(vehicle);
  plan_ahead(id);
}

void Streets::reserve(VehicleId id) {
  Vehicle& vehicle = vehicles_[id];
  vehicle.reserved_before = std::exchange(vehicle.reserved, vehicle.next);
  vehicle.waiting_since = vehicle.no_room_since = never;
  vehicle.is_requesting = false;
  find_next_reservation(vehicle);
  plan_ahead(id);
}

void Streets::release(VehicleId id) {
  Vehicle& vehicle = vehicles_[id];
  vehicle.reserved = {-far_away, vehicle.reserved_before.exit, vehicle.reserved_before.stretch_end};
  find_next_reservation(vehicle);
}

PathOffset Streets::offset_of(const Vehicle& vehicle, const StopPosition& stop) const {
  if (stop.step > vehicle.legs.back().step) return far_away;
  for (const PathLeg& leg : vehicle.legs) {
    if (leg.step == stop.step && !network[leg.track].is_connector)
      return std::min(leg.start + stop.along, leg.end);
  }
  return vehicle.offset;
}

}  // namespace throng::traffic

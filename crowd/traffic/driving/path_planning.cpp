#include "crowd/traffic/driving/path_planning.h"

namespace throng::traffic {
namespace {

/// How many steps of its route a driver thinks of when choosing a lane.
constexpr std::uint32_t lookahead_steps = 4;
/// A longer reservation is split: instead of waiting for room beyond all of it, the vehicle may
/// stop inside, where that obstructs least.
constexpr float max_reservation_length = 36;
/// A reservation extends this many metres beyond its conflicts, at both ends.
constexpr float reservation_margin = 0.05F;

/// In seconds. A car takes a bus lane rather than turn from a wrong lane, but not to pass a queue.
constexpr float bus_lane_cost = 25;

/// The cost, in seconds, of leaving a step of the route from each of its lanes.
using LaneCosts = std::array<float, LaneNetwork::max_lanes>;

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

float cost_of(const Streets& streets, const Vehicle& vehicle, TrackId connector,
              const LaneCosts& onward) {
  constexpr float wrong_lane_cost = 60;
  constexpr float lane_shift_cost = 3;
  constexpr float lane_change_cost = 2;
  constexpr float lane_change_length = 35;
  const LaneNetwork& network = streets.network;
  const Track& track = network[connector];
  const Carriageway& way = network[track.way];
  const float room = network[way.lanes.front()].length - 2 * vehicle.type().length;
  float least = onward[track.lane];
  for (std::size_t lane = 0; lane < way.lanes.size(); ++lane) {
    const auto changes = static_cast<float>(std::abs(static_cast<int>(lane) - track.lane));
    if (changes * lane_change_length < room)
      least = std::min(least, onward[lane] + changes * lane_change_cost);
  }
  if (streets.is_reserved_against(track.successors.front(), vehicle.type().travel_mode))
    least += bus_lane_cost;
  // In a turn, one target lane is nearly as good as another.
  return least + (track.is_from_wrong_lane ? wrong_lane_cost : 0) +
         static_cast<float>(track.lane_shift) *
             (track.turn == Track::Turn::none ? lane_shift_cost : 0.5F);
}

LaneCosts lane_costs(const Streets& streets, const Vehicle& vehicle, std::uint32_t step) {
  const LaneNetwork& network = streets.network;
  LaneCosts costs{};
  if (network[vehicle.route[step]].lanes.size() == 1) return costs;
  for (std::size_t next = std::min<std::size_t>(step + lookahead_steps, vehicle.route.size() - 1);
       next > step; --next) {
    const LaneCosts onward = costs;
    costs.fill(infinity);
    for (const TrackId lane : network[vehicle.route[next - 1]].lanes) {
      for (const TrackId connector : network[lane].successors) {
        if (network[connector].way != vehicle.route[next] ||
            !has_mode(network[connector].travel_modes, vehicle.type().travel_mode))
          continue;
        float& cost = costs[network[lane].lane];
        cost = std::min(cost, cost_of(streets, vehicle, connector, onward));
      }
    }
  }
  return costs;
}

TrackId choose_connector(const Streets& streets, const Vehicle& vehicle) {
  const LaneNetwork& network = streets.network;
  const PathLeg& last = vehicle.legs.back();
  const LaneCosts onward = lane_costs(streets, vehicle, last.step + 1);
  const auto queue_cost_of = [&](TrackId lane) {
    constexpr float seconds_per_metre = 0.4F;
    constexpr float max_queue_cost = 20;
    float metres = 0;
    for (const Streets::Entry& entry : streets.expected_on(lane)) {
      metres += streets[entry.id].speed < 3 ? 2 + std::floor(streets[entry.id].type().length) : 0;
    }
    return std::min(metres * seconds_per_metre, max_queue_cost);
  };
  std::pair best{infinity, TrackId()};
  for (const TrackId connector : network[last.track].successors) {
    if (network[connector].way == vehicle.route[last.step + 1] &&
        has_mode(network[connector].travel_modes, vehicle.type().travel_mode))
      best = std::min(best, {cost_of(streets, vehicle, connector, onward) +
                                 queue_cost_of(network[connector].successors.front()),
                             connector});
  }
  THRONG_ASSERT(best.second);
  return best.second;
}

/// Returns nothing if the reservation is short, or other traffic crosses all of it.
std::optional<PathOffset> find_split_point(const Streets& streets, const Vehicle& vehicle,
                                           const JunctionReservation& reservation) {
  constexpr float min_piece_length = 8;
  constexpr float usual_piece_length = 18;
  if (reservation.exit - reservation.entry <= max_reservation_length) return std::nullopt;
  const auto first_free_from = [&](PathOffset point) {
    for (const PathLeg& leg : vehicle.legs) {
      for (const Span span : streets.conflicts.of(leg.track, vehicle.kind).crossed) {
        if (leg.start + span.from - 1 < point)
          point = std::max(point, leg.start + span.to + reservation_margin);
      }
    }
    return point;
  };
  PathOffset split = first_free_from(reservation.entry + usual_piece_length);
  for (const CrossingAhead& ahead : vehicle.crossings_ahead) {
    const bool is_a_stop_line = streets.crossings[ahead.crossing].light &&
                                ahead.stop_line > reservation.entry + min_piece_length;
    if (is_a_stop_line && ahead.stop_line < split + usual_piece_length &&
        first_free_from(ahead.stop_line) == ahead.stop_line)
      return ahead.stop_line;
  }
  return split < reservation.exit - min_piece_length ? std::optional(split) : std::nullopt;
}

/// The savings in lane cost, in seconds, that justify a change and a wait for a gap.
constexpr float min_saving_to_change = 2.5F;
constexpr float min_saving_to_wait = 30;

class LaneChoice {
 public:
  LaneChoice(Streets& streets, VehicleId id) : streets_(streets), id_(id) {}

  void choose(Tick now) {
    constexpr Tick max_gap_wait = 8 * ticks_per_second;
    if (streets_.has_bus_lanes(own_.route[leg_.step])) add_bus_lane_costs();
    std::size_t best = lane_;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      if (costs_[lane] + changes_to(lane) < costs_[best] + changes_to(best)) best = lane;
    }
    if (costs_[lane_] - costs_[best] < min_saving_to_change) return try_to_overtake();
    const TrackId towards = lanes_[best > lane_ ? lane_ + 1 : lane_ - 1];
    if (try_to_change(towards) || costs_[lane_] - costs_[best] < min_saving_to_wait ||
        now > own_.moved_at + max_gap_wait)
      return;
    const float last = last_change_point(towards, changes_to(best));
    if (last >= along_ - 0.2F && own_.can_stop_at(leg_.start + last, firm_braking))
      own_.lane_change_by = leg_.start + last;
  }

 private:
  /// Cars keep out of bus lanes and buses keep in them, until a turn is near.
  void add_bus_lane_costs() {
    constexpr float turning_distance = 60;
    const bool is_bus = own_.type().travel_mode == TravelMode::bus;
    const auto is_to_be_passed = [&](const Streets::Entry& entry) {
      const Vehicle& other = streets_[entry.id];
      const auto ahead = static_cast<float>(other.offset - entry.start) - along_;
      return ahead > 0 && ahead < turning_distance &&
             (other.stop_reason == StopReason::bus_stop || other.type().keeps_to_kerb);
    };
    if (is_bus && std::ranges::any_of(streets_.queue_on(lanes_.front()), is_to_be_passed)) return;
    const bool is_near_end = own_.metres_to(leg_.end) < turning_distance;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      if (streets_.network[lanes_[lane]].is_bus_lane != is_bus)
        costs_[lane] += is_near_end ? bus_lane_cost : 4 * bus_lane_cost;
    }
  }

  float changes_to(std::size_t lane) const {
    return static_cast<float>(std::max(lane, lane_) - std::min(lane, lane_));
  }

  float along_in(TrackId lane, float along) const {
    return streets_.network[lane].nearest_to(streets_.network[leg_.track].at(along).point);
  }

  /// Whether both lanes are parallel and free of conflicts for `metres` from `along`.
  bool has_room_to_change(TrackId lane, float along, float metres) const {
    const Track& from = streets_.network[leg_.track];
    const Track& to = streets_.network[lane];
    const float there = along_in(lane, along);
    return there > 0 && along + metres < from.length && there + metres < to.length &&
           streets_.is_uncontested(leg_.track, own_.kind, {along, along + metres}) &&
           streets_.is_uncontested(lane, own_.kind, {there, there + metres}) &&
           std::abs(along_in(lane, along + metres) - there - metres) < 0.5F;
  }

  /// Returns a negative number if there is no room to change.
  float last_change_point(TrackId lane, float changes) const {
    constexpr float stride = 4;
    const float metres = changes * (min_change_length_ + 1);
    for (float along = streets_.network[leg_.track].length - metres; along > along_ - stride;
         along -= stride) {
      if (has_room_to_change(lane, along, metres)) return along;
    }
    return -1;
  }

  bool try_to_change(TrackId lane) {
    constexpr float seconds = 2.5F;
    const float metres = std::max(min_change_length_, seconds * own_.speed);
    const float there = along_in(lane, along_);
    // The next reservation on the new lane may begin where the change ends.
    const float braking = square(own_.speed) / (2 * firm_braking);
    if (!has_room_to_change(lane, along_, std::max(metres, braking)) ||
        !streets_.has_gap(lane, there, own_.kind, own_.speed, id_))
      return false;
    const TrackPoint target = streets_.network[lane].at(there);
    const Vec2 aside = streets_.footprint_at(own_, own_.offset).hull.centre - target.point;
    own_.lane_change = {own_.offset, own_.offset + metres, cross(target.heading, aside)};
    streets_.vacate_lane(id_, leg_, own_.lane_change.end);
    streets_.drop_legs(id_, 0);
    streets_.add_leg(id_, lane, own_.offset - there, leg_.step, leg_.junctions);
    find_next_reservation(streets_, own_);
    plan_ahead(streets_, id_);
    return true;
  }

  void try_to_overtake() {
    constexpr float overtaking_range = 40;
    constexpr float slow_speed_ratio = 0.6F;
    const Neighbour leader = streets_.leader_of(id_);
    if (leader.vehicle == nullptr || own_.metres_to(leader.offset()) > overtaking_range) return;
    const bool is_slow = leader.vehicle->type().overtaking_rank < own_.type().overtaking_rank ||
                         leader.vehicle->stop_reason == StopReason::bus_stop ||
                         leader.vehicle->speed < slow_speed_ratio * own_.speed;
    // The vehicle must not get stuck behind its leader half way through the change.
    const float room =
        own_.metres_to(leader.offset()) - queue_spacing(own_.kind, leader.vehicle->kind);
    if (!is_slow || room + 2 * leader.vehicle->speed < min_change_length_) return;
    for (const std::size_t lane : {lane_ + 1, lane_ - 1}) {
      if (lane >= lanes_.size() || costs_[lane] - costs_[lane_] >= min_saving_to_change) continue;
      const bool is_clearer =
          std::ranges::none_of(streets_.queue_on(lanes_[lane]), [&](const Streets::Entry& entry) {
            const auto ahead = static_cast<float>(streets_[entry.id].offset - entry.start) - along_;
            return ahead > 0 && ahead < own_.metres_to(leader.offset()) + min_change_length_;
          });
      if (is_clearer && try_to_change(lanes_[lane])) return;
    }
  }

  Streets& streets_;
  VehicleId id_;
  Vehicle& own_ = streets_[id_];
  PathLeg leg_ = own_.legs.front();
  const std::vector<TrackId>& lanes_ = streets_.network[own_.route[leg_.step]].lanes;
  std::size_t lane_ = streets_.network[leg_.track].lane;
  float along_ = static_cast<float>(own_.offset - leg_.start);
  /// The metres that a lane change takes at the lowest speed.
  float min_change_length_ = 2 * own_.type().length + 6;
  LaneCosts costs_ = lane_costs(streets_, own_, leg_.step);
};

}  // namespace

void find_next_reservation(const Streets& streets, Vehicle& vehicle) {
  const PathOffset from = std::max(vehicle.offset, vehicle.reserved.exit);
  std::vector<JunctionReservation> contested;
  for (const PathLeg& leg : vehicle.legs) {
    if (leg.end < from) continue;
    for (const Span span : streets.conflicts.of(leg.track, vehicle.kind).contested) {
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
  const auto split = find_split_point(streets, vehicle, vehicle.next);
  if (split && *split < vehicle.next.exit)
    vehicle.next.stretch_end = std::exchange(vehicle.next.exit, *split);
  vehicle.cleared_to =
      std::max(from, std::min(vehicle.next.entry,
                              vehicle.is_planned_to_leave() ? far_away : vehicle.legs.back().end));
}

bool needs_more_route(const Vehicle& vehicle) {
  return !vehicle.leaves_at_route_end &&
         vehicle.legs.back().step + lookahead_steps >= vehicle.route.size();
}

void plan_ahead(Streets& streets, VehicleId id) {
  Vehicle& vehicle = streets[id];
  while (vehicle.legs.back().end < horizon_of(vehicle) &&
         vehicle.legs.back().step + 1 < vehicle.route.size()) {
    const PathLeg last = vehicle.legs.back();
    const TrackId connector = choose_connector(streets, vehicle);
    const Track& track = streets.network[connector];
    streets.add_leg(id, connector, last.end, last.step + 1, last.junctions);
    streets.add_leg(id, track.successors.front(), vehicle.legs.back().end, last.step + 1,
                    last.junctions + (track.is_in_junction ? 1 : 0));
    find_next_reservation(streets, vehicle);
  }
}

void put_on_lane(Streets& streets, VehicleId id, std::uint32_t step, TrackId lane, float along) {
  Vehicle& vehicle = streets[id];
  THRONG_ASSERT(vehicle.legs.empty() && streets.network[lane].way == vehicle.route.at(step));
  vehicle.guaranteed_to = vehicle.cleared_to = vehicle.offset = along;
  streets.add_leg(id, lane, 0, step, 0);
  find_next_reservation(streets, vehicle);
  plan_ahead(streets, id);
}

std::size_t last_committed_leg(const Streets& streets, const Vehicle& vehicle) {
  const PathOffset braked = vehicle.offset + square(vehicle.speed) / (2 * firm_braking);
  const PathOffset committed_to =
      std::max(braked, std::max(vehicle.reserved.end(), vehicle.offset - 1) + 1);
  std::size_t leg = 0;
  while (leg + 1 < vehicle.legs.size() && (vehicle.legs[leg].end < committed_to ||
                                           streets.network[vehicle.legs[leg].track].is_connector)) {
    ++leg;
  }
  return leg;
}

void end_route(Streets& streets, VehicleId id) {
  streets[id].leaves_at_route_end = true;
  find_next_reservation(streets, streets[id]);
}

void cut_route(Streets& streets, VehicleId id) {
  Vehicle& vehicle = streets[id];
  streets.drop_legs(id, last_committed_leg(streets, vehicle) + 1);
  vehicle.route.resize(vehicle.legs.back().step + 1);
  vehicle.leaves_at_route_end = false;
  vehicle.lane_change_by = far_away;
  find_next_reservation(streets, vehicle);
}

void update_lane_choice(Streets& streets, VehicleId id, Tick now) {
  Vehicle& vehicle = streets[id];
  vehicle.lane_change_by = far_away;
  const PathLeg& leg = vehicle.legs.front();
  const Track& track = streets.network[leg.track];
  if (track.is_connector || streets.network[track.way].lanes.size() == 1 ||
      vehicle.type().keeps_to_kerb || !vehicle.vacated_lanes.empty() ||
      vehicle.offset < vehicle.reserved.end() || vehicle.next_stop.step == leg.step)
    return;
  LaneChoice(streets, id).choose(now);
}

}  // namespace throng::traffic

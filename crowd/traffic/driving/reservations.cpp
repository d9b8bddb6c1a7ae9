// A reservation is granted only if it conflicts with no other and there is room beyond it, so
// junctions cannot lock up. Road is also kept free for vehicles that have waited long. That adds no
// cycle of waits, because WaitPriority never holds a vehicle back for one that it is blocking.

#include "crowd/traffic/driving/reservations.h"

#include "crowd/traffic/driving/path_planning.h"

namespace throng::traffic {
namespace {

constexpr Tick priority_wait = WaitPriority::patience;
/// A longer wait than a red light explains.
constexpr Tick long_wait = 3 * priority_wait;
/// Road that is kept free in vain is released this often, in case keeping it causes the jam.
constexpr Tick keep_free_period = 8 * priority_wait;
/// Two vehicles that have both stood this long go in order of arrival.
constexpr Tick standoff_time = 3 * ticks_per_second;
/// Within this many metres of its next reservation, a vehicle is at the line.
constexpr float near_distance = 4;

/// How a vehicle drives through its next reservation.
struct Manoeuvre {
  city::RoadGraphs::RoadClass road_class = city::RoadGraphs::RoadClass::roundabout;
  Track::Turn turn = Track::Turn::none;
  Vec2 heading;
};

enum class Blockage : std::uint8_t {
  none,
  temporary,
  /// A stopped vehicle is in the way, and may itself be waiting for one that yields to this one.
  lasting,
};

class ReservationRequest {
 public:
  ReservationRequest(const Streets& streets, VehicleId id, const Approach& approach)
      : streets_(streets), id_(id), own_(streets[id]), approach_(approach) {}

  bool has_room() const {
    const PathOffset exit = own_.next.exit;
    std::vector<Neighbour> ahead = vehicles_ahead(exit + streets_.network.longest_vehicle() + 3);
    std::erase_if(ahead, [](const Neighbour& other) {
      return other.vehicle->guaranteed_to + other.shift >= other.leaves_at;
    });
    std::ranges::sort(ahead, std::greater(), [](const Neighbour& other) {
      return std::pair(other.offset(), other.vehicle->number);
    });
    PathOffset reached = far_away;
    VehicleKind kind = own_.kind;
    for (const Neighbour& other : ahead) {
      reached =
          std::min(other.vehicle->guaranteed_to + other.shift,
                   std::max(other.offset(), reached - queue_spacing(other.vehicle->kind, kind)));
      kind = other.vehicle->kind;
    }
    return (reached - queue_spacing(own_.kind, kind) >= exit || is_in_a_full_ring()) &&
           !is_room_kept_free() && !would_be_trapped_at_split() && !would_starve_rival();
  }

  Blockage blockage() const {
    Blockage worst = Blockage::none;
    for_each_rival(streets_, id_, own_.next, [&](const Rival& rival) {
      if (rival.is_cleared_to_enter()) {
        const bool is_stopped = approach_.now > rival.vehicle.moved_at + standoff_time;
        worst = std::max(worst, is_stopped ? Blockage::lasting : Blockage::temporary);
      } else if (worst == Blockage::none && gives_way_to(rival)) {
        worst = Blockage::temporary;
      }
    });
    return worst;
  }

 private:
  /// On a small roundabout, each vehicle may need the place of the one ahead, all round the ring.
  /// The room that this vehicle needs then appears only when it moves itself.
  bool is_in_a_full_ring() const {
    constexpr int max_ring_vehicles = 64;
    if (own_.wait_time(approach_.now) < standoff_time) return false;
    VehicleId next = id_;
    for (int count = 0; count < max_ring_vehicles; ++count) {
      next = blocking_leader_of(streets_, next);
      if (!next || !streets_[next].is_stopped()) return false;
      if (next == id_) return true;
    }
    return false;
  }
  /// A vehicle may stop at a split only if no vehicle that has stopped at one is in the rest of its
  /// path. The last to arrive can then always go on, and no two block each other.
  bool would_be_trapped_at_split() const {
    bool is_trapped = false;
    if (!own_.next.is_split()) return false;
    for_each_rival(streets_, id_, {own_.next.exit, own_.next.stretch_end}, [&](const Rival& rival) {
      is_trapped = is_trapped || (rival.vehicle.may_stop_inside() && rival.is_cleared_to_enter());
    });
    return is_trapped;
  }
  /// A slow stream could occupy a junction for ever. So no vehicle follows into the junction while
  /// another has long been waiting to cross the stream.
  bool would_starve_rival() const {
    bool starves_rival = false;
    for_each_rival(streets_, id_, {own_.next.entry, own_.next.end()}, [&](const Rival& rival) {
      starves_rival = starves_rival ||
                      is_kept_free_for(rival.id, rival.from, keep_free_threshold(rival.vehicle));
    });
    return starves_rival;
  }
  /// How long `other` must have waited before this vehicle keeps out of its way.
  Tick keep_free_threshold(const Vehicle& other) const {
    const bool has_room_beyond = other.no_room_since == never;
    // A vehicle that stops at a split may still be there when the other's turn comes.
    if (own_.next.is_split())
      return has_room_beyond && !own_.reserved.is_split() ? priority_wait : long_wait;
    return has_room_beyond && other.stop_reason != StopReason::signal ? long_wait : never;
  }
  /// Whether the road at offset `from` is kept free for vehicle `id`, given the threshold `wait`.
  bool is_kept_free_for(VehicleId id, PathOffset from, Tick wait) const {
    const Vehicle& other = streets_[id];
    const Tick waited = approach_.wait_priority.wait_of(id);
    return other.waiting_since != never && waited > wait &&
           approach_.wait_priority.outranks(id, id_) && from > other.cleared_to &&
           from < other.next.end() && !shares_path_with(other) &&
           (waited % keep_free_period > priority_wait || is_behind_a_moving_queue(id));
  }
  bool is_behind_a_moving_queue(VehicleId id) const {
    const VehicleId leader = blocking_leader_of(streets_, id);
    return leader && approach_.now < streets_[leader].moved_at + long_wait;
  }

  /// The vehicles that are on this one's path up to `end`, or are cleared to enter it.
  std::vector<Neighbour> vehicles_ahead(PathOffset end) const {
    const float fork = streets_.network.longest_vehicle() + 1;
    std::vector<Neighbour> ahead;
    const auto add = [&](const Streets::Entry& entry, const PathLeg& leg, PathOffset leaves_at) {
      const Neighbour other{entry.id, &streets_[entry.id], leg.start - entry.start, leaves_at};
      if (entry.id == id_ || other.offset() <= own_.offset ||
          other.vehicle->cleared_to < entry.start)
        return;
      const auto known = std::ranges::find(ahead, other.vehicle, &Neighbour::vehicle);
      if (known == ahead.end()) return ahead.push_back(other);
      known->leaves_at = std::max(known->leaves_at, leaves_at);
    };
    for (const PathLeg& leg : own_.legs) {
      if (leg.start > end) break;
      for (const Streets::Entry& entry : streets_.expected_on(leg.track)) {
        add(entry, leg, leg.end > end ? far_away : leg.end + fork);
      }
      for (const Streets::Entry& entry : streets_.queue_on(leg.track)) {
        if (entry.leaves_at < far_away) add(entry, leg, entry.leaves_at + leg.start - entry.start);
      }
    }
    return ahead;
  }

  /// No vehicle joins the path of one that has long been waiting for room on it. Otherwise a stream
  /// of cars would take every gap before it grew large enough for a bus.
  bool is_room_kept_free() const {
    const auto is_kept_for_entry = [&](const Streets::Entry& entry) {
      const Vehicle& other = streets_[entry.id];
      return other.no_room_since != never && is_kept_free_for(entry.id, entry.start, priority_wait);
    };
    return std::ranges::any_of(own_.legs, [&](const PathLeg& leg) {
      return leg.end > own_.next.entry && leg.start < own_.next.end() &&
             std::ranges::any_of(streets_.expected_on(leg.track), is_kept_for_entry);
    });
  }

  /// Whether either vehicle has the other's track on its path, or has only just left it.
  bool shares_path_with(const Vehicle& other) const {
    const auto comes_onto = [](const Vehicle& rear, const Vehicle& front) {
      const auto is_taken = [&](TrackId track) {
        return std::ranges::count(rear.legs, track, &PathLeg::track) > 0 ||
               std::ranges::count(rear.vacated_lanes, track, &VacatedLane::track) > 0;
      };
      return is_taken(front.legs.front().track) ||
             std::ranges::any_of(front.vacated_lanes, is_taken, &VacatedLane::track);
    };
    return comes_onto(own_, other) || comes_onto(other, own_);
  }

  bool gives_way_to(const Rival& rival) const {
    const Vehicle& other = rival.vehicle;
    if (!other.is_requesting || rival.from > other.next.exit || !other_has_priority(other) ||
        shares_path_with(other))
      return false;
    // There is no need to yield to a vehicle that arrives only after this one has passed.
    constexpr float margin_seconds = 1.5F;
    return other.is_stopped() || seconds_to(other, rival.from, infinity) <
                                     seconds_to(own_, rival.passed_at, 7) + margin_seconds;
  }

  /// Assumes that the vehicle accelerates, up to `top_speed`.
  static float seconds_to(const Vehicle& vehicle, PathOffset point, float top_speed) {
    const float metres = std::max(vehicle.metres_to(point), 0.0F);
    const float acceleration = 0.7F * vehicle.type().acceleration;
    const float arrival = std::sqrt(square(vehicle.speed) + 2 * acceleration * metres);
    return std::max((arrival - vehicle.speed) / acceleration, metres / top_speed);
  }

  Manoeuvre manoeuvre_of(const Vehicle& vehicle) const {
    Manoeuvre manoeuvre{.heading = streets_.footprint_at(vehicle, vehicle.next.entry).hull.axis};
    for (const PathLeg& leg : vehicle.legs) {
      const Track& track = streets_.network[leg.track];
      if (!track.is_connector || leg.end < vehicle.next.entry || leg.start > vehicle.next.exit)
        continue;
      manoeuvre.road_class = std::min(manoeuvre.road_class, track.road_class);
      manoeuvre.turn = std::min(manoeuvre.turn, track.turn);
    }
    return manoeuvre;
  }

  bool other_has_priority(const Vehicle& other) const {
    const Tick mine = own_.wait_time(approach_.now);
    const Tick theirs = other.wait_time(approach_.now);
    if (std::max(mine, theirs) > priority_wait || std::min(mine, theirs) > standoff_time)
      return std::pair(theirs, own_.number) > std::pair(mine, other.number);
    const Manoeuvre own = manoeuvre_of(own_);
    const Manoeuvre their = manoeuvre_of(other);
    if (own.road_class != their.road_class) return their.road_class > own.road_class;
    const float from_the_right = cross(own.heading, their.heading);
    if (std::abs(from_the_right) < 0.5F) return their.turn > own.turn;
    return (from_the_right > 0) == (approach_.driving_side == city::DrivingSide::right);
  }

  const Streets& streets_;
  VehicleId id_;
  const Vehicle& own_;
  const Approach& approach_;
};

/// What keeps a vehicle out of a reservation, apart from conflicting traffic.
StopReason stop_reason_before(const JunctionReservation& reservation, const Approach& approach) {
  // A second light within a reservation is awaited inside, since both may never be green at once.
  if (approach.red.stop_line < reservation.exit &&
      approach.red.previous_stop_line < reservation.entry - 1)
    return StopReason::signal;
  if (approach.other_stop < reservation.entry + 0.5F) return StopReason::crossing;
  const Neighbour& leader = approach.leader;
  const bool is_behind_one =
      leader.vehicle != nullptr &&
      leader.vehicle->cleared_to + leader.shift < std::min(reservation.exit, leader.leaves_at);
  return is_behind_one ? StopReason::queue : StopReason::none;
}

/// Whether the reservation keeps any other vehicle out, which one for a crossing alone does not.
bool is_contested(const Streets& streets, const Vehicle& vehicle,
                  const JunctionReservation& reservation) {
  return std::ranges::any_of(vehicle.legs, [&](const PathLeg& leg) {
    const auto overlaps = [&](Span span) {
      return leg.start + span.from < reservation.exit && leg.start + span.to > reservation.entry;
    };
    return leg.start < reservation.exit &&
           std::ranges::any_of(streets.conflicts.of(leg.track, vehicle.kind).contested, overlaps);
  });
}

/// How far ahead the vehicle makes its next reservation.
float reserving_distance_of(const Streets& streets, const Vehicle& vehicle) {
  constexpr float chain_gap = 15;
  constexpr float chain_distance = 50;
  const float usual = vehicle.stopping_distance() + 0.6F * vehicle.speed + near_distance;
  // Followers can enter a junction only once this vehicle is sure to clear a short gap beyond it.
  const bool is_chained = vehicle.next.entry < vehicle.reserved.exit + chain_gap &&
                          vehicle.offset > vehicle.reserved.entry - near_distance;
  if (!is_chained) return usual;
  // Otherwise a crossing at the end of a long single lane would let in one vehicle at a time.
  if (vehicle.metres_to(vehicle.next.entry) > chain_distance &&
      !is_contested(streets, vehicle, vehicle.next))
    return infinity;
  return std::max(usual, chain_distance);
}

}  // namespace

StopReason update_reservation(Streets& streets, VehicleId id, const Approach& approach) {
  constexpr float request_seconds = 8;
  Vehicle& vehicle = streets[id];
  if (vehicle.offset <= vehicle.reserved.entry &&
      vehicle.can_stop_at(vehicle.reserved.entry, firm_braking) &&
      stop_reason_before(vehicle.reserved, approach) != StopReason::none) {
    vehicle.reserved = {-far_away, vehicle.reserved_before.exit,
                        vehicle.reserved_before.stretch_end};
    find_next_reservation(streets, vehicle);
  }

  const float metres = vehicle.metres_to(vehicle.next.entry);
  const float reserving_distance = reserving_distance_of(streets, vehicle);
  const bool was_requesting = std::exchange(vehicle.is_requesting, false);
  if (metres > std::max(reserving_distance, request_seconds * vehicle.speed))
    return StopReason::none;
  const bool is_planned_through = vehicle.legs.back().end > vehicle.next.exit ||
                                  vehicle.cleared_to == far_away || vehicle.is_planned_to_leave();
  const StopReason reason =
      is_planned_through ? stop_reason_before(vehicle.next, approach) : StopReason::queue;
  const bool is_first =
      reason != StopReason::queue || approach.leader.offset() > vehicle.next.entry;
  // No road is kept free for a vehicle whose light may never change.
  if (!is_first || (reason == StopReason::signal && approach.red.is_held))
    vehicle.waiting_since = vehicle.no_room_since = never;
  if (reason != StopReason::signal && is_first && metres < near_distance && vehicle.is_stopped()) {
    vehicle.waiting_since = std::min(vehicle.waiting_since, approach.now);
    if (vehicle.stop_reason == StopReason::no_room)
      vehicle.no_room_since = std::min(vehicle.no_room_since, approach.now);
  }
  if (reason != StopReason::none)
    return reason == StopReason::queue && is_first ? StopReason::no_room : reason;

  const bool was_refused =
      vehicle.stop_reason == StopReason::no_room || vehicle.stop_reason == StopReason::give_way;
  vehicle.is_requesting = was_requesting || !was_refused;
  if (metres > reserving_distance) return StopReason::none;
  // A vehicle that has been refused retries only every few ticks.
  constexpr Tick check_period = 3;
  if (was_refused && (approach.now + vehicle.number) % check_period != 0)
    return vehicle.stop_reason;
  const ReservationRequest request(streets, id, approach);
  vehicle.is_requesting = request.has_room();
  if (!vehicle.is_requesting) return StopReason::no_room;
  const Blockage blockage = request.blockage();
  vehicle.is_requesting = blockage != Blockage::lasting;
  if (!vehicle.is_requesting) vehicle.no_room_since = never;
  if (blockage != Blockage::none) return StopReason::give_way;
  vehicle.reserved_before = std::exchange(vehicle.reserved, vehicle.next);
  vehicle.waiting_since = vehicle.no_room_since = never;
  vehicle.is_requesting = false;
  find_next_reservation(streets, vehicle);
  plan_ahead(streets, id);
  return StopReason::none;
}

}  // namespace throng::traffic

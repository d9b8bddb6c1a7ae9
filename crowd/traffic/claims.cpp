// A reservation is granted only if it conflicts with no other and there is room beyond it, so
// junctions cannot lock up. Road is also kept free for vehicles that have waited long. That adds no
// cycle of waits, because WaitPriority never holds a vehicle back for one that it is blocking.

#include "crowd/traffic/claims.h"

#include "crowd/traffic/rivals.h"

namespace throng::traffic {
namespace {

constexpr Tick patience = Seniority::patience;
/// A longer wait than a red light explains.
constexpr Tick long_wait = 3 * patience;
/// Road that is kept free in vain is released this often, in case keeping it causes the jam.
constexpr Tick promise_round = 8 * patience;
/// Two vehicles that have both stood this long go in order of arrival.
constexpr Tick standoff = 3 * ticks_per_second;

/// How a vehicle drives through its next reservation.
struct Manoeuvre {
  city::RoadGraphs::Rank rank = city::RoadGraphs::Rank::roundabout;
  Track::Turn turn = Track::Turn::none;
  Vec2 heading;
};

enum class Opposition : std::uint8_t {
  none,
  passing,
  /// A stopped vehicle is in the way, and may itself be waiting for one that yields to this one.
  lasting,
};

class Claim {
 public:
  Claim(const Streets& streets, VehicleId id, const Approach& approach)
      : streets_(streets), id_(id), own_(streets[id]), approach_(approach) {}

  bool has_room() const {
    const Mileage exit = own_.next.exit;
    std::vector<Neighbour> ahead = those_ahead(exit + streets_.network.longest_vehicle() + 3);
    std::erase_if(ahead, [](const Neighbour& other) {
      return other.vehicle->assured + other.shift >= other.leaves_at;
    });
    std::ranges::sort(ahead, std::greater(), [](const Neighbour& other) {
      return std::pair(other.at(), other.vehicle->number);
    });
    Mileage reached = far_away;
    Traveller kind = own_.kind;
    for (const Neighbour& other : ahead) {
      reached = std::min(other.vehicle->assured + other.shift,
                         std::max(other.at(), reached - spacing(other.vehicle->kind, kind)));
      kind = other.vehicle->kind;
    }
    return (reached - spacing(own_.kind, kind) >= exit || is_in_a_full_ring()) &&
           !is_room_promised() && !would_be_shut_in() && !would_shut_out();
  }

  Opposition opposition() const {
    Opposition worst = Opposition::none;
    for_each_rival(streets_, id_, own_.next, [&](const Rival& rival) {
      if (rival.has_the_ground()) {
        const bool stands = approach_.now > rival.vehicle.moved_at + standoff;
        worst = std::max(worst, stands ? Opposition::lasting : Opposition::passing);
      } else if (worst == Opposition::none && gives_way_to(rival)) {
        worst = Opposition::passing;
      }
    });
    return worst;
  }

 private:
  /// On a small roundabout, each vehicle may need the place of the one ahead, all round the ring.
  /// The room that this vehicle needs then appears only when it moves itself.
  bool is_in_a_full_ring() const {
    constexpr int largest_ring = 64;
    if (own_.waited(approach_.now) < standoff) return false;
    VehicleId next = id_;
    for (int count = 0; count < largest_ring; ++count) {
      next = taker_of_room(streets_, next);
      if (!next || !streets_[next].stands()) return false;
      if (next == id_) return true;
    }
    return false;
  }
  /// A vehicle may stop at a split only if no vehicle that has stopped at one is in the rest of its
  /// path. The last to arrive can then always go on, and no two block each other.
  bool would_be_shut_in() const {
    bool is_shut_in = false;
    if (!own_.next.is_cut()) return false;
    for_each_rival(streets_, id_, {own_.next.exit, own_.next.rest}, [&](const Rival& rival) {
      is_shut_in = is_shut_in || (rival.vehicle.may_lodge() && rival.has_the_ground());
    });
    return is_shut_in;
  }
  /// A slow stream could occupy a junction for ever. So no vehicle follows into the junction while
  /// another has long been waiting to cross the stream.
  bool would_shut_out() const {
    bool shuts_out = false;
    for_each_rival(streets_, id_, {own_.next.entry, own_.next.end()}, [&](const Rival& rival) {
      shuts_out = shuts_out || is_kept_for(rival.id, rival.from, wait_expected_of(rival.vehicle));
    });
    return shuts_out;
  }
  /// How long `other` must have waited before this vehicle keeps out of its way.
  Tick wait_expected_of(const Vehicle& other) const {
    const bool has_somewhere_to_go = other.starves_since == never;
    // A vehicle that stops at a split may still be there when the other's turn comes.
    if (own_.next.is_cut())
      return has_somewhere_to_go && !own_.claimed.is_cut() ? patience : long_wait;
    return has_somewhere_to_go && other.hindrance != Hindrance::signal ? long_wait : never;
  }
  /// Whether the road at offset `from` is kept free for vehicle `id`, given the threshold `wait`.
  bool is_kept_for(VehicleId id, Mileage from, Tick wait) const {
    const Vehicle& other = streets_[id];
    const Tick waited = approach_.seniority.of(id);
    return other.waits_since != never && waited > wait && approach_.seniority.is_ahead(id, id_) &&
           from > other.cleared && from < other.next.end() && !is_in_line_with(other) &&
           (waited % promise_round > patience || is_behind_a_moving_queue(id));
  }
  bool is_behind_a_moving_queue(VehicleId id) const {
    const VehicleId leader = taker_of_room(streets_, id);
    return leader && approach_.now < streets_[leader].moved_at + long_wait;
  }

  /// The vehicles that are on this one's path up to `end`, or are cleared to enter it.
  std::vector<Neighbour> those_ahead(Mileage end) const {
    const float fork = streets_.network.longest_vehicle() + 1;
    std::vector<Neighbour> ahead;
    const auto note = [&](const Streets::Entry& entry, const Leg& leg, Mileage leaves_at) {
      const Neighbour other{entry.id, &streets_[entry.id], leg.start - entry.start, leaves_at};
      if (entry.id == id_ || other.at() <= own_.at || other.vehicle->cleared < entry.start) return;
      const auto known = std::ranges::find(ahead, other.vehicle, &Neighbour::vehicle);
      if (known == ahead.end()) return ahead.push_back(other);
      known->leaves_at = std::max(known->leaves_at, leaves_at);
    };
    for (const Leg& leg : own_.legs) {
      if (leg.start > end) break;
      for (const Streets::Entry& entry : streets_.expected_on(leg.track)) {
        note(entry, leg, leg.end > end ? far_away : leg.end + fork);
      }
      for (const Streets::Entry& entry : streets_.queue_on(leg.track)) {
        if (entry.leaves_at < far_away) note(entry, leg, entry.leaves_at + leg.start - entry.start);
      }
    }
    return ahead;
  }

  /// No vehicle joins the path of one that has long been waiting for room on it. Otherwise a stream
  /// of cars would take every gap before it grew large enough for a bus.
  bool is_room_promised() const {
    const auto has_the_promise = [&](const Streets::Entry& entry) {
      const Vehicle& other = streets_[entry.id];
      return other.starves_since != never && is_kept_for(entry.id, entry.start, patience);
    };
    return std::ranges::any_of(own_.legs, [&](const Leg& leg) {
      return leg.end > own_.next.entry && leg.start < own_.next.end() &&
             std::ranges::any_of(streets_.expected_on(leg.track), has_the_promise);
    });
  }

  /// Whether either vehicle has the other's track on its path, or has only just left it.
  bool is_in_line_with(const Vehicle& other) const {
    const auto comes_onto = [](const Vehicle& rear, const Vehicle& front) {
      const auto is_taken = [&](TrackId track) {
        return std::ranges::count(rear.legs, track, &Leg::track) > 0 ||
               std::ranges::count(rear.trails, track, &Trail::track) > 0;
      };
      return is_taken(front.legs.front().track) ||
             std::ranges::any_of(front.trails, is_taken, &Trail::track);
    };
    return comes_onto(own_, other) || comes_onto(other, own_);
  }

  bool gives_way_to(const Rival& rival) const {
    const Vehicle& other = rival.vehicle;
    if (!other.is_eager || rival.from > other.next.exit || !goes_before(other) ||
        is_in_line_with(other))
      return false;
    // There is no need to yield to a vehicle that arrives only after this one has passed.
    constexpr float margin_seconds = 1.5F;
    return other.stands() || seconds_to(other, rival.from, infinity) <
                                 seconds_to(own_, rival.passed_at, 7) + margin_seconds;
  }

  /// Assumes that the vehicle accelerates, up to `top_speed`.
  static float seconds_to(const Vehicle& vehicle, Mileage point, float top_speed) {
    const float metres = std::max(vehicle.metres_to(point), 0.0F);
    const float acceleration = 0.7F * vehicle.build().acceleration;
    const float arrival = std::sqrt(square(vehicle.speed) + 2 * acceleration * metres);
    return std::max((arrival - vehicle.speed) / acceleration, metres / top_speed);
  }

  Manoeuvre manoeuvre_of(const Vehicle& vehicle) const {
    Manoeuvre manoeuvre{.heading = streets_.footprint_at(vehicle, vehicle.next.entry).hull.axis};
    for (const Leg& leg : vehicle.legs) {
      const Track& track = streets_.network[leg.track];
      if (!track.is_connector || leg.end < vehicle.next.entry || leg.start > vehicle.next.exit)
        continue;
      manoeuvre.rank = std::min(manoeuvre.rank, track.rank);
      manoeuvre.turn = std::min(manoeuvre.turn, track.turn);
    }
    return manoeuvre;
  }

  bool goes_before(const Vehicle& other) const {
    const Tick mine = own_.waited(approach_.now);
    const Tick theirs = other.waited(approach_.now);
    if (std::max(mine, theirs) > patience || std::min(mine, theirs) > standoff)
      return std::pair(theirs, own_.number) > std::pair(mine, other.number);
    const Manoeuvre own = manoeuvre_of(own_);
    const Manoeuvre their = manoeuvre_of(other);
    if (own.rank != their.rank) return their.rank > own.rank;
    const float from_the_right = cross(own.heading, their.heading);
    if (std::abs(from_the_right) < 0.5F) return their.turn > own.turn;
    return (from_the_right > 0) == (approach_.driving_side == city::Side::right);
  }

  const Streets& streets_;
  VehicleId id_;
  const Vehicle& own_;
  const Approach& approach_;
};

/// What keeps a vehicle out of a reservation, apart from conflicting traffic.
Hindrance obstacle_to(const Passage& passage, const Approach& approach) {
  // A second light within a reservation is awaited inside, since both may never be green at once.
  if (approach.red.line < passage.exit && approach.red.line_before < passage.entry - 1)
    return Hindrance::signal;
  if (approach.hold < passage.entry + 0.5F) return Hindrance::crossing;
  const Neighbour& leader = approach.leader;
  const bool is_behind_one =
      leader.vehicle != nullptr &&
      leader.vehicle->cleared + leader.shift < std::min(passage.exit, leader.leaves_at);
  return is_behind_one ? Hindrance::queue : Hindrance::none;
}

}  // namespace

Hindrance mind_passage(Streets& streets, VehicleId id, const Approach& approach) {
  constexpr float eager_seconds = 8;
  constexpr float near = 4;
  Vehicle& vehicle = streets[id];
  if (vehicle.at <= vehicle.claimed.entry &&
      vehicle.can_stop_at(vehicle.claimed.entry, firm_braking) &&
      obstacle_to(vehicle.claimed, approach) != Hindrance::none)
    streets.release(id);

  const float metres = vehicle.metres_to(vehicle.next.entry);
  // Followers can enter a junction only once this vehicle is sure to clear a short gap beyond it.
  constexpr float little_room = 15;
  const bool is_chained = vehicle.next.entry < vehicle.claimed.exit + little_room &&
                          vehicle.at > vehicle.claimed.entry - near;
  const float claiming_distance =
      std::max(vehicle.stopping_distance() + 0.6F * vehicle.speed + near, is_chained ? 50.0F : 0);
  const bool was_eager = std::exchange(vehicle.is_eager, false);
  if (metres > std::max(claiming_distance, eager_seconds * vehicle.speed)) return Hindrance::none;
  const bool is_in_sight =
      vehicle.legs.back().end > vehicle.next.exit || vehicle.cleared == far_away ||
      (vehicle.is_on_last_route && vehicle.legs.back().step + 1 == vehicle.route.size());
  const Hindrance obstacle = is_in_sight ? obstacle_to(vehicle.next, approach) : Hindrance::queue;
  const bool is_first = obstacle != Hindrance::queue || approach.leader.at() > vehicle.next.entry;
  // No road is kept free for a vehicle whose light may never change.
  if (!is_first || (obstacle == Hindrance::signal && approach.red.is_held))
    vehicle.waits_since = vehicle.starves_since = never;
  if (obstacle != Hindrance::signal && is_first && metres < near && vehicle.stands()) {
    vehicle.waits_since = std::min(vehicle.waits_since, approach.now);
    if (vehicle.hindrance == Hindrance::no_room)
      vehicle.starves_since = std::min(vehicle.starves_since, approach.now);
  }
  if (obstacle != Hindrance::none)
    return obstacle == Hindrance::queue && is_first ? Hindrance::no_room : obstacle;

  const bool was_refused =
      vehicle.hindrance == Hindrance::no_room || vehicle.hindrance == Hindrance::priority;
  vehicle.is_eager = was_eager || !was_refused;
  if (metres > claiming_distance) return Hindrance::none;
  // A vehicle that has been refused retries only every few ticks.
  constexpr Tick between_looks = 3;
  if (was_refused && (approach.now + vehicle.number) % between_looks != 0) return vehicle.hindrance;
  const Claim claim(streets, id, approach);
  vehicle.is_eager = claim.has_room();
  if (!vehicle.is_eager) return Hindrance::no_room;
  const Opposition opposition = claim.opposition();
  vehicle.is_eager = opposition != Opposition::lasting;
  if (!vehicle.is_eager) vehicle.starves_since = never;
  if (opposition != Opposition::none) return Hindrance::priority;
  streets.claim(id);
  return Hindrance::none;
}

}  // namespace throng::traffic

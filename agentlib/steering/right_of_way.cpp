#include "agentlib/steering/right_of_way.h"

#include "agentlib/partition/partition.h"
#include "base/threads.h"

namespace throng::agentlib {
namespace {

/// Nobody claims the way before being blocked this long.
constexpr Tick time_to_claim = 10 * ticks_per_second;
/// A claimant drops the claim after walking freely for this long.
constexpr Tick time_to_get_clear = 6 * ticks_per_second;
/// A claim that brings no progress for this long lapses. The others may have a wall behind them.
constexpr Tick max_turn_duration = 60 * ticks_per_second;
constexpr float blocking_distance = 0.8F;
/// How far a blocked person looks to judge whether they are just in a queue.
constexpr float queue_distance = 1.8F;
static_assert(RightOfWay::claimed_length + std::max(blocking_distance, queue_distance) <
                  Partition::halo,
              "a rank must see whatever decides a halo person's claim against its own people");
/// A claim can travel back through a long queue. Sharing it costs more hops, which keeps a burst
/// short and ends a claim that only circulates in a ring.
constexpr std::uint32_t max_hops = 160;
constexpr std::uint32_t hops_for_sharing = 4;

/// Somebody who is backed into a bend of a narrow way cannot yield as `wanted`, and goes on along
/// the way instead. `from_holder` is the direction to them from the person whom they yield to.
Vec2 retreat_round_bend(Vec2 wanted, Vec2 at, Vec2 from_holder, const city::WallGrid& walls) {
  constexpr float step = 0.5F;
  constexpr float look_ahead = 1.2F;
  constexpr float narrow_width = 1;
  constexpr float sharpest_bend_cosine = -0.75F;
  constexpr int directions = 16;
  constexpr Vec2 turn{0.92388F, 0.38268F};
  const auto room = [&](Vec2 way) { return walls.free_distance(at, way, look_ahead); };
  if (room(wanted) > step || room(from_holder) > step) return wanted;
  Vec2 best = wanted;
  float best_score = 0;
  Vec2 way = wanted;
  for (int count = 0; count < directions; ++count) {
    way = way * turn.x + left_of(way) * turn.y;
    const float score = room(way) + 0.1F * dot(way, from_holder);
    if (dot(way, from_holder) < sharpest_bend_cosine || score <= best_score) continue;
    best = way;
    best_score = score;
  }
  const Vec2 along = at + best * step;
  const float width = walls.free_distance(along, left_of(best), narrow_width) +
                      walls.free_distance(along, right_of(best), narrow_width);
  return room(best) > step && width < narrow_width ? unit(best) : wanted;
}

}  // namespace

/// One round of negotiation.
struct RightOfWay::Round : SteeringContext {
  using Offers = std::vector<std::pair<PersonId, Claim>>;

  RightOfWay& rights;
  const PersonTable& people;
  std::map<PersonId, const HaloPerson*> halo;

  PlaceId goal(PersonId id) const {
    return people.contains(id) ? goal_of(people[id], parties[people[id].party]) : halo.at(id)->goal;
  }

  Tick progress_since(PersonId id) const {
    return people.contains(id) ? people[id].progress_tracker.since : halo.at(id)->progress_since;
  }

  /// People who approach one door from opposite sides face each other, but only need to queue.
  bool share_a_goal(PersonId a, PersonId b) const { return goal(a) && goal(a) == goal(b); }

  /// Calls `visit(slot, ahead, left)` for each body in line within `reach`, ahead or behind.
  void for_each_in_line(const Body& body, Vec2 direction, float reach, auto&& visit) const {
    bodies.for_each_within(body.position, body.z, reach, [&](Slot slot) {
      const Vec2 offset = bodies.position_at(slot) - body.position;
      const float left = cross(direction, offset);
      if (bodies.id_at(slot) != body.id &&
          is_in_line(left, body.extra_radius, bodies.columns().extra_radius[slot]))
        visit(slot, dot(direction, offset), left);
    });
  }

  bool is_opposed(const Body& body) const {
    const Vec2 course = unit(body.aim - body.position);
    bool is_blocked = false;
    for_each_in_line(body, course, blocking_distance, [&](Slot slot, float ahead, float) {
      if (ahead <= 0 || is_blocked) return;
      const Vec2 theirs = rights.course_of(slot, bodies);
      const bool is_against = theirs == Vec2{} || dot(theirs, course) < -same_direction_cosine;
      is_blocked = is_against && !share_a_goal(body.id, bodies.id_at(slot));
    });
    return is_blocked;
  }

  /// How long the person puts up with being blocked. A claim disrupts a crowd that is merely slow,
  /// so they wait longer among many, and longer still while those ahead get on.
  Tick patience_of(const Body& body) const {
    constexpr Tick time_per_neighbour = ticks_per_second;
    constexpr Tick factor_in_a_queue = 3;
    constexpr float walking_speed = 0.2F;
    const BodyColumns& c = bodies.columns();
    const Vec2 course = unit(body.aim - body.position);
    Tick patience = time_to_claim;
    bool is_in_a_queue = false;
    bodies.for_each_within(body.position, body.z, queue_distance, [&](Slot slot) {
      const Vec2 velocity{c.velocity_x[slot], c.velocity_y[slot]};
      if (bodies.id_at(slot) != body.id) patience += time_per_neighbour;
      if (is_in_a_queue || length(velocity) < walking_speed ||
          dot(bodies.position_at(slot) - body.position, course) <= 0)
        return;
      const Vec2 theirs = rights.course_of(slot, bodies);
      is_in_a_queue =
          dot(velocity, theirs) > walking_speed && dot(theirs, course) > -same_direction_cosine;
    });
    return is_in_a_queue ? factor_in_a_queue * patience : patience;
  }

  void raise_claims() {
    const BodyColumns& c = bodies.columns();
    constexpr std::size_t bodies_per_task = 8192;
    const auto raise = [&](std::size_t index, Offers& raised) {
      const auto slot = static_cast<Slot>(index);
      if (c.speed[slot] >= c.desired_speed[slot] / 4) return;
      const Body body = bodies.at(slot);
      const auto turn = rights.last_turn_at_.find(body.id);
      const Tick since =
          std::max(progress_since(body.id), turn == rights.last_turn_at_.end() ? 0 : turn->second);
      if (tick < since + time_to_claim || rights.claims_.contains(body.id) || !is_opposed(body) ||
          tick < since + patience_of(body))
        return;
      const Claim claim{.since = since, .claimant = body.id, .contested_at = tick, .made_at = tick};
      raised.emplace_back(body.id, claim);
    };
    for (const auto& raised : parallel_collect<Offers>(bodies.size(), bodies_per_task, raise)) {
      rights.claims_.insert(raised.begin(), raised.end());
    }
  }

  /// Adds to `offers` the claims that the holder passes on, and the holder's own if it is kept.
  void propagate_claim(PersonId holder, const Claim& claim, Offers& offers) const {
    const Slot own_slot = bodies.slot_of(holder);
    const Body body = bodies.at(own_slot);
    const bool is_yielding = claim.yield_direction != Vec2{};
    const Vec2 direction = is_yielding ? claim.yield_direction : rights.course_of(own_slot, bodies);
    if (direction == Vec2{} || claim.hops >= max_hops) return;

    const float side_bias = atlas.city().driving_side == city::DrivingSide::right ? 0.2F : -0.2F;
    Claim kept = claim;
    if (body.speed < body.desired_speed / 2) kept.contested_at = tick;
    const float reach = is_yielding ? blocking_distance : claimed_length;
    for_each_in_line(body, direction, reach, [&](Slot slot, float ahead, float left) {
      Claim passed{claim.since, claim.claimant, claim.hops + 1, rights.course_of(slot, bodies)};
      const bool is_same_direction = dot(passed.course, direction) > same_direction_cosine ||
                                     (!is_yielding && share_a_goal(holder, bodies.id_at(slot)));
      if (ahead <= 0 && (is_yielding || !is_same_direction)) return;
      if (is_same_direction) {
        passed.hops = claim.hops + hops_for_sharing;
      } else {
        // Behind the first to yield, people retreat the way they came, even around a bend.
        const Vec2 outwards = left + side_bias > 0 ? left_of(direction) : right_of(direction);
        const Vec2 at = bodies.position_at(slot);
        passed.yield_direction = retreat_round_bend(
            unit(direction + (is_yielding && passed.course != Vec2{} ? -passed.course : outwards)),
            at, unit(at - body.position), atlas.walls(bodies.columns().level[slot]));
        kept.contested_at = tick;
      }
      offers.emplace_back(bodies.id_at(slot), passed);
    });
    const Tick gained_at = std::max(claim.made_at, progress_since(holder));
    if (claim.hops == 0 &&
        tick < std::min(kept.contested_at + time_to_get_clear, gained_at + max_turn_duration))
      offers.emplace_back(holder, kept);
  }

  void propagate_claims() {
    constexpr std::size_t claims_per_task = 128;
    const Offers held(rights.claims_.begin(), rights.claims_.end());
    const auto propagate = [&](std::size_t index, Offers& offers) {
      const auto& [holder, claim] = held[index];
      if (bodies.contains(holder)) propagate_claim(holder, claim, offers);
    };
    Claims next;
    for (const auto& offers : parallel_collect<Offers>(held.size(), claims_per_task, propagate)) {
      for (const auto& [to, offered] : offers) {
        const auto [entry, is_new] = next.try_emplace(to, offered);
        if (offered.priority() < entry->second.priority()) entry->second = offered;
      }
    }
    rights.claims_ = std::move(next);
  }
};

Vec2 RightOfWay::course_of(Slot slot, const Bodies& bodies) const {
  const auto claim = claims_.find(bodies.id_at(slot));
  if (claim != claims_.end() && claim->second.yield_direction != Vec2{})
    return claim->second.course;
  const bool is_moving = bodies.columns().desired_speed[slot] > 0;
  return is_moving ? unit(bodies.aim_at(slot) - bodies.position_at(slot)) : Vec2{};
}

std::vector<RightOfWay::Yield> RightOfWay::negotiate(const SteeringContext& context,
                                                     const PersonTable& people,
                                                     std::span<const HaloPerson> halo) {
  Round round{context, *this, people};
  for (const HaloPerson& halo_person : halo) {
    round.halo.emplace(halo_person.id, &halo_person);
    set_state(halo_person.id, halo_person.state);
  }
  round.raise_claims();
  round.propagate_claims();
  for (const HaloPerson& halo_person : halo) {
    set_state(halo_person.id, {});
  }

  std::vector<Yield> yields;
  for (const auto& [holder, claim] : claims_) {
    if (claim.yield_direction != Vec2{}) {
      yields.push_back({holder, claim.yield_direction});
    } else {
      last_turn_at_[holder] = context.tick;
    }
  }
  std::erase_if(last_turn_at_, [&](const auto& turn) {
    return !context.bodies.contains(turn.first) || round.progress_since(turn.first) > turn.second;
  });
  return yields;
}

RightOfWay::PersonState RightOfWay::state_of(PersonId id) const {
  PersonState state;
  if (const auto claim = claims_.find(id); claim != claims_.end()) state.claim = claim->second;
  if (last_turn_at_.contains(id)) state.last_turn_at = last_turn_at_.at(id);
  return state;
}

void RightOfWay::set_state(PersonId id, const PersonState& state) {
  claims_.erase(id);
  last_turn_at_.erase(id);
  if (state.claim) claims_.emplace(id, *state.claim);
  if (state.last_turn_at) last_turn_at_.emplace(id, *state.last_turn_at);
}

}  // namespace throng::agentlib

#include "agentlib/steering/right_of_way.h"

#include "agentlib/partition/partition.h"
#include "base/threads.h"

namespace throng::agentlib {
namespace {

/// A person claims the way after being blocked this long. Less would upset merely slow streams.
constexpr Tick time_to_claim = 10 * ticks_per_second;
/// A claimant drops the claim after walking freely for this long.
constexpr Tick time_to_get_clear = 6 * ticks_per_second;
/// A claim that brings no progress for this long lapses. The others may have a wall behind them.
constexpr Tick max_turn_duration = 60 * ticks_per_second;
constexpr float blocking_distance = 0.8F;
static_assert(RightOfWay::claimed_length + blocking_distance < Partition::halo,
              "a rank must see whoever blocks a halo person who can claim against its own people");
/// A claim can travel back through a long queue. Sharing it costs more hops, which keeps a burst
/// short and ends a claim that only circulates in a ring.
constexpr std::uint32_t max_hops = 160;
constexpr std::uint32_t hops_for_sharing = 4;

/// Calls `visit(slot, ahead, left)` for each body within `reach` that is in line, ahead or behind.
void for_each_in_line(const Body& body, Vec2 direction, float reach, const SteeringContext& context,
                      auto&& visit) {
  const Bodies& bodies = context.bodies;
  bodies.for_each_within(body.position, body.z, reach, [&](Slot slot) {
    const Vec2 offset = bodies.position_at(slot) - body.position;
    const float left = cross(direction, offset);
    if (bodies.id_at(slot) != body.id &&
        RightOfWay::is_in_line(left, body.extra_radius, bodies.columns().extra_radius[slot]))
      visit(slot, dot(direction, offset), left);
  });
}

}  // namespace

struct RightOfWay::RoundContext : SteeringContext {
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
};

Vec2 RightOfWay::course_of(Slot slot, const Bodies& bodies) const {
  const auto claim = claims_.find(bodies.id_at(slot));
  if (claim != claims_.end() && claim->second.yield_direction != Vec2{})
    return claim->second.course;
  const BodyColumns& c = bodies.columns();
  return c.desired_speed[slot] > 0
             ? unit(Vec2{c.aim_x[slot], c.aim_y[slot]} - bodies.position_at(slot))
             : Vec2{};
}

bool RightOfWay::is_opposed(const Body& body, const RoundContext& context) const {
  const Vec2 course = unit(body.aim - body.position);
  bool is_opposed = false;
  for_each_in_line(body, course, blocking_distance, context, [&](Slot slot, float ahead, float) {
    if (ahead <= 0 || is_opposed) return;
    const Vec2 theirs = course_of(slot, context.bodies);
    const bool is_against = theirs == Vec2{} || dot(theirs, course) < -same_direction_cosine;
    is_opposed = is_against && !context.share_a_goal(body.id, context.bodies.id_at(slot));
  });
  return is_opposed;
}

void RightOfWay::raise_claims(const RoundContext& context) {
  const BodyColumns& c = context.bodies.columns();
  constexpr std::size_t bodies_per_task = 8192;
  const auto raise = [&](std::size_t index, Offers& raised) {
    const auto slot = static_cast<Slot>(index);
    if (c.speed[slot] >= c.desired_speed[slot] / 4) return;
    const Body body = context.bodies.at(slot);
    const auto turn = last_turn_at_.find(body.id);
    const Tick since =
        std::max(context.progress_since(body.id), turn == last_turn_at_.end() ? 0 : turn->second);
    if (context.tick < since + time_to_claim || claims_.contains(body.id) ||
        !is_opposed(body, context))
      return;
    raised.emplace_back(body.id, Claim{.since = since,
                                       .claimant = body.id,
                                       .contested_at = context.tick,
                                       .made_at = context.tick});
  };
  for (const Offers& raised :
       parallel_collect<Offers>(context.bodies.size(), bodies_per_task, raise)) {
    claims_.insert(raised.begin(), raised.end());
  }
}

void RightOfWay::propagate_claims(const RoundContext& context) {
  constexpr std::size_t claims_per_task = 128;
  const Offers held(claims_.begin(), claims_.end());
  const auto propagate_one = [&](std::size_t index, Offers& offers) {
    const auto& [holder, claim] = held[index];
    if (context.bodies.contains(holder)) propagate_claim(holder, claim, context, offers);
  };
  Claims next;
  for (const Offers& offers :
       parallel_collect<Offers>(held.size(), claims_per_task, propagate_one)) {
    for (const auto& [to, offered] : offers) {
      const auto [entry, is_new] = next.try_emplace(to, offered);
      if (offered.priority() < entry->second.priority()) entry->second = offered;
    }
  }
  claims_ = std::move(next);
}

void RightOfWay::propagate_claim(PersonId holder, const Claim& claim, const RoundContext& context,
                                 Offers& offers) const {
  const Slot own_slot = context.bodies.slot_of(holder);
  const Body body = context.bodies.at(own_slot);
  const bool is_yielding = claim.yield_direction != Vec2{};
  const Vec2 direction = is_yielding ? claim.yield_direction : course_of(own_slot, context.bodies);
  if (direction == Vec2{} || claim.hops >= max_hops) return;

  const float side_bias =
      context.atlas.city().driving_side == city::DrivingSide::right ? 0.2F : -0.2F;
  Claim kept = claim;
  if (body.speed < body.desired_speed / 2) kept.contested_at = context.tick;
  for_each_in_line(
      body, direction, is_yielding ? blocking_distance : claimed_length, context,
      [&](Slot slot, float ahead, float left) {
        Claim passed{claim.since, claim.claimant, claim.hops + 1, course_of(slot, context.bodies)};
        const bool is_same_direction =
            dot(passed.course, direction) > same_direction_cosine ||
            (!is_yielding && context.share_a_goal(holder, context.bodies.id_at(slot)));
        if (ahead <= 0 && (is_yielding || !is_same_direction)) return;
        if (is_same_direction) {
          passed.hops = claim.hops + hops_for_sharing;
        } else {
          // Behind the first to yield, people retreat the way they came, even around a bend.
          const Vec2 outwards = left + side_bias > 0 ? left_of(direction) : right_of(direction);
          passed.yield_direction = unit(
              direction + (is_yielding && passed.course != Vec2{} ? -passed.course : outwards));
          kept.contested_at = context.tick;
        }
        offers.emplace_back(context.bodies.id_at(slot), passed);
      });
  const Tick gained_at = std::max(claim.made_at, context.progress_since(holder));
  if (claim.hops == 0 &&
      context.tick < std::min(kept.contested_at + time_to_get_clear, gained_at + max_turn_duration))
    offers.emplace_back(holder, kept);
}

std::vector<RightOfWay::Yield> RightOfWay::negotiate(const SteeringContext& steering_context,
                                                     const PersonTable& people,
                                                     std::span<const HaloPerson> halo) {
  RoundContext context{steering_context, people};
  for (const HaloPerson& halo_person : halo) {
    context.halo.emplace(halo_person.id, &halo_person);
    set_state(halo_person.id, halo_person.state);
  }
  raise_claims(context);
  propagate_claims(context);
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
    return !context.bodies.contains(turn.first) || context.progress_since(turn.first) > turn.second;
  });
  return yields;
}

NeighbourState RightOfWay::neighbour_state_at(Slot slot, const Bodies& bodies) const {
  return {bodies.at(slot), course_of(slot, bodies), claims_.contains(bodies.id_at(slot))};
}

RightOfWay::PersonState RightOfWay::state_of(PersonId id) const {
  PersonState state;
  if (const auto claim = claims_.find(id); claim != claims_.end()) state.claim = claim->second;
  if (const auto turn = last_turn_at_.find(id); turn != last_turn_at_.end())
    state.last_turn_at = turn->second;
  return state;
}

void RightOfWay::set_state(PersonId id, const PersonState& state) {
  claims_.erase(id);
  last_turn_at_.erase(id);
  if (state.claim) claims_.emplace(id, *state.claim);
  if (state.last_turn_at) last_turn_at_.emplace(id, *state.last_turn_at);
}

}  // namespace throng::agentlib

#include "agentlib/right_of_way.h"

#include "agentlib/territories.h"
#include "base/threads.h"

namespace throng::agentlib {
namespace {

/// A person claims the way after being blocked this long. Less would upset merely slow streams.
constexpr Tick time_to_claim = 10 * ticks_per_second;
/// A claimant drops the claim after walking freely for this long.
constexpr Tick time_to_get_clear = 6 * ticks_per_second;
/// A claim that brings no progress for this long lapses. The others may have a wall behind them.
constexpr Tick longest_turn = 60 * ticks_per_second;
constexpr float blocking_distance = 0.8F;
static_assert(RightOfWay::claimed_length + blocking_distance < Territories::strip,
              "a rank must see whoever blocks a guest who can claim the way from its own people");
/// A claim can travel back through a long queue. Sharing it costs more hops, which keeps a burst
/// short and ends a claim that only circulates in a ring.
constexpr std::uint32_t most_hands = 160;
constexpr std::uint32_t hands_for_sharing = 4;

/// Calls `visit(slot, ahead, left)` for each body within `reach` that is in line, ahead or behind.
void for_each_in_line(const Body& body, Vec2 direction, float reach, const Surroundings& around,
                      auto&& visit) {
  const Bodies& bodies = around.bodies;
  bodies.for_each_within(body.position, body.z, reach, [&](Slot slot) {
    const Vec2 offset = bodies.position_at(slot) - body.position;
    const float left = cross(direction, offset);
    if (bodies.id_at(slot) != body.id &&
        RightOfWay::is_in_line(left, body.girth, bodies.columns().girth[slot]))
      visit(slot, dot(direction, offset), left);
  });
}

}  // namespace

struct RightOfWay::Round : Surroundings {
  const Persons& people;
  std::map<PersonId, const Guest*> guests;

  PlaceId goal(PersonId id) const {
    return people.contains(id) ? goal_of(people[id], parties[people[id].party])
                               : guests.at(id)->goal;
  }

  Tick headway_since(PersonId id) const {
    return people.contains(id) ? people[id].headway.since : guests.at(id)->headway_since;
  }

  /// People who approach one door from opposite sides face each other, but only need to queue.
  bool share_a_goal(PersonId a, PersonId b) const { return goal(a) && goal(a) == goal(b); }
};

Vec2 RightOfWay::course_of(Slot slot, const Bodies& bodies) const {
  const auto claim = claims_.find(bodies.id_at(slot));
  if (claim != claims_.end() && claim->second.aside != Vec2{}) return claim->second.course;
  const BodyColumns& c = bodies.columns();
  return c.pace[slot] > 0 ? unit(Vec2{c.aim_x[slot], c.aim_y[slot]} - bodies.position_at(slot))
                          : Vec2{};
}

bool RightOfWay::is_opposed(const Body& body, const Round& around) const {
  const Vec2 course = unit(body.aim - body.position);
  bool is_opposed = false;
  for_each_in_line(body, course, blocking_distance, around, [&](Slot slot, float ahead, float) {
    if (ahead <= 0 || is_opposed) return;
    const Vec2 theirs = course_of(slot, around.bodies);
    const bool is_against = theirs == Vec2{} || dot(theirs, course) < -same_way;
    is_opposed = is_against && !around.share_a_goal(body.id, around.bodies.id_at(slot));
  });
  return is_opposed;
}

void RightOfWay::raise_claims(const Round& around) {
  const BodyColumns& c = around.bodies.columns();
  constexpr std::size_t bodies_per_task = 8192;
  const auto raise = [&](std::size_t index, Offers& raised) {
    const auto slot = static_cast<Slot>(index);
    if (c.speed[slot] >= c.pace[slot] / 4) return;
    const Body body = around.bodies.at(slot);
    const auto turn = had_turn_.find(body.id);
    const Tick since =
        std::max(around.headway_since(body.id), turn == had_turn_.end() ? 0 : turn->second);
    if (around.tick < since + time_to_claim || claims_.contains(body.id) ||
        !is_opposed(body, around))
      return;
    raised.emplace_back(body.id, Claim{.since = since,
                                       .claimant = body.id,
                                       .contested_at = around.tick,
                                       .made_at = around.tick});
  };
  for (const Offers& raised : collect<Offers>(around.bodies.size(), bodies_per_task, raise)) {
    claims_.insert(raised.begin(), raised.end());
  }
}

void RightOfWay::pass_claims_on(const Round& around) {
  constexpr std::size_t claims_per_task = 128;
  const Offers held(claims_.begin(), claims_.end());
  const auto press_one = [&](std::size_t index, Offers& offers) {
    const auto& [holder, claim] = held[index];
    if (around.bodies.contains(holder)) press(holder, claim, around, offers);
  };
  Claims next;
  for (const Offers& offers : collect<Offers>(held.size(), claims_per_task, press_one)) {
    for (const auto& [to, offered] : offers) {
      const auto [entry, is_new] = next.try_emplace(to, offered);
      if (offered.rank() < entry->second.rank()) entry->second = offered;
    }
  }
  claims_ = std::move(next);
}

void RightOfWay::press(PersonId holder, const Claim& claim, const Round& around,
                       Offers& offers) const {
  const Slot own_slot = around.bodies.slot_of(holder);
  const Body body = around.bodies.at(own_slot);
  const bool is_yielding = claim.aside != Vec2{};
  const Vec2 direction = is_yielding ? claim.aside : course_of(own_slot, around.bodies);
  if (direction == Vec2{} || claim.hands >= most_hands) return;

  const float side_bias = around.atlas.city().driving_side == city::Side::right ? 0.2F : -0.2F;
  Claim kept = claim;
  if (body.speed < body.pace / 2) kept.contested_at = around.tick;
  for_each_in_line(
      body, direction, is_yielding ? blocking_distance : claimed_length, around,
      [&](Slot slot, float ahead, float left) {
        Claim passed{claim.since, claim.claimant, claim.hands + 1, course_of(slot, around.bodies)};
        const bool is_with_us =
            dot(passed.course, direction) > same_way ||
            (!is_yielding && around.share_a_goal(holder, around.bodies.id_at(slot)));
        if (ahead <= 0 && (is_yielding || !is_with_us)) return;
        if (is_with_us) {
          passed.hands = claim.hands + hands_for_sharing;
        } else {
          // Behind the first to yield, people retreat the way they came, even around a bend.
          const Vec2 outwards = left + side_bias > 0 ? left_of(direction) : right_of(direction);
          passed.aside = unit(direction +
                              (is_yielding && passed.course != Vec2{} ? -passed.course : outwards));
          kept.contested_at = around.tick;
        }
        offers.emplace_back(around.bodies.id_at(slot), passed);
      });
  const Tick gained_at = std::max(claim.made_at, around.headway_since(holder));
  if (claim.hands == 0 &&
      around.tick < std::min(kept.contested_at + time_to_get_clear, gained_at + longest_turn))
    offers.emplace_back(holder, kept);
}

std::vector<RightOfWay::Yield> RightOfWay::negotiate(const Surroundings& surroundings,
                                                     const Persons& people,
                                                     std::span<const Guest> guests) {
  Round around{surroundings, people};
  for (const Guest& guest : guests) {
    around.guests.emplace(guest.id, &guest);
    set_standing(guest.id, guest.standing);
  }
  raise_claims(around);
  pass_claims_on(around);
  for (const Guest& guest : guests) {
    set_standing(guest.id, {});
  }

  std::vector<Yield> yields;
  for (const auto& [holder, claim] : claims_) {
    if (claim.aside != Vec2{}) {
      yields.push_back({holder, claim.aside});
    } else {
      had_turn_[holder] = around.tick;
    }
  }
  std::erase_if(had_turn_, [&](const auto& turn) {
    return !around.bodies.contains(turn.first) || around.headway_since(turn.first) > turn.second;
  });
  return yields;
}

Sighting RightOfWay::sight(Slot slot, const Bodies& bodies) const {
  return {bodies.at(slot), course_of(slot, bodies), claims_.contains(bodies.id_at(slot))};
}

RightOfWay::Standing RightOfWay::standing_of(PersonId id) const {
  Standing standing;
  if (const auto claim = claims_.find(id); claim != claims_.end()) standing.claim = claim->second;
  if (const auto turn = had_turn_.find(id); turn != had_turn_.end())
    standing.had_turn = turn->second;
  return standing;
}

void RightOfWay::set_standing(PersonId id, const Standing& standing) {
  claims_.erase(id);
  had_turn_.erase(id);
  if (standing.claim) claims_.emplace(id, *standing.claim);
  if (standing.had_turn) had_turn_.emplace(id, *standing.had_turn);
}

}  // namespace throng::agentlib

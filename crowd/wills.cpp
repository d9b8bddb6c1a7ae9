#include "crowd/wills.h"

#include "agentlib/flock.h"

namespace throng::crowd {
namespace {

using mind::Claim;
using mind::Errand;

/// Leaves out the errand's place and point, which vary too much for plans to be shared.
Plan plan_for(const Errand& errand) {
  Plan plan{.kind = Plan::Kind::sequence, .goals = {Goal{}}, .haste = errand.hurries ? hurry : 1};
  Goal& goal = plan.goals.front();
  switch (errand.kind) {
    case Errand::Kind::stand: return {};
    case Errand::Kind::follow: return {.kind = Plan::Kind::follow, .leader = errand.leader};
    case Errand::Kind::go: goal.place = errand.place ? "" : errand.what; break;
    case Errand::Kind::flee: plan.kind = Plan::Kind::escape; break;
    case Errand::Kind::leave: goal.action = {Action::Kind::leave}; break;
    case Errand::Kind::use: goal.action = {Action::Kind::use, errand.what}; goal.stay = errand.stay;
  }
  return plan;
}

}  // namespace

Claim Wills::claim_on(PersonId person) const {
  constexpr std::array kinds{Claim::Kind::plan, Claim::Kind::order, Claim::Kind::reaction};
  Claim claim;
  for (const auto& [concern, loudness] : stage_.population.arbiter().demons_of(person)) {
    const Motive motive = pursuits_[{concern.number}].motive;
    if (motive == Motive::mind || loudness <= claim.loudness) continue;
    claim = {loudness == loudness::takeover ? Claim::Kind::takeover
                                            : kinds.at(static_cast<std::size_t>(motive)),
             loudness};
  }
  if (claim.kind != Claim::Kind::none) return claim;
  const PartyId routine = stage_.roster.groups()[stage_.person(person).group].routine;
  const Plan& plan = pursuits_.plan_of(routine);
  const bool has_more =
      plan.kind == Plan::Kind::follow || pursuits_[routine].step < plan.goals.size();
  return {has_more ? Claim::Kind::plan : Claim::Kind::none};
}

void Wills::send(PersonId person, const Errand& errand, float loudness) {
  if (!wills_.contains(person)) wills_.resize(person.value + 1);
  if (!wills_[person].own)
    wills_[person].own = pursuits_.add(stage_.person(person).group, person, Motive::mind, {});
  leave_companions(person);
  const bool is_there = is_done_already(person, errand);
  const PartyId joined = is_there ? PartyId() : pursuit_to_join(person, errand);
  Will& will = wills_[person];
  const PartyId chosen = joined ? joined : will.own;
  if (joined) pursuits_.set_owner(joined, {});
  pursuits_.set_owner(will.own, person);
  pursuits_.set_errand(will.own, is_there || joined ? Plan() : plan_for(errand), errand.place,
                       errand.point);

  agentlib::Arbiter& arbiter = stage_.population.arbiter();
  if (will.pursued && will.pursued != chosen) arbiter.hush(person, concern_of(will.pursued));
  if (will.pursued != chosen || will.loudness != loudness)
    arbiter.shout(person, concern_of(chosen), loudness);
  will = {will.own, chosen, loudness, errand.is_shared && !is_there};
  pursuits_.hand_over(person, chosen);
  if (is_there) stage_.minds.note_outcome(person, true, stage_.person(person).place());
  if (errand.kind == Errand::Kind::stand && errand.pose != agentlib::Pose::standing)
    stage_.population.strike(person, errand.pose);
}

void Wills::insist(PersonId person, float loudness) {
  Will& will = wills_[person];
  if (std::exchange(will.loudness, loudness) != loudness)
    stage_.population.arbiter().shout(person, concern_of(will.pursued), loudness);
}

void Wills::let_go(PersonId person) {
  leave_companions(person);
  Will& will = wills_[person];
  stage_.population.arbiter().hush(person, concern_of(std::exchange(will.pursued, {})));
  will.is_shared = false;
  // Clearing the plan cancels any booking.
  pursuits_.set_errand(will.own, {}, {}, {});
}

bool Wills::is_done_already(PersonId person, const Errand& errand) const {
  const PlaceId inside = stage_.person(person).place();
  if (!inside || errand.kind != Errand::Kind::go) return false;
  if (errand.place || errand.point) return inside == errand.place;
  return std::ranges::binary_search(stage_.atlas.place_names().find(errand.what), inside);
}

PartyId Wills::pursuit_to_join(PersonId person, const Errand& errand) const {
  constexpr float within_call = 10;
  const agentlib::Members& group = stage_.roster.groups()[stage_.person(person).group].members;
  if (!errand.is_shared || group.size() > agentlib::largest_flock) return {};
  const Vec2 here = stage_.population.position_of(person).point;
  for (const PersonId other : group) {
    if (other == person || !wills_.contains(other) || !wills_[other].is_shared) continue;
    const PartyId id = wills_[other].pursued;
    if (pursuits_[id].phase == Phase::routing &&
        pursuits_[id].particulars->aim_place == errand.place &&
        (errand.place || pursuits_.plan_of(id).goals.front().place == errand.what) &&
        distance(stage_.population.position_of(other).point, here) < within_call)
      return id;
  }
  return {};
}

void Wills::leave_companions(PersonId person) {
  if (!wills_[person].is_shared) return;
  for (const PersonId other : stage_.population.party(wills_[person].own).members) {
    if (other != person) return std::swap(wills_[person].own, wills_[other].own);
  }
}

}  // namespace throng::crowd

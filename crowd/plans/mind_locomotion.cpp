#include "crowd/plans/mind_locomotion.h"

#include "agentlib/steering/flock.h"

namespace throng::crowd {
namespace {

using mind::Errand;
using mind::ExternalClaim;

/// Leaves out the errand's place and point, which vary too much for plans to be shared.
Plan plan_for(const Errand& errand) {
  Plan plan{.kind = Plan::Kind::sequence,
            .goals = {Goal{}},
            .speed_factor = errand.hurries ? hurry_speed_factor : 1,
            .danger = errand.danger,
            .safe_distance = errand.safe_distance,
            .patience = errand.patience};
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

ExternalClaim MindLocomotion::claim_on(PersonId person) const {
  constexpr std::array kinds{ExternalClaim::Kind::plan, ExternalClaim::Kind::order,
                             ExternalClaim::Kind::reaction};
  ExternalClaim claim;
  for (const auto& [concern, loudness] : context_.arbiter.demons_of(person)) {
    const Motive motive = executor_[{concern.number}].motive;
    if (motive == Motive::mind || loudness <= claim.loudness) continue;
    claim = {loudness == loudness::takeover ? ExternalClaim::Kind::takeover
                                            : kinds.at(static_cast<std::size_t>(motive)),
             loudness};
  }
  if (claim.kind != ExternalClaim::Kind::none) return claim;
  const PartyId routine = context_.roster.groups()[context_.person(person).group].routine_run;
  const Plan& plan = executor_.plan_of(routine);
  const bool has_more =
      plan.kind == Plan::Kind::follow || executor_[routine].goal_index < plan.goals.size();
  return {has_more ? ExternalClaim::Kind::plan : ExternalClaim::Kind::none};
}

void MindLocomotion::start_errand(PersonId person, const Errand& errand, float loudness) {
  if (!runs_.contains(person)) runs_.put(person, {});
  if (!runs_[person].own_run)
    runs_[person].own_run = executor_.add(context_.person(person).group, person, Motive::mind, {});
  leave_companions(person);
  const bool is_there = is_at_destination(person, errand);
  const PartyId joined = is_there ? PartyId() : plan_run_to_join(person, errand);
  MindRuns& runs = runs_[person];
  const PartyId chosen = joined ? joined : runs.own_run;
  if (joined) executor_.set_owner(joined, {});
  executor_.set_owner(runs.own_run, person);
  executor_.set_errand(runs.own_run, is_there || joined ? Plan() : plan_for(errand), errand.place,
                       errand.point);

  agentlib::Arbiter& arbiter = context_.arbiter;
  if (runs.current_run && runs.current_run != chosen)
    arbiter.withdraw(person, concern_of(runs.current_run));
  if (runs.current_run != chosen || runs.loudness != loudness)
    arbiter.bid(person, concern_of(chosen), loudness);
  runs = {runs.own_run, chosen, loudness, errand.is_shared && !is_there};
  executor_.assign(person, chosen);
  if (is_there) context_.minds.finish_errand(person, true, context_.person(person).place());
  if (errand.kind == Errand::Kind::stand && errand.pose != agentlib::Pose::standing)
    context_.walking.set_pose(person, errand.pose);
}

void MindLocomotion::set_loudness(PersonId person, float loudness) {
  MindRuns& runs = runs_[person];
  if (std::exchange(runs.loudness, loudness) != loudness)
    context_.arbiter.bid(person, concern_of(runs.current_run), loudness);
}

void MindLocomotion::release(PersonId person) {
  leave_companions(person);
  MindRuns& runs = runs_[person];
  context_.arbiter.withdraw(person, concern_of(std::exchange(runs.current_run, {})));
  runs.is_shared = false;
  // Clearing the plan cancels any booking.
  executor_.set_errand(runs.own_run, {}, {}, {});
}

void MindLocomotion::forget(std::span<const PersonId> people) {
  std::ranges::for_each(people, [&](PersonId person) { runs_.erase(person); });
}

void MindLocomotion::list_runs(std::vector<PartyId>& runs) const {
  for (const PersonId person : runs_.ids()) {
    for (const PartyId id : {runs_[person].own_run, runs_[person].current_run}) {
      if (id) runs.push_back(id);
    }
  }
}

void MindLocomotion::validate() const {
  runs_.validate();
  std::vector<PartyId> runs;
  list_runs(runs);
  for (const PartyId id : runs) {
    THRONG_ASSERT(executor_[id].motive == Motive::mind);
  }
}

bool MindLocomotion::is_at_destination(PersonId person, const Errand& errand) const {
  const PlaceId inside = context_.person(person).place();
  if (!inside || errand.kind != Errand::Kind::go) return false;
  if (errand.place || errand.point) return inside == errand.place;
  return std::ranges::binary_search(context_.atlas.place_names().find(errand.what), inside);
}

PartyId MindLocomotion::plan_run_to_join(PersonId person, const Errand& errand) const {
  constexpr float max_join_distance = 10;
  const agentlib::Members& group = context_.roster.groups()[context_.person(person).group].members;
  if (!errand.is_shared || group.size() > agentlib::max_flock_size) return {};
  const Vec2 here = context_.population.position_of(person).point;
  for (const PersonId other : group) {
    if (other == person || !runs_.contains(other) || !runs_[other].is_shared) continue;
    const PartyId id = runs_[other].current_run;
    if (executor_[id].phase == Phase::routing && executor_[id].cold->errand_place == errand.place &&
        (errand.place || executor_.plan_of(id).goals.at(0).place == errand.what) &&
        distance(context_.population.position_of(other).point, here) < max_join_distance)
      return id;
  }
  return {};
}

void MindLocomotion::leave_companions(PersonId person) {
  if (!runs_[person].is_shared) return;
  for (const PersonId other : context_.population.party(runs_[person].own_run).members) {
    if (other != person) return std::swap(runs_[person].own_run, runs_[other].own_run);
  }
}

}  // namespace throng::crowd

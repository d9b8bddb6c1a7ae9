#include "crowd/plans/follow_leg.h"

#include "crowd/plans/itinerary.h"
#include "crowd/plans/walk_leg.h"

namespace throng::crowd {

constexpr Leg follow_leg{.on_member_joined = [](RunHandle run, PersonId member) {
  run.walking.follow(member, run.party().leader());
}};

PersonId leader_of(const RunView& run) {
  if (const PersonId leader = run.plan().leader)
    return run.person(leader).presence == agentlib::Presence::gone ? PersonId{} : leader;
  const Roster& roster = run.context.roster;
  const Group* group = roster.groups().find(roster.successor_of(run.plan().leading_group));
  return group == nullptr || group->members.empty() ? PersonId{} : group->members.front();
}

void follow_leader(RunHandle run) {
  if (run.members().empty()) return;
  const PersonId leader = leader_of(run);
  if (!leader) return fail_goal(run, "the leader has left");
  const PlaceId inside = run.person(leader).place();
  if (!inside) {
    if (run->phase != Phase::following) reset_run(run);
    run.enter(Phase::following);
    std::ranges::for_each(run.members(), [&](PersonId id) { run.walking.follow(id, leader); });
  } else if (inside != run->destination) {
    reset_run(run);
    begin_walk(run);
  }
  run->destination = inside;
  run.set_timer(ticks_per_second);
}

}  // namespace throng::crowd

#include "crowd/plans/follow_leg.h"

#include "crowd/plans/itinerary.h"
#include "crowd/plans/wait_leg.h"
#include "crowd/plans/walk_leg.h"

namespace throng::crowd {
namespace {

/// Followers who are cut off wait for a way to where the leader is now, who may have walked off
/// closed ground or taken a bus.
void watch_way_to_leader(RunHandle run, PersonId leader) {
  constexpr float max_displacement = 5;
  if (!run->cold->wait) return run->set(&PlanRun::ColdData::point, {});
  const Position at = run.context.population.start_position_of(leader);
  if (const auto last = run->point();
      last && last->level == at.level && distance(last->point, at.point) < max_displacement)
    return;
  run->set(&PlanRun::ColdData::point, at);
  for (const PersonId member : run->cold->wait->members) {
    watch_way(run, member);
  }
}

}  // namespace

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
    for (const PersonId member : run.members()) {
      if (!run->is_waiting(member)) run.walking.follow(member, leader);
    }
    watch_way_to_leader(run, leader);
  } else if (inside != run->destination) {
    reset_run(run);
    begin_walk(run);
  }
  run->destination = inside;
  run.set_timer(ticks_per_second);
}

}  // namespace throng::crowd

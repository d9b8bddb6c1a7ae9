#include "crowd/plans/run_handle.h"

namespace throng::crowd {
namespace {

bool is_legal_transition(Phase from, Phase to) {
  using enum Phase;
  switch (to) {
    case idle: return true;
    case routing:
    case failed: return from == idle;
    case following: return from == idle || from == following;
    case walking: return from == routing || from == walking || from == blocked;
    case riding:
    case confirming: return from == walking;
    case gathering:
      return from == idle || from == walking || from == confirming || from == gathering ||
             from == staying;
    case blocked: return from == routing || from == walking;
    case staying: return from == walking || from == gathering;
  }
  return false;
}

}  // namespace

void RunHandle::enter(Phase next) const {
  THRONG_ASSERT(is_legal_transition(state.phase, next));
  mutable_state.phase = next;
  if (next == Phase::idle || next == Phase::walking) ++mutable_state.generation;
}

void RunHandle::set_timer(Tick wait) const {
  runs.timers.erase({state.cold->due, id});
  const Tick due = wait == never ? never : context.now() + std::max<Tick>(wait, 1);
  mutable_state.set(&PlanRun::ColdData::due, due);
  if (due != never) runs.timers.emplace(due, id);
}

void RunHandle::count_start(PersonId who) const {
  if (roster.groups()[person(who).group].is_expected()) return;
  ++runs.trips.started;
  outbox.departed.push_back(who);
}

void RunHandle::report_to_minds(bool has_succeeded) const {
  if (state.motive != Motive::mind) return;
  for (const PersonId member : members()) {
    context.minds.finish_errand(member, has_succeeded, state.destination);
  }
}

}  // namespace throng::crowd

#include "city/service/closing_times.h"

#include "city/service/building_placement.h"
#include "city/spec/run_calendar.h"

namespace throng::city {
namespace {

std::string describe_opening(Tick opens_at, const Calendar& calendar) {
  if (opens_at == never) return "for good";
  return fmt::format("until {} on {}",
                     format_time_of_day(calendar.time_of_day(opens_at)).substr(0, 5),
                     describe_date(calendar.date(opens_at)));
}

}  // namespace

ClosingTimes::ClosingTimes(const Atlas& atlas, const proto::RunSpec& run)
    : atlas_(atlas), calendar_(calendar_of(run, atlas.city().origin)) {
  if (run.ignores_opening_hours()) return;
  for (std::size_t index = 0; index < atlas.city().timed_closures.size(); ++index) {
    due_.emplace_hint(due_.end(), 0, index);
  }
}

std::vector<Change> ClosingTimes::take_due(Tick tick) {
  // The order must not depend on when each was last looked at, which a restore forgets.
  std::set<std::size_t> indexes;
  while (!due_.empty() && due_.begin()->first <= tick) {
    indexes.insert(due_.extract(due_.begin()).value().second);
  }
  std::vector<Change> changes;
  for (const std::size_t index : indexes) {
    const TimedClosure& closure = atlas_.city().timed_closures[index];
    const bool is_open = closure.open.contains(calendar_, tick);
    const Tick next = closure.open.next_change(calendar_, tick);
    due_.emplace(next, index);
    // The names that users give are folded, so none has a capital.
    CityEdit edit{.name = fmt::format("Opening hours {}", index)};
    if (is_open == (atlas_.overlay().find(edit.kind, edit.name) == nullptr)) continue;
    if (!is_open) {
      edit.patches = closure.patches;
      edit.doors = closure.doors;
      edit.after_hours =
          AfterHours{closure.places, closure.lifts, next, describe_opening(next, calendar_)};
    }
    changes.push_back({std::move(edit), is_open});
  }
  return changes;
}

Atlas initial_atlas(City compiled, const proto::RunSpec& run) {
  Atlas atlas(std::move(compiled));
  place_initial_buildings(run, atlas);
  for (const Change& change : ClosingTimes(atlas, run).take_due(0)) {
    atlas.apply(change);
  }
  return atlas;
}

}  // namespace throng::city

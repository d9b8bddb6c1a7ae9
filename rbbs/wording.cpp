#include "rbbs/wording.h"

#include <fmt/core.h>

#include "base/place_names.h"
#include "base/text.h"
#include "base/time.h"

namespace throng::rbbs {

std::string help_text() {
  return R"(create group G of 2 at "Town Museum"   a new group, at a place with that name or of that kind
group G: go to the supermarket         to the nearest place of that kind, or with that name
where is group G
close "High Street"                    a street, a place in the open, or a building's doors
reopen "High Street"
add obstacle van at 12, 40 radius 2    in metres, as `where is` gives them
remove obstacle van
tag "Central Park" as avoid            or a circle; routes weigh tags such as avoid and prefer
untag avoid
pause, resume
step 600                               runs that many ticks of 0.1 s, then pauses
checkpoint                             saves the run for `throng resume`
status
stop                                   ends the run)";
}

std::string describe_change(const proto::Change& change) {
  constexpr std::array<std::array<const char*, 2>, 3> verbs{
      {{"Closing", "Reopening"},
       {"Adding obstacle", "Removing obstacle"},
       {"Tagging that ground as", "Taking away the tag"}}};
  return fmt::format("{} {}.", verbs.at(change.kind())[change.lifts() ? 1 : 0],
                     unquoted(change.name()));
}

std::string describe_time(const proto::ClockStatus& clock) {
  return fmt::format("{} (tick {})", format_time_of_day(clock.time_of_day()), clock.tick());
}

std::string describe_run(const proto::ClockStatus& clock, const proto::Census& census) {
  const std::string pace =
      clock.speed() == 0 ? "running at full speed" : fmt::format("running at {:g}x", clock.speed());
  return fmt::format(
      "{}, {}. {} outdoors and {} indoors. Trips: {} started, {} arrived, {} failed.",
      describe_time(clock), clock.paused() ? "paused" : pace,
      counted(census.outdoors(), "person", "people"), census.indoors(), census.trips_started(),
      census.trips_arrived(), census.trips_failed());
}

std::string describe_location(const proto::Location& location) {
  std::string text;
  for (const proto::Label& label : location.places()) {
    const bool says_little = label.kind() == "block" || (label.name().empty() && !text.empty());
    if (label.kind() == "city" || says_little) continue;
    std::string kind = label.kind();
    std::replace(kind.begin(), kind.end(), '_', ' ');
    text += label.name().empty() ? kind
            : kind.empty()       ? label.name()
                                 : fmt::format("{} ({})", label.name(), kind);
    text += ", ";
  }
  return text + fmt::format("x {:.1f}, y {:.1f}", location.x(), location.y());
}

}  // namespace throng::rbbs

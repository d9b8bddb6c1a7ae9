#include "agentlib/core/schedule.h"

#include "base/toml/table.h"

namespace throng::agentlib {
namespace {

Appointment read_appointment(const TomlValue& value) {
  constexpr Tick max_spread = ticks_per_day / 2;
  const TomlTable table(
      value, {"at", "spread", "share", "go", "use", "lasts", "pose", "together", "sleep"});
  Appointment appointment{.at = time_of_day_in(table.require("at")),
                          .probability = number_at(table, "share", 0, 1, 1),
                          .is_together = flag_at(table, "together"),
                          .sleeps = flag_at(table, "sleep")};
  if (const auto spread = table.find("spread")) {
    appointment.spread = ticks_in(*spread);
    if (appointment.spread > max_spread) spread->fail("can be at most 12 hours");
  }
  if (const auto duration = table.find("lasts")) {
    appointment.duration = ticks_in(*duration);
    if (appointment.duration == 0 || appointment.duration > ticks_per_day)
      duration->fail("must be up to a day");
  }
  for (const TomlValue& place : table.all("go")) {
    appointment.places.push_back(place.text());
  }
  if (const auto object = table.find("use")) appointment.object = object->text();
  if (appointment.places.empty() == appointment.object.empty())
    value.fail("needs either go or use");
  if (const auto pose = table.find("pose"))
    appointment.pose =
        static_cast<Pose>(pose->one_of({pose_names.begin(), pose_names.begin() + 4}));
  return appointment;
}

}  // namespace

Schedule read_schedule(const std::vector<TomlValue>& tables) {
  constexpr std::size_t max_entries = 100;
  if (tables.size() > max_entries)
    tables.back().fail(fmt::format("a schedule can have at most {} entries", max_entries));
  Schedule schedule;
  std::ranges::transform(tables, std::back_inserter(schedule), read_appointment);
  return schedule;
}

ScheduleEvaluator::ScheduleState ScheduleEvaluator::state_at(Tick now) const {
  constexpr std::int64_t day_length = ticks_per_day;
  const std::int64_t today = (std::int64_t{start} + now) / day_length;
  ScheduleState schedule_state;
  std::int64_t latest = INT64_MIN;
  std::int64_t next = (today + 1) * day_length - start;
  for (std::int64_t day = std::max<std::int64_t>(today - 1, includes_previous_day ? -1 : 0);
       day <= today + 1; ++day) {
    for (std::uint32_t index = 0; index < schedule.size(); ++index) {
      const Appointment& entry = schedule[index];
      Random random(seed + index, entry.is_together ? ~group.value : person.value,
                    static_cast<Tick>(day), "appointment");
      if (random.uniform() >= entry.probability) continue;
      // The difference of two uniform draws puts most people near the nominal time.
      const std::int64_t offset =
          std::int64_t{random.below(entry.spread + 1)} - random.below(entry.spread + 1);
      const std::int64_t begins = day * day_length + entry.at + offset - start;
      const std::int64_t ends = entry.duration == never ? INT64_MAX : begins + entry.duration;
      if (ends > now) next = std::min(next, begins > now ? begins : ends);
      if (begins > now || ends <= now || begins < latest || !can_keep(entry)) continue;
      latest = begins;
      schedule_state = {index, random.bits()};
    }
  }
  schedule_state.until = static_cast<Tick>(std::min<std::int64_t>(next, never));
  return schedule_state;
}

}  // namespace throng::agentlib

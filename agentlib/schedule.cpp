#include "agentlib/schedule.h"

#include "base/toml/table.h"

namespace throng::agentlib {
namespace {

Appointment appointment_in(const TomlValue& value) {
  constexpr Tick widest_spread = ticks_per_day / 2;
  const TomlTable table(
      value, {"at", "spread", "share", "go", "use", "lasts", "pose", "together", "sleep"});
  Appointment read{.at = time_of_day_in(table.require("at")),
                   .share = number_at(table, "share", 0, 1, 1),
                   .is_together = flag_at(table, "together"),
                   .sleeps = flag_at(table, "sleep")};
  if (const auto spread = table.find("spread")) {
    read.spread = ticks_in(*spread);
    if (read.spread > widest_spread) spread->refuse("can be at most 12 hours");
  }
  if (const auto lasts = table.find("lasts")) {
    read.lasts = ticks_in(*lasts);
    if (read.lasts == 0 || read.lasts > ticks_per_day) lasts->refuse("must be up to a day");
  }
  for (const TomlValue& place : table.all("go")) {
    read.places.push_back(place.text());
  }
  if (const auto object = table.find("use")) read.object = object->text();
  if (read.places.empty() == read.object.empty()) value.refuse("needs either go or use");
  if (const auto pose = table.find("pose"))
    read.pose = static_cast<Pose>(pose->one_of({pose_names.begin(), pose_names.begin() + 4}));
  return read;
}

}  // namespace

Schedule read_schedule(const std::vector<TomlValue>& tables) {
  constexpr std::size_t most = 100;
  if (tables.size() > most)
    tables.back().refuse(fmt::format("a schedule can have at most {} entries", most));
  Schedule schedule;
  std::ranges::transform(tables, std::back_inserter(schedule), appointment_in);
  return schedule;
}

Diary::Page Diary::page_at(Tick now) const {
  constexpr std::int64_t day_length = ticks_per_day;
  const std::int64_t today = (std::int64_t{start} + now) / day_length;
  Page page;
  std::int64_t latest = INT64_MIN;
  std::int64_t next = (today + 1) * day_length - start;
  for (std::int64_t day = std::max<std::int64_t>(today - 1, has_a_past ? -1 : 0); day <= today + 1;
       ++day) {
    for (std::uint32_t index = 0; index < schedule.size(); ++index) {
      const Appointment& entry = schedule[index];
      Random random(seed + index, entry.is_together ? ~group.value : person.value,
                    static_cast<Tick>(day), "appointment");
      if (random.uniform() >= entry.share) continue;
      // The difference of two uniform draws puts most people near the nominal time.
      const std::int64_t offset =
          std::int64_t{random.below(entry.spread + 1)} - random.below(entry.spread + 1);
      const std::int64_t begins = day * day_length + entry.at + offset - start;
      const std::int64_t ends = entry.lasts == never ? INT64_MAX : begins + entry.lasts;
      if (ends > now) next = std::min(next, begins > now ? begins : ends);
      if (begins > now || ends <= now || begins < latest || !can_keep(entry)) continue;
      latest = begins;
      page = {index, random.bits()};
    }
  }
  page.until = static_cast<Tick>(std::min<std::int64_t>(next, never));
  return page;
}

}  // namespace throng::agentlib

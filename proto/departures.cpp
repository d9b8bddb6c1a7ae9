#include "proto/departures.h"

#include <vector>

#include "base/error.h"
#include "proto/limits.h"

namespace throng::proto {

void add_departure(Measures::Exit& exit, std::uint32_t tick) {
  exit.set_last(tick);
  if (exit.skipped_at_end() < exit.skipped_between())
    return exit.set_skipped_at_end(exit.skipped_at_end() + 1);
  exit.set_skipped_at_end(0);
  exit.add_ticks(tick);
  // An odd number of entries is halved, so that the newest stays.
  auto& ticks = *exit.mutable_ticks();
  if (ticks.size() <= max_kept_departures || ticks.size() % 2 == 0) return;
  for (int index = 1; 2 * index < ticks.size(); ++index) {
    ticks[index] = ticks[2 * index];
  }
  ticks.Truncate(ticks.size() / 2 + 1);
  exit.set_skipped_between(2 * exit.skipped_between() + 1);
}

void check_departures(const Measures::Exit& exit) {
  const std::uint64_t stride = std::uint64_t{exit.skipped_between()} + 1;
  if (exit.ticks().empty() || exit.skipped_at_end() >= stride ||
      stride * (exit.ticks_size() - 1) + exit.skipped_at_end() >= max_people)
    throw InputError("an exit has an impossible number of people");
}

void expand_departures(Measures::Exit& exit) {
  check_departures(exit);
  std::vector all{exit.ticks(0)};
  for (int index = 1; index < exit.ticks_size(); ++index) {
    all.insert(all.end(), exit.skipped_between() + 1, exit.ticks(index));
  }
  all.insert(all.end(), exit.skipped_at_end(), exit.last());
  exit.mutable_ticks()->Assign(all.begin(), all.end());
  exit.clear_skipped_between();
  exit.clear_skipped_at_end();
}

}  // namespace throng::proto

// An hour of traffic among 5,000 people on real maps, with every tick audited.

#include <benchmark/benchmark.h>

#include "city/import/import.h"
#include "tests/support/traffic_audit.h"

namespace throng::tests {
namespace {

/// The range is the seed. Without a feed, buses run on the map's routes.
void an_hour_of_traffic(benchmark::State& state, const std::string& map, const std::string& feed,
                        const std::string& vehicles) {
  const Path path = data_directory() / "osm" / (map + ".osm.pbf");
  if (!std::filesystem::exists(path))
    return state.SkipWithError("there is no such map; set THRONG_DATA");
  const std::string gtfs =
      feed.empty() ? "" : fmt::format("gtfs = '{}'", (data_directory() / "gtfs" / feed).string());
  const proto::RunSpec run =
      spec_of(fmt::format("[run]\npeople = 5000\nseed = {}\n{}\n{}\n[city]\nmap = '{}'",
                          state.range(0), vehicles, gtfs, path.string()));
  TestWorld world(run, city::import_file(path).city);
  world.validates = false;
  TrafficAudit audit;
  for ([[maybe_unused]] auto once : state) {
    audit.run(world, 3600 * ticks_per_second);
  }
  state.counters["collisions"] = static_cast<double>(audit.collisions.size());
  state.counters["longest_stand_s"] = seconds_of(audit.longest_stand);
  state.counters["dead_stops"] = static_cast<double>(audit.excessive_brakings.size());
  // Short stands prove nothing if the streets have emptied.
  state.counters["on_the_road"] = static_cast<double>(audit.vehicle_steps) / world.tick;
  state.counters["m/s"] =
      audit.metres_driven * ticks_per_second / static_cast<double>(audit.vehicle_steps);
  if (!audit.collisions.empty())
    state.SetLabel(audit.collisions.begin()->first + ": " + audit.collisions.begin()->second);
}

BENCHMARK_CAPTURE(an_hour_of_traffic, helsinki, "helsinki", "helsinki-hsl.zip", "cars = 500")
    ->DenseRange(1, 3)
    ->Iterations(1)
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(an_hour_of_traffic, monaco, "monaco", "", "cars = 500\nbicycles = 50")
    ->Arg(1)
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace throng::tests

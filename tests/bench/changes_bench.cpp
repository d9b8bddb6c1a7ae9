// Closures and obstacles of a square metre each, on the streets of the built-in town.

#include <benchmark/benchmark.h>

#include "base/random.h"
#include "tests/support/test_world.h"

namespace throng::tests {
namespace {

/// Makes `range(0)` changes, and finds a route after every `range(1)` of them.
void changes(benchmark::State& state, proto::Change::Kind kind) {
  std::size_t tiles_built = 0;
  for ([[maybe_unused]] auto repeat : state) {
    state.PauseTiming();
    city::LiveCity live(town().city(), {});
    const std::vector<city::SpawnPoint>& spots = live.atlas().city().spawn_points;
    Random random(1, 0, 0, "benchmark");
    state.ResumeTiming();
    for (std::int64_t number = 1; number <= state.range(0); ++number) {
      const Vec2 centre = random.near(spots[random.below(spots.size())].point, 1);
      proto::Change change;
      change.set_kind(kind);
      change.set_name(std::to_string(number));
      change.mutable_circle()->set_x(centre.x);
      change.mutable_circle()->set_y(centre.y);
      change.mutable_circle()->set_radius(0.55F);
      live.check(change);
      live.apply(change);
      if (number % state.range(1) == 0)
        benchmark::DoNotOptimize(live.router().route({.from = {spots[0].point}, .goal = "bakery"}));
    }
    tiles_built = live.router().tiles_built();
  }
  state.counters["tiles_built"] = static_cast<double>(tiles_built);
}

void in_one_tick_and_one_a_tick(benchmark::internal::Benchmark* runs) {
  runs->ArgNames({"changes", "per_route"})->Iterations(1)->Unit(benchmark::kMillisecond);
  runs->MeasureProcessCPUTime();
  runs->Args({1000, 1000})->Args({10'000, 10'000})->Args({100, 1})->Args({1000, 1});
}

BENCHMARK_CAPTURE(changes, closures, proto::Change::CLOSURE)->Apply(in_one_tick_and_one_a_tick);
BENCHMARK_CAPTURE(changes, obstacles, proto::Change::OBSTACLE)->Apply(in_one_tick_and_one_a_tick);

}  // namespace
}  // namespace throng::tests

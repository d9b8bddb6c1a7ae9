// What a tick costs with objects that nobody is using, on one thread.

#include <benchmark/benchmark.h>

#include "base/threads.h"
#include "tests/support/test_world.h"

namespace throng::tests {
namespace {

/// 1000 people walk on an open square. Doors, benches, kiosks and the like stand north of them.
void idle_objects(benchmark::State& state) {
  const std::array kinds{"automatic door", "button door", "hinged door", "turnstile",
                         "bench",          "kiosk",       "signpost"};
  with_threads(1, [&] {
    const std::string square = open_square(1000);
    TestWorld world("[city]\nwalkable = " + wkt_box(-320, -130, 320, 900) +
                    square.substr(square.find("\n[[place]]")));
    world.validates = false;
    for (std::int64_t index = 0; index < state.range(0); ++index) {
      world.say(fmt::format("place a {} at {}, {}", kinds.at(index % kinds.size()),
                            index % 300 * 2 - 300, 200 + index / 300 * 2));
    }
    world.step(20);
    for ([[maybe_unused]] auto tick : state) {
      world.step();
    }
  });
}

BENCHMARK(idle_objects)
    ->Arg(0)
    ->Arg(1000)
    ->Arg(100'000)
    ->Iterations(500)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace throng::tests

// What a call of a script costs, and how long a greedy one takes to fail.

#include <benchmark/benchmark.h>

#include "tests/support/greedy_scripts.h"
#include "tests/support/lone_script.h"

namespace throng::tests {
namespace {

void run_script(benchmark::State& state, const std::string& body) {
  LoneScript lone(body);
  lone.variables.set("count", 0);
  for ([[maybe_unused]] auto call : state) {
    benchmark::DoNotOptimize(lone.finish());
  }
}

BENCHMARK_CAPTURE(run_script, empty, "");
BENCHMARK_CAPTURE(run_script, engine,
                  "if self.count >= 0 then self.count = self.count + 1 end self:wait(1)");
BENCHMARK_CAPTURE(run_script, arithmetic,
                  "local n = 0 for i = 1, 1000 do if i % 3 == 0 then n = n + i * 0.5 end end");
BENCHMARK_CAPTURE(run_script, tables,
                  "local t = {} for i = 1, 100 do t[i] = {x = i * 37 % 101} end "
                  "table.sort(t, function(a, b) return a.x < b.x end) for _ in pairs(t) do end");

/// Each of these runs until it has used up a slice.
void greedy_script(benchmark::State& state) {
  const auto& [name, set_up, statement] = greedy_scripts.at(state.range(0));
  state.SetLabel(std::string(name));
  run_script(state, fmt::format("local x {} self:wait() while true do {} end", set_up, statement));
}

BENCHMARK(greedy_script)
    ->DenseRange(0, greedy_scripts.size() - 1)
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::tests

// Importing, loading and routing on real maps, which are looked for as the tests look for them.

#include <benchmark/benchmark.h>

#include "base/random.h"
#include "city/model/city_file.h"
#include "tests/support/test_world.h"

namespace throng::tests {
namespace {

/// Each map is imported once, by whichever benchmark comes first.
const std::string* packed_city(benchmark::State& state, const std::string& name) {
  static std::map<std::string, std::string> packed;
  const Path path = data_directory() / "osm" / (name + ".osm.pbf");
  if (!std::filesystem::exists(path)) {
    state.SkipWithError("there is no such map; set THRONG_DATA");
    return nullptr;
  }
  if (!packed.contains(name)) packed[name] = city::pack_city(city::import_file(path).city);
  return &packed[name];
}

void import(benchmark::State& state, const char* name) {
  for ([[maybe_unused]] auto once : state) {
    packed_city(state, name);
  }
}

/// Until CITY could answer.
void load(benchmark::State& state, const char* name) {
  const std::string* packed = packed_city(state, name);
  for ([[maybe_unused]] auto repeat : state) {
    benchmark::DoNotOptimize(
        city::LiveCity(city::unpack_city(*packed), {}).atlas().city().tiles.size());
  }
}

/// Routes that are 0.9 to 1.1 km long, between street spots and places, on one thread.
void routes_of_a_kilometre(benchmark::State& state, const char* name) {
  const std::string* packed = packed_city(state, name);
  if (packed == nullptr) return;
  const city::LiveCity live(city::unpack_city(*packed), {});
  const city::City& city = live.atlas().city();
  Random random(1, 0, 0, "benchmark");
  std::vector<city::RouteQuery> queries;
  while (queries.size() < 2000) {
    const city::RouteQuery query{{city.spawn_points[random.below(city.spawn_points.size())].point},
                                 {random.below(city.places.size())}};
    if (distance(query.from.point, city.places[query.place].position.point) > 1100) continue;
    if (std::abs(live.router().route(query).route.length() - 1000) < 100) queries.push_back(query);
  }
  std::size_t next = 0;
  for ([[maybe_unused]] auto repeat : state) {
    benchmark::DoNotOptimize(live.router().route(queries[next++ % queries.size()]));
  }
  state.counters["routes"] = {1, benchmark::Counter::kIsIterationInvariantRate};
}

/// From the westernmost place of the main network to the easternmost.
void route_across(benchmark::State& state, const char* name) {
  const std::string* packed = packed_city(state, name);
  if (packed == nullptr) return;
  const city::LiveCity live(city::unpack_city(*packed), {});
  std::map<float, PlaceId> by_x;
  for (const PlaceId id : live.atlas().city().places.ids()) {
    const city::Place& place = live.atlas().city().places[id];
    if (!place.access_points.empty() && place.access_points.front().network == NetworkId{0})
      by_x[place.position.point.x] = id;
  }
  for ([[maybe_unused]] auto repeat : state) {
    const city::RouteAnswer answer = live.router().route(
        {live.atlas().meeting_point(by_x.begin()->second), by_x.rbegin()->second});
    if (answer.route.empty()) return state.SkipWithError(answer.failure.c_str());
    state.counters["km"] = answer.route.length() / 1000;
  }
  state.counters["km_apart"] = (by_x.rbegin()->first - by_x.begin()->first) / 1000;
}

BENCHMARK_CAPTURE(import, helsinki, "helsinki")->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(import, monaco, "monaco")->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(load, helsinki, "helsinki")->Iterations(3)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(load, monaco, "monaco")->Iterations(3)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(routes_of_a_kilometre, helsinki, "helsinki")
    ->Iterations(10'000)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(routes_of_a_kilometre, monaco, "monaco")
    ->Iterations(10'000)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(route_across, monaco, "monaco")->Iterations(10)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::tests

// Traffic keeps nothing of the vehicles, passengers and counters that have gone.

#include "tests/traffic/roads.h"

namespace throng::traffic {
namespace {

/// Cars drive off its ends, and a bus comes every minute.
city::City short_street() {
  MapSketch sketch;
  sketch.line({{-200, 0}, {200, 0}}, "highway=secondary,oneway=yes");
  return compile_sketch(
      add_bus_route(sketch, 1, {{"West", {-100, -5}}, {"East", {100, -5}}}, "7", 1), {200, 30});
}

std::size_t stored_size_of(const Traffic& traffic) {
  return encode_sections([&](StateWriter& state) { traffic.save(state); }).size();
}

TEST(TrafficTurnover, DoesNotMakeTheCheckpointGrow) {
  TestWorld world(
      "[run]\ncars = 4\n[[crowd]]\npeople = 200\nrate = 0.15\nby = 'bus'\ngoal = [110, -4.5]\n"
      "on_arrival = 'leave'\narea = " +
          tests::wkt_box(-110, -5, -102, -4),
      short_street());
  const auto largest_size_over = [&](int minutes) {
    std::size_t largest = 0;
    for (int quarter = 0; quarter < 4 * minutes; ++quarter) {
      world.step(minute / 4);
      largest = std::max(largest, stored_size_of(world.crowds.traffic()));
    }
    return largest;
  };
  const std::size_t early = largest_size_over(5);
  world.step(10 * minute);
  EXPECT_LT(largest_size_over(5), early + 600);
  EXPECT_GT(world.events_of("alighted").size(), 140);
  EXPECT_GT(vehicles_in(world).back()->number, 100);
}

TEST(TrafficTurnover, ARemovedCounterIsForgotten) {
  TestWorld world("[run]\nbuses = false", short_street());
  const std::size_t before = stored_size_of(world.crowds.traffic());
  for (int round = 0; round < 5; ++round) {
    world.say("place a traffic counter named C at 0, -4.5");
    world.step(2 * ticks_per_second);
    world.say("remove object C");
    world.step(2 * ticks_per_second);
  }
  EXPECT_EQ(stored_size_of(world.crowds.traffic()), before);
}

}  // namespace
}  // namespace throng::traffic

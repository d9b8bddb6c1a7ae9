// How people get along with each other and with the ground, in small scenes.

#include "agentlib/core/walking_parameters.h"
#include "tests/support/expect.h"
#include "tests/support/figures.h"
#include "tests/support/map_sketch.h"
#include "tests/support/test_world.h"

namespace throng::agentlib {
namespace {

using tests::TestWorld;
using tests::wkt_box;

TEST(Walking, ThoseWhoOnlyWalkTakeNoRoomForAnythingElse) {
  TestWorld world("[run]\ntown = 3\npeople = 300", tests::town().city());
  world.step(3000);
  ASSERT_GT(world.crowds.trips().arrived, 100);
  const auto is_plain = [&](const Person& person) {
    return !person.cold.is_edited() && !world.crowds.executor()[person.party].cold.is_edited();
  };
  EXPECT_GT(std::ranges::count_if(world.people(), is_plain), 240);
}

/// Two rooms with a passage between, and in each some people who leave by the far side of the
/// other.
std::string opposed(double width, double length, int people, const std::string& options = "") {
  const double end = length / 2 + 15;
  return fmt::format(
      "[run]\n{8}\n[city]\nwalkable = 'POLYGON ((-{0} -6, -{1} -6, -{1} -{2}, {1} -{2}, {1} -6, "
      "{0} -6, {0} 6, "
      "{1} 6, {1} {2}, -{1} {2}, -{1} 6, -{0} 6, -{0} -6))'\n"
      "[[place]]\nname = 'west'\narea = {3}\n[[place]]\nname = 'east'\narea = {4}\n"
      "[[crowd]]\nname = 'eastbound'\npeople = {7}\narea = {5}\ngoal = 'east'\non_arrival = "
      "'leave'\n"
      "[[crowd]]\nname = 'westbound'\npeople = {7}\narea = {6}\ngoal = 'west'\non_arrival = "
      "'leave'\n",
      end, length / 2, width / 2, wkt_box(-end, -6, 1 - end, 6), wkt_box(end - 1, -6, end, 6),
      wkt_box(2 - end, -6, -length / 2 - 1, 6), wkt_box(length / 2 + 1, -6, end - 2, 6), people,
      options);
}

TEST(Walking, OpposingStreamsNeverLockNorPassThroughEachOther) {
  for (const auto& [width, length, people] :
       {std::tuple{0.7, 15.0, 12}, {1.0, 0.3, 50}, {1.4, 10.0, 60}}) {
    TestWorld world(opposed(width, length, people));
    float closest = infinity;
    const bool is_clear = world.step_until(
        [&] {
          if (world.tick % 5 == 0)
            closest = std::min(closest, tests::min_spacing(world.positions()));
          return world.count(Presence::outdoors) == 0;
        },
        6000);
    EXPECT_TRUE(is_clear) << width;
    EXPECT_GT(closest, 0.15F) << width;
  }
}

TEST(Walking, StreamsFormLanesOnTheLocalSide) {
  for (const auto& [side, sign] : {std::pair{"right", 1.0F}, {"left", -1.0F}}) {
    TestWorld world(opposed(4, 40, 25, fmt::format("driving_side = '{}'", side)));
    world.step(220);
    const float eastbound = tests::centre_of(world.positions_of("eastbound")).y;
    const float westbound = tests::centre_of(world.positions_of("westbound")).y;
    EXPECT_GT(sign * (westbound - eastbound), 0.5F) << side;
  }
}

TEST(Walking, AStreamSpreadsAcrossACorner) {
  TestWorld world(
      "[city]\nwalkable = 'POLYGON ((0 0, 20 0, 20 20, 16 20, 16 4, 0 4, 0 0))'\n"
      "[[place]]\nname = 'out'\narea = " +
      wkt_box(16, 19, 20, 20) +
      "\n[[crowd]]\npeople = 100\nrate = 3\ngoal = 'out'\non_arrival = 'leave'\narea = " +
      wkt_box(0, 0, 4, 4));
  std::vector<float> from_the_inside;
  world.step_until(
      [&] {
        for (const Vec2 position : world.positions()) {
          if (std::abs(position.y - 5) < 0.1F) from_the_inside.push_back(position.x - 16);
        }
        return false;
      },
      600);
  std::sort(from_the_inside.begin(), from_the_inside.end());
  EXPECT_GT(from_the_inside.at(from_the_inside.size() / 2), 1.0F);
  EXPECT_GT(from_the_inside.at(from_the_inside.size() * 9 / 10), 2.0F);
}

TEST(Walking, ThoseWhoStandLetSomebodyThroughANarrowPassage) {
  TestWorld world(opposed(0.8, 6, 1) +
                  "[[crowd]]\nname = 'idlers'\npositions = [[0, 0], [0.6, 0]]\n");
  EXPECT_TRUE(world.step_until([&] { return world.count(Presence::gone) == 2; }, 1500));
}

TEST(Walking, ThoseWhoGetNowhereAreReportedWithTheReason) {
  TestWorld world(
      "[city]\nwalkable = 'POLYGON ((0 0, 20 0, 20 20, 10.35 20, 10.35 24, 9.65 24, 9.65 20, 0 20, "
      "0 0))'\n"
      "[[place]]\nname = 'out'\narea = " +
      wkt_box(9.65, 23, 10.35, 24) +
      "\n[[crowd]]\npeople = 500\ngoal = 'out'\non_arrival = 'leave'\narea = " +
      wkt_box(0, 0, 20, 20));
  world.step(time_until_stuck);
  EXPECT_TRUE(world.events_of("stuck").empty());
  world.step(300);
  std::set<std::string> who;
  for (const auto& event : world.events_of("stuck")) {
    EXPECT_TRUE(who.insert(event.who).second) << "once each";
    EXPECT_EQ(event.why, "the queue does not move");
  }
  EXPECT_GT(who.size(), 20);
}

TEST(Walking, PhysiquesDifferInSpeedAndSize) {
  const TestWorld world("[city]\nwalkable = " + wkt_box(0, 0, 60, 60) +
                        "\n[[crowd]]\npeople = 2000\nmix = { adult = 5, child = 2, senior = 2, "
                        "wheelchair = 1 }\narea = " +
                        wkt_box(0, 0, 60, 60));
  std::array<float, 4> count{};
  std::array<float, 4> speed{};
  std::array<float, 4> extra_radius{};
  for (const Person& person : world.people()) {
    const auto index = static_cast<std::size_t>(person.body_traits.physique);
    ++count.at(index);
    speed.at(index) += person.free_speed();
    extra_radius.at(index) += person.body_traits.extra_radius;
  }
  EXPECT_NEAR(count[0], 1000, 80);
  EXPECT_NEAR(count[3], 200, 50);
  for (std::size_t index = 0; index < physiques.size(); ++index) {
    EXPECT_NEAR(speed.at(index) / count.at(index), physiques.at(index).mean_speed, 0.05);
    EXPECT_NEAR(extra_radius.at(index) / count.at(index), physiques.at(index).extra_radius, 0.005);
  }
}

/// Straight up a flight of steps, or a long way round.
city::City hillside() {
  return city::import_map_xml(
             city::MapSketch()
                 .line({{-50, -20}, {-10, -20}}, "highway=footway")
                 .line({{-10, -20}, {10, -20}}, "highway=steps")
                 .line({{10, -20}, {50, -20}}, "highway=footway")
                 .line({{-10, -20}, {-10, 20}, {10, 20}, {10, -20}}, "highway=footway")
                 .point({48, -20}, "amenity=cafe")
                 .xml(),
             "")
      .city;
}

TEST(Walking, StepsSlowThePace) {
  TestWorld world(
      "[[crowd]]\npositions = [[-30, -20]]\nspeed = 1.4\nspeed_spread = 0\ngoal = 'cafe'",
      hillside());
  const auto ticks_to = [&](float x) {
    const Tick start = world.tick;
    world.step_until([&] { return world.positions()[0].x > x; }, 1000);
    return static_cast<float>(world.tick - start);
  };
  ticks_to(-25);
  const float level = ticks_to(-15);
  ticks_to(-5);
  EXPECT_NEAR(level / ticks_to(5), world.population.parameters().upstairs_speed / model::mean_speed,
              0.03);
}

TEST(Walking, AWheelchairAndItsCompanionsGoRoundSteps) {
  TestWorld world(
      "[[crowd]]\npeople = 4\ngroup_size = 4\nmix = { adult = 1, wheelchair = 1 }\ngoal = "
      "'cafe'\narea = " +
          wkt_box(-35, -21, -25, -19),
      hillside());
  const std::vector<Person> people = world.people();
  ASSERT_TRUE(std::any_of(people.begin(), people.end(),
                          [](const Person& p) { return !p.can_use_stairs(); }));
  ASSERT_TRUE(std::any_of(people.begin(), people.end(),
                          [](const Person& p) { return p.can_use_stairs(); }));
  EXPECT_TRUE(world.step_until(
      [&] {
        for (const Vec2 position : world.positions()) {
          EXPECT_FALSE(std::abs(position.x) < 8 && position.y < 0);
        }
        return world.crowds.trips().arrived == 4;
      },
      4000));
}

TEST(Walking, AGroupFindsAnotherWayWhenAWheelchairJoinsIt) {
  TestWorld world(
      "[[crowd]]\nname = 'a'\npositions = [[-45, -20], [-44, -20]]\ngroup_size = 2\ngoal = 'cafe'\n"
      "[[crowd]]\nname = 'b'\npositions = [[-40, -20], [-39, -20]]\ngroup_size = 2\nmix = { "
      "wheelchair = 1 }",
      hillside());
  world.step(20);
  world.say("merge group b-1 into group a-1");
  EXPECT_TRUE(
      world.step_until([&] { return tests::bounds_of(world.positions()).low.y > 10; }, 2000));
}

/// A hall with a door close by and another far off, which both lead to the same yard.
std::string two_doors(const std::string& places) {
  return "[city]\nwalkable = 'POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0), "
         "(2.4 14, 17 14, 17 14.3, 2.4 14.3, 2.4 14), (0.01 14, 1.5 14, 1.5 14.3, 0.01 14.3, 0.01 "
         "14), "
         "(18 14, 19.99 14, 19.99 14.3, 18 14.3, 18 14))'\n" +
         places + "\n[[crowd]]\npeople = 200\ngoal = 'out'\non_arrival = 'leave'\narea = " +
         wkt_box(0, 0, 8, 13);
}

TEST(Walking, ThoseInALongQueueTakeAnotherDoorOrRoute) {
  const std::string one_place = "[[place]]\nname = 'out'\narea = " + wkt_box(0, 19, 8, 20);
  const std::string two_places = "[[place]]\nkind = 'out'\narea = " + wkt_box(0, 16, 4, 20) +
                                 "\n[[place]]\nkind = 'out'\narea = " + wkt_box(16, 16, 20, 20);
  for (const std::string& places : {one_place, two_places}) {
    std::array<Tick, 2> clear_at{};
    for (const bool hears_of_jams : {false, true}) {
      // People whose profile weighs open ground share no field, and so ask CITY.
      TestWorld world(two_doors(places) +
                      "\nprofile = 'own'\n[[profile]]\nname = 'own'\nweights = { open = 1 }");
      world.reports_jams = hears_of_jams;
      ASSERT_TRUE(world.step_until([&] { return world.count(Presence::outdoors) == 0; }, 3000));
      clear_at.at(hears_of_jams ? 1 : 0) = world.tick;
    }
    EXPECT_LT(clear_at[1], clear_at[0] * 95 / 100) << places;
  }
}

}  // namespace
}  // namespace throng::agentlib

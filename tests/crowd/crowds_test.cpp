#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::crowd {
namespace {

using agentlib::Presence;
using tests::TestWorld;
using tests::wkt_box;

const std::string empty_town = "[run]\ntown = 3\n";

/// A corridor with a place named `end`, and one crowd whose keys follow.
std::string corridor(const std::string& crowd, double width = 4) {
  return fmt::format(
      "[city]\nwalkable = {}\n[[place]]\nname = 'end'\narea = {}\n[[crowd]]\nname = 'walkers'\n{}",
      wkt_box(0, 0, 80, width), wkt_box(74, 0, 80, width), crowd);
}

TEST(Crowds, AWalkerKeepsTheirSpeedAndLeavesAtTheGoal) {
  TestWorld world(corridor(
      "positions = [[4, 2]]\nspeed = 1.4\nspeed_spread = 0\ngoal = 'end'\non_arrival = 'leave'"));
  ASSERT_TRUE(world.step_until([&] { return world.population.count(Presence::gone) == 1; }, 1000));
  EXPECT_NEAR(seconds_of(world.tick), 70 / 1.4, 1);
  ASSERT_EQ(world.outcomes.size(), 1);
  EXPECT_EQ(world.outcomes[0].who, "person 0");
  EXPECT_EQ(world.outcomes[0].place, "end");
}

TEST(Crowds, TheWayToAFarPointOnOpenGroundIsStraight) {
  TestWorld world(
      fmt::format("[city]\nwalkable = {}\n[[crowd]]\npositions = [[17, 20]]\ngoal = [130, 20]",
                  wkt_box(0, 0, 140, 40)));
  world.step(450);
  EXPECT_GT(world.positions()[0].x, 50);
  EXPECT_NEAR(world.positions()[0].y, 20, 0.5);
}

TEST(Crowds, ThoseWhoStayComeToRestInThePlace) {
  TestWorld world(corridor("people = 12\ngoal = 'end'\narea = " + wkt_box(50, 0, 60, 4)));
  world.step(600);
  EXPECT_EQ(world.crowds.trips().arrived, 12);
  const std::vector<Vec2> before = world.positions();
  world.step(20);
  EXPECT_EQ(world.positions(), before);
  for (const Vec2 position : before) {
    EXPECT_GT(position.x, 73.8F);
  }
}

TEST(Crowds, ARateLetsPeopleInOverTime) {
  TestWorld world(corridor("people = 40\nrate = 2\ngoal = 'end'\narea = " + wkt_box(0, 0, 3, 4)));
  world.step(100);
  EXPECT_EQ(world.population.count(Presence::outdoors), 20);
  EXPECT_EQ(world.crowds.trips().started, 20);
}

TEST(Crowds, AGroupOfUnequalWalkersStaysTogether) {
  TestWorld world(corridor("people = 4\ngroup_size = 4\nspeed_spread = 0.4\ngoal = 'end'\narea = " +
                           wkt_box(0, 0, 6, 4)));
  world.step(300);
  Box spread;
  for (const Vec2 position : world.positions()) {
    spread.add(position);
  }
  EXPECT_GT(spread.low.x, 11);
  EXPECT_LT(length(spread.size()), 4);
}

TEST(Crowds, PeopleFindTheDoorFromBehindAWall) {
  // Most of them see their goal through the door at first, and are then pushed aside.
  TestWorld world(
      "[city]\nwalkable = 'POLYGON ((-5 -9, 5 -9, 5 0, 0.45 0, 0.45 0.1, 5 0.1, 5 9, -5 9, -5 0.1, "
      "-0.45 0.1, -0.45 0, -5 0, -5 -9))'\n"
      "[[place]]\nname = 'out'\narea = " +
      wkt_box(-5, 8, 5, 9) +
      "\n[[crowd]]\npeople = 80\ngoal = 'out'\non_arrival = 'leave'\narea = " +
      wkt_box(-2, -9, 2, 0));
  EXPECT_TRUE(world.step_until([&] { return world.population.count(Presence::gone) == 80; }, 800));
}

TEST(Crowds, ImpossibleScenariosAreRefusedByName) {
  EXPECT_REFUSED(TestWorld(corridor("positions = [[4, 9]]")),
                 "scene.toml:6: crowd \"walkers\": position 1, at (4.00, 9.00)");
  EXPECT_REFUSED(TestWorld(corridor("people = 90\narea = " + wkt_box(0, 0, 2, 2))),
                 "room for only about");
  EXPECT_REFUSED(TestWorld(corridor("people = 1\narea = " + wkt_box(0, 10, 2, 12))),
                 "no walkable ground");
  EXPECT_REFUSED(TestWorld(corridor("positions = [[4, 2]]\ngoal = 'emd'")),
                 "did you mean \"end\"?");
  EXPECT_REFUSED(TestWorld(corridor("positions = [[4, 2]]\n[run]\npeople = 5")),
                 "errands need two places");
}

TEST(Crowds, AnOrderedGroupGoesInAndStaysUntilTheNextOrder) {
  TestWorld world(empty_town);
  world.say("create group G of 3 at the museum");
  EXPECT_REFUSED(world.say("create group g of 1 at the museum"), "already");
  world.say("group g: go to the bakery");
  ASSERT_TRUE(world.step_until([&] { return !world.outcomes.empty(); }, 3000));
  world.step(600);
  EXPECT_EQ(world.population.count(Presence::indoors), 3);

  world.say("group G: go to the park");
  ASSERT_TRUE(world.step_until([&] { return world.outcomes.size() == 2; }, 3000));
  EXPECT_EQ(world.outcomes[0].place, "Corner Bakery");
  EXPECT_EQ(world.outcomes[1].place, "Central Park");
  EXPECT_EQ(world.outcomes[1].failure, "");
  EXPECT_EQ(world.population.count(Presence::outdoors), 3);
}

TEST(Crowds, ANewOrderReplacesTheOld) {
  TestWorld world(empty_town);
  world.say("create group G of 2 at the museum");
  world.say("group G: go to the stadium");
  world.step(100);
  world.say("group G: go to the school");
  world.step(4000);
  ASSERT_EQ(world.outcomes.size(), 1);
  EXPECT_EQ(world.outcomes[0].place, "Town School");
}

TEST(Crowds, ErrandsFollowOneAnother) {
  TestWorld world(empty_town + "people = 200");
  EXPECT_EQ(world.population.count(Presence::outdoors), 200);
  EXPECT_EQ(world.crowds.trips().started, 200);
  world.step(9000);
  EXPECT_GT(world.crowds.trips().arrived, 400);
  EXPECT_EQ(world.crowds.trips().failed, 0);
  EXPECT_GE(world.population.count(Presence::outdoors), 180);
}

TEST(ErrandDestinations, LeadFarButNotTooFar) {
  const city::City& city = tests::town().city();
  const ErrandDestinations errands(tests::town());
  std::set<PlaceId> chosen;
  for (std::uint32_t trial = 0; trial < 200; ++trial) {
    Random random(1, trial, 0, "test");
    const Vec2 from = city.spawn_points[trial].point;
    const PlaceId place = errands.choose(from, {0}, {}, random);
    EXPECT_GE(distance(from, city.places[place].position.point), 150);
    chosen.insert(place);
  }
  EXPECT_GT(chosen.size(), 50);
}

}  // namespace
}  // namespace throng::crowd

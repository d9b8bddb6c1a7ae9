#include "tests/expect.h"
#include "tests/scenes.h"

namespace throng::crowd {
namespace {

using agentlib::Presence;
using tests::Scene;
using tests::wkt_box;

const std::string empty_town = "[run]\ntown = 3\n";

/// A corridor with a place named `end`, and one crowd whose keys follow.
std::string corridor(const std::string& crowd, double width = 4) {
  return fmt::format(
      "[city]\nwalkable = {}\n[[place]]\nname = 'end'\narea = {}\n[[crowd]]\nname = 'walkers'\n{}",
      wkt_box(0, 0, 80, width), wkt_box(74, 0, 80, width), crowd);
}

TEST(Crowds, AWalkerKeepsTheirSpeedAndLeavesAtTheGoal) {
  Scene scene(corridor(
      "positions = [[4, 2]]\nspeed = 1.4\nspeed_spread = 0\ngoal = 'end'\non_arrival = 'leave'"));
  ASSERT_TRUE(scene.step_until([&] { return scene.population.count(Presence::gone) == 1; }, 1000));
  EXPECT_NEAR(seconds_of(scene.tick), 70 / 1.4, 1);
  ASSERT_EQ(scene.outcomes.size(), 1);
  EXPECT_EQ(scene.outcomes[0].who, "person 0");
  EXPECT_EQ(scene.outcomes[0].place, "end");
}

TEST(Crowds, TheWayToAFarPointOnOpenGroundIsStraight) {
  Scene scene(
      fmt::format("[city]\nwalkable = {}\n[[crowd]]\npositions = [[17, 20]]\ngoal = [130, 20]",
                  wkt_box(0, 0, 140, 40)));
  scene.step(450);
  EXPECT_GT(scene.positions()[0].x, 50);
  EXPECT_NEAR(scene.positions()[0].y, 20, 0.5);
}

TEST(Crowds, ThoseWhoStayComeToRestInThePlace) {
  Scene scene(corridor("people = 12\ngoal = 'end'\narea = " + wkt_box(50, 0, 60, 4)));
  scene.step(600);
  EXPECT_EQ(scene.crowds.trips().arrived, 12);
  const std::vector<Vec2> before = scene.positions();
  scene.step(20);
  EXPECT_EQ(scene.positions(), before);
  for (const Vec2 position : before) {
    EXPECT_GT(position.x, 73.8F);
  }
}

TEST(Crowds, ARateLetsPeopleInOverTime) {
  Scene scene(corridor("people = 40\nrate = 2\ngoal = 'end'\narea = " + wkt_box(0, 0, 3, 4)));
  scene.step(100);
  EXPECT_EQ(scene.population.count(Presence::outdoors), 20);
  EXPECT_EQ(scene.crowds.trips().started, 20);
}

TEST(Crowds, AGroupOfUnequalWalkersStaysTogether) {
  Scene scene(corridor("people = 4\ngroup_size = 4\nspeed_spread = 0.4\ngoal = 'end'\narea = " +
                       wkt_box(0, 0, 6, 4)));
  scene.step(300);
  Box spread;
  for (const Vec2 position : scene.positions()) {
    spread.add(position);
  }
  EXPECT_GT(spread.low.x, 12);
  EXPECT_LT(length(spread.size()), 4);
}

TEST(Crowds, PeopleFindTheDoorFromBehindAWall) {
  // Most of them see their goal through the door at first, and are then pushed aside.
  Scene scene(
      "[city]\nwalkable = 'POLYGON ((-5 -9, 5 -9, 5 0, 0.45 0, 0.45 0.1, 5 0.1, 5 9, -5 9, -5 0.1, "
      "-0.45 0.1, -0.45 0, -5 0, -5 -9))'\n"
      "[[place]]\nname = 'out'\narea = " +
      wkt_box(-5, 8, 5, 9) +
      "\n[[crowd]]\npeople = 80\ngoal = 'out'\non_arrival = 'leave'\narea = " +
      wkt_box(-2, -9, 2, 0));
  EXPECT_TRUE(scene.step_until([&] { return scene.population.count(Presence::gone) == 80; }, 800));
}

TEST(Crowds, ImpossibleScenariosAreRefusedByName) {
  EXPECT_REFUSED(Scene(corridor("positions = [[4, 9]]")),
                 "scene.toml:6: crowd \"walkers\": position 1, at (4.00, 9.00)");
  EXPECT_REFUSED(Scene(corridor("people = 90\narea = " + wkt_box(0, 0, 2, 2))),
                 "room for only about");
  EXPECT_REFUSED(Scene(corridor("people = 1\narea = " + wkt_box(0, 10, 2, 12))),
                 "no walkable ground");
  EXPECT_REFUSED(Scene(corridor("positions = [[4, 2]]\ngoal = 'emd'")), "did you mean \"end\"?");
  EXPECT_REFUSED(Scene(corridor("positions = [[4, 2]]\n[run]\npeople = 5")),
                 "errands need two places");
}

TEST(Crowds, AnOrderedGroupGoesInAndStaysUntilTheNextOrder) {
  Scene scene(empty_town);
  scene.say("create group G of 3 at the museum");
  EXPECT_REFUSED(scene.say("create group g of 1 at the museum"), "already");
  scene.say("group g: go to the bakery");
  ASSERT_TRUE(scene.step_until([&] { return !scene.outcomes.empty(); }, 3000));
  scene.step(600);
  EXPECT_EQ(scene.population.count(Presence::indoors), 3);

  scene.say("group G: go to the park");
  ASSERT_TRUE(scene.step_until([&] { return scene.outcomes.size() == 2; }, 3000));
  EXPECT_EQ(scene.outcomes[0].place, "Corner Bakery");
  EXPECT_EQ(scene.outcomes[1].place, "Central Park");
  EXPECT_EQ(scene.outcomes[1].failure, "");
  EXPECT_EQ(scene.population.count(Presence::outdoors), 3);
}

TEST(Crowds, ANewOrderReplacesTheOld) {
  Scene scene(empty_town);
  scene.say("create group G of 2 at the museum");
  scene.say("group G: go to the stadium");
  scene.step(100);
  scene.say("group G: go to the school");
  scene.step(4000);
  ASSERT_EQ(scene.outcomes.size(), 1);
  EXPECT_EQ(scene.outcomes[0].place, "Town School");
}

TEST(Crowds, ErrandsFollowOneAnother) {
  Scene scene(empty_town + "people = 200");
  EXPECT_EQ(scene.population.count(Presence::outdoors), 200);
  EXPECT_EQ(scene.crowds.trips().started, 200);
  scene.step(9000);
  EXPECT_GT(scene.crowds.trips().arrived, 400);
  EXPECT_EQ(scene.crowds.trips().failed, 0);
  EXPECT_GE(scene.population.count(Presence::outdoors), 180);
}

TEST(Errands, LeadFarButNotTooFar) {
  const city::City& city = tests::town().city();
  const Errands errands(tests::town());
  std::set<PlaceId> chosen;
  for (std::uint32_t trial = 0; trial < 200; ++trial) {
    Random random(1, trial, 0, "test");
    const Vec2 from = city.street_spots[trial].point;
    const PlaceId place = errands.choose(from, {0}, {}, random);
    EXPECT_GE(distance(from, city.places[place].position.point), 150);
    chosen.insert(place);
  }
  EXPECT_GT(chosen.size(), 50);
}

}  // namespace
}  // namespace throng::crowd

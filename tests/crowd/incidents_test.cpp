#include "tests/crowd/square.h"

namespace throng::tests {
namespace {

using agentlib::Pose;

const std::string alarm =
    "\n[[event]]\nname = 'alarm'\nat = '60s'\nlasts = '60s'\ncentre = [30, 30]\nradius = 12\n";

TEST(Incidents, ThoseWithinTheRadiusFleeAndThenResumeOrGiveUp) {
  TestWorld world(
      square_with(6,
                  "group_size = 2\ngoal = 'spot'\non_arrival = 'sit'\n"
                  "[[crowd.group]]\nnumber = 2\nreaction = { event = 'alarm', flee = true, "
                  "goal = 'east', afterwards = 'give up' }\n"
                  "[[crowd.group]]\nnumber = 3\ngoal = 'north'" +
                      alarm));
  world.step(1190);
  for (const Vec2 position : world.positions_of("we-1")) {
    EXPECT_GT(distance(position, spot), 15);
  }
  EXPECT_LT(max_distance_from(east, world.positions_of("we-2")), 3);
  EXPECT_EQ(count_in_pose(world, Pose::sitting), 2) << "those out of reach stay seated";

  world.step(600);
  EXPECT_LT(max_distance_from(spot, world.positions_of("we-1")), 2);
  EXPECT_LT(max_distance_from(east, world.positions_of("we-2")), 3);
  world.say("release group we-2");
  EXPECT_TRUE(reaches(world, "we-2", spot, 3));
}

TEST(Incidents, NobodyOfALargeGroupRunsPastTheDanger) {
  TestWorld world("[city]\nwalkable = " + wkt_box(0, 0, 60, 60) +
                  "\n[[crowd]]\npeople = 60\ngroup_size = 60\narea = " + wkt_box(20, 20, 40, 40));
  const std::vector<Vec2> before = world.positions();
  const Vec2 danger = centre_of(before);
  world.say(fmt::format("start event alarm at {}, {} radius 15", danger.x, danger.y));
  world.step(900);
  for (std::size_t person = 0; person < before.size(); ++person) {
    EXPECT_GT(dot(world.positions()[person] - danger, before[person] - danger), 0);
  }
}

TEST(Incidents, OneThatWouldMoveNobodyIsRefused) {
  TestWorld world(square_with(1, "reaction = { event = 'goal', on_arrival = 'applaud' }"));
  EXPECT_REFUSED(world.say("start event gaol"), "did you mean \"goal\"?");
  EXPECT_REFUSED(world.say("start event alarm"), "needs a centre");
}

TEST(Incidents, EachPersonStartsAfterTheirOwnDelay) {
  TestWorld world(square_with(
      100,
      "reaction = { event = 'bell', goal = 'north', delay = '20s', delay_spread = '5s' }\n"
      "[[event]]\nname = 'bell'"));
  std::vector<std::size_t> under_way;
  for (int look = 0; look < 5; ++look) {
    world.step(100);
    under_way.push_back(world.crowds.trips().started);
  }
  EXPECT_LE(under_way[0], 2);
  EXPECT_NEAR(static_cast<double>(under_way[1]), 55, 13);
  EXPECT_EQ(under_way[4], 100);
}

TEST(Incidents, ApplauseKeepsTheSeatsAndYieldsToAnOrderWhichYieldsToAnAlarm) {
  TestWorld world(square_with(4,
                              "group_size = 2\ngoal = 'spot'\non_arrival = 'sit'\n"
                              "reaction = { event = 'goal', on_arrival = 'applaud' }"));
  world.step(600);
  const std::vector<Vec2> seats = world.positions();
  world.say("start event goal for 10 s");
  world.step(50);
  EXPECT_EQ(count_in_pose(world, Pose::applauding), 4);
  world.step(100);
  EXPECT_EQ(count_in_pose(world, Pose::sitting), 4);
  EXPECT_EQ(world.positions(), seats);

  world.say("start event goal");
  world.say("group we-1: go to 30, 40");
  ASSERT_TRUE(reaches(world, "we-1", {30, 40}, 1));
  world.say("start event alarm at 30, 35 radius 10 for 40 s");
  ASSERT_TRUE(reaches(world, "we-1", {30, 55}, 8, 390));
  EXPECT_TRUE(reaches(world, "we-1", {30, 40}, 1));
}

TEST(Incidents, TenThousandWhoFleeAtOnceShareRoutesAndAskWithinTheBudget) {
  TestWorld world("[city]\nwalkable = " + wkt_box(0, 0, 200, 200) +
                  "\n[[place]]\nkind = 'exit'\narea = " + wkt_box(195, 0, 200, 200) +
                  "\n[[crowd]]\npeople = 10000\ngroup_size = 4\narea = " + wkt_box(0, 0, 150, 200) +
                  "\nreaction = { event = 'alarm', flee = true, goal = 'exit' }");
  world.say("start event alarm");
  for (Tick tick = 0; tick < 12 + 2 * proto::window_ticks; ++tick) {
    const std::size_t before = world.routes_requested;
    world.step();
    EXPECT_LE(world.routes_requested - before, 300);
  }
  EXPECT_EQ(world.crowds.trips().started, 10'000);
  EXPECT_LT(world.routes_requested, 2600);
}

TEST(Delay, HasItsMeanAndSpreadInEveryShape) {
  using crowd::Delay;
  for (const Delay::Shape shape :
       {Delay::Shape::lognormal, Delay::Shape::normal, Delay::Shape::uniform}) {
    constexpr int draws = 20'000;
    Random random(1, 0, 0, "test");
    double sum = 0;
    double squares = 0;
    for (int draw = 0; draw < draws; ++draw) {
      const double ticks = Delay{shape, 300, 100}.draw(random);
      sum += ticks;
      squares += ticks * ticks;
    }
    EXPECT_NEAR(sum / draws, 300, 3);
    EXPECT_NEAR(std::sqrt(squares / draws - sum * sum / draws / draws), 100, 3);
  }
}

}  // namespace
}  // namespace throng::tests

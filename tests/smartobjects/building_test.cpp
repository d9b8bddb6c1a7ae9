// Smart buildings, and the trade between them.

#include "tests/support/mind_test_world.h"

namespace throng::tests {
namespace {

std::string field_with(const std::string& rest) {
  return fmt::format("[city]\nwalkable = {}\n{}\n", wkt_box(0, 0, 120, 80), rest);
}

int count_in(const TestWorld& world, const char* building, const std::string& field) {
  return std::stoi(world.value_of(building, field));
}

/// In those buildings, and in everybody's hands.
std::int64_t all_there_is(const TestWorld& world, const std::string& goods,
                          std::initializer_list<const char*> buildings) {
  std::int64_t total = 0;
  for (const char* building : buildings) {
    total += count_in(world, building, goods);
  }
  for (const PersonId person : world.population.people().ids()) {
    const agentlib::Inventory& carried_goods = mind_of(world, person.value).inventory;
    total += carried_goods.contains(goods) ? carried_goods.at(goods) : 0;
  }
  return total;
}

TEST(Buildings, TradeConservesGoodsAndMoneyAndClosingTheMillDriesUpTheBread) {
  TestWorld world(example_scenario("supply-chain"));
  const auto run_and_audit = [&](int minutes) {
    for (int round = 0; round < 60 * minutes; ++round) {
      world.step(10);
      const int ground = count_in(world, "Mill", "ground");
      const int baked = count_in(world, "Bakery", "baked");
      ASSERT_EQ(all_there_is(world, "money", {"Farm", "Mill", "Bakery"}), 200 + 12 * 60);
      ASSERT_EQ(all_there_is(world, "grain", {"Farm", "Mill"}) + ground,
                10 + count_in(world, "Farm", "harvested"));
      ASSERT_EQ(all_there_is(world, "flour", {"Mill", "Bakery"}) + baked, ground);
      ASSERT_EQ(all_there_is(world, "bread", {"Bakery"}) + world.events_of("consumed").size(),
                baked);
    }
  };
  run_and_audit(12);
  const std::size_t while_open = world.events_of("consumed").size();
  EXPECT_GT(while_open, 25);
  world.say("close Mill");
  run_and_audit(14);
  const std::size_t at_last = world.events_of("consumed").size();
  EXPECT_EQ(count_in(world, "Bakery", "bread"), 0);
  run_and_audit(4);
  EXPECT_EQ(world.events_of("consumed").size(), at_last);
  world.say("reopen Mill");
  run_and_audit(8);
  EXPECT_GT(world.events_of("consumed").size(), at_last + 5);
  EXPECT_THAT(event_details(world, "error"), testing::IsEmpty());
}

TEST(Buildings, EachStockOneCanBePlacedWhileRunningAndLivesThroughADay) {
  TestWorld world("[run]\nstart = '05:00'\n" + field_with(""));
  world.step(10);
  for (const char* what :
       {"home named A at 10, 10", "shop named B at 35, 10 heading 90", "school named C at 70, 12",
        "farm named D at 20, 55 heading 30", "venue named E at 80, 55 heading 180"}) {
    world.say(std::string("place a ") + what);
  }
  world.step_until([&] { return !world.people().empty(); }, 30);
  EXPECT_EQ(world.people().size(), 3 + 1 + 2 + 3 + 4);
  EXPECT_REFUSED(world.say("place a shop at 12, 12"), "it would overlap A");
  EXPECT_REFUSED(world.say("place a farm at 115, 12"), "needs 26 by 20 m of walkable ground");
  world.step(5 * 36000);
  EXPECT_TRUE(Box({59, 4}, {70, 15.5F}).contains(world.positions_of("A").back())) << "in class";
  EXPECT_GT(count_in(world, "D", "grain"), 90);
  world.step(19 * 36000);
  EXPECT_LT(max_distance_from({10, 10}, world.positions_of("A")), 6);
  EXPECT_THAT(event_details(world, "error"), testing::IsEmpty());
  EXPECT_THAT(event_details(world, "refused"), testing::IsEmpty());
}

TEST(Buildings, HoldOnlyWholeGoodsAndSayWhenTheyAreClosed) {
  TestWorld world(example_scenario("supply-chain"));
  EXPECT_REFUSED(world.say("set the money of object Mill to 2.5"), "a whole number");
  EXPECT_REFUSED(world.say("set the flour of object Mill to -4"), "must be from 0");
  world.say("close Mill");
  world.step(5);
  world.say("person " + std::to_string(world.people_of("townspeople")[0].value) + ": go to Mill");
  world.step_until([&] { return !world.outcomes.empty(); }, 20);
  EXPECT_THAT(world.outcomes, testing::Contains(testing::Field(&crowd::Outbox::Outcome::failure,
                                                               testing::HasSubstr("is closed"))));
}

TEST(Buildings, AVenueSendsEachKindOfVisitorToItsOwnSection) {
  std::string crowds;
  for (const char* name : {"home fans", "away fans", "tourists"}) {
    crowds += fmt::format("[[crowd]]\nname = '{}'\npeople = 25\narea = {}\ngoal = 'Arena'\n", name,
                          wkt_box(80, 20, 110, 60));
  }
  TestWorld world(
      field_with("[[object]]\nkind = 'venue'\nname = 'Arena'\nat = [40, 40]\n" + crowds));
  constexpr int with_the_performers = 75 + 4;
  ASSERT_TRUE(
      world.step_until([&] { return world.crowds.trips().arrived == with_the_performers; }, 1500));
  EXPECT_GT(bounds_of(world.positions_of("home fans")).low.y, 45.5);
  EXPECT_LT(bounds_of(world.positions_of("away fans")).high.y, 34.5);
  EXPECT_GT(bounds_of(world.positions_of("tourists")).low.y, 34.5);
  EXPECT_LT(bounds_of(world.positions_of("tourists")).high.y, 45.5);
}

TEST(Buildings, ThoseUnderWayWalkRoundOneThatGoesUp) {
  const std::string scenario = field_with(fmt::format(
      "[[crowd]]\nname = 'we'\npeople = 20\narea = {}\ngoal = [110, 40]", wkt_box(2, 35, 12, 45)));
  TestWorld world(scenario);
  world.step(100);
  world.say("place a venue at 60, 40");
  world.step(30);
  TestWorld restored(scenario, world);
  for (TestWorld* each : {&world, &restored}) {
    each->step(1400);
    EXPECT_GT(bounds_of(each->positions_of("we")).low.x, 100);
  }
  EXPECT_TRUE(world.state() == restored.state());
}

TEST(Objects, AreInvalidWithAWireFromAMissingPort) {
  TestWorld world(yard_scenario(object_in_middle("bench")));
  world.objects.validate();
  const_cast<smartobjects::Object&>(world.object("it")).wires.push_back({99, {0}, 0});
  EXPECT_THROW(world.objects.validate(), AssertionFailure);
}

// Checkpoints of 0.1 depend on this order. To change it, add a step to migration/.
TEST(Objects, KeepTheLayoutThatCheckpointsIndex) {
  const UserFiles kinds(
      {{"hut.toml",
        "variables = {v = 1, u = 1}\nsettings = {t = 1, s = 1}\npart = [{name = 'q'}, {name = "
        "'p'}]\n"
        "port = [{name = 'o', direction = 'out'}, {name = 'i', direction = 'in'}]\n"
        "building = {size = [4, 4], colour = 'red', goods = [{name = 'tea', sells_for = 1}]}"}});
  TestWorld world(kinds.yard_with_objects(""));
  const Section layout{"layout of objects"};
  EXPECT_THAT(StateReader(world.state()).read<std::string>(layout),
              testing::AllOf(testing::HasSubstr(
                                 "hut: state occupied s t u v money tea tea_price;  q p; ; o i;"),
                             testing::HasSubstr("lift: state occupied floors rise ")));
  const std::string other = to_blob(layout, std::string("hut: occupied state"));
  StateReader state(other);
  EXPECT_THROW(world.objects.restore(state), InputError);
}

}  // namespace
}  // namespace throng::tests

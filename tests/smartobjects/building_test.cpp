// Smart buildings, and the trade between them.

#include "tests/agentlib/minded.h"

namespace throng::tests {
namespace {

std::string field_with(const std::string& rest) {
  return fmt::format("[city]\nwalkable = {}\n{}\n", wkt_box(0, 0, 120, 80), rest);
}

int count_in(const Scene& scene, const char* building, const std::string& field) {
  return std::stoi(scene.value_of(building, field));
}

/// In those buildings, and in everybody's hands.
std::int64_t all_there_is(const Scene& scene, const std::string& goods,
                          std::initializer_list<const char*> buildings) {
  std::int64_t total = 0;
  for (const char* building : buildings) {
    total += count_in(scene, building, goods);
  }
  for (const PersonId person : scene.population.people().ids()) {
    const agentlib::Purse& purse = mind_of(scene, person.value).purse;
    total += purse.contains(goods) ? purse.at(goods) : 0;
  }
  return total;
}

TEST(Buildings, TradeConservesGoodsAndMoneyAndClosingTheMillDriesUpTheBread) {
  Scene scene(example_named("supply-chain"));
  const auto run_and_audit = [&](int minutes) {
    for (int round = 0; round < 60 * minutes; ++round) {
      scene.step(10);
      const int ground = count_in(scene, "Mill", "ground");
      const int baked = count_in(scene, "Bakery", "baked");
      ASSERT_EQ(all_there_is(scene, "money", {"Farm", "Mill", "Bakery"}), 200 + 12 * 60);
      ASSERT_EQ(all_there_is(scene, "grain", {"Farm", "Mill"}) + ground,
                10 + count_in(scene, "Farm", "harvested"));
      ASSERT_EQ(all_there_is(scene, "flour", {"Mill", "Bakery"}) + baked, ground);
      ASSERT_EQ(all_there_is(scene, "bread", {"Bakery"}) + scene.events_of("consumed").size(),
                baked);
    }
  };
  run_and_audit(12);
  const std::size_t while_open = scene.events_of("consumed").size();
  EXPECT_GT(while_open, 25);
  scene.say("close Mill");
  run_and_audit(14);
  const std::size_t at_last = scene.events_of("consumed").size();
  EXPECT_EQ(count_in(scene, "Bakery", "bread"), 0);
  run_and_audit(4);
  EXPECT_EQ(scene.events_of("consumed").size(), at_last);
  scene.say("reopen Mill");
  run_and_audit(8);
  EXPECT_GT(scene.events_of("consumed").size(), at_last + 5);
  EXPECT_THAT(whats_of(scene, "error"), testing::IsEmpty());
}

TEST(Buildings, EachStockOneCanBePlacedWhileRunningAndLivesThroughADay) {
  Scene scene("[run]\nstart = '05:00'\n" + field_with(""));
  scene.step(10);
  for (const char* what :
       {"home named A at 10, 10", "shop named B at 35, 10 heading 90", "school named C at 70, 12",
        "farm named D at 20, 55 heading 30", "venue named E at 80, 55 heading 180"}) {
    scene.say(std::string("place a ") + what);
  }
  scene.step(10);
  EXPECT_EQ(scene.people().size(), 3 + 1 + 2 + 3 + 4);
  EXPECT_REFUSED(scene.say("place a shop at 12, 12"), "it would overlap A");
  EXPECT_REFUSED(scene.say("place a farm at 115, 12"), "needs 26 by 20 m of walkable ground");
  scene.step(5 * 36000);
  EXPECT_TRUE(Box({59, 4}, {70, 15.5F}).contains(scene.positions_of("A").back())) << "in class";
  EXPECT_GT(count_in(scene, "D", "grain"), 90);
  scene.step(19 * 36000);
  EXPECT_LT(reach_from({10, 10}, scene.positions_of("A")), 6);
  EXPECT_THAT(whats_of(scene, "error"), testing::IsEmpty());
  EXPECT_THAT(whats_of(scene, "refused"), testing::IsEmpty());
}

TEST(Buildings, HoldOnlyWholeGoodsAndSayWhenTheyAreClosed) {
  Scene scene(example_named("supply-chain"));
  EXPECT_REFUSED(scene.say("set the money of object Mill to 2.5"), "a whole number");
  EXPECT_REFUSED(scene.say("set the flour of object Mill to -4"), "must be from 0");
  scene.say("close Mill");
  scene.step(5);
  scene.say("person " + std::to_string(scene.people_of("townspeople")[0].value) + ": go to Mill");
  scene.step(5);
  EXPECT_THAT(scene.outcomes, testing::Contains(testing::Field(&crowd::Outbox::Outcome::failure,
                                                               testing::HasSubstr("is closed"))));
}

TEST(Buildings, AVenueSendsEachKindOfVisitorToItsOwnSection) {
  std::string crowds;
  for (const char* name : {"home fans", "away fans", "tourists"}) {
    crowds += fmt::format("[[crowd]]\nname = '{}'\npeople = 25\narea = {}\ngoal = 'Arena'\n", name,
                          wkt_box(80, 20, 110, 60));
  }
  Scene scene(field_with("[[object]]\nkind = 'venue'\nname = 'Arena'\nat = [40, 40]\n" + crowds));
  constexpr int with_the_performers = 75 + 4;
  ASSERT_TRUE(
      scene.step_until([&] { return scene.crowds.trips().arrived == with_the_performers; }, 1500));
  EXPECT_GT(bounds_of(scene.positions_of("home fans")).low.y, 45.5);
  EXPECT_LT(bounds_of(scene.positions_of("away fans")).high.y, 34.5);
  EXPECT_GT(bounds_of(scene.positions_of("tourists")).low.y, 34.5);
  EXPECT_LT(bounds_of(scene.positions_of("tourists")).high.y, 45.5);
}

TEST(Buildings, ThoseUnderWayWalkRoundOneThatGoesUp) {
  const std::string scenario = field_with(fmt::format(
      "[[crowd]]\nname = 'we'\npeople = 20\narea = {}\ngoal = [110, 40]", wkt_box(2, 35, 12, 45)));
  Scene scene(scenario);
  scene.step(100);
  scene.say("place a venue at 60, 40");
  scene.step(30);
  Scene restored(scenario, scene);
  for (Scene* each : {&scene, &restored}) {
    each->step(1400);
    EXPECT_GT(bounds_of(each->positions_of("we")).low.x, 100);
  }
  EXPECT_TRUE(scene.state() == restored.state());
}

}  // namespace
}  // namespace throng::tests

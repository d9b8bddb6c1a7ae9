// What each part of the language does in a running scene.

#include "tests/support/expect.h"
#include "tests/support/rule_test_world.h"

namespace throng::rbbs {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using tests::RuleTestWorld;

constexpr Tick minute = 60 * ticks_per_second;

/// A square with a park in the west and a stage in the east, and 40 people between them.
const std::string square = "[city]\nwalkable = " + tests::wkt_box(0, 0, 60, 30) +
                           "\n[[place]]\nkind = 'park'\narea = " + tests::wkt_box(0, 0, 15, 30) +
                           "\n[[place]]\nname = 'Stage'\narea = " + tests::wkt_box(45, 0, 60, 30) +
                           "\n[[crowd]]\nname = 'fans'\npeople = 40\ngroup_size = 2\narea = " +
                           tests::wkt_box(25, 5, 35, 25) + "\n";

struct Square : RuleTestWorld {
  explicit Square(const std::string& rules) : RuleTestWorld(rules, square) {}

  void say_and_run(const std::string& sentence, Tick ticks) {
    add_statement(sentence);
    run_for(ticks);
  }
};

TEST(Rules, ATreeIsGoneDownOnceForEachSubject) {
  RuleTestWorld world(R"(
A shopper is a kind of person.
At 08:00, create group A of 3 shoppers at the museum and create group B of 1 at the school.
After 5 s, group A has to buy bread and group B has to buy bread.
Start rule "need": if a group has to buy bread, then it goes to the supermarket.
  Rule "there": if it is in the supermarket, then it picks bread and it no longer has to buy bread.
    Rule "home": if it has bread, then it goes to "Town Museum".
)");
  world.run_for(12 * minute);
  for (const std::string group : {"A", "B"}) {
    std::vector<std::string> own = world.firings();
    std::erase_if(own, [&](const std::string& firing) { return !firing.starts_with(group); });
    EXPECT_THAT(own, ElementsAre(group + ": need", group + ": there", group + ": home"));
  }
  EXPECT_EQ(world.firings().size(), 6) << "the stock base yields";
  EXPECT_EQ(world.count_matching("shoppers have bread"), 3);
  EXPECT_EQ(world.count(agentlib::Presence::indoors), 4);
}

TEST(Rules, AChildWaitsForItsParentAndOnlyOneFires) {
  Square world(R"(
Start rule "top": if a group is awake, then it is hungry.
  Rule "first": if it is lucky, then it has cake.
  Rule "second": if it is lucky, then it has bread.
)");
  world.say_and_run("group fans-1 is lucky", 20);
  EXPECT_THAT(world.firings(), IsEmpty());
  world.say_and_run("group fans-1 is awake", 20);
  EXPECT_THAT(world.firings(), ElementsAre("fans-1: top", "fans-1: first"));
}

TEST(Rules, OneFiresAgainOnlyAfterItHasStoppedHolding) {
  Square world("Rule r: if a group feels tired, then it has a rest");
  for (const char* sentence :
       {"feels tired", "feels tired", "no longer feels tired", "feels tired"}) {
    world.say_and_run(std::string("group fans-2 ") + sentence, 10);
  }
  EXPECT_EQ(world.count_firings("r"), 2);
}

TEST(Rules, SortsAreInherited) {
  Square world(R"(
A pupil is a kind of child.
A prefect is a kind of pupil.
At 08:00, create group P of 2 prefects at the park and create group W of 3 women at the park.
Rule r: if a child is in the park, then it has a ball.
)");
  world.run_for(30);
  EXPECT_EQ(world.count_matching("people have a ball"), 2);
  EXPECT_EQ(world.population.people()[world.people_of("P")[0]].body_traits.physique,
            agentlib::Physique::child);
  EXPECT_EQ(world.count_matching("women in group W are there"), 3);
  EXPECT_EQ(world.count_matching("men are there") + world.count_matching("women are there"), 43);
  world.say_and_run("group P is no longer a pupil", 5);
  EXPECT_EQ(world.count_matching("prefects are there"), 0);
  EXPECT_EQ(world.count_matching("children are there"), 2);
}

TEST(Rules, ThingsChangeHands) {
  Square world("");
  for (const char* sentence :
       {"group fans-1 picks an apple", "group fans-1 gives the apple to person 10",
        "person 20 takes apples from person 10"}) {
    world.add_statement(sentence);
  }
  world.run_for(20);
  EXPECT_EQ(world.count_matching("people have an apple"), 1);
  world.say_and_run("person 10 gives an apple to person 11", 5);
  ASSERT_EQ(world.other_events.size(), 1);
  EXPECT_EQ(world.other_events[0].why, "person 10 has no apple");
}

TEST(Rules, ACauseActsOnOthers) {
  Square world(
      "At 08:00, create group G of 3 at the park.\nThe siren causes everyone in the park to feel "
      "afraid.");
  world.run_for(30);
  EXPECT_EQ(world.count_matching("people feel afraid"), 0);
  world.say_and_run("start event siren for 2 s", 10);
  world.run_for(10);
  EXPECT_EQ(world.count_matching("people feel afraid"), 3);
}

TEST(Rules, TheyTestHowAndWhereSomebodyGoes) {
  Square world(R"(
Rule bound: if a group is going to the park, then it is seen.
Rule hurry: if a group is walking quickly, then it is seen.
Rule west: if a group is walking west together, then it is seen.
Rule inside: if a group is in the park, then it goes to "Stage".
Rule from: if a group is coming from the park, then it is seen.
Rule sits: if a group is sitting, then it is seen.
)");
  world.add_statement("group fans-1 goes to the park quickly");
  world.say_and_run("group fans-2 sits", minute);
  EXPECT_THAT(world.firings(),
              testing::UnorderedElementsAre("fans-1: bound", "fans-1: hurry", "fans-1: west",
                                            "fans-1: inside", "fans-1: from", "fans-2: sits"));
}

TEST(Rules, WhoOnlyPassesThroughAPlaceIsInIt) {
  Square world(
      "Rule r: if a person is in the park, then it is seen\nRule s: if a person is seen and it is "
      "not in the park, then it is past");
  world.add_statement("person 0 goes to 10, 15, then to 30, 28");
  EXPECT_TRUE(world.run_until_fired("r", minute));
  EXPECT_TRUE(world.run_until_fired("s", minute));
}

TEST(Rules, CountsTimesAndObjects) {
  Square world(R"(
Rule crowded: if more than 9 people are in the park and not (it is before 08:00:05), then the park is full.
Rule empty: if nobody is in the park or the park is closed, then the park is quiet.
Rule long: if the length of object B is over 2, then the bench is long.
)");
  world.add_statement("place a bench named B at 40, 2");
  world.add_statement("25% of crowd fans go to the park");
  EXPECT_TRUE(world.run_until_fired("crowded", minute));
  EXPECT_EQ(world.count_matching("people are in the park"), 10);
  EXPECT_THAT(world.firings(), ElementsAre("city: empty", "city: crowded"));
  world.add_statement("set the length of object B to 2.4");
  EXPECT_TRUE(world.run_until_fired("long", 20));
}

TEST(Rules, SchedulesAndChances) {
  Square world(R"(
Rule tick: every 10 s, the bell is rung.
Rule once: at 8:00:25 am, the bell is loud.
Rule luck: if a person is outdoors, then it feels lucky with a chance of 50%.
)");
  world.run_for(55 * ticks_per_second);
  EXPECT_EQ(world.count_firings("tick"), 5);
  EXPECT_EQ(world.count_firings("once"), 1);
  EXPECT_THAT(world.count_firings("luck"), testing::AllOf(testing::Gt(10), testing::Lt(30)));
}

TEST(Rules, RelationsAreMadeTestedAndUsed) {
  Square world(R"(
At 08:00, group fans-1 is a colleague of group fans-9.
Start rule worry: if a group is calm and its colleague feels ill, then it phones its colleague and it follows its colleague.
  Rule there: if it is with its colleague, then its colleague no longer feels ill.
)");
  world.add_statement("everybody is calm");
  world.say_and_run("group fans-9 goes to the park", 30 * ticks_per_second);
  world.add_statement("group fans-9 feels ill");
  EXPECT_TRUE(world.run_until_fired("there", minute));
  EXPECT_THAT(world.firings(),
              testing::IsSupersetOf({"fans-1: worry", "person 16: answer the phone"}));
  EXPECT_EQ(world.count_matching("people feel ill"), 0);
}

TEST(Rules, OfTwoThatCompeteTheEarlierWins) {
  Square world(R"(
Rule west: if a group feels bored, then it goes to the park.
Rule east: if a group feels bored and it is outdoors, then it goes to "Stage".
)");
  world.say_and_run("group fans-1 feels bored", minute);
  EXPECT_LT(world.positions_of("fans-1")[0].x, 15);
  ASSERT_EQ(world.other_events.size(), 1);
  EXPECT_EQ(world.other_events[0].type, "overruled");
}

TEST(Rules, ALoopIsReportedAndStopped) {
  Square world(R"(
Rule ping: if a group is up, then it is not up and it is down.
Rule pong: if a group is down, then it is not down and it is up.
)");
  world.say_and_run("group fans-1 is up", 50);
  ASSERT_EQ(world.other_events.size(), 1);
  EXPECT_EQ(world.other_events[0].type, "loop");
  EXPECT_THAT(world.other_events[0].why, HasSubstr("\"ping\" and \"pong\" keep firing"));
}

TEST(Rules, AReloadKeepsEpisodesAndRepeatsNothing) {
  const std::string head =
      "At 08:00, create group G of 1 at the park.\nStart rule a: if a group is ready, then it has "
      "tea.\n";
  Square world(head + "  Rule b: if it is never ready, then it has cake.");
  world.say_and_run("group G is ready", 40);
  world.load(head + "  Rule b: if it has tea, then it has a bun.");
  world.run_for(20);
  EXPECT_THAT(world.firings(), ElementsAre("G: a", "G: b"));
  EXPECT_THAT(world.other_events, IsEmpty());
  EXPECT_REFUSED(world.load(head + "Rule c: if a group is in the pork, then it sits"),
                 "test.rules:3: no place has the name or kind \"pork\"; did you mean \"park\"?");
  EXPECT_EQ(world.engine->rule_set().rule_named("b").actions[0].claim.traits[0].word, "a bun");
}

TEST(StockRules, ErrandsAreDoneInTurn) {
  RuleTestWorld world(
      "At 08:00, create group G of 2 at the school and group G has to buy bread and group G has to "
      "visit a museum.");
  EXPECT_TRUE(world.run_until_fired("leave the museum", 20 * minute));
  EXPECT_THAT(world.firings(),
              ElementsAre("G: buy bread", "G: bread from the bakery", "G: leave the bakery",
                          "G: visit a museum", "G: look around the museum", "G: leave the museum"));
}

TEST(StockRules, WithoutAShopTheErrandIsGivenUp) {
  Square world("At 08:00, group fans-1 has to buy bread.");
  world.run_for(100);
  EXPECT_THAT(world.firings(), ElementsAre("fans-1: buy bread", "fans-1: try the supermarket",
                                           "fans-1: no bread to be had"));
}

TEST(StockRules, FriendsMeetAndPart) {
  RuleTestWorld world(R"(
At 08:00, create group A of 1 at the school and create group B of 2 at the museum.
At 08:00, group A is a friend of group B and group A has to meet a friend.
)");
  EXPECT_TRUE(world.run_until_fired("friends meet", 15 * minute));
  EXPECT_LT(distance(world.positions_of("A")[0], world.positions_of("B")[0]), 5);
  EXPECT_TRUE(world.run_until_fired("friends part", 3 * minute));
  EXPECT_EQ(world.count_firings("hang up"), 1);
  EXPECT_EQ(world.count_matching("people are busy"), 0);
}

TEST(StockRules, ARuleOfTheSameNameTakesOnesPlace) {
  Square world("Rule \"hang up\": after 1 s, it is relieved.\nAt 08:00, person 1 phones person 2.");
  world.run_for(40);
  EXPECT_THAT(world.firings(), ElementsAre("person 2: answer the phone", "person 2: hang up"));
  EXPECT_EQ(world.count_matching("people are relieved"), 1);
}

TEST(Rules, ARestoredEngineGoesOnAlike) {
  const std::string rules = read_file(tests::source_directory() / "examples/daily-life.rules");
  RuleTestWorld whole(rules, "[run]\npeople = 60");
  RuleTestWorld broken(rules, "[run]\npeople = 60");
  for (int round = 0; round < 100; ++round) {
    for (RuleTestWorld* world : {&whole, &broken}) {
      if (round == 3)
        world->add_statement("rule typed: if 3 people have bread, then everyone feels glad");
      if (round == 9) world->add_statement("group Late has to buy bread");
      world->run_for(round < 20 ? 5 : 55);
    }
    broken.restore_engine();
  }
  EXPECT_EQ(broken.firings(), whole.firings());
  EXPECT_EQ(broken.fingerprint, whole.fingerprint);
  EXPECT_EQ(whole.count_firings("typed"), 1);
}

TEST(Rules, HavingAFriendEndsWhenTheFriendLeaves) {
  Square world("Rule r: if a group is sociable and it has no friend, then it feels lonely");
  world.say_and_run("group fans-1 is a friend of group fans-2 and group fans-1 is sociable", 20);
  EXPECT_EQ(world.count_firings("r"), 0);
  world.say_and_run("remove 2 people from group fans-2", 20);
  EXPECT_THAT(world.firings(), ElementsAre("fans-1: r"));
}

TEST(Rules, ACountIsUpToDateForEachFiring) {
  Square world(
      "Rule r: if a person is keen and fewer than 5 people have a ticket, then it has a ticket");
  world.say_and_run("everyone is keen", 20);
  EXPECT_EQ(world.count_matching("people have a ticket"), 5);
}

TEST(Rules, OneThatIsMadeFalseAndTrueAgainBeforeItsTurnStillFires) {
  Square world(R"(
Rule a: if the bell is on, then the gate is no longer ajar.
Rule b: if the bell is on and the gate is ajar, then the cat is out.
Rule c: if the bell is on and the clock is not broken, then the gate is ajar.
The gate is ajar.
)");
  world.run_for(20);
  world.say_and_run("the bell is on", 20);
  EXPECT_EQ(world.count_firings("b"), 1);
}

TEST(Rules, WhoeverIsTakenOffAStockErrandIsNoLongerBusy) {
  RuleTestWorld world(R"(
Create group A of 2 at the school.
Group A has to visit a museum.
Start rule "mine": if a group has to visit a museum and it is late, then it no longer has to visit a museum.
)");
  ASSERT_TRUE(world.run_until_fired("visit a museum", minute));
  EXPECT_EQ(world.count_matching("people are busy"), 2);
  world.add_statement("group A is late");
  world.run_for(20);
  EXPECT_EQ(world.count_matching("people are busy"), 0);
}

TEST(Rules, ARewordedRuleFiresAgainAndAnIndentedOneWaitsForItsParent) {
  Square world("");
  const std::string top = "Rule top: if the moon is blue, then the cat is out.\n";
  const std::string timed = "Rule timed: every 5 s, the dog is out.\n";
  world.load("Rule r: if a group is keen, then it has cake.\n" + top + timed);
  world.say_and_run("group fans-1 is keen", 20);
  world.load("Rule r: if a group is keen, then it has bread.\n" + top + "  " +
             "Rule timed: after 5 s, the dog is out.\n");
  world.run_for(minute);
  EXPECT_EQ(world.count_matching("people have bread"), 2);
  EXPECT_EQ(world.count_firings("timed"), 0);
}

TEST(Rules, AWaitingSentenceFailsWhenItsSortIsTakenAway) {
  Square world("");
  world.load("A shopper is a kind of person.");
  world.run_for(20);
  world.add_statement("group Later is keen and every shopper is keen");
  world.load("A tourist is a kind of person.");
  world.run_for(5);
  world.restore_engine();
  world.run_for(20);
  ASSERT_EQ(world.other_events.size(), 1);
  EXPECT_THAT(world.other_events.front().why, HasSubstr("shopper"));
}

TEST(Rules, ARuleForAPersonIsOverruledByAnEarlierOneForTheirGroup) {
  Square world(R"(
Rule a: if a group is keen, then it goes to the park.
Rule b: if a person is eager, then it goes to "Stage".
)");
  world.say_and_run("group fans-1 is keen and person 0 is eager", minute);
  ASSERT_EQ(world.other_events.size(), 1);
  EXPECT_EQ(world.other_events.front().type, "overruled");
  for (const Vec2 at : world.positions_of("fans-1")) {
    EXPECT_LT(at.x, 15);
  }
}

}  // namespace
}  // namespace throng::rbbs

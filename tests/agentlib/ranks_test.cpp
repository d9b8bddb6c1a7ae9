// Whatever people do, it is the same on any number of ranks.

#include <gtest/gtest.h>

#include <numeric>

#include "crowd/service/frame_builder.h"
#include "crowd/service/whereabouts.h"
#include "tests/support/test_world.h"

namespace throng::tests {
namespace {

using agentlib::Rank;
using Script = std::multimap<Tick, std::string>;

/// All that can be seen of a scene from outside, besides its state.
std::string outside_of(const TestWorld& world) {
  proto::Watch watch;
  watch.set_most_routes(5);
  watch.set_most_people(60);
  std::string seen = crowd::build_frame(world.crowds, watch).SerializeAsString();
  for (const PersonId id : IdRange<PersonId>{world.population.people().size()}) {
    proto::Who who;
    who.set_person(id.value);
    if (id.value % 7 == 0) seen += crowd::whereabouts_of(who, world.crowds).SerializeAsString();
  }
  for (const LogEvent& event : world.events) {
    seen += event.type + event.who + event.what + event.why;
  }
  return seen + to_bytes(world.population.people().jams());
}

/// Returns the scene that had most ranks.
std::unique_ptr<TestWorld> expect_the_same_on_ranks(const std::string& scenario, Tick ticks,
                                                    const Script& script = {}) {
  const city::City city = city::build_city(spec_of(scenario));
  std::vector<std::unique_ptr<TestWorld>> worlds;
  for (const Rank ranks : {Rank{1}, Rank{2}, Rank{5}}) {
    worlds.push_back(std::make_unique<TestWorld>(scenario, city, ranks));
  }
  for (Tick tick = 0; tick < ticks && !testing::Test::HasFailure(); ++tick) {
    for (const auto& world : worlds) {
      for (auto [line, end] = script.equal_range(tick); line != end; ++line) {
        world->say(line->second);
      }
      world->step();
      EXPECT_EQ(world->fingerprint, worlds.front()->fingerprint) << "at tick " << tick;
      if (tick % 97 != 0 && tick + 1 != ticks) continue;
      world->population.validate();
      EXPECT_TRUE(world->state() == worlds.front()->state()) << "at tick " << tick;
      EXPECT_TRUE(outside_of(*world) == outside_of(*worlds.front())) << "at tick " << tick;
    }
  }
  return std::move(worlds.back());
}

TEST(Ranks, GroupsFollowersDoorsAndOrdersWorkAcrossBorders) {
  const auto world = expect_the_same_on_ranks("[run]\ntown = 3\npeople = 400", 2600,
                                              {{3, "create group guide of 1 at the school"},
                                               {3, "create group class of 25 at the stadium"},
                                               {5, "group guide: go to the supermarket"},
                                               {9, "group class: follow group guide"},
                                               {40, "create group pair of 2 at the park"},
                                               {40, "create group far of 3 at the museum"},
                                               {50, "merge group far into group pair"},
                                               {60, "group pair: go to the bakery"},
                                               {900, "start event alarm at the park radius 90"},
                                               {1200, "end event alarm"},
                                               {1500, "remove 50 people from crowd people"},
                                               {1600, "add 80 people to crowd people"}});
  EXPECT_GT(world->events_of("used").size(), 5);
  EXPECT_GT(world->crowds.trips().arrived, 100);
}

TEST(Ranks, MindsPerceiveVoteAndAreToldAcrossBorders) {
  const auto world =
      expect_the_same_on_ranks("[run]\ntown = 3\npeople = 150\nresidents = 200", 1500,
                               {{3, "set the mind of crowd people to commuter"},
                                {9, "raise the annoying of crowd people by 0.5"},
                                {20, "raise the fatigue of everybody by 0.6"},
                                {200, "tell everybody call"},
                                {600, "start event alarm at the park radius 90"},
                                {900, "end event alarm"}});
  EXPECT_GT(world->events_of("concern").size(), 50);
  EXPECT_TRUE(world->events_of("error").empty());
}

TEST(Ranks, ACrushInAPassageIsSettledAlikeOnBothSidesOfABorder) {
  const std::string south = wkt_box(0, 0, 12, 10);
  const std::string north = wkt_box(0, 24, 12, 34);
  const auto world = expect_the_same_on_ranks(
      fmt::format("[city]\nwalkable = 'POLYGON ((0 0, 12 0, 12 10, 6.7 10, 6.7 24, 12 24, 12 34, 0 "
                  "34, 0 24, 5.3 24, 5.3 10, 0 10, 0 0))'\n"
                  "[[place]]\nname = 'south'\narea = {0}\n[[place]]\nname = 'north'\narea = {1}\n"
                  "[[crowd]]\npeople = 130\narea = {0}\ngoal = 'north'\ngroup_size = 2\n"
                  "[[crowd]]\npeople = 300\nrate = 12\narea = {1}\ngoal = 'south'\n",
                  south, north),
      1500);
  EXPECT_FALSE(world->events_of("stuck").empty());
}

TEST(Ranks, ObjectsSenseLendAndCarryPeopleOnAnyRank) {
  const auto world = expect_the_same_on_ranks(
      fmt::format("[city]\nmap = '{}'\n[[crowd]]\nname = 'all'\npeople = 60\narea = {}\n",
                  (source_directory() / "examples/lift.obj").string(), wkt_box(1, -13, 23, 0)),
      900,
      {{1, "place a kiosk at 3, 3 heading 270 with service_seconds = 1"},
       {1, "place a signpost at 12, 0"},
       {1, "place a bench at 20, 3 heading 270"},
       {2, "crowd all: get food or get rest for 2 s or go to 18, 4 on level 2"}});
  for (const auto* type : {"bought", "told", "alighted"}) {
    EXPECT_GT(world->events_of(type).size(), 5) << type;
  }
}

TEST(Ranks, AClosureTurnsPeopleRoundOnEveryRank) {
  const auto world = expect_the_same_on_ranks(
      "[run]\ntown = 3\npeople = 300\n[[change]]\nat = '20s'\nclose = 'High Street'", 500);
  EXPECT_GT(world->tiles_rebuilt, 0);
}

TEST(Ranks, BordersFollowACrowdThatMoves) {
  TestWorld world(
      fmt::format("[city]\nwalkable = {}\n[[place]]\nname = 'end'\narea = {}\n"
                  "[[crowd]]\npeople = 900\narea = {}\ngoal = 'end'\n",
                  wkt_box(0, 0, 20, 400), wkt_box(0, 390, 20, 400), wkt_box(0, 0, 20, 90)),
      Rank{3});
  world.step(1001);
  EXPECT_GT(std::ranges::min(world.positions(), {}, &Vec2::y).y, 60);
  const std::vector<std::uint64_t> shares = world.population.people().count_by_rank();
  EXPECT_EQ(std::reduce(shares.begin(), shares.end()), 900);
  EXPECT_GT(std::ranges::min(shares), 160);
}

TEST(Partition, ASlowRankGetsFewerPeopleAndEvenOnesAreLeftAlone) {
  const auto load = [](agentlib::Row from, agentlib::Row to, float seconds) {
    agentlib::RankLoad made{.seconds = seconds};
    for (agentlib::Row row = from; row < to; ++row) {
      made.rows.emplace_back(row, 10);
    }
    return made;
  };
  const auto even = agentlib::Partition().rebalanced(std::array{load(100, 200, 0), load(0, 0, 0)});
  EXPECT_EQ(even.value().rows_of(1).first, 150);
  EXPECT_FALSE(even->rebalanced(std::array{load(100, 150, 1), load(150, 200, 1)}));
  const auto uneven = even->rebalanced(std::array{load(100, 150, 1), load(150, 200, 1.5F)});
  EXPECT_EQ(uneven.value().rows_of(1).first, 158);
}

}  // namespace
}  // namespace throng::tests

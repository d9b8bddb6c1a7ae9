// Travel-time fields: first the march alone, and then crowds that share them.

#include "agentlib/fields/field_ground.h"
#include "agentlib/fields/march.h"
#include "agentlib/shards/agent_directory.h"
#include "tests/support/expect.h"
#include "tests/support/test_world.h"

namespace throng::agentlib {
namespace {

using tests::TestWorld;
using tests::wkt_box;

struct Doorway {
  double south = 0;
  double width = 0;
};

/// A floor 20 m deep, with a wall at x = 20 and the place `out` at its east end. The doorways must
/// be in order from the south.
std::string divided_floor(const std::vector<Doorway>& doorways, double east = 30) {
  const Doorway last = doorways.back();
  std::string floor = fmt::format(
      "POLYGON ((0 0, 20 0, 20 {0}, 20.2 {0}, 20.2 0, {2} 0, {2} 20, 20.2 20, 20.2 {1}, 20 {1}, "
      "20 20, 0 20, 0 0)",
      doorways.front().south, last.south + last.width, east);
  for (std::size_t i = 1; i < doorways.size(); ++i) {
    floor += fmt::format(", (20 {0}, 20 {1}, 20.2 {1}, 20.2 {0}, 20 {0})",
                         doorways[i - 1].south + doorways[i - 1].width, doorways[i].south);
  }
  return fmt::format("[city]\nwalkable = '{})'\n[[place]]\nname = 'out'\narea = {}\n", floor,
                     wkt_box(east - 1, 0, east, 20));
}

std::string leaving_crowd(int people, const std::string& goal = "goal = 'out'") {
  return fmt::format("[[crowd]]\npeople = {}\narea = {}\n{}\non_arrival = 'leave'\n", people,
                     wkt_box(5, 0, 18, 7), goal);
}

/// Marches fields to `out` for people who stand where the test puts them.
struct Marcher {
  explicit Marcher(const std::string& scenario) : world(scenario) {}

  Position at(float x, float y) const { return world.atlas.city().position_at(x, y, 0); }
  void add(float x, float y) {
    request.pedestrians.push_back({.id = PersonId::at(request.pedestrians.size()),
                                   .position = at(x, y),
                                   .course = {1, 0},
                                   .is_user = true});
  }
  /// A block of people at four per square metre, whose north-east corner is given.
  void add_block(float east, float north, int columns, int rows) {
    for (int column = 0; column < columns; ++column) {
      for (int row = 0; row < rows; ++row) {
        add(east - 0.5F * static_cast<float>(column), north - 0.5F * static_cast<float>(row));
      }
    }
  }
  TravelField run(const TravelField* previous = nullptr) {
    const PlaceId place = world.atlas.place_names().find("out").front();
    request.targets = {{place, {}, world.atlas.city().places[place].position}};
    request.previous = previous;
    FieldGround ground(world.atlas, world.population.parameters());
    return march(request, ground, Zones());
  }
  /// The y at which each person's way passes the wall, or -1 if it does not.
  std::vector<float> crossings(const TravelField& field) const {
    std::vector<float> found;
    for (const FieldPedestrian& person : request.pedestrians) {
      Vec2 point = person.position.point;
      std::uint32_t region = field.region_of(person.id);
      for (int step = 0; step < 1000 && point.x < at(20.1F, 0).point.x; ++step) {
        const auto sample = field.sample({point}, region);
        if (!sample) break;
        point += sample->direction * 0.1F;
        region = sample->region;
      }
      found.push_back(point.x < at(20.1F, 0).point.x ? -1 : point.y - at(0, 0).point.y);
    }
    return found;
  }

  TestWorld world;
  FieldRequest request{.max_walk = 300, .max_cells = 1'000'000};
};

int count_between(const std::vector<float>& values, float low, float high) {
  return static_cast<int>(
      std::ranges::count_if(values, [&](float value) { return value > low && value < high; }));
}

TEST(FieldMarch, LeadsThroughADoorAndNotThroughASlit) {
  Marcher marcher(divided_floor({{2, 0.35}, {15, 0.5}}));
  marcher.add(19, 2.2F);
  EXPECT_NEAR(marcher.crossings(marcher.run())[0], 15.25F, 0.1F);
}

TEST(FieldMarch, LeadsOutOfClosedGroundButNotIntoIt) {
  Marcher marcher(divided_floor({{2, 1}, {15, 1}}) +
                  "[[place]]\nname = 'porch'\narea = " + wkt_box(18, 0, 22, 5));
  marcher.world.say("close porch");
  marcher.world.step(10);
  marcher.add(17, 2.5F);
  marcher.add(19.5F, 2.5F);
  const std::vector<float> crossings = marcher.crossings(marcher.run());
  EXPECT_NEAR(crossings[0], 15.5F, 0.5F);
  EXPECT_NEAR(crossings[1], 2.5F, 0.5F);
}

TEST(FieldMarch, SharesACrowdByTheWidthOfTheDoors) {
  Marcher marcher(divided_floor({{6.5, 1}, {12, 2}}));
  marcher.add_block(19.5F, 15, 20, 20);
  const std::vector<float> crossings = marcher.crossings(marcher.run());
  EXPECT_NEAR(count_between(crossings, 6.5F, 7.5F), 133, 15);
  EXPECT_NEAR(count_between(crossings, 12, 14), 267, 15);
}

TEST(FieldMarch, SendsOnlyTheBackOfAQueueToADistantDoor) {
  Marcher marcher(divided_floor({{2, 1}, {17, 1}}));
  marcher.add_block(19.5F, 5, 12, 10);
  const std::vector<float> crossings = marcher.crossings(marcher.run());
  EXPECT_GT(count_between(crossings, 17, 18), 25);
  for (std::size_t i = 0; i < crossings.size(); ++i) {
    if (distance(marcher.request.pedestrians[i].position.point, marcher.at(20, 2.5F).point) > 1.5F)
      continue;
    EXPECT_LT(crossings[i], 3) << i;
  }
}

TEST(FieldMarch, NobodyChangesDoorForASmallGain) {
  Marcher marcher(divided_floor({{2, 1}, {17, 1}}));
  marcher.add_block(19.5F, 5, 12, 10);
  const TravelField first = marcher.run();
  const int at_first = count_between(marcher.crossings(first), 17, 18);
  marcher.add_block(19.25F, 2.75F, 3, 2);
  EXPECT_GT(count_between(marcher.crossings(marcher.run()), 17, 18), at_first);
  EXPECT_EQ(count_between(marcher.crossings(marcher.run(&first)), 17, 18), at_first);
}

TEST(FieldMarch, StopsAtItsLimitOfCells) {
  Marcher marcher(divided_floor({{2, 1}}));
  marcher.add(1, 19);
  marcher.request.max_cells = 2000;
  const TravelField field = marcher.run();
  EXPECT_EQ(std::ranges::count_if(field.cells, &FieldCell::is_covered), 2000);
  EXPECT_FALSE(field.sample(marcher.at(1, 19), FieldCell::no_region));
}

/// Runs until nobody is west of the wall, and returns the y at which each person passed it.
std::vector<float> pass_wall(TestWorld& world, Tick max_ticks = 2500) {
  const Vec2 wall = world.atlas.city().position_at(20.1, 0, 0).point;
  std::map<PersonId, float> passed;
  EXPECT_TRUE(world.step_until(
      [&] {
        bool are_all_past = true;
        for (const Body& body : world.bodies()) {
          if (body.position.x > wall.x) passed.try_emplace(body.id, body.position.y - wall.y);
          are_all_past = are_all_past && body.position.x > wall.x;
        }
        return are_all_past && !passed.empty();
      },
      max_ticks));
  std::vector<float> crossings;
  crossings.reserve(passed.size());
  for (const auto& [id, y] : passed) {
    crossings.push_back(y);
  }
  return crossings;
}

TEST(SharedFields, ACrowdSpreadsOverLikeGapsWithoutAskingForRoutes) {
  TestWorld world(divided_floor({{4, 0.7}, {7, 0.7}, {10, 0.7}, {13, 0.7}}) + leaving_crowd(240));
  const std::size_t at_start = world.routes_requested;
  const std::vector<float> crossings = pass_wall(world);
  for (const float south : {4.0F, 7.0F, 10.0F, 13.0F}) {
    EXPECT_NEAR(count_between(crossings, south, south + 0.7F), 60, 20) << south;
  }
  EXPECT_LT(world.routes_requested - at_start, 5);
  // The field is freed when its last user has left.
  EXPECT_TRUE(world.step_until([&] { return world.population.people().fields().empty(); }, 600));
}

TEST(SharedFields, PeopleWithADistantGoalShareTheWayThere) {
  TestWorld world(divided_floor({{3, 0.7}, {12, 0.7}}, 400) + leaving_crowd(150));
  EXPECT_GT(count_between(pass_wall(world), 12, 12.7F), 45);
  EXPECT_TRUE(world.step_until([&] { return world.count(Presence::outdoors) == 0; }, 9000));
}

TEST(SharedFields, ACrowdLearnsThatAGateIsSlow) {
  TestWorld world(
      divided_floor({{2, 2}, {15, 0.7}}) + leaving_crowd(120) +
      "[[object]]\nkind = 'turnstile'\nat = [20.1, 3]\nsettings = {check_seconds = 5}\n");
  EXPECT_GT(count_between(pass_wall(world, 1300), 15, 15.7F), 95);
}

TEST(SharedFields, ACrowdTurnsFromADoorThatIsBlocked) {
  TestWorld world(
      divided_floor({{3, 1}, {12, 1}}) + leaving_crowd(150) +
      "[[change]]\nat = '15s'\nobstacle = 'shutter'\narea = " + wkt_box(20.3, 1, 20.8, 6) +
      "\n[[change]]\nat = '15s'\nobstacle = 'side'\narea = " + wkt_box(20.1, 5, 20.8, 6) +
      "\n[[change]]\nat = '15s'\nobstacle = 'other side'\narea = " + wkt_box(20.1, 1, 20.8, 2));
  world.step(140);
  ASSERT_FALSE(world.population.people().fields().empty());
  EXPECT_TRUE(world.step_until([&] { return world.count(Presence::outdoors) == 0; }, 1500));
}

TEST(SharedFields, TheRearOfAGroupStillPassesTheGoalThatItsFrontHasPassed) {
  TestWorld world(divided_floor({{3, 0.7}, {15, 0.7}}) +
                  "[[place]]\nname = 'desk'\narea = " + wkt_box(22, 0, 25, 3) + "\n" +
                  leaving_crowd(80, "group_size = 80\ngoals = ['desk', 'out']"));
  const Vec2 desk = world.atlas.city().position_at(23.5, 1.5, 0).point;
  std::set<PersonId> visitors;
  EXPECT_TRUE(world.step_until(
      [&] {
        for (const Body& body : world.bodies()) {
          if (distance(body.position, desk) < 4) visitors.insert(body.id);
        }
        return world.tick > 10 && world.count(Presence::outdoors) == 0;
      },
      3000));
  EXPECT_EQ(visitors.size(), 80);
}

TEST(SharedFields, TheBackOfAMovingQueueIsNotStuck) {
  TestWorld world(divided_floor({{3, 0.6}}) + leaving_crowd(240));
  pass_wall(world, 3000);
  EXPECT_LT(world.events_of("stuck").size(), 24);
}

TEST(SharedFields, GiveTheSameResultOnTwoRanksAndAcrossACheckpoint) {
  const std::string scenario = divided_floor({{3, 0.7}, {12, 0.7}}) + leaving_crowd(150);
  TestWorld one(scenario);
  TestWorld two(scenario, 2);
  one.step(200);
  two.step(200);
  ASSERT_FALSE(one.population.people().fields().empty());
  TestWorld restored(scenario, one);
  for (TestWorld* world : {&one, &two, &restored}) {
    world->step(200);
  }
  EXPECT_EQ(two.fingerprint, one.fingerprint);
  EXPECT_EQ(restored.fingerprint, one.fingerprint);
}

}  // namespace
}  // namespace throng::agentlib

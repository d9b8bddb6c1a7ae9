// The seven behaviours, each judged by where people are.

#include "tests/crowd/square.h"

namespace throng::tests {
namespace {

using agentlib::Pose;
using agentlib::Presence;

// 1. Seeking goals.

TEST(Goals, ASequenceIsWalkedInOrderWithoutStoppingOnTheWay) {
  TestWorld world(square_with(3, "group_size = 3\ngoals = ['north', 'spot', [50, 50]]"));
  float slowest = infinity;
  world.step(20);
  for (const Vec2 goal : {north, spot, Vec2{50, 50}}) {
    EXPECT_TRUE(world.step_until(
        [&] {
          const std::vector<agentlib::Body> bodies = world.bodies();
          slowest = std::min(slowest, bodies.at(0).speed + bodies.at(1).speed + bodies.at(2).speed);
          return distance(centre_of(world.positions()), goal) < 7;
        },
        900));
  }
  EXPECT_GT(slowest / 3, 0.3F);
  world.step(200);
  EXPECT_LT(max_distance_from({50, 50}, world.positions()), 1.5F);
  EXPECT_EQ(world.events_of("passed").size(), 2);
  EXPECT_EQ(world.crowds.trips().started, 3);
  EXPECT_EQ(world.crowds.trips().arrived, 3);
}

TEST(Goals, SomebodyWhoGetsLostStillPassesTheGoalThatTheirGroupHasPassed) {
  TestWorld world(fmt::format(
      "[city]\nwalkable = {}\n[[crowd]]\npositions = [[5, 45], [5, 30]]\ngroup_size = 2\n"
      "flock = false\ngoals = [[5, 55], [55, 5]]",
      wkt_box(0, 0, 60, 60)));
  ASSERT_TRUE(world.step_until([&] { return !world.events_of("passed").empty(); }, 300));
  const std::size_t last = world.positions()[0].y < world.positions()[1].y ? 0 : 1;
  world.crowds.executor().handle_notice({world.bodies()[last].id, agentlib::Progress::lost});
  for (const Vec2 goal : {Vec2{5, 55}, Vec2{55, 5}}) {
    EXPECT_TRUE(
        world.step_until([&] { return distance(world.positions()[last], goal) < 3; }, 1200));
  }
}

TEST(Goals, ASequenceCanStayAndRepeat) {
  TestWorld world(
      square_with(1, "goals = [{ at = 'north', stay = '20s' }, 'east']\nrepeat = true"));
  for (int lap = 0; lap < 2; ++lap) {
    ASSERT_TRUE(reaches(world, "we", north, 0.3F));
    const Tick arrived = world.tick;
    world.step_until([&] { return distance(world.positions()[0], north) > 0.5F; }, 400);
    EXPECT_NEAR(world.tick - arrived, 215, 20);
    ASSERT_TRUE(reaches(world, "we", east, 8));
  }
}

TEST(Goals, AChoiceFollowsItsWeights) {
  TestWorld world(square_with(200, "choice = [{ at = 'north', weight = 3 }, 'east']"));
  world.step(200);
  const std::vector<Vec2> all = world.positions();
  const auto northbound =
      std::count_if(all.begin(), all.end(), [](Vec2 at) { return at.y > at.x; });
  EXPECT_NEAR(static_cast<double>(northbound), 150, 20);
}

// 2. Flocking.

TEST(Flock, WalksAtTheSlowestPaceAbreastWhereThereIsRoomAndInFileWhereNot) {
  TestWorld world(
      "[city]\nwalkable = 'POLYGON ((0 0, 40 0, 40 4.4, 80 4.4, 80 5.6, 40 5.6, 40 10, 0 10, 0 "
      "0))'\n"
      "[[crowd]]\nname = 'we'\npositions = [[2, 5], [3, 5], [4, 5]]\ngroup_size = 3\ngoal = [79, "
      "5]\n"
      "[[crowd.person]]\nnumber = 2\nspeed = 0.8\n");
  world.step(300);
  const Box abreast = bounds_of(world.positions());
  EXPECT_NEAR(abreast.centre().x, 3 + 30 * 0.8, 1.5);
  EXPECT_LT(abreast.size().x, 0.6F);
  EXPECT_NEAR(abreast.size().y, 1.5, 0.4);
  world.step(450);
  const Box in_file = bounds_of(world.positions());
  EXPECT_NEAR(in_file.size().x, 2.2, 0.7);
  EXPECT_LT(in_file.size().y, 0.45F);
}

TEST(Flock, WaitsForAMemberWhoWasCutOff) {
  const auto gap_after_a_hold_up = [](const std::string& flock) {
    TestWorld world(square_with(3, "group_size = 3\ngoal = [55, 55]\nflock = " + flock));
    world.say("set the speed of crowd we to 1.2");
    world.say("person 2: halt");
    world.step(150);
    const Vec2 leader = world.positions()[0];
    world.say("release person 2");
    world.step(60);
    const float leaders_way = distance(world.positions()[0], leader);
    world.step(140);
    return std::pair{leaders_way, length(bounds_of(world.positions()).size())};
  };
  const auto [waited, gap] = gap_after_a_hold_up("true");
  EXPECT_LT(waited, 2.5F);
  EXPECT_LT(gap, 4);
  EXPECT_GT(gap_after_a_hold_up("false").second, 12);
}

// 3. Avoiding collisions.

TEST(Avoiding, PeopleSteerRoundEachOtherUnlessToldNotToAndEvenThenNeverCollide) {
  const auto meeting = [](const std::string& sentence) {
    TestWorld world(
        "[city]\nwalkable = " + wkt_box(0, 0, 30, 10) +
        "\n[[crowd]]\npositions = [[5, 5]]\ngoal = [25, 5]\n[[crowd]]\npositions = [[25, "
        "5]]\ngoal = [5, 5]");
    world.say(sentence);
    float closest = infinity;
    world.step_until(
        [&] { return closest = std::min(closest, min_spacing(world.positions())), false; }, 120);
    return std::pair{closest, world.positions()[0].x - world.positions()[1].x};
  };
  const auto [berth, passed_by] = meeting("set the avoid of everybody to on");
  EXPECT_GT(berth, 2 * agentlib::model::wall_distance);
  EXPECT_GT(passed_by, 3);
  const auto [contact, blocked_at] = meeting("set the avoid of everybody to off");
  EXPECT_GT(contact, 0.28F);
  EXPECT_LT(blocked_at, 0);
}

// 4. Formations.

std::vector<Vec2> formed(int people, const std::string& keys, Tick ticks = 1200) {
  TestWorld world(square_with(people, keys));
  world.step(ticks);
  EXPECT_EQ(world.crowds.trips().arrived, people);
  return world.positions();
}

TEST(Formation, AHundredSentToOneSpotEachGetTheirOwn) {
  for (const char* goal : {"goal = 'spot'", "goal = [30, 30]"}) {
    const std::vector<Vec2> all = formed(100, goal);
    EXPECT_GT(min_spacing(all), 0.45F);
    EXPECT_LT(max_distance_from(spot, all), 6.5F);
  }
}

TEST(Formation, ALineStandsAcrossItsFacing) {
  const Box line =
      bounds_of(formed(11, "goal = 'spot'\nformation = 'line'\nspacing = 1\nfacing = [30, 0]"));
  EXPECT_NEAR(line.size().x, 10, 0.4);
  EXPECT_LT(line.size().y, 0.5F);
}

TEST(Formation, ACircleIsRoundAndEven) {
  const std::vector<Vec2> all = formed(20, "goal = 'spot'\nformation = 'circle'\nspacing = 1");
  for (const Vec2 position : all) {
    EXPECT_NEAR(distance(position, spot), 20 / 6.283, 0.3);
  }
  EXPECT_GT(min_spacing(all), 0.65F);
}

TEST(Formation, AnAudienceFillsItsPlaceFromTheFrontAndFacesThePoint) {
  TestWorld world(square_with(30, "goal = 'north'\nfacing = [7, 70]"));
  world.step(1200);
  EXPECT_GT(bounds_of(world.positions()).low.y, 55);
  for (const agentlib::Body& body : world.bodies()) {
    EXPECT_GT(unit(body.heading).y, 0.85F);
  }
}

TEST(Formation, AQueueIsServedOneByOneAndMovesUp) {
  TestWorld world(square_with(8,
                              "goals = [{ at = 'spot', formation = 'queue', stay = '30s' }, "
                              "'east']\non_arrival = 'leave'"));
  world.step(520);
  const auto in_queue = [&] {
    std::vector<Vec2> waiting = world.positions();
    std::erase_if(waiting,
                  [](Vec2 at) { return distance(at, spot) > 8 || std::abs(at.x - at.y) > 1.5F; });
    return waiting;
  };
  ASSERT_EQ(in_queue().size(), 8);
  EXPECT_NEAR(max_distance_from(spot, in_queue()), 7 * 0.9, 0.4);
  world.step(930);
  ASSERT_EQ(in_queue().size(), 5);
  EXPECT_NEAR(max_distance_from(spot, in_queue()), 4 * 0.9, 0.4);
}

TEST(Formation, AQueueGoesOnWhenItsHeadIsCalledAway) {
  TestWorld world(square_with(
      4, "goals = [{ at = 'spot', formation = 'queue', stay = '20s' }, { on_arrival = 'sit' }]"));
  ASSERT_TRUE(world.step_until([&] { return world.outcomes.size() == 4; }, 900));
  world.say(world.outcomes[0].who + ": halt");
  EXPECT_TRUE(world.step_until([&] { return count_in_pose(world, Pose::sitting) == 3; }, 1800));
}

// 5. Actions on arrival.

TEST(Actions, PeopleKeepTheirSpotsAndPoseForAsLongAsTheyStay) {
  for (const auto& [word, pose] : {std::pair{"wait", Pose::standing},
                                   {"sit", Pose::sitting},
                                   {"applaud", Pose::applauding},
                                   {"talk", Pose::talking}}) {
    TestWorld world(square_with(
        4,
        fmt::format(
            "group_size = 4\ngoals = [{{ at = 'spot', on_arrival = '{}', stay = '30s' }}, 'east']",
            word)));
    ASSERT_TRUE(world.step_until([&] { return !world.outcomes.empty(); }, 900));
    world.step(100);
    const std::vector<Vec2> settled = world.positions();
    world.step(150);
    EXPECT_EQ(world.positions(), settled) << word;
    EXPECT_EQ(count_in_pose(world, pose), 4) << word;
    EXPECT_TRUE(reaches(world, "we", east)) << word;
  }
}

TEST(Actions, AtABuildingPeopleEnterWaitOutsideUseItsDoorOrLeave) {
  TestWorld world("[run]\ntown = 3");
  for (const std::string name : {"enter", "wait", "use", "leave"}) {
    world.say("create group " + name + " of 2 at the park");
    world.say(fmt::format("group {0}: go to the bakery and {0} {1}", name,
                          name == "use" ? "the door" : ""));
  }
  world.step(4000);
  const Vec2 doorstep =
      world.atlas.meeting_point(world.atlas.place_names().find("bakery").front()).point;
  EXPECT_EQ(world.count(Presence::indoors), 2);
  EXPECT_EQ(world.count(Presence::gone), 2);
  EXPECT_EQ(world.count(Presence::outdoors), 4);
  EXPECT_LT(max_distance_from(doorstep, world.positions_of("wait")), 2.5F);
  EXPECT_LT(max_distance_from(doorstep, world.positions_of("use")), 5);
  for (const PersonId user : world.people_of("use")) {
    EXPECT_EQ(std::ranges::count(world.events_of("used"), agentlib::name_of(user), &LogEvent::who),
              1);
  }
}

TEST(Actions, AClipMovesTheBodyAndItsJoints) {
  TestWorld world(
      square_with(1,
                  "goal = [30, 30]\nfacing = [30, 60]\non_arrival = 'play'\nclip = 'wave'\n"
                  "[[clip]]\nfile = '" +
                      (source_directory() / "examples/clips/wave.toml").string() + "'"));
  ASSERT_TRUE(world.step_until([&] { return !world.events_of("began").empty(); }, 900));
  Box danced;
  world.step_until([&] { return danced.add(world.positions()[0]), false; }, 80);
  EXPECT_NEAR(danced.size().x, 0.6, 0.15) << "it steps 0.3 m to either side";
  EXPECT_LT(danced.size().y, 0.2F);
  const agentlib::Clip& clip = world.population.clips()[{0}];
  constexpr std::size_t right_elbow = 6;
  EXPECT_FLOAT_EQ(clip.sample(right_elbow, 5)[0], 50);
  EXPECT_EQ(clip.sample(right_elbow, 45), clip.sample(right_elbow, 5));
}

// 6. Following.

TEST(Following, AGroupKeepsBehindItsLeaderRoundCornersAndIntoBuildings) {
  TestWorld world("[run]\ntown = 3");
  // A red light would part them.
  const smartobjects::ObjectStore& objects = world.objects.store();
  for (const ObjectId id : objects.ids()) {
    if (objects.kind_of(id).name == "traffic_light")
      world.say(fmt::format("remove object \"{}\"", objects[id].name));
  }
  world.say("create group guide of 1 at the school");
  world.say("create group tour of 6 at the park");
  world.say("group tour: follow group guide");
  ASSERT_TRUE(reaches(world, "tour", world.positions_of("guide")[0], 5, 3000));
  world.say("group guide: go to the museum and enter for 30 s, then to the stadium and wait");
  float farthest = 0;
  ASSERT_TRUE(world.step_until(
      [&] {
        if (world.count(Presence::indoors) == 0)
          farthest = std::max(farthest, distance(centre_of(world.positions_of("tour")),
                                                 world.positions_of("guide")[0]));
        return world.count(Presence::indoors) == 7;
      },
      4000));
  EXPECT_LT(farthest, 10);
  world.step(4000);
  EXPECT_EQ(world.count(Presence::outdoors), 7);
  EXPECT_LT(max_distance_from(world.positions_of("guide")[0], world.positions_of("tour")), 8);
  EXPECT_GT(min_spacing(world.positions()), 0.33F);
}

TEST(Following, ALeaderCanTurnBackThroughAGreatFollowing) {
  TestWorld world(
      square_with(150,
                  "follow = 'guide'\n[[crowd]]\nname = 'guide'\npositions = [[20, 20]]\n"
                  "goals = [{ at = [40, 40], stay = '40s' }, [5, 5]]"));
  world.step(600);
  EXPECT_TRUE(reaches(world, "guide", {5, 5}, 1, 900));
}

// 7. Control.

TEST(Control, AGuidedGroupObeysAndOnReleaseGoesOnWithItsOwnPlan) {
  TestWorld world(
      square_with(3, "group_size = 3\ngoals = [{ at = 'north', stay = '1s' }, 'east']"));
  ASSERT_TRUE(reaches(world, "we", north));
  ASSERT_TRUE(reaches(world, "we", spot));
  world.say("group we-1: go to 55, 55");
  ASSERT_TRUE(reaches(world, "we", {55, 55}, 1));
  world.step(300);
  EXPECT_LT(max_distance_from({55, 55}, world.positions()), 2);

  world.say("release group we-1");
  float westmost = infinity;
  EXPECT_TRUE(world.step_until(
      [&] {
        westmost = std::min(westmost, world.positions()[0].x);
        return distance(world.positions()[0], east) < 3;
      },
      900));
  EXPECT_GT(westmost, 45) << "it does not go back to the goal that it has had";
}

TEST(Control, AGuidedGroupWaitsForOrdersOrFollowsAnAvatar) {
  TestWorld world(
      square_with(4,
                  "group_size = 2\ngoal = 'east'\ncontrol = 'guided'\n[[crowd.group]]\nnumber = 2\n"
                  "leader = 'avatar'\n[[crowd]]\nname = 'avatar'\npositions = [[8, 8]]"));
  world.say("crowd avatar: steer 0, 1");
  world.step(300);
  world.say("crowd avatar: steer 1, 0");
  world.step(100);
  world.say("crowd avatar: halt");
  world.step(50);
  EXPECT_LT(distance(world.positions_of("avatar")[0], {18, 38}), 1);
  EXPECT_LT(max_distance_from({18, 38}, world.positions_of("we-2")), 3.5F);
  EXPECT_LT(max_distance_from({3, 3}, world.positions_of("we-1")), 4);
  world.say("release crowd we");
  EXPECT_TRUE(reaches(world, "we", east));
}

}  // namespace
}  // namespace throng::tests

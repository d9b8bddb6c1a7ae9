// The seven behaviours, each judged by where people are.

#include "tests/crowd/square.h"

namespace throng::tests {
namespace {

using agentlib::Pose;
using agentlib::Presence;

// 1. Seeking goals.

TEST(Goals, ASequenceIsWalkedInOrderWithoutStoppingOnTheWay) {
  Scene scene(square_with(3, "group_size = 3\ngoals = ['north', 'spot', [50, 50]]"));
  float slowest = infinity;
  scene.step(20);
  for (const Vec2 goal : {north, spot, Vec2{50, 50}}) {
    EXPECT_TRUE(scene.step_until(
        [&] {
          const std::vector<agentlib::Body> bodies = scene.bodies();
          slowest = std::min(slowest, bodies.at(0).speed + bodies.at(1).speed + bodies.at(2).speed);
          return distance(centre_of(scene.positions()), goal) < 7;
        },
        900));
  }
  EXPECT_GT(slowest / 3, 0.3F);
  scene.step(200);
  EXPECT_LT(reach_from({50, 50}, scene.positions()), 1.5F);
  EXPECT_EQ(scene.events_of("passed").size(), 2);
  EXPECT_EQ(scene.crowds.trips().started, 3);
  EXPECT_EQ(scene.crowds.trips().arrived, 3);
}

TEST(Goals, ASequenceCanStayAndRepeat) {
  Scene scene(square_with(1, "goals = [{ at = 'north', stay = '20s' }, 'east']\nrepeat = true"));
  for (int lap = 0; lap < 2; ++lap) {
    ASSERT_TRUE(reaches(scene, "we", north, 0.3F));
    const Tick arrived = scene.tick;
    scene.step_until([&] { return distance(scene.positions()[0], north) > 0.5F; }, 400);
    EXPECT_NEAR(scene.tick - arrived, 215, 20);
    ASSERT_TRUE(reaches(scene, "we", east, 8));
  }
}

TEST(Goals, AChoiceFollowsItsWeights) {
  Scene scene(square_with(200, "choice = [{ at = 'north', weight = 3 }, 'east']"));
  scene.step(200);
  const std::vector<Vec2> all = scene.positions();
  const auto northbound =
      std::count_if(all.begin(), all.end(), [](Vec2 at) { return at.y > at.x; });
  EXPECT_NEAR(static_cast<double>(northbound), 150, 20);
}

// 2. Flocking.

TEST(Flock, WalksAtTheSlowestPaceAbreastWhereThereIsRoomAndInFileWhereNot) {
  Scene scene(
      "[city]\nwalkable = 'POLYGON ((0 0, 40 0, 40 4.4, 80 4.4, 80 5.6, 40 5.6, 40 10, 0 10, 0 "
      "0))'\n"
      "[[crowd]]\nname = 'we'\npositions = [[2, 5], [3, 5], [4, 5]]\ngroup_size = 3\ngoal = [79, "
      "5]\n"
      "[[crowd.person]]\nnumber = 2\nspeed = 0.8\n");
  scene.step(300);
  const Box abreast = bounds_of(scene.positions());
  EXPECT_NEAR(abreast.centre().x, 3 + 30 * 0.8, 1.5);
  EXPECT_LT(abreast.size().x, 0.6F);
  EXPECT_NEAR(abreast.size().y, 1.5, 0.4);
  scene.step(450);
  const Box in_file = bounds_of(scene.positions());
  EXPECT_NEAR(in_file.size().x, 2.2, 0.7);
  EXPECT_LT(in_file.size().y, 0.45F);
}

TEST(Flock, WaitsForAMemberWhoWasCutOff) {
  const auto gap_after_a_hold_up = [](const std::string& flock) {
    Scene scene(square_with(3, "group_size = 3\ngoal = [55, 55]\nflock = " + flock));
    scene.say("set the speed of crowd we to 1.2");
    scene.say("person 2: halt");
    scene.step(150);
    const Vec2 leader = scene.positions()[0];
    scene.say("release person 2");
    scene.step(60);
    const float leaders_way = distance(scene.positions()[0], leader);
    scene.step(140);
    return std::pair{leaders_way, length(bounds_of(scene.positions()).size())};
  };
  const auto [waited, gap] = gap_after_a_hold_up("true");
  EXPECT_LT(waited, 2.5F);
  EXPECT_LT(gap, 4);
  EXPECT_GT(gap_after_a_hold_up("false").second, 12);
}

// 3. Avoiding collisions.

TEST(Avoiding, PeopleSteerRoundEachOtherUnlessToldNotToAndEvenThenNeverCollide) {
  const auto meeting = [](const std::string& sentence) {
    Scene scene("[city]\nwalkable = " + wkt_box(0, 0, 30, 10) +
                "\n[[crowd]]\npositions = [[5, 5]]\ngoal = [25, 5]\n[[crowd]]\npositions = [[25, "
                "5]]\ngoal = [5, 5]");
    scene.say(sentence);
    float closest = infinity;
    scene.step_until(
        [&] { return closest = std::min(closest, least_spacing(scene.positions())), false; }, 120);
    return std::pair{closest, scene.positions()[0].x - scene.positions()[1].x};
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
  Scene scene(square_with(people, keys));
  scene.step(ticks);
  EXPECT_EQ(scene.crowds.trips().arrived, people);
  return scene.positions();
}

TEST(Formation, AHundredSentToOneSpotEachGetTheirOwn) {
  for (const char* goal : {"goal = 'spot'", "goal = [30, 30]"}) {
    const std::vector<Vec2> all = formed(100, goal);
    EXPECT_GT(least_spacing(all), 0.45F);
    EXPECT_LT(reach_from(spot, all), 6.5F);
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
  EXPECT_GT(least_spacing(all), 0.65F);
}

TEST(Formation, AnAudienceFillsItsPlaceFromTheFrontAndFacesThePoint) {
  Scene scene(square_with(30, "goal = 'north'\nfacing = [7, 70]"));
  scene.step(1200);
  EXPECT_GT(bounds_of(scene.positions()).low.y, 55);
  for (const agentlib::Body& body : scene.bodies()) {
    EXPECT_GT(unit(body.heading).y, 0.85F);
  }
}

TEST(Formation, AQueueIsServedOneByOneAndMovesUp) {
  Scene scene(square_with(8,
                          "goals = [{ at = 'spot', formation = 'queue', stay = '30s' }, "
                          "'east']\non_arrival = 'leave'"));
  scene.step(520);
  const auto in_queue = [&] {
    std::vector<Vec2> waiting = scene.positions();
    std::erase_if(waiting,
                  [](Vec2 at) { return distance(at, spot) > 8 || std::abs(at.x - at.y) > 1.5F; });
    return waiting;
  };
  ASSERT_EQ(in_queue().size(), 8);
  EXPECT_NEAR(reach_from(spot, in_queue()), 7 * 0.9, 0.4);
  scene.step(930);
  ASSERT_EQ(in_queue().size(), 5);
  EXPECT_NEAR(reach_from(spot, in_queue()), 4 * 0.9, 0.4);
}

TEST(Formation, AQueueGoesOnWhenItsHeadIsCalledAway) {
  Scene scene(square_with(
      4, "goals = [{ at = 'spot', formation = 'queue', stay = '20s' }, { on_arrival = 'sit' }]"));
  ASSERT_TRUE(scene.step_until([&] { return scene.outcomes.size() == 4; }, 900));
  scene.say(scene.outcomes[0].who + ": halt");
  EXPECT_TRUE(scene.step_until([&] { return count_in_pose(scene, Pose::sitting) == 3; }, 1800));
}

// 5. Actions on arrival.

TEST(Actions, PeopleKeepTheirSpotsAndPoseForAsLongAsTheyStay) {
  for (const auto& [word, pose] : {std::pair{"wait", Pose::standing},
                                   {"sit", Pose::sitting},
                                   {"applaud", Pose::applauding},
                                   {"talk", Pose::talking}}) {
    Scene scene(square_with(
        4,
        fmt::format(
            "group_size = 4\ngoals = [{{ at = 'spot', on_arrival = '{}', stay = '30s' }}, 'east']",
            word)));
    ASSERT_TRUE(scene.step_until([&] { return !scene.outcomes.empty(); }, 900));
    scene.step(100);
    const std::vector<Vec2> settled = scene.positions();
    scene.step(150);
    EXPECT_EQ(scene.positions(), settled) << word;
    EXPECT_EQ(count_in_pose(scene, pose), 4) << word;
    EXPECT_TRUE(reaches(scene, "we", east)) << word;
  }
}

TEST(Actions, AtABuildingPeopleEnterWaitOutsideUseItsDoorOrLeave) {
  Scene scene("[run]\ntown = 3");
  for (const std::string name : {"enter", "wait", "use", "leave"}) {
    scene.say("create group " + name + " of 2 at the park");
    scene.say(fmt::format("group {0}: go to the bakery and {0} {1}", name,
                          name == "use" ? "the door" : ""));
  }
  scene.step(4000);
  const Vec2 doorstep =
      scene.atlas.meeting_point(scene.atlas.place_names().find("bakery").front()).point;
  EXPECT_EQ(scene.count(Presence::indoors), 2);
  EXPECT_TRUE(scene.people_of("leave").empty());
  EXPECT_EQ(scene.count(Presence::outdoors), 4);
  EXPECT_LT(reach_from(doorstep, scene.positions_of("wait")), 2.5F);
  EXPECT_LT(reach_from(doorstep, scene.positions_of("use")), 5);
  for (const PersonId user : scene.people_of("use")) {
    EXPECT_EQ(std::ranges::count(scene.events_of("used"), agentlib::name_of(user),
                                 &crowd::Outbox::Event::who),
              1);
  }
}

TEST(Actions, AClipMovesTheBodyAndItsJoints) {
  Scene scene(square_with(1,
                          "goal = [30, 30]\nfacing = [30, 60]\non_arrival = 'play'\nclip = 'wave'\n"
                          "[[clip]]\nfile = '" +
                              (source_directory() / "examples/clips/wave.toml").string() + "'"));
  ASSERT_TRUE(scene.step_until([&] { return !scene.events_of("began").empty(); }, 900));
  Box danced;
  scene.step_until([&] { return danced.add(scene.positions()[0]), false; }, 80);
  EXPECT_NEAR(danced.size().x, 0.6, 0.15) << "it steps 0.3 m to either side";
  EXPECT_LT(danced.size().y, 0.2F);
  const agentlib::Clip& clip = scene.population.clips()[{0}];
  constexpr std::size_t right_elbow = 6;
  EXPECT_FLOAT_EQ(clip.sample(right_elbow, 5)[0], 50);
  EXPECT_EQ(clip.sample(right_elbow, 45), clip.sample(right_elbow, 5));
}

// 6. Following.

TEST(Following, AGroupKeepsBehindItsLeaderRoundCornersAndIntoBuildings) {
  Scene scene("[run]\ntown = 3");
  // A red light would part them.
  const smartobjects::Inventory& objects = scene.objects.inventory();
  for (const ObjectId id : objects.ids()) {
    if (objects.kind_of(id).name == "traffic_light")
      scene.say(fmt::format("remove object \"{}\"", objects[id].name));
  }
  scene.say("create group guide of 1 at the school");
  scene.say("create group tour of 6 at the park");
  scene.say("group tour: follow group guide");
  ASSERT_TRUE(reaches(scene, "tour", scene.positions_of("guide")[0], 5, 3000));
  scene.say("group guide: go to the museum and enter for 30 s, then to the stadium and wait");
  float farthest = 0;
  ASSERT_TRUE(scene.step_until(
      [&] {
        if (scene.count(Presence::indoors) == 0)
          farthest = std::max(farthest, distance(centre_of(scene.positions_of("tour")),
                                                 scene.positions_of("guide")[0]));
        return scene.count(Presence::indoors) == 7;
      },
      4000));
  EXPECT_LT(farthest, 10);
  scene.step(4000);
  EXPECT_EQ(scene.count(Presence::outdoors), 7);
  EXPECT_LT(reach_from(scene.positions_of("guide")[0], scene.positions_of("tour")), 8);
  EXPECT_GT(least_spacing(scene.positions()), 0.33F);
}

TEST(Following, ALeaderCanTurnBackThroughAGreatFollowing) {
  Scene scene(square_with(150,
                          "follow = 'guide'\n[[crowd]]\nname = 'guide'\npositions = [[20, 20]]\n"
                          "goals = [{ at = [40, 40], stay = '40s' }, [5, 5]]"));
  scene.step(600);
  EXPECT_TRUE(reaches(scene, "guide", {5, 5}, 1, 900));
}

// 7. Control.

TEST(Control, AGuidedGroupObeysAndOnReleaseGoesOnWithItsOwnPlan) {
  Scene scene(square_with(3, "group_size = 3\ngoals = [{ at = 'north', stay = '1s' }, 'east']"));
  ASSERT_TRUE(reaches(scene, "we", north));
  ASSERT_TRUE(reaches(scene, "we", spot));
  scene.say("group we-1: go to 55, 55");
  ASSERT_TRUE(reaches(scene, "we", {55, 55}, 1));
  scene.step(300);
  EXPECT_LT(reach_from({55, 55}, scene.positions()), 2);

  scene.say("release group we-1");
  float westmost = infinity;
  EXPECT_TRUE(scene.step_until(
      [&] {
        westmost = std::min(westmost, scene.positions()[0].x);
        return distance(scene.positions()[0], east) < 3;
      },
      900));
  EXPECT_GT(westmost, 45) << "it does not go back to the goal that it has had";
}

TEST(Control, AGuidedGroupWaitsForOrdersOrFollowsAnAvatar) {
  Scene scene(
      square_with(4,
                  "group_size = 2\ngoal = 'east'\ncontrol = 'guided'\n[[crowd.group]]\nnumber = 2\n"
                  "leader = 'avatar'\n[[crowd]]\nname = 'avatar'\npositions = [[8, 8]]"));
  scene.say("crowd avatar: steer 0, 1");
  scene.step(300);
  scene.say("crowd avatar: steer 1, 0");
  scene.step(100);
  scene.say("crowd avatar: halt");
  scene.step(50);
  EXPECT_LT(distance(scene.positions_of("avatar")[0], {18, 38}), 1);
  EXPECT_LT(reach_from({18, 38}, scene.positions_of("we-2")), 3.5F);
  EXPECT_LT(reach_from({3, 3}, scene.positions_of("we-1")), 4);
  scene.say("release crowd we");
  EXPECT_TRUE(reaches(scene, "we", east));
}

}  // namespace
}  // namespace throng::tests

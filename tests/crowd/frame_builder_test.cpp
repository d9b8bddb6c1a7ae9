#include "crowd/service/frame_builder.h"

#include "crowd/service/whereabouts.h"
#include "proto/geometry.h"
#include "tests/crowd/square.h"

namespace throng::tests {
namespace {

void set_box(const TestWorld& world, const Box& box, proto::Watch::Box& wire) {
  const Vec2 origin{static_cast<float>(world.atlas.city().origin.x),
                    static_cast<float>(world.atlas.city().origin.y)};
  proto::to_wire(box.low - origin, *wire.mutable_low());
  proto::to_wire(box.high - origin, *wire.mutable_high());
}

proto::Whereabouts ask_about(const TestWorld& world, std::uint32_t person) {
  proto::Who who;
  who.set_person(person);
  return crowd::whereabouts_of(who, world.crowds);
}

TEST(FrameBuilder, HoldsThoseInTheRegionAndThoseWhoAreListed) {
  const TestWorld world(square_with(200, ""));
  const Box region{{4, 4}, {9, 12}};
  proto::Watch watch;
  set_box(world, region, *watch.mutable_region());
  const std::vector<Vec2> positions = world.positions();
  const auto is_inside = [&](Vec2 point) { return region.contains(point); };
  const auto inside = std::ranges::count_if(positions, is_inside);
  ASSERT_GT(inside, 10);
  EXPECT_EQ(crowd::build_frame(world.crowds, watch).id_steps_size(), inside);

  watch.add_people(static_cast<std::uint32_t>(std::ranges::find_if_not(positions, is_inside) -
                                              positions.begin()));
  watch.add_people(1'000'000);
  EXPECT_EQ(crowd::build_frame(world.crowds, watch).id_steps_size(), inside + 1);
}

TEST(FrameBuilder, ThinsOutAllButTheForeground) {
  const TestWorld world(square_with(200, ""));
  proto::Watch watch;
  watch.set_most_people(60);
  EXPECT_EQ(crowd::build_frame(world.crowds, watch).thinning(), 4U);
  EXPECT_EQ(crowd::build_frame(world.crowds, watch).id_steps_size(), 50);
  set_box(world, {{0, 0}, {20, 20}}, *watch.mutable_foreground());
  EXPECT_EQ(crowd::build_frame(world.crowds, watch).id_steps_size(), 200);
}

TEST(FrameBuilder, TellsHowSomebodyMovesAndWhereTo) {
  TestWorld world(square_with(1, "goal = 'north'\nspeed = 1.2\nspeed_spread = 0"));
  for (int tick = 0; tick < 80; ++tick) {
    EXPECT_THAT(ask_about(world, 0).waiting(), testing::AnyOf("", "is working out the way"))
        << tick;
    world.step();
  }
  proto::Watch watch;
  watch.add_people(0);
  const proto::Frame frame = crowd::build_frame(world.crowds, watch);
  EXPECT_NEAR(frame.headings(0), 90, 12);
  EXPECT_NEAR(frame.velocity_y(0), 120, 10);
  EXPECT_EQ(frame.states(0), proto::Frame::WALKING);
  EXPECT_EQ(world.atlas.city().places[{static_cast<std::uint32_t>(frame.goals(0))}].name, "north");
  ASSERT_EQ(frame.routes_size(), 1);
  EXPECT_GT(frame.routes(0).points_size(), 2);
  EXPECT_EQ(ask_about(world, 0).goal(), "north");
  EXPECT_EQ(ask_about(world, 0).waiting(), "");
}

TEST(FrameBuilder, ThoseWhoTalkLookAtEachOther) {
  TestWorld world(square_with(2, "group_size = 2"));
  world.say("crowd we: go to spot in a line facing 30, 60 and talk for 60 s");
  ASSERT_TRUE(
      world.step_until([&] { return count_in_pose(world, agentlib::Pose::talking) == 2; }, 900));
  world.step(50);
  const proto::Frame frame = crowd::build_frame(world.crowds, {});
  EXPECT_EQ(frame.poses(0), proto::Frame::TALKING);
  const int towards_the_other = frame.x(0) < frame.x(1) ? 0 : 180;
  EXPECT_NEAR(std::remainder(frame.headings(0) + frame.gazes(0) - towards_the_other, 360), 0, 25);
  EXPECT_THAT(ask_about(world, 0).waiting(), testing::MatchesRegex("stays 5[0-9] s longer"));
}

TEST(Orders, AGroupCanBeCreatedAtAPointThatHasRoom) {
  TestWorld world(square_with(1, ""));
  world.say("create group G of 3 at 40, 20.5");
  EXPECT_LT(distance(centre_of(world.positions_of("G")), {40, 20.5F}), 2.5F);
  EXPECT_REFUSED(world.say("create group H of 1 at 70, 20"), "no room to stand at 70, 20");
}

}  // namespace
}  // namespace throng::tests

#include <numeric>

#include "tests/support/expect.h"
#include "viewer/core/feed/jitter_buffer.h"
#include "viewer/core/frame/density_map.h"
#include "viewer/core/frame/skeleton.h"

namespace throng::viewer {
namespace {

SnapshotPtr snapshot_of(Tick tick, std::vector<PersonSnapshot> people = {}) {
  return std::make_shared<Snapshot>(Snapshot{tick, std::move(people)});
}

InterpolatedPerson in_pose(Pose pose) {
  return {{.id = {1}, .pose = pose}, {.pose_blend = 1, .pose = pose}, anatomy::height};
}

Vec3 end_of(const InterpolatedPerson& person, bone::Bone limb, float length, double seconds = 0) {
  return Vec3(0, 0, -length) * skeleton_of(person, posture_of(person, nullptr, seconds)).at(limb);
}

TEST(Snapshot, EachKindOfVehicleHasThreeModelsWhateverTheStates) {
  proto::Frame frame;
  proto::Frame::Vehicle& bus = *frame.add_vehicles();
  bus.set_kind(proto::Frame::Vehicle::BUS);
  bus.set_state(proto::Frame::Vehicle::CALLING);
  EXPECT_EQ(decode_frame(frame).vehicles.at(0).model_index, 8U);
  bus.set_state(static_cast<proto::Frame::Vehicle::State>(3));
  EXPECT_EQ(decode_frame(frame).vehicles.at(0).model_index, 6U);
}

TEST(InterpolatedPeople, GlidesBetweenFramesAndTurnsTheShortWay) {
  const auto before = snapshot_of(0, {{.id = {3}, .feet = {0, 0, 0}, .heading = 3}, {.id = {4}}});
  const auto after = snapshot_of(10, {{.id = {3}, .feet = {2, 0, 0}, .heading = -3}});
  InterpolatedPeople people;
  people.update({before, after, 2.5}, -infinity, infinity);
  EXPECT_FLOAT_EQ(people.find({3})->feet.x(), 0.5F);
  EXPECT_GT(people.find({3})->heading, 3);
  EXPECT_NE(people.find({4}), nullptr);
  people.update({before, after, 7.5}, -infinity, infinity);
  EXPECT_FLOAT_EQ(people.find({3})->feet.x(), 1.5F);
  EXPECT_EQ(people.find({4}), nullptr);

  people.update({before, snapshot_of(600, after->people), 500}, -infinity, infinity);
  EXPECT_EQ(people.find({3})->feet.x(), 0) << "frames a minute apart are not joined by a line";
}

TEST(JitterBuffer, MovesEvenlyThroughFramesThatComeUnevenlyAndStopsAtTheLast) {
  JitterBuffer buffer;
  Tick sent = 0;
  for (int render = 0; render < 300; ++render) {
    if (render % 12 == 0 || render % 12 == 7) buffer.add(snapshot_of(sent++));
    const double before = buffer.playback().tick;
    buffer.advance(Seconds(1.0 / 60));
    if (render < 60) continue;
    EXPECT_NEAR(buffer.playback().tick - before, 1.0 / 6, 0.04);
  }
  buffer.advance(Seconds(1));
  EXPECT_EQ(buffer.playback().tick, sent - 1);
}

TEST(Gait, AFootOnTheGroundHardlySlidesAtAnySpeed) {
  for (const float speed : {0.6F, 1.0F, 1.4F, 1.8F}) {
    InterpolatedPerson person = in_pose(Pose::standing);
    person.velocity = {speed, 0};
    person.animation.stride_phase = 0.6F * pi;
    const Vec3 landing = end_of(person, bone::left_shin, anatomy::shin);
    person.animation.stride_phase = 1.3F * pi;
    const Vec3 leaving = end_of(person, bone::left_shin, anatomy::shin);
    const float walked = 0.7F * step_length(speed, person.height);
    EXPECT_NEAR(landing.x() - leaving.x(), walked, 0.15F * walked) << speed;
    EXPECT_NEAR(landing.z(), 0, 0.06F);
  }
}

TEST(Gait, PosesPutTheLimbsWhereTheyBelong) {
  EXPECT_LT(end_of(in_pose(Pose::sitting), bone::pelvis, 0).z(), 0.15F);
  EXPECT_NEAR(end_of(in_pose(Pose::sitting), bone::left_shin, anatomy::shin).z(), 0, 0.05F);
  EXPECT_NEAR(end_of(in_pose(Pose::seated), bone::pelvis, 0).z(), 0.52F, 0.03F);

  std::vector<float> gaps;
  for (int step = 0; step < 20; ++step) {
    const auto hand = [&](bone::Bone forearm) {
      return end_of(in_pose(Pose::applauding), forearm, anatomy::forearm, step * 0.02).y();
    };
    gaps.push_back(hand(bone::left_forearm) - hand(bone::right_forearm));
  }
  EXPECT_NEAR(std::ranges::min(gaps), 0.03F, 0.05F);
  EXPECT_GT(std::ranges::max(gaps), 0.2F);
}

TEST(Gait, TheHeadTurnsToTheGaze) {
  InterpolatedPerson person = in_pose(Pose::standing);
  person.heading = 1;
  person.animation.head_yaw = 0.5F;
  const osg::Matrixf head = skeleton_of(person, posture_of(person, nullptr, 0))[bone::head];
  EXPECT_NEAR(angle_of(xy_of(osg::Matrixf::transform3x3(osg::X_AXIS, head))), 1.5F, 0.05F);
}

TEST(DensityMap, GivesPeopleASquareMetreAndMakesUpForThinning) {
  std::vector<InterpolatedPerson> people;
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 20; ++column) {
      people.push_back({{.feet = {static_cast<float>(column), static_cast<float>(row) / 2, 0}}});
    }
  }
  const DensityMap map({{0, 0}, {20, 20}}, people, {}, -1, 1);
  EXPECT_NEAR(std::ranges::max(map.values), 2, 0.01);
  const DensityMap thinned({{0, 0}, {900, 900}}, people, {.thinning = 4}, -1, 1);
  const float total = std::accumulate(thinned.values.begin(), thinned.values.end(), 0.0F);
  EXPECT_NEAR(total * square(thinned.cell_size), 4 * 800, 1);
}

}  // namespace
}  // namespace throng::viewer

// agentlib's inverse kinematics, as the viewer's skeleton shows it.

#include <gtest/gtest.h>

#include "agentlib/observe/render_state.h"
#include "viewer/core/frame/skeleton.h"

namespace throng::viewer {
namespace {

Vec3 hand_of(const agentlib::Reach& reach, PersonId id, Physique physique, Tick tick) {
  agentlib::Body body;
  body.id = id;
  body.heading = {0, 1};
  const agentlib::Arm arm = arm_for(reach, body, static_cast<agentlib::Physique>(physique), tick);
  const InterpolatedPerson person{{.id = id, .heading = pi / 2, .physique = physique},
                                  {},
                                  anatomy::stature_of(id, static_cast<std::size_t>(physique))};
  const Reach shown{arm.is_left,
                    {},
                    arm.blend_weight,
                    arm.lean * degree,
                    Vec3(arm.shoulder[0], arm.shoulder[1], arm.shoulder[2]) * degree,
                    arm.elbow * degree};
  const Skeleton bones = skeleton_of(person, with_reach(posture_of(person, nullptr, 0), shown));
  return Vec3(0, 0, -anatomy::forearm) *
         bones.at(arm.is_left ? bone::left_forearm : bone::right_forearm);
}

TEST(Reach, PutsEitherHandOfAnybodyOnItsTarget) {
  Random random(1, 0, 0, "targets");
  for (std::uint32_t id = 0; id < 300; ++id) {
    const Vector3 target{random.uniform(-0.25F, 0.25F), random.uniform(0.25F, 0.4F),
                         random.uniform(0.9F, 1.1F)};
    const agentlib::Reach reach{.target = target, .is_left = target.x < 0, .since = 0};
    const auto physique = static_cast<Physique>(id % 4);
    const Vec3 miss = hand_of(reach, {id}, physique, 10) - Vec3(target.x, target.y, target.z);
    // The smallest children fall short of the highest targets.
    EXPECT_LT(miss.length(), physique == Physique::child ? 0.13F : 0.04F) << "person " << id;
  }
}

TEST(Reach, LeavesTheHangingArmAndReturnsToItWithoutAJump) {
  const agentlib::Reach reach{.target = {0.2F, 0.45F, 1.2F}, .since = 2, .until = 12};
  const auto hand_at = [&](Tick tick) { return hand_of(reach, {1}, Physique::adult, tick); };
  const float whole_way = (hand_at(10) - hand_at(0)).length();
  EXPECT_GT(whole_way, 0.4F);
  for (Tick tick = 0; tick < 20; ++tick) {
    EXPECT_LT((hand_at(tick + 1) - hand_at(tick)).length(), 0.4F * whole_way);
  }
  EXPECT_EQ(hand_at(20), hand_at(0));
}

}  // namespace
}  // namespace throng::viewer

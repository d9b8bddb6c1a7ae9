#include <gmock/gmock.h>

#include "tests/scenes.h"

namespace throng::smartobjects {
namespace {

using agentlib::Presence;
using testing::ElementsAre;

class SupermarketDoor : public testing::Test {
 protected:
  /// Steps until the door has closed again, and returns the states that it went through.
  std::vector<std::string_view> watch(Presence until) {
    std::vector<std::string_view> states;
    const auto is_over = [&] {
      if (states.empty() || states.back() != door().state()) states.push_back(door().state());
      if (scene.uses.size() > uses_seen) {
        EXPECT_TRUE(door().lets_people_through());
      }
      uses_seen = scene.uses.size();
      return states.size() > 1 && door().is_at_rest();
    };
    EXPECT_TRUE(scene.step_until(is_over, 3000));
    EXPECT_EQ(scene.population.count(until), 1);
    return states;
  }

  const AutomaticDoor& door() const { return scene.objects.doors()[ObjectId{0}]; }

  tests::Scene scene{"[run]\ntown = 3"};
  std::size_t uses_seen = 0;
};

TEST_F(SupermarketDoor, OpensLetsAPersonThroughAndCloses) {
  ASSERT_EQ(scene.objects.name_of({0}), "door 1 (Town Market)");
  scene.say("create group G of 1 at the museum");
  scene.say("group G: go to the supermarket");
  EXPECT_THAT(watch(Presence::indoors),
              ElementsAre("closed", "opening", "open", "closing", "closed"));
  EXPECT_EQ(door().uses, 1);

  scene.say("group G: go to the museum");
  EXPECT_THAT(watch(Presence::outdoors),
              ElementsAre("closed", "opening", "open", "closing", "closed"));
  EXPECT_EQ(door().uses, 2);
}

TEST_F(SupermarketDoor, NobodyGetsInWhileItIsShut) {
  scene.say("create group G of 1 at the museum");
  scene.say("group G: go to the supermarket");
  scene.step(2);
  // The objects' phase is left out, as if the power had failed.
  int reports = 0;
  for (; scene.tick < 4000; ++scene.tick) {
    for (const agentlib::Notice& notice : scene.population.steer_everyone()) {
      reports += static_cast<int>(notice.progress == agentlib::Progress::stuck);
    }
    scene.population.move();
  }
  EXPECT_LT(distance(scene.positions().at(0), scene.objects.position_of({0})), 1.5F);
  EXPECT_FALSE(scene.population.is_walking({0}));
  EXPECT_EQ(reports, 1);
  EXPECT_EQ(scene.population.explain_standstill({0}), "the door is shut");
}

}  // namespace
}  // namespace throng::smartobjects

#include "base/crowd_pressure.h"

#include <gtest/gtest.h>

namespace throng {
namespace {

/// Twenty people on each of two spots 1 m apart, who move towards each other at 0.2 m/s.
std::vector<MovingPoint> two_clumps(Vec2 first, Vec2 direction, float rise = 0) {
  std::vector<MovingPoint> people(20, {first, 0, direction * 0.2F});
  people.resize(40, {first + direction, rise, direction * -0.2F});
  return people;
}

/// A square of people 8 m across.
std::vector<MovingPoint> lattice(float density, auto&& velocity_at) {
  const float spacing = 1 / std::sqrt(density);
  const int half = floor_to_int(4 / spacing);
  std::vector<MovingPoint> people;
  for (int row = -half; row <= half; ++row) {
    for (int column = -half; column <= half; ++column) {
      const Vec2 position = Vec2{static_cast<float>(column), static_cast<float>(row)} * spacing;
      people.push_back({position, 0, velocity_at(position, (row + column) % 2 == 0)});
    }
  }
  return people;
}

std::optional<float> pressure_in_the_middle(const std::vector<MovingPoint>& people) {
  return crowd_pressures(people)[people.size() / 2];
}

TEST(CrowdPressure, MatchesAHandCalculationAnywhereAndInAnyDirection) {
  // The other clump has the weight w = 1/e, so the density is 20 (1 + w) / pi = 8.7082.
  // The local velocities are +-V, with V = 0.2 (1 - w) / (1 + w) = 0.092423.
  // Their variance is 4 w V^2 / (1 + w)^2 = 0.0067179.
  for (const Vec2 first : {Vec2{0, 0}, Vec2{-0.5F, 2}, Vec2{9000, -9000.5F}}) {
    for (const Vec2 direction : {Vec2{1, 0}, Vec2{0, 1}, Vec2{0, -1}}) {
      for (const std::optional<float>& pressure : crowd_pressures(two_clumps(first, direction))) {
        EXPECT_NEAR(pressure.value_or(0), 0.058501, 1e-5);
      }
    }
  }
}

TEST(CrowdPressure, OfAShearIsDensityTimesHalfItsSquare) {
  const auto shear = [](Vec2 position, bool /*is_even*/) { return Vec2{0.1F * position.y, 0}; };
  EXPECT_NEAR(pressure_in_the_middle(lattice(8, shear)).value_or(0), 8 * 0.01 / 2, 1e-3);
}

TEST(CrowdPressure, IsNilInACrowdThatMovesAsOneOrOnlyShuffles) {
  const auto march = [](Vec2 /*position*/, bool /*is_even*/) { return Vec2{1.2F, -0.7F}; };
  const auto shuffle = [](Vec2 /*position*/, bool is_even) { return Vec2{is_even ? 0.2F : 0, 0}; };
  EXPECT_NEAR(pressure_in_the_middle(lattice(8, march)).value_or(1), 0, 1e-6);
  EXPECT_NEAR(pressure_in_the_middle(lattice(6, shuffle)).value_or(1), 0, 1e-4);
}

TEST(CrowdPressure, OpposingStreamsHaveOneOnlyInADenseCrowd) {
  const auto streams = [](Vec2 position, bool /*is_even*/) {
    return Vec2{position.y > 0 ? 1.0F : -1.0F, 0};
  };
  for (const std::optional<float>& pressure : crowd_pressures(lattice(4.9F, streams))) {
    EXPECT_FALSE(pressure);
  }
  EXPECT_GT(pressure_in_the_middle(lattice(5.1F, streams)).value_or(0), turbulent_pressure);
}

TEST(CrowdPressure, PeopleOnAnotherFloorDoNotCount) {
  EXPECT_NEAR(crowd_pressures(two_clumps({}, {1, 0}, 3)).front().value_or(1), 0, 1e-6);
  EXPECT_TRUE(crowd_pressures({}).empty());
}

}  // namespace
}  // namespace throng

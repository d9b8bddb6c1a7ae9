#include "city/model/walls/wall_grid.h"

#include <gtest/gtest.h>

#include "base/random.h"

namespace throng::city {
namespace {

TEST(WallGrid, AnswersAsASearchOfAllWallsDoes) {
  Random random(1, 0, 0, "test");
  std::vector<Segment> walls(300);
  for (Segment& wall : walls) {
    wall.from = random.near({}, 40);
    wall.to = random.near(wall.from, 6);
  }
  const WallGrid grid(walls);
  int clear = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Vec2 start = random.near({}, 45);
    const Segment line{start, random.near(start, trial % 4 == 0 ? 90 : 8)};
    float clearance = WallGrid::query_radius;
    float share = 1;
    bool passes_a_corner = false;
    for (const Segment& wall : walls) {
      clearance = std::min(clearance, wall.distance_to(start));
      if (cross(wall.to - wall.from, start - wall.from) < 0) continue;
      share = std::min(share, line.intersection(wall).value_or(1));
      passes_a_corner = passes_a_corner ||
                        std::min(line.distance_to(wall.from), line.distance_to(wall.to)) < 0.2F;
    }
    ASSERT_NEAR(grid.clearance(start), clearance, 1e-4);
    ASSERT_NEAR(grid.free_distance(start, line.direction(), line.length()), share * line.length(),
                0.01);
    ASSERT_EQ(grid.is_clear(line), share == 1);
    ASSERT_EQ(grid.is_clear(line, 0.2F), share == 1 && !passes_a_corner);
    clear += static_cast<int>(share == 1);
  }
  EXPECT_GT(clear, 500);
  EXPECT_LT(clear, 1500);
}

}  // namespace
}  // namespace throng::city

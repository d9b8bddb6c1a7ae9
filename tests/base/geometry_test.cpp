#include <gtest/gtest.h>

#include "base/box_index.h"
#include "base/random.h"
#include "base/shape.h"

namespace throng {
namespace {

TEST(Shape, AHoleIsOutside) {
  Shape shape = Shape::of({{0, 0}, {10, 10}});
  shape.rings.push_back({{4, 4}, {4, 6}, {6, 6}, {6, 4}});
  EXPECT_TRUE(shape.contains({1, 4}));
  EXPECT_FALSE(shape.contains({5, 5}));
  EXPECT_FALSE(shape.contains({-1, 10}));
  EXPECT_FLOAT_EQ(shape.area(), 96);
}

TEST(Segment, ClippingKeepsThePartInside) {
  const Box box{{0, 0}, {2, 2}};
  EXPECT_EQ(clip({{-2, 1}, {6, 1}}, box).value().from, (Vec2{0, 1}));
  EXPECT_EQ(clip({{-2, 1}, {6, 1}}, box).value().to, (Vec2{2, 1}));
  EXPECT_FALSE(clip({{-2, 1}, {1, 4}}, box));
}

TEST(BoxIndex, FindsWhatASearchOfAllFinds) {
  Random random(1, 0, 0, "test");
  const auto any_box = [&] {
    return Box::around(random.in(Box::around({}, 500)), random.uniform(0, 60));
  };
  std::vector<Box> boxes(300);
  std::generate(boxes.begin(), boxes.end(), any_box);
  const BoxIndex index(boxes);
  for (int query = 0; query < 100; ++query) {
    const Box box = any_box();
    std::vector<std::uint32_t> expected;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
      if (boxes[i].overlaps(box)) expected.push_back(i);
    }
    EXPECT_EQ(index.overlapping(box), expected);
  }
}

TEST(Random, DependsOnEachOfItsKeys) {
  const std::uint32_t first = Random(1, 2, 3, "a").bits();
  EXPECT_EQ(first, Random(1, 2, 3, "a").bits());
  for (Random other :
       {Random(9, 2, 3, "a"), Random(1, 9, 3, "a"), Random(1, 2, 9, "a"), Random(1, 2, 3, "b")}) {
    EXPECT_NE(first, other.bits());
  }
}

TEST(Random, NormalDrawsHaveTheirMeanAndSpread) {
  constexpr int count = 20'000;
  double sum = 0;
  double squares = 0;
  for (std::uint32_t entity = 0; entity < count; ++entity) {
    const double value = Random(1, entity, 0, "test").normal(1.3F, 0.2F);
    sum += value;
    squares += (value - 1.3) * (value - 1.3);
  }
  EXPECT_NEAR(sum / count, 1.3, 0.005);
  EXPECT_NEAR(std::sqrt(squares / count), 0.2, 0.005);
}

}  // namespace
}  // namespace throng

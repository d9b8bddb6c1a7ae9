#include "clients/report/metrics.h"

#include <gtest/gtest.h>

#include "clients/report/charts.h"

namespace throng::report {
namespace {

Metric figure_with(std::uint64_t first_seed, const std::vector<double>& values) {
  Metric figure;
  for (const double value : values) {
    figure.values[first_seed++] = value;
  }
  return figure;
}

TEST(Figures, RunsWithTheSameSeedsAreComparedInPairs) {
  const Difference change(figure_with(1, {10, 20, 30, 40}), figure_with(1, {11, 22, 33, 42}));
  EXPECT_DOUBLE_EQ(change.amount, 2);
  // Student's t for three degrees of freedom is 3.182.
  EXPECT_NEAR(*change.margin, 3.182 * std::sqrt(2.0 / 3 / 4), 0.001);
  EXPECT_TRUE(change.is_significant());
}

TEST(Figures, OtherSeedsHideTheSameChange) {
  const Difference change(figure_with(1, {10, 20, 30, 40}), figure_with(5, {12, 22, 32, 42}));
  // For six it is 2.447.
  EXPECT_NEAR(*change.margin, 2.447 * std::sqrt(2 * 500.0 / 3 / 4), 0.01);
  EXPECT_FALSE(change.is_significant());
}

TEST(Figures, OneRunHasNoSpreadAndLikeRunsHaveNoChange) {
  EXPECT_FALSE(Difference(figure_with(1, {1}), figure_with(1, {5, 6})).margin);
  EXPECT_FALSE(Difference(figure_with(1, {1, 4}), figure_with(1, {2, 5})).margin);
  const Difference none(figure_with(1, {3, 3}), figure_with(7, {3, 3}));
  EXPECT_EQ(none.margin, 0);
  EXPECT_FALSE(none.is_significant());
}

TEST(Figures, AreSpeltForPeople) {
  EXPECT_EQ(format_number(1234567), "1,234,567");
  EXPECT_EQ(format_number(-0.012345), "-0.0123");
  EXPECT_EQ(format_number(99.96), "100");
  EXPECT_EQ(format_number(-0.0000001), "0");
  EXPECT_EQ(format_seconds(185), "3 min 05 s");
  EXPECT_EQ(format_seconds(7190), "2 h");
}

TEST(Html, TextCannotBecomeMarkup) {
  EXPECT_EQ(Html::of("<b>{}</b>", "<i>&\"{}").html(), "<b>&#60;i&#62;&#38;&#34;{}</b>");
}

}  // namespace
}  // namespace throng::report

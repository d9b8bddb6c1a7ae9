#include "agentlib/core/arbiter.h"

#include <gtest/gtest.h>

namespace throng::agentlib {
namespace {

constexpr Concern errand{Concern::Owner::crowd, 1};
constexpr Concern fire{Concern::Owner::crowd, 2};
constexpr PersonId ann{7};

TEST(Arbiter, TheLoudestGetsTheBodyAndGivesItBack) {
  Arbiter arbiter;
  arbiter.bid(ann, errand, 0.5F);
  arbiter.bid(ann, fire, 0.9F);
  EXPECT_EQ(arbiter.holder_of(ann), Concern{}) << "nothing counts until it is resolved";
  const auto taken = arbiter.resolve();
  ASSERT_EQ(taken.size(), 1);
  EXPECT_EQ(taken[0].to, fire);

  arbiter.withdraw(ann, fire);
  const auto resumed = arbiter.resolve();
  ASSERT_EQ(resumed.size(), 1);
  EXPECT_EQ(std::tie(resumed[0].from, resumed[0].to), std::tie(fire, errand));

  arbiter.withdraw(ann, errand);
  EXPECT_EQ(arbiter.resolve().at(0).to, Concern{});
  EXPECT_TRUE(arbiter.demons_of(ann).empty());
}

TEST(Arbiter, AnEqualDoesNotTakeOver) {
  Arbiter arbiter;
  arbiter.bid(ann, errand, 0.2F);
  arbiter.bid(ann, fire, 0.5F);
  arbiter.resolve();
  arbiter.bid(ann, errand, 0.5F);
  EXPECT_TRUE(arbiter.resolve().empty());
  EXPECT_EQ(arbiter.holder_of(ann), fire);
}

}  // namespace
}  // namespace throng::agentlib

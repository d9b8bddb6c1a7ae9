// Keeps the fuzz targets working where there is no libFuzzer, and tries a sample of the forgeries.

#include "tests/fuzz/targets.h"

#include <csignal>
#include <iostream>

#include "tests/fuzz/sweep.h"
#include "tests/support/expect.h"

namespace throng::tests {
namespace {

TEST(FuzzTargets, TakeTheirSeedsAndSurviveDamageToThem) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : target.seeds()) {
      EXPECT_NO_THROW(target.run(seed)) << target.name;
      if (target.add_values) continue;
      EXPECT_THROW(target.run(seed.substr(0, seed.size() / 2)), InputError) << target.name;
      Random random(1, 0, 0, "damage");
      for (int round = 0; round < 200; ++round) {
        std::string damaged = seed;
        damaged[random.below(seed.size())] = static_cast<char>(random.bits());
        refusal_of([&] { target.run(damaged); });
      }
    }
  }
}

TEST(Sweep, TellsFaultsFromRefusals) {
  const auto outcome_of = [](const std::function<void()>& run) {
    return try_input({.run = [&](std::string_view) { run(); }}, "").outcome;
  };
  EXPECT_EQ(outcome_of([] {}), Trial::Outcome::taken);
  EXPECT_EQ(outcome_of([] { throw InputError("no"); }), Trial::Outcome::refused);
  EXPECT_EQ(outcome_of([] { throw std::bad_alloc(); }), Trial::Outcome::fault);
  EXPECT_EQ(outcome_of([] { std::ignore = std::raise(SIGSEGV); }), Trial::Outcome::fault);
}

class Forgeries : public testing::TestWithParam<const char*> {};

TEST_P(Forgeries, AreRefusedOrRunWithoutAFault) {
  const char* wanted = secure_getenv("THRONG_FORGERIES");
  const std::size_t sample_size = wanted != nullptr ? std::stoul(wanted) : 50;
  const FuzzTarget& target = fuzz_target(GetParam());
  const std::vector<Forgery> all = forge_seeds(target, 1, GTEST_FLAG_GET(random_seed));
  std::size_t taken = 0;
  for (const Forgery& forgery : std::span(all).first(std::min(sample_size, all.size()))) {
    const Trial trial = try_input(target, forgery.make());
    EXPECT_NE(trial.outcome, Trial::Outcome::fault) << forgery.name << '\n' << trial.report;
    if (trial.outcome == Trial::Outcome::taken) ++taken;
  }
  std::cout << fmt::format("{} of {} forgeries were tried, and {} taken\n",
                           std::min(sample_size, all.size()), all.size(), taken);
  EXPECT_GT(taken, 0) << "no forgery got as far as being stepped";
}

INSTANTIATE_TEST_SUITE_P(Stored, Forgeries,
                         testing::Values("city", "checkpoint", "spec", "commands"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace throng::tests

#include <gtest/gtest.h>

#include <csignal>

#include "base/child_process.h"
#include "proto/storage/run_files.h"
#include "tests/support/object_test_world.h"

namespace throng::tests {
namespace {

/// Errands, traffic, doors, an order and a closure, so that every service has posts to send.
constexpr const char* busy_town = R"(
[run]
town = 3
people = 150
cars = 20
duration = '40s'
[[order]]
at = '3s'
say = 'create group G of 4 at the museum'
[[order]]
at = '4s'
say = 'group G: go to the supermarket'
[[change]]
at = '12s'
close = 'market avenue'
)";

/// The hashes by tick, for each part of the state.
using Hashes = std::map<std::string, std::map<Tick, std::uint64_t>>;

void add_hashes(const std::string& part, const proto::Fingerprints& list, Hashes& hashes) {
  for (int index = 0; index < list.ticks_size(); ++index) {
    hashes[part][list.ticks(index)] = list.hashes(index);
  }
}

Hashes hashes_of_throng_run(const char* scenario) {
  const UserFiles files({{"town.toml", scenario}});
  const Path& folder = files.folder();
  const proto::RunFiles run{folder / "run"};
  const pid_t child = start_child(
      "env",
      {"DISPLAY=", "THRONG_VALIDATE=1", "THRONG_RUNTIME_DIR=" + (folder / "sockets").string(),
       (this_program().parent_path() / "../throng").string(), "run",
       (folder / "town.toml").string(), "--speed", "max", "--out", run.directory.string()},
      SIGKILL, folder / "log");
  EXPECT_EQ(wait_for_child(child, 0), 0) << read_file(folder / "log");
  Hashes hashes;
  salvage_records(run.fingerprints(), fingerprints_format, [&](std::string_view record) {
    const auto entry = proto::parse<proto::FingerprintEntry>(record);
    for (const proto::Fingerprints& list : entry.parts()) {
      add_hashes(list.part(), list, hashes);
    }
  });
  return hashes;
}

TEST(LocalCluster, GivesTheSameResultAsThrongRun) {
  const proto::RunSpec run = spec_of(busy_town);
  deploy::LocalCluster cluster(run, town().city());
  cluster.set_up();
  Hashes hashes;
  for (Tick tick = 0; tick < run.duration(); ++tick) {
    cluster.step([&](const std::string& service, const proto::GrantDone& result) {
      for (const proto::Fingerprints& list : result.fingerprints()) {
        add_hashes(service + ": " + list.part(), list, hashes);
      }
    });
  }
  EXPECT_EQ(hashes["CROWD: where people are"].size(), run.duration());
  EXPECT_FALSE(hashes["SMART OBJECT: objects"].empty());
  EXPECT_FALSE(cluster.simulation().crowd_service().crowds().traffic().streets().active().empty());

  // The whole state at the end also covers the vehicles, the city's edits and the rules.
  const proto::Checkpoint end = cluster.checkpoint();
  for (const proto::Snapshot& snapshot : end.snapshots()) {
    for (const proto::Fingerprints& list : snapshot.fingerprints()) {
      add_hashes(snapshot.service() + ": " + list.part(), list, hashes);
    }
  }
  Hashes expected = hashes_of_throng_run(busy_town);
  for (const auto& [part, by_tick] : hashes) {
    for (const auto& [tick, hash] : by_tick) {
      ASSERT_EQ(hash, expected[part][tick]) << part << " at tick " << tick;
    }
  }
}

TEST(LocalCluster, RefusesACheckpointThatFailsValidation) {
  TestWorld world(yard_scenario(crowd_crossing_to("east", 3)));
  world.step(10);
  proto::Checkpoint saved = world.cluster.checkpoint();
  saved.set_tick(15);
  EXPECT_REFUSED(TestWorld(world.run, world.compiled_city, 1, saved), "does not fit this run");
}

}  // namespace
}  // namespace throng::tests

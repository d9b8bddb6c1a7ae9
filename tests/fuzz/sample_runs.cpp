#include "tests/fuzz/sample_runs.h"

#include <unistd.h>

#include "base/threads.h"
#include "city/model/city_file.h"
#include "deploy/scenario/scenario.h"
#include "proto/revisions.pb.h"
#include "rbbs/language/sentence.h"
#include "tests/support/test_world.h"

namespace throng::tests {
namespace {

using Sentences = std::vector<std::string>;

proto::Post command_at(Tick tick, const proto::Message& message) {
  proto::Post post;
  post.set_type(message.GetTypeName());
  post.set_payload(message.SerializeAsString());
  post.set_tick(tick);
  return post;
}

/// The message that a program would send instead of the sentence.
proto::Post command_for(Tick tick, const std::string& text) {
  const rbbs::Sentence sentence = rbbs::parse_sentence(text);
  proto::MakeChange change;
  *change.mutable_change() = sentence.change;
  proto::Sentence statement;
  statement.set_text(text);
  switch (sentence.verb) {
    case rbbs::Sentence::Verb::order: return command_at(tick, sentence.order);
    case rbbs::Sentence::Verb::command: return command_at(tick, sentence.command);
    case rbbs::Sentence::Verb::change: return command_at(tick, change);
    default: return command_at(tick, statement);
  }
}

/// Leaves out what a restore does not read, and what refers to the run's output files.
StoredRecord record_of(proto::Checkpoint checkpoint, std::uint32_t version) {
  proto::Checkpoint lean;
  lean.set_tick(checkpoint.tick());
  lean.set_run_id(checkpoint.run_id());
  lean.mutable_mail()->Swap(checkpoint.mutable_mail());
  for (proto::Snapshot& snapshot : *checkpoint.mutable_snapshots()) {
    snapshot.clear_fingerprints();
    snapshot.clear_totals();
    *lean.add_snapshots() = std::move(snapshot);
  }
  return {lean.SerializeAsString(), version};
}

/// `before` is said in each of the last windows, so that every kind of answer is still on its way
/// at the checkpoint. `after` goes into the journal.
SampleRun sample_of(const Path& scenario, Tick ticks, const Sentences& before,
                    const Sentences& after) {
  const proto::RunSpec spec = deploy::settings_for(source_directory() / scenario, {}).spec;
  const city::City city = city::build_city(spec);
  deploy::LocalCluster cluster(spec, city);
  for (const Tick window : {3, 2, 1}) {
    for (const std::string& text : before) {
      cluster.submit(command_for(ticks - window * proto::window_ticks,
                                 fmt::format(fmt::runtime(text), window)));
    }
  }
  cluster.set_up();
  for (Tick tick = 0; tick < ticks; ++tick) {
    cluster.step();
  }
  SampleRun run{{spec.SerializeAsString(), spec_format.version},
                {city::pack_city(city), city_format.version},
                record_of(cluster.checkpoint(), checkpoint_format.version)};
  for (const std::string& text : after) {
    proto::JournalEntry entry;
    entry.set_tick(ticks);
    *entry.mutable_command() = command_for(ticks, text);
    run.commands.push_back(entry.SerializeAsString());
  }
  return run;
}

SampleRun sample_of_0_1(const Path& directory) {
  const proto::RunFiles files{source_directory() / "tests/stored/0.1" / directory};
  const StoredRecord checkpoint = read_single_record(files.checkpoint(), checkpoint_format);
  return {read_single_record(files.spec(), spec_format),
          read_single_record(files.city(), city_format),
          record_of(proto::parse<proto::Checkpoint>(checkpoint.bytes), checkpoint.version)};
}

std::vector<SampleRun> make_sample_runs() {
  return {
      sample_of("tests/fuzz/samples/streets.toml", 830,
                {"add obstacle box{0} at 3{0}, -25 radius 1", "group Ana: go to 2{}, -15",
                 "If a woman has ticket{}, then she feels happy."},
                {"close \"Cross Street\"", "tag 20, -20 radius 5 as prefer",
                 "group Ben: take the bus to West", "add 2 people to crowd riders at the park"}),
      sample_of("tests/fuzz/samples/yard.toml", 280,
                {"create group G{0} of 2 at 2{0}, 27", "group G3: go to the green",
                 "group G2: use the bench", "place a kiosk named K{0} at {0}0, 48"},
                {"group Ring: go to the green in a line and talk for 1 s, then to 9, 9",
                 "group Eaters: follow person 1", "start event alarm at 9, 9 radius 9 for 1 s",
                 "set the speed of group Ring to 1.1", "place a shop named Corner at 24, 30",
                 "remove group Sitters", "split 1 from group Eaters as group H"}),
      sample_of("examples/lift.toml", 300, {}, {}), sample_of_0_1("run"),
      sample_of_0_1("at-checkpoint/run")};
}

}  // namespace

const std::vector<SampleRun>& sample_runs() {
  static std::vector<SampleRun> all;
  // A sweep forks, which other threads would not survive.
  if (all.empty()) with_threads(1, [] { all = make_sample_runs(); });
  return all;
}

ScratchRun::ScratchRun()
    : files{std::filesystem::temp_directory_path() / fmt::format("throng-fuzz-{}", getpid())} {
  std::filesystem::create_directories(files.directory);
  RecordWriter(files.spec(), spec_format).append("");
}

ScratchRun::~ScratchRun() {
  std::error_code ignored;
  std::filesystem::remove_all(files.directory, ignored);
}

}  // namespace throng::tests

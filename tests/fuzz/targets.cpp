#include "tests/fuzz/targets.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "city/model/city_file.h"
#include "controller/routing/message_router.h"
#include "controller/storage/journal.h"
#include "proto/crowd.pb.h"
#include "rbbs/answers/completion.h"
#include "rbbs/answers/explanation.h"
#include "tests/support/rule_test_world.h"

namespace throng::tests {
namespace {

constexpr const char* small_scenario =
    "[city]\nwalkable = 'POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))'\n"
    "[[place]]\nname = 'end'\narea = 'POLYGON ((7 7, 9 7, 9 9, 7 7))'\n"
    "[[crowd]]\nname = 'few'\npositions = [[1, 1], [2, 1]]\ngroup_size = 2\ngoal = 'end'\n";

const city::City& small_city() {
  static const city::City city = city::build_city(spec_of(small_scenario));
  return city;
}

/// A run directory with a spec and nothing else.
struct ScratchRun {
  ScratchRun() {
    std::filesystem::create_directories(files.directory);
    RecordWriter(files.spec(), spec_format).append("");
  }
  ScratchRun(const ScratchRun&) = delete;
  ScratchRun& operator=(const ScratchRun&) = delete;
  ~ScratchRun() {
    std::error_code ignored;
    std::filesystem::remove_all(files.directory, ignored);
  }

  proto::RunFiles files{std::filesystem::temp_directory_path() /
                        fmt::format("throng-fuzz-{}", getpid())};
};

/// The first byte says whether the rest is a whole file, or records, which a fuzzer could never
/// give the right hashes.
void write_input(const Path& path, FileFormat format, std::string_view input) {
  if (input.starts_with('F'))
    return File(path, O_WRONLY | O_CREAT | O_TRUNC).write(input.substr(1));
  RecordWriter(path, format).append(input.substr(std::min<std::size_t>(input.size(), 1)));
}

std::vector<std::string> seeds_for(FileFormat format, const std::string& record) {
  const ScratchRun run;
  write_input(run.files.trace(), format, "R" + record);
  return {"R" + record, "F" + read_file(run.files.trace())};
}

bool survives(const auto& parse) {
  try {
    return parse();
  } catch (const InputError&) {
    return false;
  }
}

/// What one connection sends: who it is, and its bytes.
using Conversation = std::vector<std::pair<std::uint8_t, std::string>>;

bool run_envelopes(std::string_view input) {
  return survives([&] {
    proto::EventLoop loop;
    controller::Trace trace;
    controller::MessageRouter router(loop, trace, std::chrono::seconds(1));
    router.open();
    for (const auto& [who, bytes] : from_bytes<Conversation>(input)) {
      router.receive(std::to_string(who % 3), static_cast<proto::Role>(who / 3 % 4), bytes);
    }
    return !router.registry().services().empty() && !router.has_requests_in_flight();
  });
}

std::vector<std::string> envelope_seeds() {
  proto::Register registration;
  registration.set_service("ECHO");
  registration.add_answers("x.Ask");
  proto::Envelope request = proto::wrap(proto::Done());
  request.set_type("x.Ask");
  request.set_id(7);
  request.set_key("once");
  proto::Envelope piece = proto::wrap(registration);
  piece.set_continues(true);
  proto::Envelope reply = proto::wrap(registration);
  reply.set_reply_to(1);
  return {to_bytes(Conversation{{0, proto::wrap(registration).SerializeAsString()},
                                {1, request.SerializeAsString()},
                                {2, request.SerializeAsString()},
                                {4, proto::wrap(proto::GetCensus()).SerializeAsString()},
                                {0, piece.SerializeAsString()},
                                {0, reply.SerializeAsString()}})};
}

bool run_journal(std::string_view input) {
  const ScratchRun run;
  write_input(run.files.journal(), journal_format, input);
  return survives([&] {
    const controller::StoredRun stored(run.files.directory);
    proto::EventLoop loop;
    return controller::Journal(loop, stored).find_command("once").has_value() &&
           !stored.pace().paused();
  });
}

std::vector<std::string> journal_seeds() {
  proto::JournalEntry entry;
  entry.set_tick(12);
  entry.set_key("once");
  entry.mutable_command()->set_type("x.Order");
  return seeds_for(journal_format, entry.SerializeAsString());
}

const proto::Checkpoint& small_checkpoint() {
  static const proto::Checkpoint checkpoint = [] {
    TestWorld world(small_scenario, small_city());
    world.say("start event alarm at 5, 5");
    world.step(80);
    return world.cluster.checkpoint();
  }();
  return checkpoint;
}

bool run_checkpoint(std::string_view input) {
  return survives([&] {
    // After an S comes CROWD's state and after an O the objects', which a checkpoint compresses.
    std::string state(input.substr(std::min<std::size_t>(input.size(), 1)));
    if (!input.starts_with('S') && !input.starts_with('O')) {
      const ScratchRun run;
      write_input(run.files.checkpoint(), checkpoint_format, input);
      const controller::StoredRun stored(run.files.directory);
      if (stored.checkpoint.snapshots().empty()) return false;
      state = decompress(stored.checkpoint.snapshots(0).state());
    }
    proto::Checkpoint saved = small_checkpoint();
    const char* service = input.starts_with('O') ? proto::object_service : proto::crowd_service;
    for (proto::Snapshot& snapshot : *saved.mutable_snapshots()) {
      if (snapshot.service() == service) snapshot.set_state(compress(state));
    }
    const deploy::LocalCluster restored(spec_of(small_scenario), small_city(), nullptr, saved);
    return true;
  });
}

std::vector<std::string> checkpoint_seeds() {
  const auto state_of = [](const std::string& service) {
    return std::ranges::find(small_checkpoint().snapshots(), service, &proto::Snapshot::service)
        ->state();
  };
  proto::Checkpoint checkpoint;
  checkpoint.add_snapshots()->set_state(state_of(proto::crowd_service));
  std::vector<std::string> seeds = seeds_for(checkpoint_format, checkpoint.SerializeAsString());
  seeds.push_back("S" + decompress(state_of(proto::crowd_service)));
  seeds.push_back("O" + decompress(state_of(proto::object_service)));
  return seeds;
}

bool run_city(std::string_view input) {
  const ScratchRun run;
  // After an S comes a city's fields, which in a file are compressed.
  write_input(run.files.city(), city_format,
              input.starts_with('S') ? "R" + compress(input.substr(1)) : std::string(input));
  return survives([&] {
    const std::string fields = to_bytes(city::load_city(run.files.city()));
    if (to_bytes(from_bytes<city::City>(fields)) != fields) std::abort();
    return true;
  });
}

std::vector<std::string> city_seeds() {
  std::vector<std::string> seeds = seeds_for(city_format, city::pack_city(small_city()));
  seeds.push_back("S" + to_blob(city_blob, small_city()));
  return seeds;
}

// What is understood must also run, be explained, and survive a checkpoint.
bool run_rules(std::string_view input) {
  return survives([&] {
    const std::string text = decode_text(input, "input");
    survives([&] { return rbbs::Completion(text).result().choices().empty(); });
    survives([&] { return rbbs::parse_sentence(text).is_question(); });
    RuleTestWorld world(text, small_scenario, small_city());
    world.run_for(20);
    world.restore_engine();
    world.run_for(10);
    for (const rbbs::Rule& rule : world.engine->rule_set().rules) {
      rbbs::explain_not_fired(*world.engine, rule, {});
    }
    return true;
  });
}

std::vector<std::string> rule_seeds() {
  return {
      "A fan is a kind of child.\nAt 8:00 am, create group G of 2 fans at \"end\" and group few-1 "
      "is a friend of group G.\n"
      "Start rule \"a long name, in the middle of which this seed is cut in two\": if a group has "
      "a friend, it phones its friend.\n"
      "  Rule b: after 1 s, it meets its friend at end.\n",
      "If more than 1 person is in end or not (object door is open), half of crowd few feel sad "
      "with a chance of 90%.\n"
      "Rule \"another long name, in the middle of which it is cut\": the bell causes every man who "
      "has to eat to go to 3, 4 quickly.\n"
      "Every 1 s, start event bell for 1 s; person 0 picks a pie.\n"};
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr std::array all{FuzzTarget{"envelopes", run_envelopes, envelope_seeds},
                                  FuzzTarget{"journal", run_journal, journal_seeds},
                                  FuzzTarget{"checkpoint", run_checkpoint, checkpoint_seeds},
                                  FuzzTarget{"city", run_city, city_seeds},
                                  FuzzTarget{"rules", run_rules, rule_seeds}};
  return all;
}

}  // namespace throng::tests

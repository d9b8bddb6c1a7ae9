#include "tests/fuzz/targets.h"

#include <fcntl.h>

#include "base/name_lookup.h"
#include "controller/routing/message_router.h"
#include "controller/storage/stored_run.h"
#include "proto/crowd.pb.h"
#include "rbbs/answers/completion.h"
#include "rbbs/answers/explanation.h"
#include "tests/fuzz/sample_runs.h"
#include "tests/fuzz/stored_targets.h"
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

/// What one connection sends: who it is, and its bytes.
using Conversation = std::vector<std::pair<std::uint8_t, std::string>>;

void run_envelopes(std::string_view input) {
  proto::EventLoop loop;
  controller::Trace trace;
  controller::MessageRouter router(loop, trace, std::chrono::seconds(1));
  router.open();
  for (const auto& [who, bytes] : from_bytes<Conversation>(input)) {
    router.receive(std::to_string(who % 3), static_cast<proto::Role>(who / 3 % 4), bytes);
  }
  if (router.registry().services().empty() || router.has_requests_in_flight())
    throw InputError("the conversation is incomplete");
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

void run_journal(std::string_view input) {
  const ScratchRun run;
  write_input(run.files.journal(), journal_format, input);
  const controller::StoredRun stored(run.files.directory);
  if (std::ranges::count(stored.journal, "once", &proto::JournalEntry::key) == 0 ||
      stored.pace().paused())
    throw InputError("the command is lost");
}

std::vector<std::string> journal_seeds() {
  proto::JournalEntry entry;
  entry.set_tick(12);
  entry.set_key("once");
  entry.mutable_command()->set_type("x.Order");
  return seeds_for(journal_format, entry.SerializeAsString());
}

void despite_refusal(const std::function<void()>& parse) try {
  parse();
} catch (const InputError&) {
  return;
}

// What is understood must also run, be explained, and survive a checkpoint.
void run_rules(std::string_view input) {
  const std::string text = decode_text(input, "input");
  despite_refusal([&] { rbbs::Completion(text).result(); });
  despite_refusal([&] { rbbs::parse_sentence(text); });
  RuleTestWorld world(text, small_scenario, small_city());
  world.run_for(20);
  world.restore_engine();
  world.run_for(10);
  for (const rbbs::Rule& rule : world.engine->rule_set().rules) {
    rbbs::explain_not_fired(*world.engine, rule, {});
  }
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
  static const std::vector<FuzzTarget> all = [] {
    std::vector<FuzzTarget> targets = stored_targets();
    targets.insert(targets.end(), {{"envelopes", run_envelopes, envelope_seeds},
                                   {"journal", run_journal, journal_seeds},
                                   {"rules", run_rules, rule_seeds}});
    return targets;
  }();
  return all;
}

const FuzzTarget& fuzz_target(std::string_view name) {
  return fuzz_targets()[require_index(fuzz_targets(), name, "fuzz target")];
}

}  // namespace throng::tests

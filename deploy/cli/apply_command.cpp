#include "deploy/cli/apply_command.h"

#include <fmt/format.h>

#include <iostream>

#include "base/text.h"
#include "base/time.h"
#include "deploy/cli/scenario_diff.h"
#include "proto/limits.h"
#include "proto/rbbs.pb.h"
#include "proto/transport/connection.h"
#include "proto/transport/discovery.h"

namespace throng::deploy {
namespace {

/// Updates its digest of the run after each accepted edit, so that a refusal leaves it accurate.
class ScenarioApplier {
 public:
  ScenarioApplier(const proto::RunSpec& run, const proto::Address& address)
      : run_(run),
        wanted_(digest_of(run)),
        connection_(loop_, address, std::chrono::seconds(5), proto::Connection::OnLoss::reconnect) {
    connection_.ask_and_wait<proto::ClockStatus>(proto::AwaitStart());
    initial_ = digest_of(connection_.ask_and_wait<proto::Welcome>(proto::Join()).run());
    current_ = connection_.ask_and_wait<proto::RunSpec>(proto::GetNotedScenario());
    if (current_.ByteSizeLong() == 0) current_ = initial_;
  }

  int apply() {
    constexpr int exit_partly_applied = 3;
    const auto restart_edits = edits_needing_restart(initial_, current_, wanted_);
    apply_files();
    // Coordinates from one city are meaningless in another.
    if (std::ranges::count(restart_edits, "the city") == 0) {
      apply_objects();
      apply_city_changes();
      apply_crowd_settings();
    }
    await_effect();
    if (!applied_.empty()) std::cout << fmt::format("Applied: {}.\n", fmt::join(applied_, ", "));
    if (!restart_edits.empty())
      refusals_.push_back(fmt::format("{} changes {}", proto::restart_required_text,
                                      fmt::join(restart_edits, "; ")));
    const std::string refused = fmt::to_string(fmt::join(refusals_, "\n"));
    if (refused.find(proto::restart_required_text) != std::string::npos) {
      std::cerr << fmt::format("throng: {}\n", printable(refused));
      return exit_partly_applied;
    }
    if (!refusals_.empty()) throw InputError("{}", refused);
    if (applied_.empty()) std::cout << "The run is up to date.\n";
    return 0;
  }

 private:
  /// Returns whether the request was accepted. `subject` is the prefix for an error message.
  template <class Reply = proto::ClockStatus>
  bool send(const proto::Message& request, const char* what, const std::string& subject = "") {
    try {
      if (request.ByteSizeLong() > proto::max_request_bytes)
        throw InputError("{} takes over {} MiB", proto::restart_required_text,
                         proto::max_request_bytes >> 20);
      pending_tick_ = connection_.ask_and_wait<Reply>(request).tick();
    } catch (const InputError& error) {
      refusals_.push_back(fmt::format("{}: {}", subject.empty() ? what : subject, error.what()));
      return false;
    }
    if (std::ranges::count(applied_, what) == 0) applied_.emplace_back(what);
    return true;
  }

  /// Waits until the commands that were sent have taken effect. A paused run is stepped for this.
  void await_effect() {
    // The digest is journalled first, so that a branch with the commands also has the digest.
    if (pending_tick_) {
      proto::NoteScenario note;
      *note.mutable_scenario() = current_;
      connection_.ask_and_wait<proto::ClockStatus>(note);
    }
    while (pending_tick_) {
      const auto clock = connection_.ask_and_wait<proto::ClockStatus>(proto::GetClock());
      if (clock.tick() > *pending_tick_ || clock.ended()) {
        pending_tick_.reset();
      } else if (clock.paused()) {
        proto::Step step;
        step.set_ticks(1);
        connection_.ask_and_wait<proto::ClockStatus>(step);
      } else {
        loop_.run_for(std::chrono::milliseconds(10));
      }
    }
  }

  void apply_files() {
    if (const auto minds = revised_minds(current_, run_); minds && send(*minds, "minds"))
      *current_.mutable_mind_files() = wanted_.mind_files();
    if (const auto kinds = revised_kinds(current_, run_); kinds && send(*kinds, "kinds of objects"))
      *current_.mutable_object_files() = with_retained_kinds(wanted_, current_).object_files();
    for (int index = 0; index < run_.rule_files_size(); ++index) {
      const proto::RuleFile& digest = wanted_.rule_files(index);
      auto& known = *current_.mutable_rule_files();
      if (is_in_list(digest, known) || !send<proto::Answer>(run_.rule_files(index), "rules"))
        continue;
      const auto earlier = std::ranges::find(known, digest.path(), &proto::RuleFile::path);
      (earlier == known.end() ? *known.Add() : *earlier) = digest;
    }
  }

  void remove_from_digest(const proto::ObjectCommand& undo) {
    const std::string name = fold(undo.object());
    erase_messages(*current_.mutable_object_commands(), [&](const auto& item) {
      const proto::ObjectCommand& applied = item.command();
      if (item.at() > 0) return false;
      if (undo.has_remove())
        return fold(applied.object()) == name || fold(applied.connect().to_object()) == name;
      return fold(applied.object()) == name &&
             is_in_list(applied.connect(), std::array{undo.disconnect()});
    });
  }

  void apply_objects() {
    const EditSteps<proto::ObjectCommand> steps = object_steps(current_, wanted_);
    for (const proto::ObjectCommand& command : steps.to_undo) {
      // A refusal means that the object or wire has already been removed in some other way.
      if (!send(command, "objects", command.object())) refusals_.pop_back();
      remove_from_digest(command);
    }
    if (!steps.to_apply.empty()) await_effect();
    for (const proto::ObjectCommand& command : steps.to_apply) {
      if (!send(command, "objects", command.object())) continue;
      *current_.add_object_commands()->mutable_command() = command;
      for (const proto::Building& building : wanted_.buildings()) {
        if (command.has_place() && building.name() == command.object())
          *current_.add_buildings() = building;
      }
    }
  }

  void apply_city_changes() {
    const auto make = [&](const proto::Change& change) {
      proto::MakeChange request;
      *request.mutable_change() = change;
      return send(request, "the ground", change.name());
    };
    const EditSteps<proto::Change> steps = change_steps(current_, wanted_);
    auto& applied = *current_.mutable_changes();
    for (const proto::Change& undo : steps.to_undo) {
      if (!make(undo)) refusals_.pop_back();
      erase_messages(applied, [&](const proto::Change& item) {
        return item.at() == 0 && item.kind() == undo.kind() && item.name() == undo.name();
      });
    }
    if (!steps.to_undo.empty()) await_effect();
    for (const proto::Change& change : steps.to_apply) {
      if (make(change)) *applied.Add() = change;
    }
  }

  void apply_crowd_settings() {
    for (const proto::Order& order : crowd_orders(current_, wanted_)) {
      const std::string& name = order.who().crowd();
      if (order.set().has_mind() || !order.set().attributes().empty()) await_effect();
      if (!send(order, "crowds' settings", "crowd " + name)) continue;
      proto::Settings& settings =
          *std::ranges::find(*current_.mutable_crowds(), name, &proto::CrowdSpec::name)
               ->mutable_instructions()
               ->mutable_settings();
      for (const auto* field : fields_set_in(order.set())) {
        proto::Settings::GetReflection()->ClearField(&settings, field);
      }
      settings.MergeFrom(order.set());
    }
  }

  const proto::RunSpec& run_;
  /// Digests of the edited scenario, of the run as it began, and of the run with all edits so far.
  proto::RunSpec wanted_, initial_, current_;
  proto::EventLoop loop_;
  proto::Connection connection_;
  /// The tick of the last command, until that command has taken effect.
  std::optional<Tick> pending_tick_;
  std::vector<std::string> applied_, refusals_;
};

}  // namespace

int apply_scenario(const proto::RunSpec& wanted, const std::string& connect, const Path& key) {
  if (!connect.empty()) proto::is_running_in(connect);
  return ScenarioApplier(wanted, proto::find_address(connect, key)).apply();
}

}  // namespace throng::deploy

#include "deploy/apply.h"

#include <fmt/format.h>

#include <iostream>

#include "base/text.h"
#include "base/time.h"
#include "deploy/differences.h"
#include "proto/connection.h"
#include "proto/discovery.h"
#include "proto/limits.h"
#include "proto/rbbs.pb.h"

namespace throng::deploy {
namespace {

/// Updates its digest of the run after each accepted edit, so that a refusal leaves it accurate.
class Application {
 public:
  Application(const proto::RunSpec& run, const proto::Address& address)
      : run_(run),
        wanted_(digest_of(run)),
        connection_(loop_, address, std::chrono::seconds(5), proto::Connection::OnLoss::reconnect) {
    connection_.ask_and_wait<proto::ClockStatus>(proto::AwaitStart());
    first_ = digest_of(connection_.ask_and_wait<proto::Welcome>(proto::Join()).run());
    had_ = connection_.ask_and_wait<proto::RunSpec>(proto::GetNotedScenario());
    if (had_.ByteSizeLong() == 0) had_ = first_;
  }

  Applied carry_out() {
    const std::vector<std::string> left = what_needs_a_restart(first_, had_, wanted_);
    revise_files();
    // Coordinates from one city are meaningless in another.
    if (std::ranges::count(left, "the city") == 0) {
      rearrange_objects();
      change_the_city();
      instruct_crowds();
    }
    await_effect();
    if (!done_.empty()) std::cout << fmt::format("Applied: {}.\n", fmt::join(done_, ", "));
    if (!left.empty())
      refusals_.push_back(
          fmt::format("{} changes {}", proto::only_a_restart, fmt::join(left, "; ")));
    if (std::ranges::any_of(refusals_, [](const std::string& any) {
          return any.find(proto::only_a_restart) != std::string::npos;
        })) {
      std::cerr << fmt::format("throng: {}\n",
                               printable(fmt::to_string(fmt::join(refusals_, "\n"))));
      return Applied::in_part;
    }
    if (!refusals_.empty()) throw InputError("{}", fmt::join(refusals_, "\n"));
    if (done_.empty()) std::cout << "The run is up to date.\n";
    return Applied::wholly;
  }

 private:
  /// Returns whether the request was accepted. `subject` is the prefix for an error message.
  template <class Reply = proto::ClockStatus>
  bool send(const proto::Message& request, const char* what, const std::string& subject = "") {
    try {
      if (request.ByteSizeLong() > proto::largest_request)
        throw InputError("{} takes over {} MiB", proto::only_a_restart,
                         proto::largest_request >> 20);
      stamp_ = connection_.ask_and_wait<Reply>(request).tick();
    } catch (const InputError& error) {
      refusals_.push_back(fmt::format("{}: {}", subject.empty() ? what : subject, error.what()));
      return false;
    }
    if (std::ranges::count(done_, what) == 0) done_.emplace_back(what);
    return true;
  }

  /// Waits until the commands that were sent have taken effect. A paused run is stepped for this.
  void await_effect() {
    // The digest is journalled first, so that a branch with the commands also has the digest.
    if (stamp_) {
      proto::NoteScenario note;
      *note.mutable_scenario() = had_;
      connection_.ask_and_wait<proto::ClockStatus>(note);
    }
    while (stamp_) {
      const auto clock = connection_.ask_and_wait<proto::ClockStatus>(proto::GetClock());
      if (clock.tick() > *stamp_ || clock.ended()) {
        stamp_.reset();
      } else if (clock.paused()) {
        proto::Step step;
        step.set_ticks(1);
        connection_.ask_and_wait<proto::ClockStatus>(step);
      } else {
        loop_.run_for(std::chrono::milliseconds(10));
      }
    }
  }

  void revise_files() {
    if (const auto minds = revised_minds(had_, run_); minds && send(*minds, "minds"))
      *had_.mutable_mind_files() = wanted_.mind_files();
    if (const auto kinds = revised_kinds(had_, run_); kinds && send(*kinds, "kinds of objects"))
      *had_.mutable_object_files() = with_kinds_that_stay(wanted_, had_).object_files();
    for (int index = 0; index < run_.rule_files_size(); ++index) {
      const proto::RuleFile& digest = wanted_.rule_files(index);
      auto& known = *had_.mutable_rule_files();
      if (is_among(digest, known) || !send<proto::Answer>(run_.rule_files(index), "rules"))
        continue;
      const auto earlier = std::ranges::find(known, digest.path(), &proto::RuleFile::path);
      (earlier == known.end() ? *known.Add() : *earlier) = digest;
    }
  }

  void forget(const proto::ObjectCommand& undoing) {
    const auto is_gone = [&,
                          name = fold(undoing.object())](const proto::ScheduledObjectCommand& any) {
      const proto::ObjectCommand& made = any.command();
      if (any.at() > 0) return false;
      if (undoing.has_remove())
        return fold(made.object()) == name || fold(made.connect().to_object()) == name;
      return fold(made.object()) == name &&
             is_among(made.connect(), std::array{undoing.disconnect()});
    };
    auto& commands = *had_.mutable_object_commands();
    commands.erase(std::remove_if(commands.begin(), commands.end(), is_gone), commands.end());
  }

  void rearrange_objects() {
    const Steps<proto::ObjectCommand> steps = object_steps(had_, wanted_);
    for (const proto::ObjectCommand& command : steps.undoing) {
      // A refusal means that the object or wire has already been removed in some other way.
      if (!send(command, "objects", command.object())) refusals_.pop_back();
      forget(command);
    }
    if (!steps.doing.empty()) await_effect();
    for (const proto::ObjectCommand& command : steps.doing) {
      if (!send(command, "objects", command.object())) continue;
      *had_.add_object_commands()->mutable_command() = command;
      for (const proto::Building& building : wanted_.buildings()) {
        if (command.has_place() && building.name() == command.object())
          *had_.add_buildings() = building;
      }
    }
  }

  void change_the_city() {
    const auto make = [&](const proto::Change& change) {
      proto::MakeChange request;
      *request.mutable_change() = change;
      return send(request, "the ground", change.name());
    };
    const Steps<proto::Change> steps = change_steps(had_, wanted_);
    auto& made = *had_.mutable_changes();
    for (const proto::Change& lifting : steps.undoing) {
      if (!make(lifting)) refusals_.pop_back();
      const auto is_lifted = [&](const proto::Change& any) {
        return any.at() == 0 && any.kind() == lifting.kind() && any.name() == lifting.name();
      };
      made.erase(std::remove_if(made.begin(), made.end(), is_lifted), made.end());
    }
    if (!steps.undoing.empty()) await_effect();
    for (const proto::Change& change : steps.doing) {
      if (make(change)) *made.Add() = change;
    }
  }

  void instruct_crowds() {
    for (const proto::Order& order : crowd_orders(had_, wanted_)) {
      const std::string& name = order.who().crowd();
      if (order.set().has_mind() || !order.set().attributes().empty()) await_effect();
      if (!send(order, "crowds' settings", "crowd " + name)) continue;
      proto::Settings& settings =
          *std::ranges::find(*had_.mutable_crowds(), name, &proto::CrowdSpec::name)
               ->mutable_instructions()
               ->mutable_settings();
      std::vector<const google::protobuf::FieldDescriptor*> given;
      proto::Settings::GetReflection()->ListFields(order.set(), &given);
      for (const auto* field : given) {
        proto::Settings::GetReflection()->ClearField(&settings, field);
      }
      settings.MergeFrom(order.set());
    }
  }

  const proto::RunSpec& run_;
  /// Digests of the edited scenario, of the run as it began, and of the run with all edits so far.
  proto::RunSpec wanted_, first_, had_;
  proto::EventLoop loop_;
  proto::Connection connection_;
  /// The tick of the last command, until that command has taken effect.
  std::optional<Tick> stamp_;
  std::vector<std::string> done_, refusals_;
};

}  // namespace

Applied apply_scenario(const proto::RunSpec& wanted, const std::string& connect, const Path& key) {
  if (!connect.empty()) proto::is_running_in(connect);
  return Application(wanted, proto::find_address(connect, key)).carry_out();
}

}  // namespace throng::deploy

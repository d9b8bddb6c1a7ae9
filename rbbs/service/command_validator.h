#pragma once

#include "rbbs/engine/engine.h"
#include "rbbs/service/place_directory.h"
#include "rbbs/service/request.h"

namespace throng::rbbs {

/// Checks each command that would change the world, and submits it to the controller's journal. An
/// accepted command takes effect later, so the validator tracks pending ones for further checks.
/// None of this is simulation state.
class CommandValidator {
 public:
  /// `library` is the engine's library at the start of the run, or after a restore.
  CommandValidator(proto::Service& service, const PlaceDirectory& directory, RuleLibrary library);

  /// Each overload either throws InputError or ensures that the request is answered.
  void accept(const proto::Sentence& message, const Sentence& sentence, const Request& request);
  void accept(const proto::RuleFile& file, const Request& request);

  /// Records a command that bypassed accept(): a rule's order, or another service's sentence.
  void record(const proto::Order& order);
  void record(const Statement& statement);
  /// Removes the timed orders that the engine has removed from its own library.
  void remove_spent(std::multiset<std::string> texts);

  /// These two include every accepted statement, even if the engine does not have it yet.
  const RuleLibrary& library() const { return library_; }
  const RuleSet& rule_set() const { return rule_set_; }
  /// Returns where a pending group will be created, if that is known.
  std::optional<proto::Point> pending_start_of(const std::string& name) const;

 private:
  struct NewGroup {
    proto::Spot start;
    /// From this tick on, CROWD has had the order.
    Tick pending_until = 0;
  };
  /// Whether the last accepted city change of some name applied or lifted it, and when.
  struct PendingChange {
    bool is_in_force = false;
    Tick tick = 0;
  };
  using Continuation = std::function<void()>;

  void set_library(RuleLibrary library);
  void check(const std::shared_ptr<const Rule>& one_shot, std::size_t action,
             const Request& request, const Continuation& then);
  void check(const RuleAction& action, const Request& request, const Continuation& then);
  void check(const proto::Order& order, const Request& request, const Continuation& then);
  void check(const proto::Change& change, const Request& request, const Continuation& then);
  void replay(const proto::Post& command);
  /// These two take the tick at which the command was accepted.
  void add_pending(const proto::Order& order, Tick tick);
  void add_pending(const proto::Change& change, Tick tick);
  /// Returns null unless the group's creation has been accepted and may not have reached CROWD.
  const NewGroup* pending_group(const std::string& name) const;
  void remove_settled();
  static void submit(const proto::Message& command, const proto::Answer& answer,
                     const Request& request);

  proto::Service& service_;
  const PlaceDirectory& directory_;
  RuleLibrary library_;
  Vocabulary vocabulary_;
  RuleSet rule_set_;
  /// The groups whose creation was accepted lately, by folded name.
  std::map<std::string, NewGroup> new_groups_;
  std::map<std::pair<proto::Change::Kind, std::string>, PendingChange> pending_changes_;
  /// The size of those two maps at which their settled entries are next removed.
  std::size_t remove_settled_at_ = 0;
  /// Until this tick, CROWD may not have received an accepted order that gives people minds.
  Tick minds_pending_until_ = 0;
};

}  // namespace throng::rbbs

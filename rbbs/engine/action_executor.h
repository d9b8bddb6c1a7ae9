#pragma once

#include <variant>

#include "base/log_event.h"
#include "rbbs/engine/condition_evaluator.h"
#include "rbbs/engine/engine_state.h"

namespace throng::rbbs {

/// The engine's output, which the service collects and sends on.
struct Outbox {
  using Post = std::variant<proto::Order, proto::ObjectCommand, proto::Change, proto::Interests,
                            proto::ObjectInterests>;

  std::vector<Post> posts;
  std::vector<LogEvent> events;
  /// The texts of the timed orders that have run, and have been removed from the library.
  std::multiset<std::string> spent_orders;
};

/// Executes the actions of the rules that fire in one tick, and reports on those rules.
class ActionExecutor {
 public:
  ActionExecutor(FactBase& fact_base, const ConditionEvaluator& evaluator, const PlaceNames& places,
                 EngineState& state, Outbox& outbox)
      : fact_base_(fact_base),
        evaluator_(evaluator),
        places_(places),
        state_(state),
        outbox_(outbox) {}

  /// Runs the job's remaining actions. Returns false if one of them has to wait for a group that
  /// CROWD has not reported yet. A failure becomes a `refused` event.
  bool run(Job& job, const Rule& rule);
  void report_firing(const Rule& rule, Subject subject);
  /// Emits an event of that type about something that went wrong with the rule.
  void report(const char* type, Subject subject, const Rule& rule, std::string why);

 private:
  /// One action of one firing.
  struct Invocation {
    const RuleAction& action;
    const Rule& rule;
    Origin origin;
    std::vector<Subject> actors;
    std::vector<Subject> others;
  };

  /// Returns the subjects that the action affected.
  std::vector<Subject> perform(const RuleAction& action, const Rule& rule, const Binding& binding);
  std::vector<Subject> select_subjects(const Noun& noun, const Rule& rule,
                                       const Binding& binding) const;
  std::vector<Subject> merge_whole_groups(const std::vector<Subject>& subjects) const;
  proto::Who address_of(Subject subject) const;
  void issue_order(const Invocation& invocation);
  void send(proto::Order order, const Noun& noun, const std::vector<Subject>& subjects,
            const Invocation& invocation);
  bool is_overruled(Subject subject, const Rule& rule);
  void set_fact(const Invocation& invocation);
  /// Sends the mood to each of the subject's people whose mind ties that mood to an attribute.
  void send_mood_to_minds(Subject subject, const Trait& mood, bool holds);
  void transfer(const Invocation& invocation);
  void meet(const Invocation& invocation);
  void phone(const Invocation& invocation);

  FactBase& fact_base_;
  const ConditionEvaluator& evaluator_;
  const PlaceNames& places_;
  EngineState& state_;
  Outbox& outbox_;
  /// For each person who was sent somewhere in this tick, the root of the rule that sent them.
  std::map<PersonId, Rule::Index> sent_by_rule_;
};

}  // namespace throng::rbbs

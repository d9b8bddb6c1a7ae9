#pragma once

#include "crowd/plans/plan_executor.h"

namespace throng::crowd {

/// Applies plans and settings to people, and decides which plan run controls each. An order bids
/// for its people in the arbiter, and whoever has no bid follows their group's routine.
class Guidance {
 public:
  Guidance(CrowdContext& context, PlanExecutor& executor)
      : context_(context), executor_(executor) {}

  void guide(const Subject& subject, Plan plan);
  void take_over(const Subject& subject);
  void release(const Subject& subject);
  bool is_taken_over(PersonId person) const { return taken_over_.contains(person); }
  /// Merges the settings into the subject's own, and applies them. Passing none clears its own.
  void change_settings(const Subject& subject, const std::optional<BehaviourSettings>& settings);
  /// Gives a person the walk options and the mind of their settings. `changed` holds the settings
  /// that have changed. It is null when the person joins a group.
  void apply_settings(PersonId person, const BehaviourSettings* changed = nullptr);
  void bid_for_order(PersonId person, PartyId run);

  /// Assigns each person whose highest bid has changed to that bid's plan run.
  void arbitrate();
  void reassign(PersonId person);

  void forget(std::span<const PersonId> people) {
    std::ranges::for_each(people, [&](PersonId person) { taken_over_.erase(person); });
  }

  THRONG_FIELDS(taken_over_);

 private:
  void guide_group(GroupId id, const Plan& plan);
  void change_own_settings(const Subject& subject,
                           const std::optional<BehaviourSettings>& settings);
  /// Bids with the plan in the person's own settings, in place of any earlier one.
  void start_own_plan(PersonId person);
  /// Ends a reaction that has outlasted its incident.
  void withdraw_gave_up_bid(PersonId person);
  /// Withdraws the bids with that motive. Returns the run of one that was for this person alone.
  PartyId withdraw_bids(PersonId person, Motive motive);
  GroupId group_of(PersonId person) const { return context_.person(person).group; }

  CrowdContext& context_;
  Roster& roster_ = context_.roster;
  agentlib::Arbiter& arbiter_ = context_.arbiter;
  mind::Minds& minds_ = context_.minds;
  PlanExecutor& executor_;
  std::set<PersonId> taken_over_;
};

}  // namespace throng::crowd

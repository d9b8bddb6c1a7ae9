#pragma once

#include "crowd/plans/plan_executor.h"

namespace throng::crowd {

/// Executes minds' errands. Each mind that walks has one plan run, which bids in the arbiter for as
/// long as the mind wants to move the body.
class MindLocomotion final : public mind::Locomotion {
 public:
  MindLocomotion(CrowdContext& context, PlanExecutor& executor)
      : context_(context), executor_(executor) {}

  mind::ExternalClaim claim_on(PersonId person) const override;
  void start_errand(PersonId person, const mind::Errand& errand, float loudness) override;
  void set_loudness(PersonId person, float loudness) override;
  void set_pose(PersonId person, agentlib::Pose pose) override {
    context_.walking.set_pose(person, pose);
  }
  void release(PersonId person) override;

  void forget(std::span<const PersonId> people);
  /// Appends the runs that minds hold on to.
  void list_runs(std::vector<PartyId>& runs) const;
  void validate() const;

  THRONG_FIELDS(runs_);

 private:
  struct MindRuns {
    PartyId own_run;
    /// The person's own run or a companion's. Invalid while the mind has no errand.
    PartyId current_run;
    float loudness = 0;
    /// Other members of the group may join the errand.
    bool is_shared = false;

    THRONG_FIELDS(own_run, current_run, loudness, is_shared);
  };

  /// Whether the person is inside the building that the errand leads to.
  bool is_at_destination(PersonId person, const mind::Errand& errand) const;
  /// The run of a nearby companion who is just starting the same errand, or an invalid id.
  PartyId plan_run_to_join(PersonId person, const mind::Errand& errand) const;
  /// If companions have joined the person's run, one of them becomes its owner.
  void leave_companions(PersonId person);

  CrowdContext& context_;
  PlanExecutor& executor_;
  SparseTable<PersonId, MindRuns> runs_;
};

}  // namespace throng::crowd

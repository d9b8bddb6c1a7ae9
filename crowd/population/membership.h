#pragma once

#include "crowd/plans/guidance.h"
#include "crowd/population/spawner.h"

namespace throng::crowd {

/// Gives new people their settings and plan runs, lets them in when due, and moves them between
/// groups.
class Membership {
 public:
  Membership(CrowdContext& context, PlanExecutor& executor, Guidance& guidance)
      : context_(context), executor_(executor), guidance_(guidance) {}

  /// Call once for each new group, with the tick at which it enters the world if that is later.
  void activate(GroupId id, Tick due = 0);
  void activate(std::span<const Spawner::SpawnedGroup> spawned);
  /// For a new member of a group that is already active.
  void activate(PersonId person);
  void admit_due_groups();
  /// Moves the last `count` members to a new group.
  void split(GroupId id, std::uint32_t count, const std::string& name);
  void merge(GroupId id, GroupId into);

  void forget_removed_groups();

  void validate() const;
  THRONG_FIELDS(pending_entries_);

 private:
  void transfer(const std::vector<PersonId>& people, GroupId from, GroupId to);

  CrowdContext& context_;
  Roster& roster_ = context_.roster;
  PlanExecutor& executor_;
  Guidance& guidance_;
  std::set<std::pair<Tick, GroupId>> pending_entries_;
};

}  // namespace throng::crowd

#pragma once

#include "crowd/plans/guidance.h"

namespace throng::crowd {

/// Gives a person the walk options and the mind of their settings. `changed` holds the settings
/// that have changed. It is null when the person joins a group.
void apply_settings(const CrowdContext& context, PersonId person,
                    const BehaviourSettings* changed = nullptr);

/// Merges the settings into the subject's own, and applies them. Passing none clears its own.
void change_settings(const Subject& subject, const std::optional<BehaviourSettings>& settings,
                     CrowdContext& context, PlanExecutor& executor, Guidance& guidance);

}  // namespace throng::crowd

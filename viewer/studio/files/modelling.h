// What the workshop does with a kind of object, beyond single keys.
#pragma once

#include "viewer/studio/files/project.h"

namespace throng::studio {

/// A scenario of open ground, with one such object at 0, 0 that faces east and is named `model`.
std::string trial_scenario(const Item& item, const smartobjects::Kind& kind,
                           const Project& project);

/// How far from its origin it reaches on the ground.
float reach_of(const smartobjects::Kind& kind);

/// What has a new group of that name try it in that scenario.
std::vector<std::string> trial_sentences(const smartobjects::Kind& kind, const std::string& group);

enum class Use : std::uint8_t { chosen, passed_through };

/// Adds a behaviour, and writes its plan: the user makes each gesture, and each command runs and
/// then goes back.
void add_plan(const Item& item, const smartobjects::Kind& kind, Use use, Project& project);

/// Gives it the parts of another kind instead of its own. Those with files are left out.
void take_look(Document& document, const Item& other, const smartobjects::Kind& others_kind);

}  // namespace throng::studio

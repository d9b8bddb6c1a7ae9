// The workshop's operations on an object kind that go beyond setting one key.
#pragma once

#include "viewer/studio/files/project.h"

namespace throng::studio {

/// Returns a scenario of open ground with one such object, named `model`, at 0, 0 facing east.
std::string test_scenario(const Item& item, const smartobjects::Kind& kind, const Project& project);

/// Returns how far the kind's parts extend from its origin along x or y, in metres.
float extent_of(const smartobjects::Kind& kind);

/// Returns sentences that create `group` in the test scenario and make it use the object.
std::vector<std::string> test_sentences(const smartobjects::Kind& kind, const std::string& group);

enum class UseMode : std::uint8_t { chosen, passed_through };

/// Adds a behaviour and a script for it, in which the user makes each gesture and each command is
/// run and then reversed.
void add_plan(const Item& item, const smartobjects::Kind& kind, UseMode use, Project& project);

/// Replaces the document's parts with another kind's. Meshes and texture files are left out.
void copy_parts(TomlDocument& document, const Item& other, const smartobjects::Kind& other_kind);

}  // namespace throng::studio

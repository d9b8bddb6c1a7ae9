// Finds the differences between two versions of a scenario.
#pragma once

#include <algorithm>
#include <optional>

#include "proto/message.h"
#include "proto/revisions.h"

namespace throng::deploy {

using proto::RunSpec;

/// Returns a run's settings in the form in which they are compared: file contents become hashes,
/// and source locations are removed.
RunSpec digest_of(RunSpec run);

/// `current` is a digest, and `run` is not. Both functions return nullopt if nothing differs.
std::optional<proto::ReviseMinds> revised_minds(const RunSpec& current, const RunSpec& run);
std::optional<proto::ReviseKinds> revised_kinds(const RunSpec& current, const RunSpec& run);

// The remaining functions take digests only.

/// Adds the object kinds that `wanted` lacks, because a run never loses a kind.
RunSpec with_retained_kinds(RunSpec wanted, const RunSpec& current);

/// The commands that undo old edits, and the commands to apply afterwards.
template <class Command>
struct EditSteps {
  std::vector<Command> to_undo;
  std::vector<Command> to_apply;
};

/// Covers the named objects and the wires that exist from the start.
EditSteps<proto::ObjectCommand> object_steps(const RunSpec& current, const RunSpec& wanted);
/// Covers the changes to the city that apply from the start.
EditSteps<proto::Change> change_steps(const RunSpec& current, const RunSpec& wanted);
/// Returns orders that update the settings of the crowds that the run began with.
std::vector<proto::Order> crowd_orders(const RunSpec& current, const RunSpec& wanted);

/// Lists the edits in `wanted` that cannot be applied while running. The run began as `initial`,
/// and has since been updated to `current`.
std::vector<std::string> edits_needing_restart(const RunSpec& initial, const RunSpec& current,
                                               const RunSpec& wanted);

std::vector<const google::protobuf::FieldDescriptor*> fields_set_in(
    const google::protobuf::Message& message);

void erase_messages(auto& list, auto&& is_gone) {
  list.erase(std::remove_if(list.begin(), list.end(), is_gone), list.end());
}

/// Returns whether the list holds an equal message.
bool is_in_list(const proto::Message& one, const auto& list) {
  return std::ranges::any_of(list, [bytes = one.SerializeAsString()](const proto::Message& item) {
    return item.SerializeAsString() == bytes;
  });
}

}  // namespace throng::deploy

// What has been edited between two readings of a scenario.
#pragma once

#include <algorithm>
#include <optional>

#include "proto/message.h"
#include "proto/revisions.h"

namespace throng::deploy {

/// A run's settings in the form in which they are compared: with hashes for files, and without the
/// lines that things stood in.
proto::RunSpec digest_of(proto::RunSpec run);

/// `had` is a digest. Each gives nothing if there is no difference.
std::optional<proto::ReviseMinds> revised_minds(const proto::RunSpec& had,
                                                const proto::RunSpec& run);
std::optional<proto::ReviseKinds> revised_kinds(const proto::RunSpec& had,
                                                const proto::RunSpec& run);

// The rest is for two digests.

/// A run never loses a kind of object.
proto::RunSpec with_kinds_that_stay(proto::RunSpec wanted, const proto::RunSpec& had);

/// What is to go, and then what is to come.
template <class Command>
struct Steps {
  std::vector<Command> undoing;
  std::vector<Command> doing;
};

/// Of the named objects and the wires that stand from the start.
Steps<proto::ObjectCommand> object_steps(const proto::RunSpec& had, const proto::RunSpec& wanted);
/// Of the changes to the city that hold from the start.
Steps<proto::Change> change_steps(const proto::RunSpec& had, const proto::RunSpec& wanted);
/// For the settings of the crowds that the run began with.
std::vector<proto::Order> crowd_orders(const proto::RunSpec& had, const proto::RunSpec& wanted);

/// What a run that began as `first`, and has been brought in line with `had`, cannot take on its
/// way.
std::vector<std::string> what_needs_a_restart(const proto::RunSpec& first,
                                              const proto::RunSpec& had,
                                              const proto::RunSpec& wanted);

/// Whether there is one like it in the list.
bool is_among(const proto::Message& one, const auto& list) {
  return std::ranges::any_of(list, [bytes = one.SerializeAsString()](const proto::Message& any) {
    return any.SerializeAsString() == bytes;
  });
}

}  // namespace throng::deploy

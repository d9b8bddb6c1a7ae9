#pragma once

#include "crowd/crowds.h"
#include "proto/crowd.pb.h"

namespace throng::crowd {

/// The position and activity of a person, or of the first member of a group or crowd.
proto::Whereabouts whereabouts_of(const proto::Who& who, const Crowds& crowds);

proto::GroupList list_groups(const proto::ListGroups& request, const Roster& roster);

}  // namespace throng::crowd

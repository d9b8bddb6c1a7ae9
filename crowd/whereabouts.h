#pragma once

#include "crowd/crowds.h"
#include "proto/crowd.pb.h"

namespace throng::crowd {

/// Where somebody, or the first member of a group or crowd, is and what they are about.
proto::Whereabouts whereabouts_of(const proto::Who& who, const Crowds& crowds);

proto::GroupList groups_called(const proto::ListGroups& request, const Roster& roster);

}  // namespace throng::crowd

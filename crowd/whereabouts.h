#pragma once

#include "crowd/crowds.h"
#include "proto/crowd.pb.h"

namespace throng::crowd {

/// Where somebody, or the first member of a group or crowd, is and what they are about.
proto::Whereabouts whereabouts_of(const proto::Who& who, const Crowds& crowds);

}  // namespace throng::crowd

#pragma once

#include "crowd/model/crowd_context.h"
#include "proto/mind.pb.h"

namespace throng::crowd {

/// The person must have a mind.
proto::Mind describe_mind(PersonId person, const CrowdContext& context);

}  // namespace throng::crowd

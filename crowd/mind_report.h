#pragma once

#include "crowd/stage.h"
#include "proto/mind.pb.h"

namespace throng::crowd {

/// The person must have a mind.
proto::Mind report_on_mind(PersonId person, const Stage& stage);

}  // namespace throng::crowd

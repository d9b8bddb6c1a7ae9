#pragma once

#include "crowd/stage.h"
#include "proto/mind.pb.h"

namespace throng::crowd {

/// For somebody who has a mind.
proto::Mind report_on_mind(PersonId person, const Stage& stage);

}  // namespace throng::crowd

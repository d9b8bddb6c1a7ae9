#pragma once

#include "crowd/model/crowd_context.h"
#include "proto/orders.pb.h"

namespace throng::crowd {

// These functions throw InputError.

mind::Adjustment read_adjustment(const proto::Adjustment& wire, const mind::Library& library);
/// Requires that one of the subject's people has a mind, and the attribute of `change` if given.
void require_mind(const Subject& subject, const proto::Adjustment* change,
                  const CrowdContext& context);
/// Requires that the subject's people have or get the minds that the settings adjust.
void check_mind_settings(const Subject& subject, const proto::Settings& wire,
                         const CrowdContext& context);

}  // namespace throng::crowd

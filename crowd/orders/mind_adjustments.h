#pragma once

#include "crowd/model/crowd_context.h"
#include "proto/orders.pb.h"

namespace throng::crowd {

// These functions throw InputError.

mind::Adjustment read_adjustment(const proto::Adjustment& wire, const mind::Library& library);
/// Requires a mind with each attribute to be changed: the blueprint named by `given`, or if that is
/// null the mind of one of the subject's people.
void require_minds(const Subject& subject, const std::string* given,
                   const std::vector<proto::Adjustment>& changes, const CrowdContext& context);
/// Requires that the subject's people have or get the minds that the settings adjust.
void check_mind_settings(const Subject& subject, const proto::Settings& wire,
                         const CrowdContext& context);

}  // namespace throng::crowd

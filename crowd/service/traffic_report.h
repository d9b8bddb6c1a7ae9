#pragma once

#include "crowd/model/crowd_context.h"
#include "proto/crowd.pb.h"
#include "proto/frames.pb.h"

namespace throng::crowd {

/// Summarises the omitted bus lines in one line. Empty if every line is driven in full.
std::string describe_omissions(const traffic::Traffic& traffic);

void count_vehicles(const CrowdContext& context, proto::Census& census);

}  // namespace throng::crowd

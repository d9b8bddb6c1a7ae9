#pragma once

#include "crowd/stage.h"
#include "proto/crowd.pb.h"
#include "proto/frames.pb.h"

namespace throng::crowd {

void portray_vehicles(const Stage& stage, const Box& region, proto::Frame& frame);

/// Summarises the omitted bus lines in one line. Empty if every line is driven in full.
std::string describe_omissions(const traffic::Traffic& traffic);

void count_vehicles(const Stage& stage, proto::Census& census);

}  // namespace throng::crowd

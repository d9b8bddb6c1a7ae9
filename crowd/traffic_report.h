#pragma once

#include "crowd/stage.h"
#include "proto/crowd.pb.h"
#include "proto/frames.pb.h"

namespace throng::crowd {

/// Adds those in the region to a frame.
void portray_vehicles(const Stage& stage, const Box& region, proto::Frame& frame);

/// In one line. Empty if every bus line is driven whole.
std::string describe_omissions(const traffic::Traffic& traffic);

void count_vehicles(const Stage& stage, proto::Census& census);

}  // namespace throng::crowd

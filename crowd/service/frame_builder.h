#pragma once

#include "crowd/crowds.h"
#include "proto/frames.pb.h"

namespace throng::crowd {

/// Builds a frame of the people and vehicles that a subscriber watches. Objects are added later.
proto::Frame build_frame(const Crowds& crowds, const proto::Watch& watch);

}  // namespace throng::crowd

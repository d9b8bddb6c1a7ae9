#pragma once

#include "crowd/crowds.h"
#include "proto/frames.pb.h"

namespace throng::crowd {

/// A frame with the people that a subscriber wants. It holds no objects yet.
proto::Frame portray(const Crowds& crowds, const proto::Watch& watch);

}  // namespace throng::crowd

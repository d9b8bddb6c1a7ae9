#pragma once

// What objects look like, and where their parts are.

#include "proto/frames.pb.h"
#include "smartobjects/objects.h"

namespace throng::smartobjects {

void add_objects_at_rest(const Objects& objects, proto::Fixtures& fixtures);
void add_moved_objects(const Objects& objects, const Box& region, proto::Frame& frame);

}  // namespace throng::smartobjects

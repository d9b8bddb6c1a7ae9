#pragma once

// CITY can spread a tick's routes over worker processes. Workers keep no state of their own, so the
// result is the same with any number of them, and a worker can join or leave at any time.

#include "city/service/live_city.h"
#include "proto/city.pb.h"
#include "proto/service/service.h"

namespace throng::city {

/// Call this during a grant but not from a handler, because it runs the event loop until the
/// workers have answered. If a worker fails, its job is computed locally.
proto::Routes route_with_workers(const proto::FindRoutes& request, const LiveCity& city,
                                 proto::Service& service, proto::EventLoop& loop);

/// Runs one worker until the run ends.
void run_city_worker(const proto::Address& controller);

}  // namespace throng::city

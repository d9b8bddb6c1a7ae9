#pragma once

// CITY can share the routes of a tick with other processes. They keep no state of their own, so the
// result is the same with any number of them, and one can come or go at any time.

#include "city/service/live_city.h"
#include "proto/city.pb.h"
#include "proto/service.h"

namespace throng::city {

/// Within a grant, and not from a handler: it runs the loop until the workers have answered. What
/// one of them fails to do is done here.
proto::Routes route_with_workers(const proto::FindRoutes& request, const LiveCity& city,
                                 proto::Service& service, proto::EventLoop& loop);

/// Runs one worker until the run ends.
void run_city_worker(const proto::Address& controller);

}  // namespace throng::city

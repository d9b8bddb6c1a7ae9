#pragma once

#include "city/service/live_city.h"
#include "proto/city.pb.h"

namespace throng::city {

// CITY's answers. None changes anything, and each throws InputError for a question that makes no
// sense.

proto::Routes answer(const LiveCity& city, const proto::FindRoutes& request);
proto::Routes answer(const LiveCity& city, const proto::FindWayAcross& request);
proto::Location answer(const LiveCity& city, const proto::Locate& request);
proto::InPlace answer(const LiveCity& city, const proto::IsInPlace& request);
proto::PlaceList answer(const LiveCity& city, const proto::ListPlaces& request);
proto::AreaList answer(const LiveCity& city, const proto::ListAreas& request);
proto::Sight answer(const LiveCity& city, const proto::HasLineOfSight& request);
proto::Refuges answer(const LiveCity& city, const proto::FindRefuges& request);

/// Throws InputError unless it lies within the city's range.
Position checked(const proto::Point& point);

}  // namespace throng::city

#pragma once

#include "city/service/live_city.h"
#include "proto/city.pb.h"

namespace throng::city {

// The handlers for CITY's queries. They are read-only, and throw InputError for an invalid request.

proto::Routes answer(const LiveCity& city, const proto::FindRoutes& request);
proto::Routes answer(const LiveCity& city, const proto::FindWayAcross& request);
proto::Location answer(const LiveCity& city, const proto::Locate& request);
proto::InPlace answer(const LiveCity& city, const proto::IsInPlace& request);
proto::PlaceList answer(const LiveCity& city, const proto::ListPlaces& request);
proto::AreaList answer(const LiveCity& city, const proto::ListAreas& request);
proto::Sight answer(const LiveCity& city, const proto::HasLineOfSight& request);
proto::Refuges answer(const LiveCity& city, const proto::FindRefuges& request);

RouteQuery route_query_of(const proto::FindRoutes::Query& wire);
void describe_place(const Atlas& atlas, PlaceId id, proto::PlaceList::Entry& entry);

}  // namespace throng::city

#pragma once

#include <set>

#include "city/routing/way_watches.h"
#include "city/service/live_city.h"
#include "proto/city.pb.h"
#include "proto/service/participant.h"
#include "proto/transport/keys.h"

namespace throng::city {

/// The part of CITY that runs in simulation time: it finds routes, and changes the city.
class CityService {
 public:
  CityService(proto::Participant& participant, City compiled);
  CityService(const CityService&) = delete;
  CityService& operator=(const CityService&) = delete;

  void run_grant();
  /// Throws InputError, and changes nothing, if the change is invalid.
  void apply(const proto::Change& change) { announce(city_.apply(change)); }
  const LiveCity& city() const { return city_; }

 private:
  void place(const proto::Footprints& message);
  void place_building(const proto::Building& building);
  void watch_ways(const proto::WatchWays& request);
  void follow_opening_hours();
  void post_opened_ways();
  void announce(const LiveCity::Applied& applied);
  void post_change(const LiveCity::Applied& applied);

  proto::Participant& participant_;
  LiveCity city_;
  WayWatches watches_;
  /// The tiles that this tick's changes have touched so far.
  std::set<TileId> changed_tiles_;
  /// CITY subscribes to densities once, so that a city without jams costs no messages.
  bool has_asked_for_densities_ = participant_.saved() != nullptr;
};

/// Runs the CITY service until the run ends.
void run_city_service(const proto::Address& controller, const CompileProgress& progress);

}  // namespace throng::city

#pragma once

#include "base/time.h"
#include "city/import.h"
#include "city/routing/road_router.h"
#include "city/routing/router.h"
#include "proto/run.pb.h"

namespace throng::city {

/// The city that a run asks for, with the scenario's own places.
City build_city(const proto::RunSpec& run, const CompileProgress& progress = {});

/// A city while it runs: its routers kept in step with its overlay, and the scenario's changes to
/// come.
class LiveCity {
 public:
  struct Applied {
    Change change;
    std::size_t tiles_rebuilt = 0;
  };

  /// Goes on from `saved`, if that is not empty. Throws InputError for a change in the scenario
  /// that names nothing, or a weight for a tag that nothing has.
  LiveCity(City city, const proto::RunSpec& run, std::string_view saved = {});

  const Atlas& atlas() const { return atlas_; }
  const Router& router() const { return *router_; }
  const RoadRouter& road_router() const { return road_router_; }

  /// Throws InputError, having changed nothing, if it cannot be made.
  Applied apply(const proto::Change& change);
  /// Makes the scenario's changes that are due and have not been made.
  std::vector<Applied> apply_due(Tick tick);

  std::string save() const;

 private:
  Atlas atlas_;
  std::optional<Router> router_;
  RoadRouter road_router_;
  /// In order of time.
  std::vector<proto::Change> schedule_;
  std::uint32_t next_scheduled_ = 0;
};

}  // namespace throng::city

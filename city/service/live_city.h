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
  /// How often it wants to hear of jams.
  static constexpr Tick density_period = 5 * ticks_per_second;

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

  /// Throws InputError if no profile has a weight for the tag, which could then change nothing.
  void require_weighed(const std::string& tag) const;
  /// Throws InputError, having changed nothing, if it cannot be made.
  Applied apply(const proto::Change& change);
  /// The same.
  std::vector<Applied> erect(const proto::Building& building);
  /// Makes the scenario's changes that are due and have not been made.
  std::vector<Applied> apply_due(Tick tick);

  /// Throws InputError, having changed nothing, if one is not within the city.
  void set_shafts(std::vector<Shaft> shafts);

  /// Routes keep clear of these from now on, where that is quicker.
  void set_jams(std::vector<Jam> jams) { router_->set_congestion(Congestion(std::move(jams))); }

  std::string save() const;
  /// Takes the jams of another's saved state. False if that has other changes than this one.
  bool adopt_jams(std::string_view saved);

 private:
  Atlas atlas_;
  Profiles profiles_;
  std::optional<Router> router_;
  RoadRouter road_router_;
  /// In order of time.
  std::vector<proto::Change> schedule_;
  std::uint32_t next_scheduled_ = 0;
};

}  // namespace throng::city

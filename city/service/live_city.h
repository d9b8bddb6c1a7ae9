#pragma once

#include <iosfwd>

#include "base/sections.h"
#include "base/time.h"
#include "city/import/import.h"
#include "city/routing/road_router.h"
#include "city/routing/router.h"
#include "city/service/closing_times.h"
#include "proto/run.pb.h"

namespace throng::city {

/// Loads or compiles the city that a run specifies, and adds the scenario's own places.
/// If a map has tags that were not obeyed, `warnings` gets a line about them.
City build_city(const proto::RunSpec& run, const CompileProgress& progress = {},
                std::ostream* warnings = nullptr);

/// A city during a run. It keeps the routers in step with the overlay, and holds the scenario's
/// scheduled changes.
class LiveCity {
 public:
  /// The interval at which CROWD is asked to report jams.
  static constexpr Tick density_period = 5 * ticks_per_second;

  struct Applied {
    Change change;
    /// The tiles that the change touches.
    std::vector<TileId> tiles;
    /// The change undoes or replaces another, or adds places.
    bool can_open_a_way = false;
  };

  /// Restores the state in `saved`, unless that is null. Throws InputError if a scheduled change
  /// or an initial building is invalid.
  LiveCity(City city, const proto::RunSpec& run, StateReader* saved = nullptr);

  const Atlas& atlas() const { return atlas_; }
  const Router& router() const { return router_; }
  const RoadRouter& road_router() const { return road_router_; }

  /// These four throw InputError, and change nothing, if the request is invalid.
  void check(const proto::Change& change) const;
  Applied apply(const proto::Change& change);
  std::vector<Applied> place_building(const proto::Building& building);
  Applied apply(Change change);
  /// Applies the scheduled changes that have become due.
  std::vector<Applied> apply_due(Tick tick);
  /// Opens and closes whatever the map's opening hours say by now.
  std::vector<Applied> apply_opening_hours(Tick tick);

  /// Throws InputError, and changes nothing, if a shaft is out of range.
  void set_shafts(std::vector<Shaft> shafts);

  /// Later routes avoid these jams wherever another way is clearly quicker.
  void set_jams(std::vector<Jam> jams) { router_.set_congestion(Congestion(std::move(jams))); }

  void save(StateWriter& state) const;
  std::string encode_state() const;
  /// Takes the state that this or another instance has saved. Only the tiles on which the two
  /// states differ are built again.
  void restore(StateReader& state);

 private:
  /// Throws InputError if no profile has a weight for the tag, which would then have no effect.
  void require_tag_weight(const std::string& tag) const;

  Atlas atlas_;
  Profiles profiles_;
  Router router_;
  RoadRouter road_router_;
  ClosingTimes closing_times_;
  /// The changes are sorted by time.
  std::vector<proto::Change> schedule_;
  std::uint32_t next_scheduled_ = 0;
  /// The lifts that have been removed or have broken down, latest last.
  std::vector<Shaft> former_shafts_;
};

}  // namespace throng::city

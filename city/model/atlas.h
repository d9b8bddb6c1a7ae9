#pragma once

#include <span>

#include "base/place_names.h"
#include "city/model/city_walls.h"
#include "city/model/overlay.h"

namespace throng::city {

/// The name and kind of an area or a place that contains a point.
struct EnclosingArea {
  std::string_view name;
  std::string_view kind;

  bool operator==(const EnclosingArea&) const = default;
};

/// A compiled city and its overlay, with spatial and name indexes over both. It is safe to read
/// from several threads as long as none modifies it.
class Atlas {
 public:
  explicit Atlas(City city);

  /// The city's places include those of the placed buildings.
  const City& city() const { return city_; }
  /// Returns a copy of the city without those places.
  City compiled_city() const;
  /// The ids of the compiled places, which come before those of the placed buildings.
  IdRange<PlaceId> compiled_places() const { return {compiled_place_count_}; }
  /// Grows whenever `set_overlay` gives the id of one place to another.
  std::uint32_t place_renumberings() const { return place_renumberings_; }
  std::span<const PlacedBuilding> placed_buildings() const { return placed_buildings_; }
  /// These two return null if there is no such placed building.
  const PlacedBuilding* building_named(std::string_view building) const;
  const PlacedBuilding* building_with_place(PlaceId place) const;
  const Overlay& overlay() const { return overlay_; }
  /// The walls include the outlines of obstacles.
  const WallGrid& walls(Level level = ground_level) const { return walls_.grids()[level]; }
  const LevelWallGrids& all_walls() const { return walls_.grids(); }
  const PlaceNames& place_names() const { return place_names_; }

  /// Throws InputError if the changes cannot be applied together. So do the three functions that
  /// follow, which then change nothing.
  void check(std::span<const Change> changes) const;
  /// Applies a change to the overlay, and returns the ground that it affected.
  std::vector<Patch> apply(const Change& change);
  void set_shafts(std::vector<Shaft> shafts);
  /// Replaces the whole overlay, and returns the ground on which the two differ.
  std::vector<Patch> set_overlay(Overlay overlay);

  const std::vector<Shaft>& shafts() const {
    return overlay_.shafts ? *overlay_.shafts : city_.shafts;
  }
  /// The shafts that are within their opening hours.
  std::vector<Shaft> open_shafts() const;
  /// Asserts that the city has the places of the overlay's buildings.
  void validate() const;

  /// Returns the leaf area that contains the position, or `whole_city` if there is none.
  AreaId area_at(Position at) const;
  /// Returns the leaf areas, on any level, whose bounds overlap the box.
  std::vector<AreaId> leaves_near(const Box& box) const;
  /// Returns every place and area that contains the position, innermost first. The ground in front
  /// of a door counts as an `entrance` with its building's name.
  std::vector<EnclosingArea> enclosing_areas(Position at) const;

  float height_at(Position at) const;
  bool is_flat(Level level) const { return !std::ranges::binary_search(uneven_levels_, level); }
  bool has_slopes() const { return !uneven_levels_.empty(); }

  /// Returns true within 2.5 m of steps. The test uses bounding boxes, and ignores the level.
  bool is_near_steps(Position at) const;
  bool is_on_steps(Position at) const;
  /// Ground that is not step-free, such as a stile's, counts as steps here.
  bool crosses_steps(const Segment& line, Level level) const;
  /// Returns the passages on that level whose bounds overlap the box.
  std::vector<const Passage*> passages_near(const Box& box, Level level) const;
  std::vector<Segment> one_way_lines_near(const Box& box, Level level) const;
  /// The velocity of the ground. Returns nothing unless a conveyor is within a few steps.
  std::optional<Vec2> conveyor_velocity_at(Position at) const;
  /// Returns the other levels that share a nearby joint with the position's level.
  std::vector<Level> levels_joined_near(Position at) const;

  /// Returns refuges with standing room, nearest first. Those visible from `threat` are skipped.
  std::vector<Position> refuges_near(Position at, float radius, Refuge::Kind kind,
                                     std::optional<Vec2> threat, std::size_t max_count) const;
  /// Whether the place or each of its access points is closed, so that no route can end there.
  bool is_closed(PlaceId id, bool has_key = false) const;
  /// The closure that keeps visitors out of the place, or null unless opening hours do so.
  const AfterHours* after_hours(PlaceId id) const;

  /// Whether the position is on walkable ground, and clear of walls and obstacles.
  bool has_standing_room(Position at) const;
  /// Whether the line crosses no building, scene wall or obstacle on that level.
  bool is_in_sight(const Segment& line, Level level) const;
  /// Where people gather for a place: the access point nearest to the place's own position.
  Position meeting_point(PlaceId id) const;

 private:
  /// `next_place` is the id that the next building must begin with, and is advanced.
  void check_ids(const CityEdit& edit, std::size_t& next_place) const;
  /// Forgets the placed buildings.
  void reset_places();
  void add_places(const PlacedBuilding& building);
  void name_place(PlaceId id);

  City city_;
  std::size_t compiled_place_count_;
  Overlay overlay_;
  std::vector<PlacedBuilding> placed_buildings_;
  std::uint32_t place_renumberings_ = 0;
  CityWalls walls_;
  BoxIndex leaf_index_;
  /// These two index the compiled places, and those of the placed buildings.
  BoxIndex place_index_;
  LooseGrid<std::uint32_t> placed_index_;
  BoxIndex entrance_index_;
  BoxIndex solid_index_;
  BoxIndex slope_index_;
  BoxIndex steps_index_;
  BoxIndex joint_index_;
  BoxIndex passage_index_;
  BoxIndex conveyor_index_;
  std::vector<Level> uneven_levels_;
  PlaceNames place_names_;
};

}  // namespace throng::city

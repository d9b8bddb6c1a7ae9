#pragma once

#include <span>

#include "base/place_names.h"
#include "city/model/overlay.h"
#include "city/model/wall_grid.h"

namespace throng::city {

/// An area or a place that holds a point.
struct Holder {
  std::string_view name;
  std::string_view kind;

  bool operator==(const Holder&) const = default;
};

/// A compiled city and its overlay, with the indexes for looking things up in them. Safe to share
/// between threads while nobody changes it.
class Atlas {
 public:
  explicit Atlas(City city);

  /// Its places include those of the buildings that have been put up.
  const City& city() const { return city_; }
  /// The places that it was compiled with, which come first.
  IdRange<PlaceId> compiled_places() const {
    return {annexes_.empty() ? city_.places.size() : annexes_.front().first.value};
  }
  std::span<const Annex> annexes() const { return annexes_; }
  /// These two are null if there is no such building.
  const Annex* annex_named(std::string_view building) const;
  const Annex* annex_with(PlaceId place) const;
  const Overlay& overlay() const { return overlay_; }
  /// Those of obstacles too.
  const WallGrid& walls(Level level = ground_level) const { return walls_[level]; }
  const LevelGrids& all_walls() const { return walls_; }
  const PlaceNames& place_names() const { return place_names_; }

  /// Returns the ground that is not as it was.
  std::vector<Patch> apply(const Change& change);
  const std::vector<Shaft>& shafts() const {
    return overlay_.shafts ? *overlay_.shafts : city_.shafts;
  }
  void set_shafts(std::vector<Shaft> shafts) { overlay_.shafts = std::move(shafts); }
  /// For a restored run.
  void set_overlay(Overlay overlay);

  /// The leaf that holds the position; the whole city if none does.
  AreaId area_at(Position at) const;
  /// The leaves, on any level, whose bounds overlap the box.
  std::vector<AreaId> leaves_near(const Box& box) const;
  /// Every place and area that holds the position, innermost first. The ground in front of a door
  /// counts as an `entrance` with its building's name.
  std::vector<Holder> holders_of(Position at) const;

  float height_at(Position at) const;
  bool is_flat(Level level) const {
    return !std::binary_search(uneven_levels_.begin(), uneven_levels_.end(), level);
  }
  bool has_slopes() const { return !uneven_levels_.empty(); }

  /// True within a few paces of them, and sometimes farther off.
  bool is_near_steps(Position at) const;
  bool is_on_steps(Position at) const;
  bool crosses_steps(const Segment& line, Level level) const;
  /// The other levels that have a joint with this one close by.
  std::vector<Level> levels_joined_near(Position at) const;

  /// Those with standing room, nearest first. With `threat`, only those that are hidden from it.
  std::vector<Position> refuges_near(Position at, float radius, Refuge::Kind kind,
                                     std::optional<Vec2> threat, std::size_t most) const;
  /// Whether no route can end there, since it has been closed.
  bool is_closed(PlaceId id) const;

  /// Whether a person can stand there: on the ground, and clear of walls and obstacles.
  bool has_standing_room(Position at) const;
  /// Whether no building, scene's wall or obstacle lies between two points of a level.
  bool is_in_sight(const Segment& line, Level level) const;
  /// Where people gather who are "at" the place: inside one in the open, else at its entrance.
  Position meeting_point(PlaceId id) const;

 private:
  void index_walls(Level level);
  /// Those of the city and of the overlay's buildings.
  void index_places();

  City city_;
  Overlay overlay_;
  std::vector<Annex> annexes_;
  LevelGrids walls_;
  BoxIndex leaf_index_;
  BoxIndex place_index_;
  BoxIndex entrance_index_;
  BoxIndex solid_index_;
  BoxIndex slope_index_;
  BoxIndex steps_index_;
  BoxIndex joint_index_;
  std::vector<Level> uneven_levels_;
  PlaceNames place_names_;
};

/// What a place can be asked for by, besides its name: its kind, and `place to sit` and the like.
std::vector<std::string> kinds_of(const Place& place);

}  // namespace throng::city

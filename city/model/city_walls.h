#pragma once

#include <map>
#include <span>
#include <string>

#include "city/model/overlay.h"
#include "city/model/walls/wall_grid.h"

namespace throng::city {

/// The walls of each level: the compiled ones and the one-way lines, followed by the outlines of
/// the overlay's obstacles, oldest first. Every cell is exactly as if the grids were built anew,
/// whatever has come and gone.
class CityWalls {
 public:
  explicit CityWalls(const City& city);

  const LevelWallGrids& grids() const { return grids_; }
  /// Follows a change of the overlay, which has lost the obstacles `removed` and now ends with
  /// `added`.
  void update(const City& city, const Overlay& overlay, std::span<const CityEdit* const> removed,
              std::span<const CityEdit* const> added);

 private:
  struct Extent {
    Box compiled;
    /// The bounds of the obstacles that reach beyond `compiled`, by name.
    std::map<std::string, Box> protruding;

    Box whole() const;
  };

  void rebuild(Level level, const City& city, const Overlay& overlay);

  LevelWallGrids grids_;
  std::map<Level, Extent> extents_;
};

}  // namespace throng::city

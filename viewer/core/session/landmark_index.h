#pragma once

#include "city/model/atlas.h"
#include "viewer/core/math/geometry3d.h"

namespace throng::viewer {

/// A named place or street segment, and the position of its label.
struct Landmark {
  std::string name;
  /// A place's kind, or `street`.
  std::string kind;
  Vec3 point;
  /// For a street, its unit direction.
  Vec2 direction;
  /// The size of the place or street in metres. Larger ones are labelled from further away.
  float extent = 0;
  /// Unset for a street.
  PlaceId place;
};

/// Returns the entrance by which people reach the place, or null if it lies in the open.
const city::Entrance* entrance_of(const city::Place& place, const city::City& city);

/// Returns the place's name or, if it has none, a phrase such as `a bakery on High Street`.
std::string name_or_address(const city::Place& place, const city::Atlas& atlas);

/// A searchable list of a city's place and street names. Each street segment is one landmark.
class LandmarkIndex {
 public:
  explicit LandmarkIndex(const city::Atlas& atlas);

  /// Sorted by extent, largest first.
  const std::vector<Landmark>& landmarks() const { return landmarks_; }
  /// Matches part of a name or a whole kind. Best matches come first, and each street only once.
  std::vector<const Landmark*> search(std::string_view text, std::size_t limit) const;
  /// The bounding box of all walkable ground.
  const Box& bounds() const { return bounds_; }

 private:
  std::vector<Landmark> landmarks_;
  /// The case-folded name and kind of each landmark.
  std::vector<std::array<std::string, 2>> keys_;
  Box bounds_;
};

}  // namespace throng::viewer

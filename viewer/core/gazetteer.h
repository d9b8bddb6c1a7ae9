#pragma once

#include "city/model/atlas.h"
#include "viewer/core/space.h"

namespace throng::viewer {

/// A name, and where it is written.
struct Landmark {
  std::string name;
  /// A place's kind, or `street`.
  std::string kind;
  Vec3 point;
  /// For a street, its direction.
  Vec2 along;
  /// Metres across what it names, which decides from how far it is shown.
  float extent = 0;
  /// None for a street.
  PlaceId place;
};

/// For a place without a name, such as `a bakery on High Street`.
std::string name_or_address(const city::Place& place, const city::Atlas& atlas);

/// A city's names. A street has a landmark for each of its stretches.
class Gazetteer {
 public:
  explicit Gazetteer(const city::Atlas& atlas);

  /// The largest first.
  const std::vector<Landmark>& landmarks() const { return landmarks_; }
  /// Those with that text in their name or as their kind, the best first, and each street once.
  std::vector<const Landmark*> search(std::string_view text, std::size_t most) const;
  /// Of all ground where people can be.
  const Box& bounds() const { return bounds_; }

 private:
  std::vector<Landmark> landmarks_;
  /// The folded name and kind of each.
  std::vector<std::array<std::string, 2>> keys_;
  Box bounds_;
};

}  // namespace throng::viewer

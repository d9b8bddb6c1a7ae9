#pragma once

// What has been changed in a city while it runs. The compiled city itself stays as it is.

#include <map>

#include "base/boxed.h"
#include "city/model/premises.h"

namespace throng::city {

struct Patch {
  Level level = ground_level;
  Shape shape;

  bool holds(Position at) const { return at.level == level && shape.contains(at.point); }
  /// Whether a line on a level enters it, or comes within `margin` of it.
  bool is_near(const Segment& line, Level on, float margin) const;
  static auto fields(auto& self) { return std::tie(self.level, self.shape); }
};

struct Alteration {
  enum class Kind : std::uint8_t {
    /// No route enters its ground or ends at its doors. Whoever is there can leave.
    closure,
    /// Has walls.
    obstacle,
    /// Its ground has the tag of that name.
    tag,
  };

  Kind kind = Kind::closure;
  /// Folded.
  std::string name;
  std::vector<Patch> patches;
  std::vector<EntranceId> doors;
  /// Set for the obstacle that is a building's walls. It is never lifted.
  Boxed<Annex> annex;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.name, self.patches, self.doors, self.annex);
  }
};

/// The name of the obstacle that a building of that name is.
std::string walls_of(std::string_view building);

/// Makes an alteration, or lifts the one with its kind and name.
struct Change {
  Alteration alteration;
  bool lifts = false;

  static auto fields(auto& self) { return std::tie(self.alteration, self.lifts); }
};

class Overlay {
 public:
  /// Returns the ground that is not as it was. A tag adds to the ground that has it already.
  std::vector<Patch> apply(const Change& change);

  const std::vector<Alteration>& alterations() const { return alterations_; }
  /// Those that the objects have made of the compiled ones, if they differ.
  std::optional<std::vector<Shaft>> shafts;

  const Alteration* find(Alteration::Kind kind, const std::string& name) const;
  /// The names of the tags by bit: the stock ones, then each that has been used.
  const std::vector<std::string>& tag_names() const { return tag_names_; }
  /// The tags that an alteration gives its ground.
  GroundTags tags_of(const Alteration& alteration) const;
  bool is_closed(EntranceId door) const;
  /// Whether an alteration of that kind holds the position.
  bool has(Alteration::Kind kind, Position at) const;

  static auto fields(auto& self) {
    return std::tie(self.alterations_, self.tag_names_, self.shafts);
  }

 private:
  std::vector<Alteration> alterations_;
  std::vector<std::string> tag_names_{tag::stock_names.begin(), tag::stock_names.end()};
};

}  // namespace throng::city

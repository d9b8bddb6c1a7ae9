#pragma once

// The edits made to a city during a run. The compiled city itself is never modified.

#include <map>

#include "base/heap_optional.h"
#include "city/model/placed_building.h"

namespace throng::city {

struct Patch {
  Level level = ground_level;
  Shape shape;

  bool contains(Position at) const { return at.level == level && shape.contains(at.point); }
  /// Whether a line on level `on` enters the patch or comes within `margin` of it.
  bool is_near(const Segment& line, Level line_level, float margin) const;
  THRONG_FIELDS(level, shape);
};

struct CityEdit {
  enum class Kind : std::uint8_t {
    /// No route enters the patches or ends at the doors. People inside can still leave.
    closure,
    /// The outlines of the patches are walls.
    obstacle,
    /// The patches get the ground tag that has the edit's name.
    tag,
  };

  Kind kind = Kind::closure;
  /// The name is stored in folded form (see `fold`).
  std::string name;
  std::vector<Patch> patches;
  std::vector<EntranceId> doors;
  /// Set if this obstacle is the walls of a placed building. Such an edit is never lifted.
  HeapOptional<PlacedBuilding> placed_building;

  THRONG_FIELDS(kind, name, patches, doors, placed_building);
};

/// Returns the name of the obstacle edit that holds a placed building's walls.
std::string wall_edit_name(std::string_view building);

/// Adds an edit, or lifts (removes) the edit that has the same kind and name.
struct Change {
  CityEdit edit;
  bool removes = false;

  THRONG_FIELDS(edit, removes);
};

class Overlay {
 public:
  /// Returns the affected ground. A repeated tag is extended, whereas other edits are replaced.
  std::vector<Patch> apply(const Change& change);

  const std::vector<CityEdit>& edits() const { return edits_; }
  /// The shafts as the smart objects have changed them. Unset while the compiled shafts apply.
  std::optional<std::vector<Shaft>> shafts;

  const CityEdit* find(CityEdit::Kind kind, const std::string& name) const;
  /// The tag names by bit: first the built-in tags, then the user's tags in order of first use.
  const std::vector<std::string>& tag_names() const { return tag_names_; }
  /// Returns the tags that an edit gives to its patches.
  GroundTags tags_of(const CityEdit& edit) const;
  bool is_closed(EntranceId door) const;
  /// Whether `is_wanted` accepts any patch of an edit of that kind.
  bool any_patch(CityEdit::Kind kind, const auto& is_wanted) const {
    return std::ranges::any_of(edits_, [&](const CityEdit& edit) {
      return edit.kind == kind && std::ranges::any_of(edit.patches, is_wanted);
    });
  }
  bool has(CityEdit::Kind kind, Position at) const {
    return any_patch(kind, [&](const Patch& patch) { return patch.contains(at); });
  }

  THRONG_FIELDS(edits_, tag_names_, shafts);

 private:
  std::vector<CityEdit> edits_;
  std::vector<std::string> tag_names_{tag::stock_names.begin(), tag::stock_names.end()};
};

}  // namespace throng::city

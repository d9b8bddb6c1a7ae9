#pragma once

// The edits made to a city during a run. The compiled city itself is never modified.

#include <map>
#include <ranges>
#include <set>
#include <span>

#include "base/heap_optional.h"
#include "city/model/loose_grid.h"
#include "city/model/placed_building.h"

namespace throng::city {

struct Patch {
  Level level = ground_level;
  Shape shape;

  bool contains(Position at) const { return at.level == level && shape.contains(at.point); }
  /// Whether a line on level `on` enters the patch or comes within `margin` of it.
  bool is_near(const Segment& line, Level line_level, float margin) const;
  bool operator==(const Patch& other) const {
    return level == other.level && shape.rings == other.shape.rings;
  }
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
  /// Set if this obstacle is the footprint of a smart object. It stops neither sight nor vehicles.
  ObjectId object;

  THRONG_FIELDS(kind, name, patches, doors, placed_building, object);
};

/// Returns the name of the obstacle edit that holds a placed building's walls.
std::string wall_edit_name(std::string_view building);

/// Adds an edit, or lifts (removes) the edit that has the same kind and name.
struct Change {
  CityEdit edit;
  bool removes = false;

  THRONG_FIELDS(edit, removes);
};

/// The edits that are in force. They are indexed by name and by position, so the cost of a change
/// or a question does not depend on how many there are elsewhere.
class Overlay {
 public:
  struct Stored {
    std::vector<CityEdit> edits;
    std::vector<std::string> tag_names{tag::stock_names.begin(), tag::stock_names.end()};
    std::optional<std::vector<Shaft>> shafts;

    THRONG_FIELDS(edits, tag_names, shafts);
  };

  Stored to_stored() const;
  /// Throws InputError unless a sequence of valid changes can lead to that overlay.
  static Overlay from_stored(Stored stored);

  /// Throws InputError if the changes, which must all be of different edits or be tags, cannot be
  /// applied together.
  void check(std::span<const Change> changes) const;
  /// Returns the affected ground. A repeated tag is extended, whereas other edits are replaced.
  /// Throws as `check` does, and then changes nothing.
  std::vector<Patch> apply(const Change& change);
  /// Returns the ground that the two overlays edit differently.
  std::vector<Patch> ground_changed_since(const Overlay& earlier) const;

  /// The edits, oldest first.
  auto edits() const { return std::views::values(edits_); }
  /// The shafts as the smart objects have changed them. Unset while the compiled shafts apply.
  std::optional<std::vector<Shaft>> shafts;

  const CityEdit* find(CityEdit::Kind kind, const std::string& name) const;
  /// The tag names by bit: first the built-in tags, then the user's tags in order of first use.
  const std::vector<std::string>& tag_names() const { return tag_names_; }
  /// Returns the tags that an edit gives to its patches.
  GroundTags tags_of(const CityEdit& edit) const;
  bool is_closed(EntranceId door) const { return closed_doors_.contains(door); }

  /// Whether `is_wanted(edit, patch)` accepts any patch whose bounds overlap the box on that level.
  /// The order is unspecified.
  bool any_patch_in(const Box& box, Level level, auto&& is_wanted) const {
    return patch_index_.any_in(box, [&](PatchKey key) {
      const CityEdit& edit = edits_.at(key.first);
      return edit.patches[key.second].level == level && is_wanted(edit, edit.patches[key.second]);
    });
  }
  bool has(CityEdit::Kind kind, Position at) const {
    return any_patch_in({at.point, at.point}, at.level,
                        [&](const CityEdit& edit, const Patch& patch) {
                          return edit.kind == kind && patch.contains(at);
                        });
  }

 private:
  /// An edit's key in `edits_`, and the index of one of its patches.
  using PatchKey = std::pair<std::uint64_t, std::size_t>;

  void add(CityEdit edit);
  /// Returns the patches of the removed edit.
  std::vector<Patch> remove(std::uint64_t key);
  /// Returns the patches that the edit did not have yet.
  std::vector<Patch> extend(std::uint64_t key, std::span<const Patch> patches);

  std::map<std::uint64_t, CityEdit> edits_;
  std::vector<std::string> tag_names_{tag::stock_names.begin(), tag::stock_names.end()};

  std::map<std::pair<CityEdit::Kind, std::string>, std::uint64_t> keys_;
  LooseGrid<PatchKey> patch_index_;
  /// A door is listed once for each edit that closes it.
  std::multiset<EntranceId> closed_doors_;
  /// The total length of the obstacles' long sides, in metres.
  std::int64_t long_sides_ = 0;
};

}  // namespace throng::city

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

/// The part that only a closure by opening hours has.
struct AfterHours {
  /// These are closed one by one, whereas a closed door shuts everything behind it.
  std::vector<PlaceId> places;
  std::vector<Vec2> lifts;
  Tick opens_at = never;
  /// The same for messages, such as `until 09:00 on Monday`.
  std::string until;

  THRONG_FIELDS(places, lifts, opens_at, until);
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
  /// Set if this closure follows the map's opening hours. It stops no vehicles, and its doors and
  /// places admit those who have a key.
  HeapOptional<AfterHours> after_hours;

  THRONG_FIELDS(kind, name, patches, doors, placed_building, object, after_hours);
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
  bool is_closed(EntranceId door, bool has_key = false) const {
    return closed_doors_.contains(door) || (!has_key && after_hours(door) != nullptr);
  }
  /// These two return null unless the door or the place is outside its own opening hours.
  const AfterHours* after_hours(EntranceId door) const { return find_in(doors_after_hours_, door); }
  const AfterHours* after_hours(PlaceId place) const { return find_in(places_after_hours_, place); }
  bool is_closed(const Shaft& shaft) const {
    return closed_lifts_.contains({shaft.point.x, shaft.point.y});
  }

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

  /// Pairs of an id and the key of an edit that closes it.
  template <class Closed>
  using ClosedBy = std::set<std::pair<Closed, std::uint64_t>>;

  template <class Closed>
  const AfterHours* find_in(const ClosedBy<Closed>& closed, Closed id) const {
    const auto found = closed.lower_bound({id, 0});
    if (found == closed.end() || found->first != id) return nullptr;
    return &*edits_.at(found->second).after_hours;
  }
  void add(CityEdit edit);
  /// Adds an edit's doors, places and lifts to their indexes, or removes them.
  void index_closed(std::uint64_t key, const CityEdit& edit, bool is_added);
  /// Returns the patches of the removed edit.
  std::vector<Patch> remove(std::uint64_t key);
  /// Returns the patches that the edit did not have yet.
  std::vector<Patch> extend(std::uint64_t key, std::span<const Patch> patches);

  std::map<std::uint64_t, CityEdit> edits_;
  std::vector<std::string> tag_names_{tag::stock_names.begin(), tag::stock_names.end()};

  std::map<std::pair<CityEdit::Kind, std::string>, std::uint64_t> keys_;
  LooseGrid<PatchKey> patch_index_;
  /// A door or a lift is listed once for each edit that closes it.
  std::multiset<EntranceId> closed_doors_;
  std::multiset<std::pair<float, float>> closed_lifts_;
  ClosedBy<EntranceId> doors_after_hours_;
  ClosedBy<PlaceId> places_after_hours_;
  /// The total length of the obstacles' long sides, in metres.
  std::int64_t long_sides_ = 0;
};

}  // namespace throng::city

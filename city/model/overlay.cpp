#include "city/model/overlay.h"

#include "base/error.h"
#include "base/text.h"
#include "city/model/field_checks.h"

namespace throng::city {
namespace {

/// A wall takes memory by its length, so a few numbers could otherwise ask for gigabytes.
constexpr int long_side = 100;
constexpr std::int64_t max_long_sides = 1'000'000;

std::int64_t long_sides_of(const CityEdit& edit) {
  std::int64_t metres = 0;
  if (edit.kind != CityEdit::Kind::obstacle) return metres;
  for (const Patch& patch : edit.patches) {
    patch.shape.for_each_edge([&](const Segment& side) {
      if (side.length() > long_side) metres += floor_to_int(side.length());
    });
  }
  return metres;
}

void check_building(const PlacedBuilding& building) {
  expect(building.places.size() == 1 + building.rooms.size(),
         "must have a place for itself and for each room");
  check_each("places", building.places, [](const Place& place) {
    expect(!place.shape.empty(), "has no shape");
    expect(place.access_points.size() == 1 && !place.access_points.front().entrance,
           "must have one access point, without a door");
  });
}

void check_edit(const CityEdit& edit) {
  check_fields(edit);
  expect(edit.doors.empty() || edit.kind == CityEdit::Kind::closure, "only a closure has doors");
  expect(!edit.after_hours || edit.kind == CityEdit::Kind::closure, "only a closure has hours");
  if (!edit.placed_building) return;
  expect(edit.kind == CityEdit::Kind::obstacle, "only an obstacle has a building");
  check_part("placed_building", [&] { check_building(*edit.placed_building); });
}

void check_tag_names(const std::vector<std::string>& names) {
  check_fields(names);
  expect(names.size() <= tag::max_count, "are too many");
  expect(std::ranges::equal(names | std::views::take(tag::stock_names.size()), tag::stock_names),
         "must begin with the built-in tags");
  expect(std::set(names.begin(), names.end()).size() == names.size(), "must differ");
}

}  // namespace

bool Patch::is_near(const Segment& line, Level line_level, float margin) const {
  const auto is_close = [&](const Segment& edge) { return gap_between(edge, line) <= margin; };
  return line_level == level && (shape.any_edge(is_close) || shape.contains(line.from));
}

PlaceId PlacedBuilding::room_for(std::span<const std::string> visitor_kinds) const {
  auto room = std::ranges::find_if(rooms, [&](const Room& any) {
    return std::ranges::find_first_of(any.visitors, visitor_kinds) != any.visitors.end();
  });
  if (room == rooms.end())
    room = std::ranges::find_if(rooms, [](const Room& any) { return any.visitors.empty(); });
  return room == rooms.end() ? first_place : place_of(room - rooms.begin());
}

std::string wall_edit_name(std::string_view building) {
  return "walls of " + fold(building);
}

Overlay::Stored Overlay::to_stored() const {
  Stored stored{{}, tag_names_, shafts};
  stored.edits.reserve(edits_.size());
  for (const auto& [key, edit] : edits_) {
    stored.edits.push_back(edit);
  }
  return stored;
}

Overlay Overlay::from_stored(Stored stored) {
  Overlay overlay;
  overlay.tag_names_ = std::move(stored.tag_names);
  overlay.shafts = std::move(stored.shafts);
  report_faults("the changes to the city are damaged", [&] {
    check_part("tag_names", [&] { check_tag_names(overlay.tag_names_); });
    check_each("edits", stored.edits, [&](CityEdit& edit) {
      check_edit(edit);
      expect(overlay.find(edit.kind, edit.name) == nullptr, "is there twice");
      expect(edit.kind != CityEdit::Kind::tag ||
                 std::ranges::count(overlay.tag_names_, edit.name) == 1,
             "has an unknown tag");
      overlay.add(std::move(edit));
      expect(overlay.long_sides_ <= max_long_sides, "makes the obstacles too large");
    });
  });
  return overlay;
}

void Overlay::check(std::span<const Change> changes) const {
  std::set<std::string_view> new_tags;
  std::int64_t long_sides = long_sides_;
  for (const Change& change : changes) {
    const CityEdit& edit = change.edit;
    report_faults("that change cannot be made", [&] {
      check_edit(edit);
      expect(!change.removes || !edit.placed_building, "a building cannot be lifted");
    });
    if (const CityEdit* old = find(edit.kind, edit.name)) {
      if (old->placed_building) throw InputError("a building's walls cannot be changed");
      long_sides -= long_sides_of(*old);
    }
    if (change.removes) continue;
    long_sides += long_sides_of(edit);
    if (edit.kind == CityEdit::Kind::tag && std::ranges::count(tag_names_, edit.name) == 0)
      new_tags.insert(edit.name);
  }
  if (tag_names_.size() + new_tags.size() > tag::max_count)
    throw InputError("a run can have at most {} tags of its own",
                     tag::max_count - tag::stock_names.size());
  if (long_sides > max_long_sides)
    throw InputError("the obstacles' sides of over {} m can add up to at most {} km", long_side,
                     max_long_sides / 1000);
}

std::vector<Patch> Overlay::apply(const Change& change) {
  check({&change, 1});
  const CityEdit& wanted = change.edit;
  const bool is_tagging = wanted.kind == CityEdit::Kind::tag && !change.removes;
  if (is_tagging && std::ranges::count(tag_names_, wanted.name) == 0)
    tag_names_.push_back(wanted.name);

  std::vector<Patch> changed;
  if (const auto old = keys_.find({wanted.kind, wanted.name}); old != keys_.end()) {
    if (is_tagging) return extend(old->second, wanted.patches);
    changed = remove(old->second);
  }
  if (change.removes) return changed;
  changed.insert(changed.end(), wanted.patches.begin(), wanted.patches.end());
  add(wanted);
  return changed;
}

void Overlay::add(CityEdit edit) {
  const std::uint64_t key = edits_.empty() ? 0 : edits_.rbegin()->first + 1;
  keys_[{edit.kind, edit.name}] = key;
  for (std::size_t index = 0; index < edit.patches.size(); ++index) {
    patch_index_.add(edit.patches[index].shape.bounds(), {key, index});
  }
  index_closed(key, edit, true);
  long_sides_ += long_sides_of(edit);
  edits_.emplace_hint(edits_.end(), key, std::move(edit));
}

void Overlay::index_closed(std::uint64_t key, const CityEdit& edit, bool is_added) {
  const auto update = [&](auto& index, const auto& entry) {
    is_added ? void(index.insert(entry)) : void(index.extract(entry));
  };
  for (const EntranceId door : edit.doors) {
    edit.after_hours ? update(doors_after_hours_, std::pair{door, key})
                     : update(closed_doors_, door);
  }
  if (!edit.after_hours) return;
  for (const PlaceId place : edit.after_hours->places) {
    update(places_after_hours_, std::pair{place, key});
  }
  for (const Vec2 lift : edit.after_hours->lifts) {
    update(closed_lifts_, std::pair{lift.x, lift.y});
  }
}

std::vector<Patch> Overlay::remove(std::uint64_t key) {
  CityEdit edit = std::move(edits_.extract(key).mapped());
  keys_.erase({edit.kind, edit.name});
  for (std::size_t index = 0; index < edit.patches.size(); ++index) {
    patch_index_.remove(edit.patches[index].shape.bounds(), {key, index});
  }
  index_closed(key, edit, false);
  long_sides_ -= long_sides_of(edit);
  return std::move(edit.patches);
}

std::vector<Patch> Overlay::extend(std::uint64_t key, std::span<const Patch> patches) {
  std::vector<Patch>& known = edits_.at(key).patches;
  std::vector<Patch> added;
  for (const Patch& patch : patches) {
    const Box bounds = patch.shape.bounds();
    const auto is_same = [&](PatchKey other) {
      return other.first == key && known[other.second] == patch;
    };
    if (patch_index_.any_in({bounds.low, bounds.low}, is_same)) continue;
    patch_index_.add(bounds, {key, known.size()});
    known.push_back(patch);
    added.push_back(patch);
  }
  return added;
}

std::vector<Patch> Overlay::ground_changed_since(const Overlay& earlier) const {
  std::vector<Patch> changed;
  const auto add_patches_only_in = [&](const Overlay& one, const Overlay& other) {
    for (const auto& [key, edit] : one.edits_) {
      auto first = edit.patches.begin();
      const CityEdit* twin = other.find(edit.kind, edit.name);
      if (twin != nullptr && one.tags_of(edit) == other.tags_of(*twin))
        first = std::ranges::mismatch(edit.patches, twin->patches).in1;
      changed.insert(changed.end(), first, edit.patches.end());
    }
  };
  add_patches_only_in(*this, earlier);
  add_patches_only_in(earlier, *this);
  return changed;
}

const CityEdit* Overlay::find(CityEdit::Kind kind, const std::string& name) const {
  const auto found = keys_.find({kind, name});
  return found == keys_.end() ? nullptr : &edits_.at(found->second);
}

GroundTags Overlay::tags_of(const CityEdit& edit) const {
  if (edit.kind != CityEdit::Kind::tag) return tag::closed;
  return GroundTags{1} << (std::ranges::find(tag_names_, edit.name) - tag_names_.begin());
}

}  // namespace throng::city

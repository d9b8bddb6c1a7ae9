#include "city/model/overlay.h"

#include "base/error.h"
#include "base/text.h"

namespace throng::city {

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

std::vector<Patch> Overlay::apply(const Change& change) {
  const CityEdit& wanted = change.edit;
  const bool is_tagging = wanted.kind == CityEdit::Kind::tag && !change.removes;
  if (is_tagging && std::ranges::count(tag_names_, wanted.name) == 0) {
    if (tag_names_.size() == tag::max_count)
      throw InputError("a run can have at most {} tags of its own",
                       tag::max_count - tag::stock_names.size());
    tag_names_.push_back(wanted.name);
  }

  std::vector<Patch> changed = wanted.patches;
  const auto old = std::ranges::find_if(edits_, [&](const CityEdit& other) {
    return other.kind == wanted.kind && other.name == wanted.name;
  });
  if (old != edits_.end() && is_tagging) {
    old->patches.insert(old->patches.end(), changed.begin(), changed.end());
    return changed;
  }
  if (old != edits_.end()) {
    changed.insert(changed.end(), old->patches.begin(), old->patches.end());
    edits_.erase(old);
  }
  if (!change.removes) edits_.push_back(wanted);
  return changed;
}

const CityEdit* Overlay::find(CityEdit::Kind kind, const std::string& name) const {
  for (const CityEdit& edit : edits_) {
    if (edit.kind == kind && edit.name == name) return &edit;
  }
  return nullptr;
}

GroundTags Overlay::tags_of(const CityEdit& edit) const {
  if (edit.kind != CityEdit::Kind::tag) return tag::closed;
  return GroundTags{1} << (std::ranges::find(tag_names_, edit.name) - tag_names_.begin());
}

bool Overlay::is_closed(EntranceId door) const {
  return std::ranges::any_of(
      edits_, [&](const CityEdit& edit) { return std::ranges::count(edit.doors, door) > 0; });
}

}  // namespace throng::city

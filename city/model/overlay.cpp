#include "city/model/overlay.h"

#include "base/error.h"
#include "base/text.h"

namespace throng::city {

bool Patch::is_near(const Segment& line, Level on, float margin) const {
  if (on != level) return false;
  bool is_close = false;
  shape.for_each_edge(
      [&](const Segment& edge) { is_close = is_close || gap_between(edge, line) <= margin; });
  return is_close || shape.contains(line.from);
}

PlaceId Annex::room_for(std::span<const std::string> visitor) const {
  auto room = std::ranges::find_if(rooms, [&](const Room& any) {
    return std::ranges::find_first_of(any.visitors, visitor) != any.visitors.end();
  });
  if (room == rooms.end())
    room = std::ranges::find_if(rooms, [](const Room& any) { return any.visitors.empty(); });
  return room == rooms.end() ? first : place_of(room - rooms.begin());
}

std::string walls_of(std::string_view building) {
  return "walls of " + fold(building);
}

std::vector<Patch> Overlay::apply(const Change& change) {
  const Alteration& wanted = change.alteration;
  const bool is_tagging = wanted.kind == Alteration::Kind::tag && !change.lifts;
  if (is_tagging &&
      std::find(tag_names_.begin(), tag_names_.end(), wanted.name) == tag_names_.end()) {
    if (tag_names_.size() == tag::most)
      throw InputError("a run can have at most {} tags of its own",
                       tag::most - tag::stock_names.size());
    tag_names_.push_back(wanted.name);
  }

  std::vector<Patch> changed = wanted.patches;
  const auto old =
      std::find_if(alterations_.begin(), alterations_.end(), [&](const Alteration& other) {
        return other.kind == wanted.kind && other.name == wanted.name;
      });
  if (old != alterations_.end() && is_tagging) {
    old->patches.insert(old->patches.end(), changed.begin(), changed.end());
    return changed;
  }
  if (old != alterations_.end()) {
    changed.insert(changed.end(), old->patches.begin(), old->patches.end());
    alterations_.erase(old);
  }
  if (!change.lifts) alterations_.push_back(wanted);
  return changed;
}

const Alteration* Overlay::find(Alteration::Kind kind, const std::string& name) const {
  for (const Alteration& alteration : alterations_) {
    if (alteration.kind == kind && alteration.name == name) return &alteration;
  }
  return nullptr;
}

GroundTags Overlay::tags_of(const Alteration& alteration) const {
  if (alteration.kind != Alteration::Kind::tag) return tag::closed;
  return GroundTags{1} << (std::find(tag_names_.begin(), tag_names_.end(), alteration.name) -
                           tag_names_.begin());
}

bool Overlay::is_closed(EntranceId door) const {
  return std::any_of(alterations_.begin(), alterations_.end(), [&](const Alteration& alteration) {
    return std::find(alteration.doors.begin(), alteration.doors.end(), door) !=
           alteration.doors.end();
  });
}

bool Overlay::has(Alteration::Kind kind, Position at) const {
  for (const Alteration& alteration : alterations_) {
    for (const Patch& patch : alteration.patches) {
      if (alteration.kind == kind && patch.holds(at)) return true;
    }
  }
  return false;
}

}  // namespace throng::city

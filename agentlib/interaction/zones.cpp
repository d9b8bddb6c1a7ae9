#include "agentlib/interaction/zones.h"

#include <algorithm>

namespace throng::agentlib {
namespace {

Box reach_of(const std::vector<Zone>& zones) {
  Box box;
  for (const Zone& zone : zones) {
    box.add(zone.reach());
  }
  return box;
}

}  // namespace

void Zones::for_each_cell(const Box& box, auto&& visit) {
  if (box.empty()) return;
  const Box cells{box.low / cell_size, box.high / cell_size};
  for (int row = floor_to_int(cells.low.y); row <= floor_to_int(cells.high.y); ++row) {
    for (int column = floor_to_int(cells.low.x); column <= floor_to_int(cells.high.x); ++column) {
      visit(cell_at(column, row));
    }
  }
}

std::vector<std::pair<ObjectId, std::vector<Zone>>> Zones::all() const {
  std::vector<std::pair<ObjectId, std::vector<Zone>>> copies;
  for (const ObjectId object : by_object_.ids()) {
    copies.emplace_back(object, by_object_[object]);
  }
  return copies;
}

bool Zones::serves(ObjectId object, Level level) const {
  return by_object_.contains(object) &&
         std::ranges::any_of(by_object_[object], [&](const Zone& zone) {
           return zone.kind == Zone::Kind::link && zone.centre.level == level;
         });
}

bool Zones::has_link(Position from, Level to) const {
  bool is_found = false;
  for_each_at(from, [&](ObjectId object, const Zone& zone) {
    is_found = is_found || (zone.is_link_at(from.point) && serves(object, to));
  });
  return is_found;
}

void Zones::set(ObjectId object, std::vector<Zone> zones) {
  const Box before = by_object_.contains(object) ? reach_of(by_object_[object]) : Box();
  const Box after = reach_of(zones);
  if (zones.empty()) {
    by_object_.erase(object);
  } else {
    by_object_.put(object, std::move(zones));
  }
  if (before.low == after.low && before.high == after.high) return;
  for_each_cell(before, [&](std::uint32_t cell) {
    std::erase_if(cells_[cell], [&](const Entry& entry) { return entry.object == object; });
    if (cells_[cell].empty()) cells_.erase(cell);
  });
  for_each_cell(after, [&](std::uint32_t cell) {
    std::vector<Entry>& entries = cells_[cell];
    entries.insert(std::ranges::lower_bound(entries, object, {}, &Entry::object), {object, after});
    is_used_.set(hash_of(cell));
  });
}

void Zones::validate() const {
  for (const ObjectId object : by_object_.ids()) {
    for (const Zone& zone : by_object_[object]) {
      THRONG_ASSERT(std::isfinite(length(zone.centre.point + zone.axis + zone.half_size)));
    }
    for_each_cell(reach_of(by_object_[object]), [&](std::uint32_t cell) {
      THRONG_ASSERT(is_used_[hash_of(cell)] && cells_.contains(cell));
      THRONG_ASSERT(std::ranges::binary_search(cells_.at(cell), object, {}, &Entry::object));
    });
  }
}

}  // namespace throng::agentlib

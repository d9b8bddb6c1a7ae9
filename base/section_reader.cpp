#include "base/section_reader.h"

#include <algorithm>

namespace throng::inline base {
namespace {

/// A radius or an offset can take a point out of `max_coordinate`, but not this far.
bool is_near_city(Vec2 point) {
  return is_in_range(point / 4);
}

}  // namespace

void IdExtents::add(const std::type_info& type, std::uint32_t id) {
  // Comparing the addresses is quick. A type that has two gets two entries.
  const auto known = std::ranges::find(ends_, &type, [](const auto& entry) { return entry.first; });
  std::uint32_t& end = (known != ends_.end() ? *known : ends_.emplace_back(&type, 0)).second;
  end = std::max(end, id + 1);
}

std::size_t IdExtents::end_of(const std::type_info& type) const {
  std::uint32_t highest = 0;
  for (const auto& [known, end] : ends_) {
    if (*known == type) highest = std::max(highest, end);
  }
  return highest;
}

void SectionReader::read(Vec2& point) {
  BasicArchiveReader::read(point);
  if (checks_numbers_ && !is_in_box_ && !is_near_city(point))
    refuse("has a point outside the city");
}

void SectionReader::read(Box& box) {
  is_in_box_ = true;
  BasicArchiveReader::read(box);
  is_in_box_ = false;
  if (checks_numbers_ && !box.empty() && !(is_near_city(box.low) && is_near_city(box.high)))
    refuse("has a point outside the city");
}

}  // namespace throng::inline base

#include "city/compile/import_report.h"

#include <fmt/core.h>

#include <array>

namespace throng::city {

std::string to_string(MapObject object) {
  constexpr std::array types{"node", "way", "relation"};
  return fmt::format("{} {}", types.at(static_cast<std::size_t>(object.type)), object.id);
}

const char* name_of(TagFinding::Treatment treatment) {
  constexpr std::array names{"dropped", "ignored", "clamped", "guessed"};
  return names.at(static_cast<std::size_t>(treatment));
}

}  // namespace throng::city

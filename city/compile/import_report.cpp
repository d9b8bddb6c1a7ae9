#include "city/compile/import_report.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"

namespace throng::city {

std::string to_string(MapObject object) {
  constexpr std::array types{"node", "way", "relation"};
  return fmt::format("{} {}", types.at(static_cast<std::size_t>(object.type)), object.id);
}

const char* name_of(TagFinding::Treatment treatment) {
  constexpr std::array names{"dropped", "ignored", "clamped", "guessed"};
  return names.at(static_cast<std::size_t>(treatment));
}

std::string summarise_tags(const ImportReport& report) {
  struct Tally {
    std::size_t total = 0;
    std::size_t most = 0;
    const TagFinding* commonest = nullptr;
  };
  std::map<TagFinding::Treatment, Tally> tallies;
  for (const auto& [finding, objects] : report.tags) {
    Tally& tally = tallies[finding.treatment];
    tally.total += objects.size();
    if (objects.size() > tally.most) tally = {tally.total, objects.size(), &finding};
  }
  std::string text;
  for (const auto& [treatment, tally] : tallies) {
    text += fmt::format("{}{} {} ({}{}={})", text.empty() ? "" : ", ",
                        format_count(tally.total, "tag", "tags"), name_of(treatment),
                        tally.most < tally.total ? "such as " : "", tally.commonest->key,
                        tally.commonest->value);
  }
  return text;
}

}  // namespace throng::city

#include "city/compile/import_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/text.h"

namespace throng::city {
namespace {

using TagEntry = decltype(ImportReport::tags)::value_type;

/// The rarer values of a key that has many share a line.
std::string lines_for_key(std::vector<const TagEntry*> entries) {
  constexpr std::size_t max_lines = 5;
  std::ranges::stable_sort(entries, std::greater(),
                           [](auto* entry) { return entry->second.size(); });
  std::string text;
  for (std::size_t i = 0; i < std::min(entries.size(), max_lines); ++i) {
    std::size_t count = 0;
    std::string values;
    for (std::size_t j = i; j < (i + 1 < max_lines ? i + 1 : entries.size()); ++j) {
      count += entries[j]->second.size();
      values += (j > i ? " or " : "") + entries[j]->first.value;
    }
    text += fmt::format("{:>9}  {}={}  ({})\n", count, entries[i]->first.key, values,
                        to_string(*entries[i]->second.begin()));
  }
  return text;
}

}  // namespace

std::string to_string(MapObject object) {
  constexpr std::array types{"node", "way", "relation"};
  return fmt::format("{} {}", types.at(static_cast<std::size_t>(object.type)), object.id);
}

const char* name_of(TagFinding::Treatment treatment) {
  constexpr std::array names{"dropped", "ignored", "clamped", "guessed"};
  return names.at(static_cast<std::size_t>(treatment));
}

std::string list_tags(const ImportReport& report) {
  using ByKey = std::map<std::string_view, std::vector<const TagEntry*>>;
  std::map<std::pair<TagFinding::Treatment, std::string_view>, ByKey> by_reason;
  for (const TagEntry& entry : report.tags) {
    by_reason[{entry.first.treatment, entry.first.why}][entry.first.key].push_back(&entry);
  }
  std::string text;
  for (const auto& [reason, by_key] : by_reason) {
    text += fmt::format("Tags {}: {}\n", name_of(reason.first), reason.second);
    for (const auto& [key, entries] : by_key) {
      text += lines_for_key(entries);
    }
  }
  return text;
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

#include "city/import/osm/map/tag_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "city/import/osm/map/conditional.h"
#include "city/import/osm/map/tag_values.h"

namespace throng::city {

TagReader::TagReader(const Tags& tags) : tags_(tags) {
  const auto holds = [&](const TagRule::Condition& condition) { return condition.holds_for(tags); };
  for (const auto& [key, value] : tags) {
    for (const TagRule* rule : TagTable::stock().rules_for(key, value)) {
      if (std::all_of(rule->conditions.begin() + 1, rule->conditions.end(), holds))
        matches_.push_back({rule, key, value});
    }
  }
  std::ranges::sort(matches_, {},
                    [](const Match& match) { return std::pair{match.rule, match.key}; });
  constexpr std::size_t usual_count = 32;
  entries_.reserve(usual_count);
  for (const Match& match : matches_) {
    for (const auto& [key, value] : match.rule->implied) {
      entries_.push_back({key, value == "$" ? match.value : value, match});
    }
  }
  for (const auto& [key, value] : tags) {
    if (!key.starts_with('.') && !value.empty()) entries_.push_back({key, value, {}});
  }
}

TagReader::QualifiedKey TagReader::qualify(std::string_view key) {
  QualifiedKey result;
  for (std::size_t from = 0, to = 0; from < key.size(); from = to + 1) {
    to = std::min(key.find(':', from), key.size());
    const std::string_view part = key.substr(from, to - from);
    if (part == "conditional") {
      result.is_conditional = true;
    } else if (part == "forward" || part == "backward") {
      result.direction = part == "forward" ? WayDirection::forward : WayDirection::backward;
    } else if (result.traveller_class.empty() && TagTable::stock().is_class(part)) {
      result.traveller_class = part;
      if (from == 0) result.subject = "access";
    } else {
      if (from > 0) result.subject += ':';
      result.subject += part;
    }
  }
  return result;
}

void TagReader::offer(Entry& entry, const std::function<bool()>& accept) const {
  current_ = &entry;
  entry.is_offered = true;
  if (accept()) entry.is_understood = true;
}

void TagReader::read(std::string_view key,
                     const std::function<bool(std::string_view)>& accept) const {
  for (Entry& entry : entries_) {
    if (entry.key == key) offer(entry, [&] { return accept(entry.value); });
  }
}

void TagReader::read(std::string_view subject, Traveller who, WayDirection direction,
                     const std::function<bool(const Setting&)>& accept) const {
  for (std::size_t i = keys_.size(); i < entries_.size(); ++i) {
    keys_.push_back(qualify(entries_[i].key));
  }
  const TravellerTraits& traits = TagTable::stock().traits(who);
  // A narrower class wins, then a direction, and then a condition.
  std::vector<std::tuple<std::ptrdiff_t, bool, bool, std::size_t>> by_strength;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const QualifiedKey& key = keys_[i];
    if (key.subject != subject || key.direction.value_or(direction) != direction) continue;
    const auto found = std::ranges::find(traits.classes, key.traveller_class);
    if (found == traits.classes.end() && !key.traveller_class.empty()) continue;
    by_strength.emplace_back(key.traveller_class.empty() ? 0 : found - traits.classes.begin() + 1,
                             key.direction.has_value(), key.is_conditional, i);
  }
  std::ranges::sort(by_strength);
  for (const auto& [depth, has_direction, is_conditional, index] : by_strength) {
    Entry& entry = entries_[index];
    Setting setting{entry.value, {}, depth > 0, has_direction};
    if (!is_conditional) {
      offer(entry, [&] { return accept(setting); });
      continue;
    }
    offer(entry, [&] {
      std::vector<ConditionalValue> values = conditional_values_in(entry.value, traits);
      bool is_understood = !values.empty();
      for (ConditionalValue& conditional : values) {
        setting.value = conditional.value;
        setting.hours = std::move(conditional.hours);
        is_understood = accept(setting) && is_understood;
        if (!conditional.guess.empty()) remark(TagFinding::Treatment::guessed, conditional.guess);
      }
      return is_understood;
    });
  }
}

std::string_view TagReader::word(std::string_view key) const {
  std::string_view result;
  read(key, [&](std::string_view value) {
    result = value;
    return true;
  });
  return result;
}

std::optional<bool> TagReader::flag(std::string_view key) const {
  const std::string_view value = word(key);
  return value.empty() ? std::nullopt : std::optional(value != "no");
}

std::string_view TagReader::meaning(std::string_view key, std::string_view vocabulary) const {
  std::string_view result;
  read(key, [&](std::string_view value) {
    const std::string_view found = TagTable::stock().meaning(vocabulary, value);
    if (!found.empty()) result = found;
    return !found.empty();
  });
  return result;
}

std::optional<float> TagReader::length(std::string_view key, float low, float high) const {
  std::optional<float> result;
  read(key, [&](std::string_view value) {
    const float metres = length_in(value).value_or(0);
    if (metres > 0) result = clamp(metres, low, high, " m");
    return metres > 0;
  });
  return result;
}

OpeningHours TagReader::opening_hours() const {
  OpeningHours result;
  read("opening_hours", [&](std::string_view value) {
    const ParsedHours parsed = parse_opening_hours(value);
    if (!parsed.hours) return false;
    if (!parsed.guess.empty()) remark(TagFinding::Treatment::guessed, std::string(parsed.guess));
    result = *parsed.hours;
    return true;
  });
  return result;
}

void TagReader::remark(TagFinding::Treatment treatment, std::string why) const {
  const bool is_implied = current_->source.rule != nullptr;
  // The object's own tag overrides an implied one, so what became of that is of no interest.
  if (is_implied && !tags_[current_->key].empty()) return;
  const std::string_view key = is_implied ? current_->source.key : current_->key;
  if (std::ranges::count(remarks_, key, &TagFinding::key) == 0)
    remarks_.push_back({treatment, std::string(key), std::string(tags_[key]), std::move(why)});
}

float TagReader::clamp(float value, float low, float high, std::string_view unit) const {
  const float clamped = std::clamp(value, low, high);
  if (clamped != value)
    remark(TagFinding::Treatment::clamped, fmt::format("taken as {:g}{}", clamped, unit));
  return clamped;
}

/// A rule that implies nothing says that its tags need nothing done. One for any value shows that
/// the value is known only by handing it on.
bool TagReader::is_obeyed(const Match& match) const {
  const bool is_catch_all = match.rule->conditions.front().values.front() == "*";
  return match.rule->implied.empty() || std::ranges::any_of(entries_, [&](const Entry& entry) {
           return entry.source.rule == match.rule && entry.source.key == match.key &&
                  entry.is_understood &&
                  (!is_catch_all || entry.value.data() == match.value.data());
         });
}

std::optional<TagFinding> TagReader::finding_on(const Entry& entry) const {
  const auto finding = [&](TagFinding::Treatment treatment, std::string_view why) {
    return TagFinding{treatment, std::string(entry.key), std::string(entry.value),
                      std::string(why)};
  };
  const auto names_the_tag = [&](const TagRule::Condition& condition) {
    return !condition.is_negated && std::ranges::count(condition.keys, entry.key) > 0 &&
           std::ranges::count(condition.values, entry.value) > 0;
  };
  bool is_understood = entry.is_understood;
  for (const Match& match : matches_) {
    if (!is_obeyed(match)) continue;
    const TagRule& rule = *match.rule;
    if (match.key == entry.key && !rule.why.empty()) return finding(rule.treatment, rule.why);
    is_understood |= match.key == entry.key || std::ranges::any_of(rule.conditions, names_the_tag);
  }
  const auto remarked = std::ranges::find(remarks_, entry.key, &TagFinding::key);
  if (remarked != remarks_.end()) return *remarked;
  if (is_understood) return std::nullopt;

  const std::string_view named = qualify(entry.key).traveller_class;
  const bool is_for_others =
      !named.empty() && std::ranges::none_of(all_travellers, [&](Traveller who) {
        return TagTable::stock().traits(who).is_a(named);
      });
  const bool is_offered =
      entry.is_offered || std::ranges::any_of(entries_, [&](const Entry& other) {
        return other.is_offered && other.value.data() == entry.value.data();
      });
  return finding(TagFinding::Treatment::ignored, is_for_others ? "Throng has no such travellers"
                                                 : is_offered
                                                     ? "the value is not understood"
                                                     : "Throng does not obey it on such an object");
}

std::vector<TagFinding> TagReader::findings() const {
  std::vector<TagFinding> result;
  for (const Entry& entry : entries_) {
    if (entry.source.rule != nullptr || !TagTable::stock().is_movement_key(entry.key)) continue;
    if (auto finding = finding_on(entry)) result.push_back(std::move(*finding));
  }
  return result;
}

}  // namespace throng::city

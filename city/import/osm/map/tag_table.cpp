#include "city/import/osm/map/tag_table.h"

#include <algorithm>

#include "base/text.h"

namespace throng::city {

bool TagRule::Condition::holds_for(const Tags& tags) const {
  const auto has_a_value = [&](std::string_view key) {
    const std::string_view value = tags[key];
    return !value.empty() && (values.front() == "*" || std::ranges::count(values, value) > 0);
  };
  return std::ranges::any_of(keys, has_a_value) != is_negated;
}

TagTable::TagTable(std::string_view text) {
  const toml::table document = parse_toml(text, "tags.toml");
  const TomlTable root({document, ""}, {"rules", "movement_keys", "descriptive_parts",
                                        "other_classes", "travellers", "words"});
  for (const TomlValue& row : root.all("rules")) {
    rules_.push_back(rule_in(row));
  }
  index_rules();

  const auto add_words = [&](Names& names, const TomlValue& value) {
    std::ranges::copy(words_in(value), std::inserter(names, names.end()));
  };
  add_words(movement_keys_, root.require("movement_keys"));
  add_words(descriptive_parts_, root.require("descriptive_parts"));
  add_words(classes_, root.require("other_classes"));

  const std::vector<std::string_view> names{"walker", "wheelchair", "bicycle", "car", "bus"};
  const TomlTable travellers(root.require("travellers"), names);
  for (const std::string_view name : names) {
    const TomlTable row(travellers.require(name),
                        {"classes", "width", "height", "length", "weight"});
    TravellerTraits& added = travellers_.emplace_back();
    added.classes = words_in(row.require("classes"));
    classes_.insert(added.classes.begin(), added.classes.end());
    for (const char* size : {"width", "height", "length", "weight"}) {
      added.sizes[size] = static_cast<float>(row.require(size).number(0, 100));
    }
  }

  for (const auto& [vocabulary, meanings] : root.require("words").entries()) {
    for (const auto& [word, spellings] : meanings.entries()) {
      for (const std::string_view spelling : words_in(spellings)) {
        if (!vocabularies_[keep(vocabulary)].emplace(spelling, keep(word)).second)
          spellings.fail("a spelling has two meanings");
      }
    }
  }
}

const TagTable& TagTable::stock() {
  static const std::vector<std::pair<std::string_view, std::string_view>> files{
#include "stock_tags.inc"
  };
  static const TagTable table(files.at(0).second);
  return table;
}

std::vector<std::string_view> TagTable::words_in(const TomlValue& value) {
  std::string text = value.exact_text();
  std::ranges::replace(text, '\n', ' ');
  std::vector<std::string_view> words = split(keep(std::move(text)), ' ');
  std::erase(words, "");
  return words;
}

TagRule TagTable::rule_in(const TomlValue& row) {
  const std::vector<TomlValue> columns = row.list();
  if (columns.size() < 2 || columns.size() > 3) row.fail("a rule has two or three parts");
  const auto halves_of = [&](std::string_view tag) {
    const std::vector<std::string_view> halves = split(tag, '=');
    if (halves.size() != 2) row.fail("a tag is written key=value");
    return std::pair{halves[0], halves[1]};
  };
  TagRule rule;
  for (const std::string_view word : words_in(columns[0])) {
    auto [keys, values] = halves_of(word);
    const bool is_negated = keys.ends_with('!');
    if (is_negated) keys.remove_suffix(1);
    rule.conditions.push_back({split(keys, '|'), split(values, '|'), is_negated});
  }
  if (rule.conditions.empty() || rule.conditions.front().is_negated)
    row.fail("a rule begins with a tag that must be present");
  std::ranges::transform(words_in(columns[1]), std::back_inserter(rule.implied), halves_of);
  if (columns.size() == 3) {
    const std::string_view remark = keep(columns[2].text());
    if (remark.starts_with("ignored: ")) {
      rule.treatment = TagFinding::Treatment::ignored;
    } else if (!remark.starts_with("guessed: ")) {
      row.fail(R"(a report begins with "ignored: " or "guessed: ")");
    }
    rule.why = remark.substr(remark.find(' ') + 1);
  }
  return rule;
}

void TagTable::index_rules() {
  for (const TagRule& rule : rules_) {
    for (const std::string_view key : rule.conditions.front().keys) {
      auto& by_value = rules_by_tag_[key];
      by_value.try_emplace("?");
      for (const std::string_view value : rule.conditions.front().values) {
        by_value[value].push_back(&rule);
      }
    }
  }
  for (auto& [key, by_value] : rules_by_tag_) {
    const std::vector<const TagRule*> for_any = by_value["*"];
    by_value.erase("*");
    for (auto& [value, rules] : by_value) {
      rules.insert(rules.end(), for_any.begin(), for_any.end());
    }
  }
}

std::span<const TagRule* const> TagTable::rules_for(std::string_view key,
                                                    std::string_view value) const {
  const auto by_value = rules_by_tag_.find(key);
  if (by_value == rules_by_tag_.end()) return {};
  const auto rules = by_value->second.find(value);
  return rules == by_value->second.end() ? by_value->second.at("?") : rules->second;
}

std::string_view TagTable::meaning(std::string_view vocabulary, std::string_view spelling) const {
  const auto& words = vocabularies_.at(vocabulary);
  const auto found = words.find(spelling);
  return found == words.end() ? std::string_view() : found->second;
}

bool TagTable::is_movement_key(std::string_view key) const {
  const std::string_view root = key.substr(0, key.find(':'));
  const bool has_known_root =
      movement_keys_.contains(root) || movement_keys_.contains(key) || is_class(root);
  return has_known_root && std::ranges::none_of(split(key, ':'), [&](std::string_view part) {
           return descriptive_parts_.contains(part);
         });
}

}  // namespace throng::city

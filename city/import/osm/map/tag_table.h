#pragma once

// The contents of stock/tags.toml, which explains them.

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/toml/table.h"
#include "city/compile/import_report.h"
#include "city/import/osm/map/map.h"

namespace throng::city {

enum class Traveller : std::uint8_t { walker, wheelchair, bicycle, car, bus };

inline constexpr std::array all_travellers{Traveller::walker, Traveller::wheelchair,
                                           Traveller::bicycle, Traveller::car, Traveller::bus};

struct TravellerTraits {
  /// The access classes that the traveller belongs to, from the widest.
  std::vector<std::string_view> classes;
  /// `width`, `height` and `length` in metres, and `weight` in tonnes.
  std::unordered_map<std::string_view, float> sizes;

  bool is_a(std::string_view name) const { return std::ranges::count(classes, name) > 0; }
};

struct TagRule {
  struct Condition {
    std::vector<std::string_view> keys;
    std::vector<std::string_view> values;
    bool is_negated = false;

    bool holds_for(const Tags& tags) const;
  };

  std::vector<Condition> conditions;
  std::vector<std::pair<std::string_view, std::string_view>> implied;
  /// What to report about the tag that met the first condition, unless `why` is empty.
  TagFinding::Treatment treatment = TagFinding::Treatment::guessed;
  std::string_view why;
};

class TagTable {
 public:
  /// Throws InputError for a malformed table.
  explicit TagTable(std::string_view text);
  /// The table that is built into the program.
  static const TagTable& stock();

  /// The rules whose first condition the tag meets. Their addresses are in the table's order.
  std::span<const TagRule* const> rules_for(std::string_view key, std::string_view value) const;
  /// Returns the meaning of a spelling in a vocabulary, or an empty string.
  std::string_view meaning(std::string_view vocabulary, std::string_view spelling) const;
  const TravellerTraits& traits(Traveller who) const {
    return travellers_.at(static_cast<std::size_t>(who));
  }
  /// Whether the word names a class of traveller, such as `bus` or `hgv`.
  bool is_class(std::string_view word) const { return classes_.contains(word); }
  bool is_movement_key(std::string_view key) const;

 private:
  template <class Value>
  using ByName = std::unordered_map<std::string_view, Value>;
  using Names = std::unordered_set<std::string_view>;

  std::string_view keep(std::string text) { return *texts_.insert(std::move(text)).first; }
  std::vector<std::string_view> words_in(const TomlValue& value);
  TagRule rule_in(const TomlValue& row);
  void index_rules();

  /// Owns the text of every view below.
  std::unordered_set<std::string> texts_;
  std::vector<TagRule> rules_;
  /// By key and value. The value `?` stands for all that are not listed.
  ByName<ByName<std::vector<const TagRule*>>> rules_by_tag_;
  ByName<ByName<std::string_view>> vocabularies_;
  std::vector<TravellerTraits> travellers_;
  Names classes_;
  Names movement_keys_;
  Names descriptive_parts_;
};

}  // namespace throng::city

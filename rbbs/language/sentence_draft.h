#pragma once

#include "base/error.h"
#include "base/text.h"
#include "rbbs/language/sentence.h"

namespace throng::rbbs {

auto take_last(auto& list) {
  auto last = std::move(list.back());
  list.pop_back();
  return last;
}

/// The values that have been parsed so far in the current clause.
struct ClauseValues {
  std::string place;
  std::string name;
  std::uint32_t count = 1;
  std::vector<double> numbers;
  /// The nouns, in the order in which they appear.
  std::vector<Noun> nouns;
  /// The names of objects, ports, kinds, goods and rules, in the order in which they appear.
  std::vector<std::string> names;
  /// The times of day, whereas `time` is a duration.
  std::vector<Tick> times;
  std::string behaviour;
  std::string sort;
  proto::Datum datum;
  std::vector<proto::Datum> items;
  proto::Spot spot;
  proto::Goal goal;
  proto::Plan plan;
  std::optional<std::uint32_t> size;
  std::optional<float> radius;
  Tick time = 0;
  bool is_on = false;
  bool is_in_order = false;

  Claim claim;
  /// The outer claims, saved while a qualifier's claim is parsed.
  std::vector<Claim> saved_claims;
  Test test;
  RuleAction action;
};

/// The sentence being built, with the parsed values that no grammar rule has consumed yet.
struct SentenceDraft : ClauseValues {
  Sentence sentence;
  /// The text that the grammar rule being interpreted has matched.
  std::string_view text;
  /// The subject of the last clause that had one.
  Noun subject;
  std::vector<Condition> conditions;

  Statement& statement() { return sentence.statement; }
  proto::Order& order() { return action.order; }
  proto::ObjectCommand& command() { return action.command; }
  proto::Adjustment& adjustment() { return *order().mutable_adjust(); }
  proto::Settings& settings() { return *order().mutable_set(); }

  void end_clause() { static_cast<ClauseValues&>(*this) = {}; }
  Noun take_noun() { return take_last(nouns); }
  float take_number() { return static_cast<float>(take_last(numbers)); }
  std::string last_name() const { return names.empty() ? "" : names.back(); }
  void fill_intake(proto::Order::Intake& intake) const {
    intake.set_people(size.value_or(0));
    intake.set_place(place);
    intake.set_over(time);
    intake.set_sort(sort);
  }
};

inline std::string strip_quotes(std::string_view text) {
  const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
  return std::string(trim(is_quoted ? text.substr(1, text.size() - 2) : text));
}

namespace meaning {

using Draft = SentenceDraft;

/// The tags by which a semantic action says which grammar rule or rules it is for.
template <class Rule>
struct Of {};
template <class... Rules>
struct AnyOf {
  template <class Rule>
    requires(std::is_same_v<Rule, Rules> || ...)
  AnyOf(Of<Rule> /*rule*/) {}
};

/// A table of semantic actions, which only sentence.cpp reads. Each row is a lambda that takes a
/// tag and the draft.
template <class... Rows>
struct Meanings : Rows... {
  using Rows::operator()...;
};
template <class... Rows>
Meanings(Rows...) -> Meanings<Rows...>;

}  // namespace meaning
}  // namespace throng::rbbs

#include "rbbs/engine/doubts.h"

#include "base/text.h"

namespace throng::rbbs {
namespace {

/// Maps each fact to its first spelling.
using FactWords = std::map<Topic, std::string>;

void add_facts(const Claim& claim, FactWords& words) {
  for (const Trait& trait : claim.traits) {
    if (trait.is_a_fact() && trait.kind != Trait::Kind::sort)
      words.emplace(Topic::of(trait), trait.word);
  }
}

void add_facts(const Rule& rule, FactWords& tested, FactWords& made) {
  const auto add_tested = [&](const Claim& claim) { add_facts(claim, tested); };
  std::ranges::for_each(rule.qualities, add_tested);
  for (const Test& test : rule.tests) {
    add_tested(test.claim);
    std::ranges::for_each(test.who.qualities, add_tested);
  }
  for (const Deed& deed : rule.deeds) {
    add_facts(deed.claim, made);
    std::ranges::for_each(deed.who.qualities, add_tested);
  }
}

std::string hint_among(const FactWords& known, Topic topic, const std::string& word) {
  constexpr std::array observed{"walking", "standing", "sitting",  "talking", "following",
                                "indoors", "outdoors", "together", "alone"};
  NearMatch match(word);
  for (const auto& [other, spelling] : known) {
    // `item 1` and `item 2` differ on purpose.
    const bool is_numbered = std::isdigit(static_cast<unsigned char>(spelling.back())) != 0;
    if (other.kind() == topic.kind() && !is_numbered) match.consider(spelling);
  }
  if (topic.kind() == Trait::Kind::state)
    std::ranges::for_each(observed, [&](const char* each) { match.consider(each); });
  return match.hint();
}

/// Returns advice for a fact whose wording suggests that it has an effect by itself.
std::string advice_on(Topic topic, std::string_view word, bool is_made) {
  if (topic.kind() == Trait::Kind::duty && is_made && word.starts_with("go "))
    return "; to send somebody, say \"goes to\"";
  if (topic.kind() == Trait::Kind::state && (word == "closed" || word == "open"))
    return "; it is only a fact, and has nothing to do with `close` and `reopen`";
  return "";
}

}  // namespace

std::vector<std::string> doubts_about(std::span<const Rule> rules, const Book& book) {
  constexpr std::size_t most_doubts = 10;
  constexpr std::size_t most_looked_up = 200;
  FactWords tested;
  FactWords made;
  for (const Rule& rule : book.rules) {
    add_facts(rule, tested, made);
  }
  std::vector<std::string> doubts;
  std::set<Topic> looked_up;
  for (const Rule& rule : rules) {
    FactWords own_tested;
    FactWords own_made;
    if (!rule.is_stock) add_facts(rule, own_tested, own_made);
    for (const auto& [own, others, verb] :
         {std::tuple{&own_made, &tested, "tests"}, {&own_tested, &made, "makes"}}) {
      for (const auto& [topic, word] : *own) {
        if (others->contains(topic) || looked_up.size() == most_looked_up ||
            !looked_up.insert(topic).second)
          continue;
        std::string hint = hint_among(*others, topic, word);
        if (hint.empty()) hint = advice_on(topic, fold(word), own == &own_made);
        if (!hint.empty() && doubts.size() < most_doubts)
          doubts.push_back(
              fmt::format("{}no rule {} \"{}\"{}", prefix_for(rule.source), verb, word, hint));
      }
    }
  }
  return doubts;
}

}  // namespace throng::rbbs

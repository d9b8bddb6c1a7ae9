#include "rbbs/answers/completion.h"

#include <array>
#include <ranges>

#include "base/text.h"
#include "proto/limits.h"
#include "rbbs/answers/help.h"

namespace throng::rbbs {

Completion::Completion(const std::string& start) : start_(start) {
  constexpr std::size_t max_phrase_words = 4;
  if (start.size() >= proto::max_sentence_bytes)
    throw InputError("a sentence can be at most {} bytes long", proto::max_sentence_bytes);
  const bool is_in_quotes = std::ranges::count(start, '"') % 2 == 1;
  std::size_t at = is_in_quotes ? start.rfind('"') : start.find_last_of(" \t") + 1;
  while (true) {
    phrase_starts_.push_back({at, expected_after(start.substr(0, at))});
    if (is_in_quotes || at < 2 || phrase_starts_.size() == max_phrase_words) break;
    at = start.find_last_of(" \t", at - 2) + 1;
  }
  for (const PhraseStart& phrase_start : phrase_starts_) {
    for (const std::string_view word : phrase_start.expected.words) {
      consider("", std::string(word), false);
    }
  }
  for (const std::string& topic : help_topics()) {
    consider("a topic", topic, false);
  }
}

std::string Completion::fragment() const {
  const std::string last = start_.substr(phrase_starts_.front().at);
  return last.starts_with('"') ? last.substr(1) : last;
}

bool Completion::expects(std::string_view token) const {
  return std::ranges::any_of(phrase_starts_, [&](const PhraseStart& phrase_start) {
    return std::ranges::count(phrase_start.expected.placeholders, token) > 0;
  });
}

void Completion::consider(std::string_view token, const std::string& choice, bool needs_quotes) {
  const bool is_in_quotes = start_.substr(phrase_starts_.front().at).starts_with('"');
  for (std::size_t words_before = 0; words_before < phrase_starts_.size(); ++words_before) {
    const auto& [at, expected] = phrase_starts_[words_before];
    const bool fits = token.empty()
                          ? !is_in_quotes && std::ranges::count(expected.words, choice) > 0
                          : std::ranges::count(expected.placeholders, token) > 0;
    if (!fits) continue;
    if (words_before == 0) {
      if (fold(choice).starts_with(fold(fragment())))
        choices_.insert(needs_quotes || is_in_quotes ? '"' + choice + '"' : choice);
      continue;
    }
    // For a phrase of several words, offer only the part after the words already typed.
    const std::string typed = fold(start_.substr(at, phrase_starts_.front().at - at)) + ' ';
    const std::vector<std::string_view> words = split(choice, ' ');
    if (words.size() > words_before && fold(choice).starts_with(typed + fold(fragment())))
      choices_.insert(choice.substr(words[words_before].data() - choice.data()));
  }
}

void Completion::consider_name(std::string_view token, const std::string& name) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte >= 0x80;
  };
  if (!name.empty() && name.find('"') == std::string::npos)
    consider(token, name, !std::ranges::all_of(name, is_plain));
}

void Completion::add_candidates(const PlaceNames& places) {
  if (!expects("a place")) return;
  for (const std::string& kind : places.kinds()) {
    consider("a place", underscores_to_spaces(kind), false);
  }
  for (const std::string& name : places.names()) {
    if (name.find('"') == std::string::npos) consider("a place", name, true);
  }
}

void Completion::add_candidates(const RuleSet& rule_set) {
  // The grammar's placeholder for each kind of fact.
  constexpr std::array tokens{"a sort", "a state", "a thing", "a duty", "a mood", "a relation"};
  const auto add_claim = [&](const Claim& claim) {
    for (const Trait& trait : claim.traits) {
      if (trait.is_fact())
        consider(tokens.at(static_cast<std::size_t>(trait.kind)), trait.word, false);
    }
  };
  for (const Rule& rule : rule_set.rules) {
    consider_name("a rule's name", rule.name);
    std::ranges::for_each(rule.qualifiers, add_claim);
    std::ranges::for_each(rule.tests, add_claim, &Test::claim);
    std::ranges::for_each(rule.actions, add_claim, &RuleAction::claim);
  }
  for (const std::string& sort : rule_set.sort_names) {
    consider("a sort", sort, false);
  }
}

void Completion::add_candidates(const proto::RunSpec& run) {
  if (run.people() > 0) consider_name("the crowd's name", "people");
  for (const proto::CrowdSpec& crowd : run.crowds()) {
    consider_name("the crowd's name", crowd.name());
  }
  for (const proto::ClipSpec& clip : run.clips()) {
    consider_name("a clip", clip.name());
  }
}

void Completion::add_candidates(const proto::GroupList& groups) {
  for (const std::string& name : groups.names()) {
    consider_name("the group's name", name);
  }
}

void Completion::add_candidates(const proto::ObjectList& objects) {
  for (const proto::ObjectList::Object& object : objects.objects()) {
    consider_name("the object's name", object.name());
    for (const std::string_view token : {"an object", "a kind of object"}) {
      consider(token, underscores_to_spaces(object.kind()), false);
    }
  }
}

proto::Completions Completion::result() const {
  constexpr std::size_t max_choices = 200;
  proto::Completions completions;
  completions.set_replaces(static_cast<std::uint32_t>(start_.size() - phrase_starts_.front().at));
  for (const std::string& choice : choices_ | std::views::take(max_choices)) {
    completions.add_choices(choice);
  }
  return completions;
}

}  // namespace throng::rbbs

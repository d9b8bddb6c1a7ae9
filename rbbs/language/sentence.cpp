#include "rbbs/language/sentence.h"

#include <fmt/format.h>

#include "proto/limits.h"
#include "rbbs/language/question_meaning.h"

namespace throng::rbbs {
namespace {

namespace peg = tao::pegtl;

/// Semantic actions are recorded here and run only after the whole sentence has matched, so that
/// backtracking leaves no side effects.
struct ParseState {
  struct Step {
    void (*interpret)(SentenceDraft&) = nullptr;
    std::string_view text;
  };

  std::vector<Step> steps;
  /// The farthest point at which a token failed or, if `is_pinned`, the point being completed.
  const char* at = nullptr;
  bool is_pinned = false;
  ExpectedTokens expected;

  void expect(const char* position, bool has_matched, std::string_view token,
              std::string_view spellings) {
    if (has_matched && !is_pinned) return;
    if (position > at && !is_pinned) std::tie(at, expected) = std::pair{position, ExpectedTokens()};
    std::vector<std::string_view>& list =
        spellings.empty() ? expected.placeholders : expected.words;
    if (position != at || std::ranges::count(list, token) > 0) return;
    list.push_back(token);
    expected.spellings.push_back(spellings);
  }
};

constexpr meaning::Meanings meanings{meaning::order_meanings, meaning::rule_meanings,
                                     meaning::question_meanings};

template <class Rule>
concept HasMeaning =
    requires(SentenceDraft& draft) { meanings.operator()(meaning::Of<Rule>(), draft); };

template <class Rule>
void apply_meaning(SentenceDraft& draft) {
  meanings.operator()(meaning::Of<Rule>(), draft);
}

template <class Rule>
struct RecordingControl : peg::normal<Rule> {
  // One instantiation of each rule serves all modes, which cuts compile time by three quarters.
  template <peg::apply_mode, peg::rewind_mode, template <class...> class Action,
            template <class...> class Control, class Input>
  static bool match(Input& input, ParseState& parse) {
    return attempt<Action, Control>(input, parse);
  }

  template <template <class...> class Action, template <class...> class Control, class Input>
  static bool attempt(Input& input, ParseState& parse) {
    const char* start = input.current();
    const std::size_t steps = parse.steps.size();
    const bool has_matched =
        peg::normal<Rule>::template match<peg::apply_mode::action, peg::rewind_mode::required,
                                          Action, Control>(input, parse);
    // A lookahead consumes no text, and its semantic actions must not run.
    if (!has_matched || input.current() == start) parse.steps.resize(steps);
    if constexpr (requires { Rule::token; })
      parse.expect(start, has_matched, Rule::token, Rule::spellings);
    if constexpr (HasMeaning<Rule>) {
      if (has_matched) parse.steps.push_back({apply_meaning<Rule>, {start, input.current()}});
    }
    return has_matched;
  }
};

bool matches(const std::string& text, ParseState& parse) {
  constexpr int max_nesting = 20;
  if (text.size() > proto::max_sentence_bytes)
    throw InputError("a sentence can be at most {} bytes long", proto::max_sentence_bytes);
  // Each bracket and each subordinate clause takes the parser one level deeper.
  const std::string folded = fold(text);
  std::ptrdiff_t depth = std::ranges::count(text, '(');
  for (const std::string_view word : split(folded, ' ')) {
    depth += static_cast<int>(word == "who" || word == "that" || word.starts_with("cause"));
  }
  if (depth > max_nesting)
    throw InputError("a sentence can have at most {} brackets and clauses within clauses",
                     max_nesting);
  peg::memory_input<peg::tracking_mode::lazy> input(text, "sentence");
  return peg::parse<grammar::WholeSentence, peg::nothing, RecordingControl>(input, parse);
}

std::string format_expected(const ExpectedTokens& expected) {
  constexpr std::size_t max_words = 14;
  std::vector<std::string> choices;
  for (const std::string_view word : expected.words) {
    if (choices.size() < max_words) choices.push_back(fmt::format("\"{}\"", word));
  }
  choices.insert(choices.end(), expected.placeholders.begin(), expected.placeholders.end());
  if (expected.words.size() > max_words) choices.emplace_back("another word that `help` shows");
  if (choices.size() == 1) return choices.back();
  return fmt::format("{} or {}", fmt::join(choices.begin(), choices.end() - 1, ", "),
                     choices.back());
}

/// People seldom mistype a first letter, so forms with the same first letter come first.
std::vector<std::string> keyword_forms(const ExpectedTokens& expected, std::string_view word) {
  std::vector<std::string> forms(expected.words.begin(), expected.words.end());
  for (const std::string_view spellings : expected.spellings) {
    for (const std::string_view phrase : split(spellings, '|')) {
      const std::string_view stem = phrase.substr(0, phrase.find_first_of("~ "));
      if (!stem.empty()) forms.emplace_back(stem);
      if (phrase.substr(stem.size()).starts_with('~'))
        forms.push_back(std::string(stem) +
                        (stem.ends_with('o') || stem.ends_with('h') ? "es" : "s"));
    }
  }
  std::ranges::stable_partition(forms, [first = fold(word).substr(0, 1)](const std::string& form) {
    return form.starts_with(first);
  });
  return forms;
}

[[noreturn]] void throw_syntax_error(std::string_view text, const ParseState& parse) {
  const std::string_view before = text.substr(0, parse.at - text.data());
  const std::string_view rest = text.substr(before.size());
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t,", 1));
  const auto is_first_byte = [](char byte) { return (byte & 0xC0) != 0x80; };
  const auto column = std::count_if(before.begin(), before.end(), is_first_byte) + 1;
  const std::string choices = format_expected(parse.expected);
  if (trim(rest).empty() || trim(rest) == ".")
    throw InputError("the sentence ends where {} should follow", choices);
  if (rest.starts_with('"') && rest.find('"', 1) == std::string_view::npos)
    throw InputError("the quotation mark at column {} is never closed", column);
  std::string hint = did_you_mean(word, keyword_forms(parse.expected, word));
  // A misspelt keyword is read as part of the preceding name, so the error shows a little later.
  if (hint.empty()) hint = typo_hint(before);
  throw InputError("\"{}\" at column {} is not understood: expected {}{}", word, column, choices,
                   hint);
}

/// Sets the verb to order, command or change if a service can take the one action as it is.
void mark_if_direct(Sentence& sentence) {
  using Verb = Sentence::Verb;
  const Statement& statement = sentence.statement;
  if (sentence.verb != Verb::statement || statement.actions.size() != 1 ||
      !statement.name.empty() || statement.schedule || !statement.tests.empty() ||
      statement.chance < 1)
    return;
  const RuleAction& action = statement.actions.front();
  if (action.kind == RuleAction::Kind::command)
    std::tie(sentence.verb, sentence.command) = std::pair{Verb::command, action.command};
  if (action.kind == RuleAction::Kind::change)
    std::tie(sentence.verb, sentence.change) = std::pair{Verb::change, action.change};
  const bool has_sort = !action.order.create().sort().empty() || !action.order.add().sort().empty();
  if (action.kind != RuleAction::Kind::order || action.together || has_sort ||
      action.cause.kind != Noun::Kind::none)
    return;
  proto::Order order = action.order;
  if (action.who.kind != Noun::Kind::none) {
    if (!action.who.to_address()) return;
    *order.mutable_who() = *action.who.to_address();
  }
  if (action.other.kind != Noun::Kind::none) {
    if (!action.other.to_address() || follow_target(order) == nullptr) return;
    *follow_target(order) = *action.other.to_address();
  }
  std::tie(sentence.verb, sentence.order) = std::pair{Verb::order, std::move(order)};
}

}  // namespace

proto::Who* follow_target(proto::Order& order) {
  if (order.go().has_follow()) return order.mutable_go()->mutable_follow();
  return order.set().plan().has_follow() ? order.mutable_set()->mutable_plan()->mutable_follow()
                                         : nullptr;
}

Sentence parse_sentence(std::string_view text) {
  const std::string plain = straighten_quotes(text);
  ParseState parse{.at = plain.data()};
  if (!matches(plain, parse)) throw_syntax_error(plain, parse);
  SentenceDraft draft;
  for (const ParseState::Step& step : parse.steps) {
    draft.text = step.text;
    step.interpret(draft);
  }
  draft.sentence.statement.text = trim(plain);
  mark_if_direct(draft.sentence);
  return std::move(draft.sentence);
}

ExpectedTokens expected_after(std::string_view start) {
  // The sentinel byte stops a final `the` from being parsed as a name.
  const std::string text = straighten_quotes(start) + '\x01';
  ParseState parse{.at = &text.back(), .is_pinned = true};
  matches(text, parse);
  return std::move(parse.expected);
}

}  // namespace throng::rbbs

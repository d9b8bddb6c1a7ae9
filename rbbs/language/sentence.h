#pragma once

#include <string_view>

#include "rbbs/language/statement.h"

namespace throng::rbbs {

/// A parsed sentence, independent of its wording.
struct Sentence {
  enum class Verb : std::uint8_t {
    // These three are a single action with an explicit target, and so need no rule engine.
    order,
    command,
    change,
    statement,
    load_rules,
    reload_rules,

    pause,
    resume,
    step,
    speed,
    checkpoint,
    stop,

    // Questions.
    where,
    why_here,
    why_not_fired,
    how_many,
    what_is_at,
    describe,
    describe_object,
    list_objects,
    find_object,
    list_groups,
    list_rules,
    status,
    help
  };

  Verb verb = Verb::status;
  Statement statement;
  proto::Order order;
  proto::ObjectCommand command;
  proto::Change change;

  /// The subject of a question.
  Noun about;
  /// Used by `what_is_at`, and by `find_object` when `about` is unset.
  proto::Spot spot;
  /// The name of a file, a rule or a help topic, or the word that a question searches for.
  std::string name;
  /// The ticks for `step`. A number that overflows becomes UINT32_MAX.
  std::uint32_t count = 1;
  /// The clock's speed, as a multiple of real time; zero for `max`.
  double speed = 0;

  bool is_question() const { return verb >= Verb::where; }
};

/// Returns the order's `follow` field, or null if the order is not to follow anyone.
proto::Who* follow_target(proto::Order& order);

/// Throws InputError, which names the offending word and lists what was expected there.
Sentence parse_sentence(std::string_view text);

/// The tokens that the grammar accepts at some point of a sentence.
struct ExpectedTokens {
  std::vector<std::string_view> words;
  /// Descriptions of tokens that are not keywords, such as `a place`.
  std::vector<std::string_view> placeholders;
  /// Every phrase list of those keywords, in the grammar's `a|b~` notation.
  std::vector<std::string_view> spellings;
};

ExpectedTokens expected_after(std::string_view start);

}  // namespace throng::rbbs

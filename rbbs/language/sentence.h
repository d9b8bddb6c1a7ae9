#pragma once

#include <string_view>

#include "rbbs/language/statement.h"

namespace throng::rbbs {

/// What a sentence means, whichever way it was put.
struct Sentence {
  enum class Verb : std::uint8_t {
    // These three are one action that names whom it is for, and so need no rule engine.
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

  /// Whom a question is about.
  Noun about;
  /// For `what_is_at`, and for `find_object` if it is not near somebody.
  proto::Spot spot;
  /// A file's, a rule's or a topic's, or what a question about objects is after.
  std::string name;
  /// Ticks for `step`. Too large a number is held to the largest.
  std::uint32_t count = 1;
  /// Zero for `max`.
  double speed = 0;

  bool is_a_question() const { return verb >= Verb::where; }
};

/// Whom an order says to follow; null if it says no such thing.
proto::Who* leader_in(proto::Order& order);

/// Throws InputError, which points to the word at fault and says what could stand there.
Sentence parse_sentence(std::string_view text);

/// What the grammar would take at some point of a sentence.
struct Expected {
  std::vector<std::string_view> words;
  /// Such as `a place`.
  std::vector<std::string_view> others;
  /// All the ways to say those words, as the grammar lists them.
  std::vector<std::string_view> spellings;
};

Expected expected_after(std::string_view start);

}  // namespace throng::rbbs

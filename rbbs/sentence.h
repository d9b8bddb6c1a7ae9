#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "proto/objects.pb.h"

namespace throng::rbbs {

/// What a sentence means, whichever way it was put.
struct Sentence {
  enum class Verb : std::uint8_t {
    order,
    command,
    close,
    reopen,
    add_obstacle,
    remove_obstacle,
    tag,
    untag,
    where,
    describe_object,
    list_objects,
    find_object,
    pause,
    resume,
    step,
    speed,
    checkpoint,
    stop,
    status,
    help
  };

  Verb verb = Verb::status;
  /// For `where` and `find_object`, only its `who` is set.
  proto::Order order;
  proto::ObjectCommand command;
  /// For `find_object`, if it is not near somebody.
  proto::Spot spot;
  /// For a change: a kind or a name. A name that was quoted stays in double quotes.
  std::string place;
  /// Ticks for `step`. Too large a number is held to the largest.
  std::uint32_t count = 1;

  /// An obstacle's, a tag, or what a question about objects is after.
  std::string name;
  /// A circle's x, y and radius, and perhaps its level. For `speed`, the speed unless it is `max`.
  std::vector<double> numbers;
};

/// Throws InputError, which points to the word at fault and says what could stand there.
Sentence parse_sentence(std::string_view text);

}  // namespace throng::rbbs

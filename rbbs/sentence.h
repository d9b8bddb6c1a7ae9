#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "proto/orders.pb.h"

namespace throng::rbbs {

/// What a sentence means, whichever way it was put.
struct Sentence {
  enum class Verb : std::uint8_t {
    order,
    close,
    reopen,
    add_obstacle,
    remove_obstacle,
    tag,
    untag,
    where,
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
  /// For `where`, only its `who` is set.
  proto::Order order;
  /// For a change: a kind or a name. A name that was quoted stays in double quotes.
  std::string place;
  /// Ticks for `step`. Too large a number is held to the largest.
  std::uint32_t count = 1;

  /// An obstacle's, or a tag.
  std::string name;
  /// A circle's x, y and radius, and perhaps its level. For `speed`, the speed unless it is `max`.
  std::vector<double> numbers;
};

/// Throws InputError, which points to the word at fault and says what could stand there.
Sentence parse_sentence(std::string_view text);

}  // namespace throng::rbbs

// Messages to and from minds.
#pragma once

#include <optional>

#include "agentlib/script/call.h"
#include "base/geometry.h"
#include "base/id.h"

namespace throng::agentlib {

struct Letter {
  std::string name;
  script::Value value;
  /// The sender. Both are unset for a message from the console or a rule.
  PersonId person;
  ObjectId object;

  static auto fields(auto& self) {
    return std::tie(self.name, self.value, self.person, self.object);
  }
};

/// The recipients of a message. A message is never delivered to its sender.
struct Audience {
  std::vector<PersonId> people;
  std::vector<ObjectId> objects;
  /// Adds all people and objects within this distance of `centre`. Infinity means everybody.
  std::optional<float> range;
  Vec2 centre;
  float z = 0;

  /// Parses a script's person or object, a list of those, `{within = metres}` or `"all"`. Throws
  /// InputError.
  static Audience of(const script::Value& given, Vec2 centre, float z);

  static auto fields(auto& self) {
    return std::tie(self.people, self.objects, self.range, self.centre, self.z);
  }
};

/// Undelivered messages. Objects receive theirs later in the same tick, and minds in the next.
struct Post {
  using Bag = std::vector<std::pair<Letter, Audience>>;

  Bag for_people;
  Bag for_objects;

  /// Throws InputError if the message is too large or the queue is full.
  void send(Letter letter, Audience audience);

  static auto fields(auto& self) { return std::tie(self.for_people, self.for_objects); }
};

}  // namespace throng::agentlib

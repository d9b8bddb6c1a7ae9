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
  /// Its sender: neither, for the console or a rule.
  PersonId person;
  ObjectId object;

  static auto fields(auto& self) {
    return std::tie(self.name, self.value, self.person, self.object);
  }
};

/// Whom a letter is for. It never goes to its sender.
struct Audience {
  std::vector<PersonId> people;
  std::vector<ObjectId> objects;
  /// Also all people and objects who are this near to `centre`. Infinite for everybody.
  std::optional<float> range;
  Vec2 centre;
  float z = 0;

  /// From a person or an object as scripts are told of them, a list of those, `{within = metres}`
  /// or `"all"`. Throws InputError.
  static Audience of(const script::Value& given, Vec2 centre, float z);

  static auto fields(auto& self) {
    return std::tie(self.people, self.objects, self.range, self.centre, self.z);
  }
};

/// Letters on their way. Objects take theirs later in the same tick, and minds in the next.
struct Post {
  using Bag = std::vector<std::pair<Letter, Audience>>;

  Bag for_people;
  Bag for_objects;

  /// Throws InputError if it is too large, or too many are on their way.
  void send(Letter letter, Audience audience);

  static auto fields(auto& self) { return std::tie(self.for_people, self.for_objects); }
};

}  // namespace throng::agentlib

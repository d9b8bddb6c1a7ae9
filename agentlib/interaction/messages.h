// Messages to and from minds.
#pragma once

#include <optional>

#include "agentlib/script/call.h"
#include "base/geometry.h"
#include "base/id.h"

namespace throng::agentlib {

struct Message {
  std::string name;
  script::Value value;
  /// The sender. Both are unset for a message from the console or a rule.
  PersonId person;
  ObjectId object;

  THRONG_FIELDS(name, value, person, object);
};

/// The recipients of a message. A message is never delivered to its sender.
struct Recipients {
  std::vector<PersonId> people;
  std::vector<ObjectId> objects;
  /// Adds all people and objects within this distance of `centre`. Infinity means everybody.
  std::optional<float> range;
  Vec2 centre;
  float z = 0;

  /// Parses a script's person or object, a list of those, `{within = metres}` or `"all"`. Throws
  /// InputError.
  static Recipients of(const script::Value& given, Vec2 centre, float z);

  THRONG_FIELDS(people, objects, range, centre, z);
};

/// Undelivered messages. Objects receive theirs later in the same tick, and minds in the next.
struct MessageQueue {
  using Entries = std::vector<std::pair<Message, Recipients>>;

  Entries for_people;
  Entries for_objects;

  /// Throws InputError if the message is too large.
  void send(Message message, Recipients recipients);

  THRONG_FIELDS(for_people, for_objects);
};

}  // namespace throng::agentlib

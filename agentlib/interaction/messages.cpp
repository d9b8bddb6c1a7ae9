#include "agentlib/interaction/messages.h"

#include "base/error.h"

namespace throng::agentlib {
namespace {

void add_recipient(const script::Value& given, Recipients& recipients) {
  constexpr double max_id = 1e9;
  const script::Value* id = given.entries() != nullptr ? given.find("id") : &given;
  if (id == nullptr || !id->is_integer() || *id->number() < 0 || *id->number() > max_id)
    throw InputError(
        "a message goes to a person, an object, a list of them, {{within = METRES}} or \"all\", "
        "not to {}",
        given.to_string());
  const auto number = static_cast<std::uint32_t>(*id->number());
  const script::Value* kind = given.find("is");
  if (kind != nullptr && *kind == script::Value("object")) {
    recipients.objects.push_back({number});
  } else {
    recipients.people.push_back({number});
  }
}

}  // namespace

Recipients Recipients::of(const script::Value& given, Vec2 centre, float z) {
  constexpr double max_range = 1000;
  Recipients recipients{.centre = centre, .z = z};
  if (given == script::Value("all")) {
    recipients.range = infinity;
  } else if (const script::Value* metres = given.find("within")) {
    recipients.range = checked_number(*metres, 0, max_range, "within");
  } else if (given.entries() != nullptr && given.length() == given.entries()->size()) {
    for (const script::Value::Entry& entry : *given.entries()) {
      add_recipient(entry.value, recipients);
    }
  } else {
    add_recipient(given, recipients);
  }
  return recipients;
}

void MessageQueue::send(Message message, Recipients recipients) {
  constexpr std::size_t max_bytes = 4 << 10;
  if (message.name.size() + message.value.byte_size() > max_bytes)
    throw InputError("a message can take at most {} KiB", max_bytes >> 10);
  if (recipients.range || !recipients.objects.empty())
    for_objects.emplace_back(message, recipients);
  if (recipients.range || !recipients.people.empty())
    for_people.emplace_back(std::move(message), std::move(recipients));
}

}  // namespace throng::agentlib

#include "clients/monitor/event_tail.h"

#include "proto/schemas.h"

namespace throng::clients {
namespace {

Json report_of(const proto::Bulletin::Message& message) {
  const bool is_complete = message.payload().size() == message.bytes();
  const auto decoded =
      is_complete ? proto::as_json(message.type(), message.payload()) : std::nullopt;
  return {{"topic", "messages"},      {"tick", message.tick()},
          {"kind", message.kind()},   {"from", message.from()},
          {"to", message.to()},       {"type", message.type()},
          {"bytes", message.bytes()}, {"message", decoded ? Json::parse(*decoded) : Json()}};
}

}  // namespace

EventTail::EventTail(proto::Connection& connection, bool wants_events, bool wants_messages)
    : connection_(connection) {
  if (wants_events) next_.set_events_from(UINT64_MAX);
  if (wants_messages) next_.set_messages_from(UINT64_MAX);
}

void EventTail::begin(std::uint64_t back) {
  const auto now = connection_.ask_and_wait<proto::Bulletin>(next_);
  epoch_ = now.epoch();
  if (next_.has_events_from())
    next_.set_events_from(now.first_event() - std::min(back, now.first_event()));
  if (next_.has_messages_from()) next_.set_messages_from(now.first_message());
}

std::vector<Json> EventTail::read() {
  constexpr const char* expired_reason = "they were no longer kept when the monitor asked";
  auto bulletin = connection_.ask_and_wait<proto::Bulletin>(next_);
  const Tick tick = bulletin.tick();
  std::vector<Json> reports;
  if (std::exchange(epoch_, bulletin.epoch()) != epoch_ && next_.has_messages_from()) {
    reports.push_back(gap_report("messages", tick, Json(), "the run was restored"));
    next_.set_messages_from(bulletin.first_message());
  }
  const auto note_gap = [&](const char* topic, std::uint64_t first, std::uint64_t wanted) {
    if (first > wanted) reports.push_back(gap_report(topic, tick, first - wanted, expired_reason));
  };
  note_gap("events", bulletin.first_event(), next_.events_from());
  note_gap("messages", bulletin.first_message(), next_.messages_from());

  for (const proto::Event& event : bulletin.events()) {
    reports.push_back({{"topic", "events"}, {"tick", event.tick()}});
    reports.back().update(to_json(event));
  }
  std::ranges::transform(bulletin.messages(), std::back_inserter(reports), report_of);
  if (next_.has_events_from())
    next_.set_events_from(
        std::max(next_.events_from(), bulletin.first_event() + bulletin.events_size()));
  if (next_.has_messages_from())
    next_.set_messages_from(bulletin.first_message() + bulletin.messages_size());
  has_more_ = bulletin.has_more();
  has_ended_ = bulletin.ended();
  return reports;
}

void EventTail::leave() {
  proto::GetBulletin last_request;
  last_request.set_is_last(true);
  connection_.ask_and_wait<proto::Bulletin>(last_request);
}

}  // namespace throng::clients

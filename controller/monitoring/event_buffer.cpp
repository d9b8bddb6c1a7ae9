#include "controller/monitoring/event_buffer.h"

#include <algorithm>

namespace throng::controller {
namespace {

/// Returns the sequence number of the first item that is copied.
std::uint64_t copy_from(std::uint64_t wanted, const auto& ring, auto& into,
                        proto::Bulletin& reply) {
  constexpr std::size_t max_reply_bytes = 512 << 10;
  const std::uint64_t first =
      std::clamp<std::uint64_t>(wanted, ring.first, ring.first + ring.items.size());
  std::size_t next = first - ring.first;
  for (std::size_t bytes = 0; next < ring.items.size() && bytes < max_reply_bytes; ++next) {
    bytes += (*into.Add() = ring.items[next]).ByteSizeLong();
  }
  if (next < ring.items.size()) reply.set_has_more(true);
  return first;
}

}  // namespace

void EventBuffer::restore(std::uint64_t count, proto::EventBatch last) {
  events_.first = count - std::min<std::uint64_t>(count, last.events_size());
  for (proto::Event& event : *last.mutable_events()) {
    add(std::move(event));
  }
}

proto::Bulletin EventBuffer::read(const proto::GetBulletin& request, std::uint64_t reader,
                                  Time now) {
  readers_[reader] = {now, request.has_messages_from()};
  if (request.is_last()) readers_.erase(reader);
  wants_messages_ = wants_messages_ || request.has_messages_from();
  proto::Bulletin reply;
  reply.set_epoch(epoch_);
  if (request.has_events_from())
    reply.set_first_event(
        copy_from(request.events_from(), events_, *reply.mutable_events(), reply));
  if (request.has_messages_from())
    reply.set_first_message(
        copy_from(request.messages_from(), messages_, *reply.mutable_messages(), reply));
  return reply;
}

void EventBuffer::expire_readers(Time now) {
  constexpr std::chrono::seconds reader_timeout{3};
  std::erase_if(readers_, [&](const auto& entry) {
    return now - entry.second.last_read_at > reader_timeout;
  });
  wants_messages_ =
      std::ranges::any_of(readers_, [](const auto& entry) { return entry.second.wants_messages; });
  if (!wants_messages_) messages_ = {.first = messages_.first + messages_.items.size()};
}

}  // namespace throng::controller

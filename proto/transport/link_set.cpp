#include "proto/transport/link_set.h"

#include <algorithm>

#include "proto/limits.h"

namespace throng::proto {

LinkSet::LinkSet(EventLoop& loop, Side side, std::size_t max_message_bytes,
                 std::function<void(Delivery)> deliver)
    : loop_(loop),
      side_(side),
      max_message_bytes_(max_message_bytes),
      deliver_(std::move(deliver)),
      budget_(loop, budgeted_messages * max_message_bytes) {}

std::shared_ptr<LinkStatus> LinkSet::make_status() {
  auto status = std::make_shared<LinkStatus>();
  status->id = ++last_id_;
  return status;
}

void LinkSet::add(const std::shared_ptr<LinkStatus>& status, Descriptor descriptor,
                  std::unique_ptr<zmtp::Mechanism> mechanism, EndHandler on_end) {
  auto end = [this, id = status->id,
              on_end = std::move(on_end)](std::optional<zmtp::Refusal> refusal) {
    on_end(refusal);
    loop_.post([this, id] { links_.erase(id); });
  };
  links_.try_emplace(status->id, loop_, std::move(descriptor),
                     zmtp::Session(side_, std::move(mechanism), max_message_bytes_), status,
                     side_ == Side::server ? &budget_ : nullptr,
                     Link::Handlers{deliver_, std::move(end)});
}

void LinkSet::with_link(LinkId id, void (Link::*action)()) {
  if (const auto found = links_.find(id); found != links_.end()) (found->second.*action)();
}

void LinkSet::send(LinkId id, std::string message) {
  constexpr std::size_t limit_interval_bytes = 1 << 20;
  const auto found = links_.find(id);
  if (found == links_.end()) return;
  Link& link = found->second;
  // The flush comes after any other sends that are already posted, and takes them along.
  if (link.output_bytes() == 0) loop_.post([this, id] { with_link(id, &Link::flush); });
  queued_since_limit_ += message.size();
  link.queue(std::move(message));
  if (queued_since_limit_ < limit_interval_bytes) return;
  queued_since_limit_ = 0;
  limit_output();
}

/// Closes the links that have gone longest without reading, until the rest are within the limit.
void LinkSet::limit_output() {
  std::vector<Link*> holders;
  for (auto& [id, link] : links_) {
    if (!link.is_exempt() && link.output_bytes() > 0) holders.push_back(&link);
  }
  std::ranges::sort(holders, std::ranges::greater(), &Link::written_at);
  std::size_t total = 0;
  std::size_t largest = 0;
  for (Link* link : holders) {
    total += link->output_bytes();
    largest = std::max(largest, std::min(link->output_bytes(), max_payload_bytes));
    if (total - largest > max_output_bytes) link->close();
  }
}

bool LinkSet::has_output() const {
  return std::ranges::any_of(links_,
                             [](const auto& entry) { return entry.second.output_bytes() > 0; });
}

}  // namespace throng::proto

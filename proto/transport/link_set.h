#pragma once

#include <unordered_map>

#include "proto/transport/link.h"

namespace throng::proto {

/// A socket's links, and the limits on the memory that they hold together. It lives on the I/O
/// thread. A call for a link that has ended does nothing.
class LinkSet {
 public:
  using Side = zmtp::Session::Side;
  using EndHandler = std::function<void(std::optional<zmtp::Refusal>)>;

  /// The input budget, in messages of the largest size.
  static constexpr std::size_t budgeted_messages = 16;
  /// The limit on the links' output, apart from the largest backlog, which may be one huge reply.
  static constexpr std::size_t max_output_bytes = 256 << 20;

  LinkSet(EventLoop& loop, Side side, std::size_t max_message_bytes,
          std::function<void(Delivery)> deliver);

  /// Returns the status for the next link, which its mechanism may need.
  std::shared_ptr<LinkStatus> make_status();
  void add(const std::shared_ptr<LinkStatus>& status, Descriptor descriptor,
           std::unique_ptr<zmtp::Mechanism> mechanism, EndHandler on_end);

  void send(LinkId id, std::string message);
  void acknowledge(LinkId id) { with_link(id, &Link::acknowledge); }
  void exempt(LinkId id) { with_link(id, &Link::exempt); }
  void close(LinkId id) { with_link(id, &Link::close); }
  bool has_output() const;

 private:
  void with_link(LinkId id, void (Link::*action)());
  void limit_output();

  EventLoop& loop_;
  Side side_;
  std::size_t max_message_bytes_;
  std::function<void(Delivery)> deliver_;
  InputBudget budget_;
  LinkId last_id_ = 0;
  std::unordered_map<LinkId, Link> links_;
  std::size_t queued_since_limit_ = 0;
};

}  // namespace throng::proto

#pragma once

#include <deque>
#include <map>

#include "proto/cluster.pb.h"
#include "proto/message.h"
#include "proto/service/frame_source.h"
#include "proto/transport/server_socket.h"
#include "proto/transport/token_bucket.h"

namespace throng::proto {

/// The server side of the frame channel. A frame is built only when a subscriber requests one, so
/// no frames pile up for a slow subscriber. The ticks in between are skipped, unless the
/// subscription is lossless.
class FramePublisher {
 public:
  /// `on_release` is called whenever a subscriber may have stopped blocking the clock.
  FramePublisher(EventLoop& loop, Address controller, const Welcome& welcome,
                 const FrameSource& source, std::function<void()> on_release);

  /// Opens the channel on first use.
  FrameChannel channel_for(Role role);
  /// Call between any two ticks. Returns false while the clock must wait for a subscriber.
  bool publish();
  /// Permanently stops lossless subscribers from blocking the clock.
  void stop_blocking_clock();

 private:
  struct Subscriber {
    Watch watch;
    /// The ids of pending NextFrame requests.
    std::deque<std::uint64_t> requests;
    /// The id of a Watch request that has not been answered yet.
    std::optional<std::uint64_t> pending_watch;
    /// Set for a short time after a Watch has been answered.
    EventLoop::Subscription cooldown;
    Tick last_tick = 0;
    /// The people in the last frame that was sent, in order of id.
    std::vector<std::uint32_t> visible_ids;
    std::optional<std::uint64_t> fixtures_version;
    /// Set while the subscriber blocks the clock.
    EventLoop::Subscription drop_timer;
  };

  std::string bind_frame_endpoint(const std::string& controller, const Keyring* keyring);
  void receive(const std::string& peer, Role role, std::string_view bytes);
  void handle_request(const std::string& peer, Role role, const Envelope& request);
  bool is_backlogged(const std::string& peer) const;
  /// Returns whether the time budget allows droppable frames. If not, schedules a retry.
  bool has_budget();
  void answer_watch(const std::string& peer);
  bool is_due(const Subscriber& subscriber) const;
  void serve(const std::string& peer, Subscriber& subscriber, bool has_budget);
  Frame build_frame(Subscriber& subscriber);
  void reply(const std::string& peer, std::uint64_t request, const Message& message);
  void refuse(const std::string& peer, std::uint64_t request, const Error& error);
  void drop_subscriber(const std::string& peer);
  void unsubscribe(const std::string& peer);

  EventLoop& loop_;
  Address controller_;
  const Welcome& welcome_;
  const FrameSource& source_;
  std::function<void()> on_release_;
  std::map<std::string, Subscriber> subscribers_;
  bool may_block_clock_ = true;
  /// The time budget for building frames, in seconds.
  TokenBucket time_budget_;
  std::optional<ServerSocket> socket_;
  FrameChannel plain_, secured_;
  EventLoop::Subscription release_timer_, retry_timer_;
};

}  // namespace throng::proto

#pragma once

#include <deque>
#include <map>

#include "proto/allowance.h"
#include "proto/cluster.pb.h"
#include "proto/frame_source.h"
#include "proto/message.h"
#include "proto/socket.h"

namespace throng::proto {

/// The world's end of the frame channel. A frame is made only for a subscriber who has asked for
/// one, so nothing piles up for one who is slow: the ticks in between are dropped, unless the
/// subscription is lossless.
class FramePublisher {
 public:
  /// `on_release` is called when the clock may have been let go.
  FramePublisher(EventLoop& loop, Address controller, const Welcome& welcome,
                 const FrameSource& source, std::function<void()> on_release);
  FramePublisher(const FramePublisher&) = delete;
  FramePublisher& operator=(const FramePublisher&) = delete;
  ~FramePublisher();

  /// Opens the channel if nobody has asked for it before.
  FrameChannel channel_for(Role role);
  /// Call between any two ticks. Returns false while the clock must wait for a subscriber.
  bool publish();
  /// For good.
  void stop_holding();

 private:
  struct Subscriber {
    Watch watch;
    /// The ids of its NextFrame requests.
    std::deque<std::uint64_t> requests;
    /// The id of a Watch that is still to be answered.
    std::optional<std::uint64_t> unanswered;
    /// Set for a while after one has been.
    EventLoop::Subscription rest;
    Tick last_tick = 0;
    /// Who was in its last frame, in order of id.
    std::vector<std::uint32_t> shown;
    std::optional<std::uint64_t> fixtures_version;
    /// Set while it holds the clock.
    EventLoop::Subscription ultimatum;
  };

  std::string bind_beside(const std::string& controller, const Keyring* keyring);
  void receive(const std::string& peer, Role role, std::string_view bytes);
  void take_request(const std::string& peer, Role role, const Envelope& request);
  bool is_behind(const std::string& peer) const;
  /// Whether there is time for frames that may be dropped. If not, it looks again once there is.
  bool has_time();
  void answer_watch(const std::string& peer);
  bool is_due(const Subscriber& subscriber) const;
  void serve(const std::string& peer, Subscriber& subscriber, bool has_time);
  Frame frame_for(Subscriber& subscriber);
  void reply(const std::string& peer, std::uint64_t request, const Message& message);
  void give_up_on(const std::string& peer);
  void forget_the_dead();

  EventLoop& loop_;
  Address controller_;
  const Welcome& welcome_;
  const FrameSource& source_;
  std::function<void()> on_release_;
  std::map<std::string, Subscriber> subscribers_;
  bool may_hold_ = true;
  /// Seconds for making frames.
  Allowance allowance_;
  std::optional<Socket> socket_;
  FrameChannel plain_, secured_;
  EventLoop::Subscription probing_, release_, next_look_;
};

}  // namespace throng::proto

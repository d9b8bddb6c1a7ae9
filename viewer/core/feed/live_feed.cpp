#include "city/model/city_file.h"
#include "proto/frames.pb.h"
#include "proto/geometry.h"
#include "proto/objects.pb.h"
#include "proto/rbbs.pb.h"
#include "proto/storage/run_files.h"
#include "proto/transport/connection.h"
#include "proto/transport/discovery.h"
#include "viewer/core/feed/city_cache.h"
#include "viewer/core/feed/cluster_client.h"
#include "viewer/core/feed/jitter_buffer.h"

namespace throng::viewer {
namespace {

using namespace std::chrono_literals;

void to_wire(const Box& box, proto::Watch::Box& wire) {
  proto::to_wire(box.low, *wire.mutable_low());
  proto::to_wire(box.high, *wire.mutable_high());
}

PersonDetails decode_details(const proto::Whereabouts& wire) {
  return {wire.absence(),
          {wire.person()},
          {wire.group_id()},
          wire.size(),
          proto::position_of(wire.position()),
          wire.group(),
          wire.crowd(),
          wire.physique(),
          wire.doing(),
          wire.control(),
          wire.goal(),
          wire.waiting(),
          wire.has_mind() ? std::make_shared<proto::Mind>(wire.mind()) : nullptr};
}

class LiveFeed final : public Feed, public ClusterClient {
 public:
  LiveFeed(std::string connect, Path key) : connect_(std::move(connect)), key_(std::move(key)) {
    open_connection();
  }

  void advance(Seconds elapsed) override {
    wait({});
    if (!held_at_) buffer_.advance(elapsed);
  }

  void wait(Seconds time) override {
    loop_.run_for(std::chrono::duration_cast<std::chrono::nanoseconds>(time));
    if (!held_at_) request_frame();
  }

  void set_interest(const AreaOfInterest& interest) override {
    interest_ = interest;
    if (!interest_.wants_trails) recent_snapshots_.clear();
    subscribe_if_needed();
  }

  void seek(double tick) override {
    const auto first = static_cast<Tick>(tick);
    const auto last = static_cast<Tick>(std::ceil(tick));
    // Frames received before the clock was first held may be of any age, so they are dropped.
    if (!std::exchange(held_at_, first)) buffer_ = {};
    // Subscribing again skips the frames on the way to a tick that is far ahead.
    if (!buffer_.newest() || *buffer_.newest() + 2 < first) is_subscription_stale_ = true;
    wait_for_frame(last);
    buffer_.hold_at(tick);
  }

  void catch_up() override {
    is_subscription_stale_ = true;
    wait_for_frame(0);
    buffer_.hold_at(buffer_.newest().value_or(0));
  }

  std::shared_ptr<const city::Atlas> atlas() const override {
    return buffer_.newest() ? atlas_ : nullptr;
  }
  const PlaybackState& playback() const override { return buffer_.playback(); }
  std::vector<SnapshotPtr> recent_snapshots() override {
    return {recent_snapshots_.begin(), recent_snapshots_.end()};
  }
  ClockState clock() const override { return clock_; }
  std::string error() const override { return error_; }

  void set_paused(bool is_paused) override {
    is_paused ? send_clock_command(proto::Pause()) : send_clock_command(proto::Resume());
  }
  void step() override {
    proto::Step request;
    request.set_ticks(1);
    send_clock_command(request);
  }
  void set_speed(double speed) override {
    proto::SetSpeed request;
    request.set_speed(speed);
    send_clock_command(request);
  }

  void request_details(const Subject& subject,
                       std::function<void(const PersonDetails&)> on_reply) override {
    proto::GetWhereabouts request;
    proto::Who& who = *request.mutable_who();
    subject.group.empty() ? who.set_person(subject.person.value) : who.set_group(subject.group);
    ask<proto::Whereabouts>(request,
                            [on_reply](const auto& found) { on_reply(decode_details(found)); });
  }

  void find_groups(const std::string& part_of_name,
                   std::function<void(std::vector<std::string>)> on_reply) override {
    proto::ListGroups request;
    request.set_name(part_of_name);
    ask<proto::GroupList>(request, [on_reply](const auto& list) {
      on_reply({list.names().begin(), list.names().end()});
    });
  }

  ClusterClient* cluster() override { return this; }

  void send_sentence(const std::string& text, ReplyHandler on_reply) override {
    proto::Sentence sentence;
    sentence.set_text(text);
    ask<proto::Answer>(
        sentence, [on_reply](const auto& answer) { on_reply({true, answer.text()}); },
        error_handler_for(on_reply));
  }

  void send_order(const proto::Order& order, ReplyHandler on_reply) override {
    ask<proto::ClockStatus>(
        order, [on_reply](const auto&) { on_reply({true}); }, error_handler_for(on_reply));
  }

  void send_command(const proto::ObjectCommand& command, ReplyHandler on_reply) override {
    ask<proto::ClockStatus>(
        command, [on_reply](const auto&) { on_reply({true}); }, error_handler_for(on_reply));
  }

  void request_message_counts(std::function<void(const MessageCounts&)> on_reply) override {
    ask<proto::Traffic>(proto::GetTraffic(), [this, on_reply](const proto::Traffic& wire) {
      MessageCounts counts{.frames = frames_received_};
      for (const proto::Traffic::Flow& flow : wire.flows()) {
        counts.flows.push_back(
            {flow.from(), flow.to(), flow.type(), flow.messages(), flow.bytes()});
      }
      for (const proto::Register& service : wire.services()) {
        counts.services.push_back({service.service(), service.process()});
      }
      on_reply(counts);
    });
  }

 private:
  static proto::ErrorHandler error_handler_for(const ReplyHandler& on_reply) {
    return [on_reply](const proto::Error& error) { on_reply({false, error.message()}); };
  }

  /// Errors are ignored by default, because `error()` already reports a lost connection.
  template <class Reply>
  void ask(
      const proto::Message& request, std::function<void(Reply)> on_reply,
      const proto::ErrorHandler& on_error = [](const proto::Error&) {}) {
    if (!control_) return on_error(proto::make_error(proto::Error::SERVICE_GONE, error_));
    control_->ask<Reply>(request, std::move(on_reply), on_error);
  }

  void send_clock_command(const proto::Message& request) {
    ask<proto::ClockStatus>(request, [this](const auto& status) { update_clock(status); });
  }

  /// Only one poll is pending at a time, so that requests do not pile up on a hung cluster.
  void poll_clock() {
    if (std::exchange(is_polling_clock_, true)) return;
    ask<proto::ClockStatus>(proto::GetClock(), [this](const auto& status) {
      is_polling_clock_ = false;
      update_clock(status);
    });
  }

  void update_clock(const proto::ClockStatus& status) {
    clock_.is_paused = status.paused();
    clock_.speed = status.speed();
  }

  proto::ErrorHandler disconnect_handler() {
    return [this](const proto::Error& error) { schedule_reconnect(error.message()); };
  }

  /// Schedules a reconnect. The connections are closed only then, since one may be the caller.
  void schedule_reconnect(const std::string& reason) {
    if (reconnect_timer_) return;
    error_ = reason;
    reconnect_timer_ = loop_.after(500ms, [this] { open_connection(); });
  }

  void open_connection() {
    reconnect_timer_ = nullptr;
    frames_.reset();
    control_.reset();
    is_frame_pending_ = is_subscribing_ = is_polling_clock_ = false;
    try {
      address_ = proto::find_address(connect_, key_);
      control_.emplace(loop_, address_, 5s);
    } catch (const Failure& error) {
      const proto::RunFiles files{connect_};
      if (!std::filesystem::exists(files.summary())) return schedule_reconnect(error.what());
      return schedule_reconnect(
          std::filesystem::exists(files.recording())
              ? fmt::format("the run has ended, and `throng view {}` plays it", connect_)
              : "the run has ended");
    }
    control_->on_lost(disconnect_handler());
    ask<proto::ClockStatus>(
        proto::AwaitStart(),
        [this](const auto& status) {
          update_clock(status);
          ask<proto::Welcome>(
              proto::Join(), [this](const auto& welcome) { join(welcome); }, disconnect_handler());
        },
        disconnect_handler());
  }

  void join(const proto::Welcome& welcome) {
    // Pins the run's directory, because on a reconnect the newest cluster could be another run.
    if (connect_.empty()) connect_ = welcome.directory();
    clock_.start = welcome.run().start();
    clock_.end =
        welcome.run().duration() > 0 ? std::optional(welcome.run().duration()) : std::nullopt;
    ask<proto::CityData>(
        proto::GetCityHash(), [this](const auto& data) { fetch_city(data.hash()); },
        disconnect_handler());
  }

  void fetch_city(std::uint64_t hash) {
    const auto use_city = [this, hash](city::City city) {
      atlas_ = std::make_shared<city::Atlas>(std::move(city));
      city_hash_ = hash;
      buffer_ = {};
      open_frame_channel();
    };
    if (atlas_ && hash == city_hash_) return open_frame_channel();
    if (auto city = cached_city(hash)) return use_city(std::move(*city));
    ask<proto::CityData>(
        proto::GetCity(),
        [use_city](const proto::CityData& data) {
          cache_city(data.packed());
          use_city(city::unpack_city(data.packed()));
        },
        disconnect_handler());
  }

  void open_frame_channel() {
    ask<proto::FrameChannel>(
        proto::FindFrameChannel(),
        [this](const auto& channel) {
          try {
            frames_.emplace(loop_, proto::frame_address(channel, address_), 5s);
          } catch (const InputError& error) {
            return schedule_reconnect(error.what());
          }
          frames_->on_lost(disconnect_handler());
          recent_snapshots_.clear();
          is_subscription_stale_ = true;
          subscribe_if_needed();
        },
        disconnect_handler());
  }

  void subscribe_if_needed() {
    is_subscription_stale_ = is_subscription_stale_ || !subscribed_.covers(interest_);
    if (!frames_ || is_subscribing_ || !is_subscription_stale_) return;

    subscribed_ = interest_.with_margin();
    watch_.Clear();
    if (!subscribed_.region.empty()) {
      to_wire(subscribed_.region, *watch_.mutable_region());
      to_wire(subscribed_.foreground, *watch_.mutable_foreground());
    }
    watch_.set_most_people(AreaOfInterest::max_people);
    watch_.set_most_routes(interest_.routes);
    for (const PersonId id : interest_.people) {
      watch_.add_people(id.value);
    }
    if (held_at_) {
      constexpr float max_render_seconds = 120;
      watch_.set_lossless(true);
      watch_.set_patience_seconds(max_render_seconds);
      watch_.set_first_tick(*held_at_);
    }
    is_subscribing_ = true;
    is_subscription_stale_ = false;
    frames_->ask<proto::Frame>(
        watch_,
        [this](const proto::Frame& frame) {
          is_subscribing_ = false;
          if (!reconnect_timer_) error_.clear();
          handle_frame(frame);
        },
        disconnect_handler());
  }

  /// Blocks until the subscription is up to date and a frame of `tick` or later has arrived.
  void wait_for_frame(Tick tick) {
    loop_.run_until([&] {
      subscribe_if_needed();
      const bool has_arrived =
          buffer_.newest() >= tick && !is_subscription_stale_ && !is_subscribing_;
      if (!has_arrived) request_frame();
      return has_arrived || !error_.empty();
    });
    if (!error_.empty()) throw Failure("{}", error_);
  }

  /// Only one request is pending at a time, so frames arrive no faster than they are drawn.
  void request_frame() {
    if (!frames_ || is_subscribing_ || std::exchange(is_frame_pending_, true)) return;
    frames_->ask<proto::Frame>(
        proto::NextFrame(),
        [this](const proto::Frame& frame) {
          is_frame_pending_ = false;
          handle_frame(frame);
        },
        disconnect_handler());
  }

  void handle_frame(const proto::Frame& frame) {
    ++frames_received_.messages;
    frames_received_.bytes += frame.ByteSizeLong();
    if (frame.has_fixtures()) fixtures_ = std::make_shared<Fixtures>(frame.fixtures());
    auto snapshot = std::make_shared<Snapshot>(decode_frame(frame));
    snapshot->fixtures = fixtures_;
    snapshot->foreground = subscribed_.foreground;
    if (interest_.wants_trails &&
        (recent_snapshots_.empty() ||
         snapshot->tick >= recent_snapshots_.back()->tick + ticks_per_second))
      recent_snapshots_.push_back(snapshot);
    std::erase_if(recent_snapshots_,
                  [&](const auto& old) { return old->tick + trail_ticks < snapshot->tick; });
    buffer_.add(std::move(snapshot));
  }

  std::string connect_;
  Path key_;
  proto::Address address_;
  proto::EventLoop loop_;
  std::optional<proto::Connection> control_, frames_;
  proto::EventLoop::Subscription reconnect_timer_;
  proto::EventLoop::Subscription clock_timer_ = loop_.every(250ms, [this] { poll_clock(); });
  bool is_polling_clock_ = false;
  std::string error_;
  ClockState clock_;

  std::shared_ptr<const city::Atlas> atlas_;
  std::uint64_t city_hash_ = 0;

  AreaOfInterest interest_;
  AreaOfInterest subscribed_;
  proto::Watch watch_;
  bool is_subscription_stale_ = true;
  bool is_subscribing_ = false;
  bool is_frame_pending_ = false;
  /// Set by `seek`. From then on the subscription is lossless, and holds the cluster's clock.
  std::optional<Tick> held_at_;

  std::shared_ptr<const Fixtures> fixtures_ = std::make_shared<Fixtures>();
  JitterBuffer buffer_;
  std::deque<SnapshotPtr> recent_snapshots_;
  MessageCounts::Flow frames_received_;
};

}  // namespace

std::unique_ptr<Feed> live_feed(const std::string& connect, const Path& key) {
  return std::make_unique<LiveFeed>(connect, key);
}

}  // namespace throng::viewer

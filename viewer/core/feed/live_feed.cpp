#include "base/bytes.h"
#include "city/model/city_file.h"
#include "proto/rbbs.pb.h"
#include "proto/storage/run_files.h"
#include "proto/transport/connection.h"
#include "proto/transport/discovery.h"
#include "viewer/core/feed/jitter_buffer.h"

namespace throng::viewer {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

// Cities fetched from a cluster are cached by hash in the user's cache directory. Errors are
// treated as cache misses, because a city can always be fetched again.

Path cache_path_for(std::uint64_t hash) {
  const char* cache = secure_getenv("XDG_CACHE_HOME");
  const char* home = secure_getenv("HOME");
  const bool has_cache = cache != nullptr && *cache == '/';
  if (!has_cache && home == nullptr) throw Failure("there is no home directory");
  return (has_cache ? Path(cache) : Path(home) / ".cache") / "throng/cities" / format_hash(hash);
}

std::optional<city::City> cached_city(std::uint64_t hash) try {
  const std::string packed = read_file(cache_path_for(hash));
  if (hash_bytes(packed) != hash) return std::nullopt;
  return city::unpack_city(packed);
} catch (const Failure&) {
  return std::nullopt;
}

/// Stores a city, and evicts all but the newest eight.
void cache_city(std::string_view packed) try {
  constexpr std::size_t max_kept = 8;
  const Path path = cache_path_for(hash_bytes(packed));
  fs::create_directories(path.parent_path());
  write_file_atomically(path, packed);
  std::multimap<fs::file_time_type, Path> by_age;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path())) {
    by_age.emplace(entry.last_write_time(), entry.path());
  }
  while (by_age.size() > max_kept) {
    fs::remove(by_age.extract(by_age.begin()).mapped());
  }
} catch (const std::runtime_error&) {
  return;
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
    if (!interest_.wants_trails) recent_.clear();
    subscribe_if_needed();
  }

  void seek(double tick) override {
    const auto first = static_cast<Tick>(tick);
    const auto last = static_cast<Tick>(std::ceil(tick));
    // Frames received before the clock was first held may be of any age, so they are dropped.
    if (!std::exchange(held_at_, first)) buffer_ = {};
    // Subscribing again skips the frames on the way to a tick that is far ahead.
    if (!buffer_.newest() || *buffer_.newest() + 2 < first) must_subscribe_ = true;
    wait_for_frame(last);
    buffer_.hold_at(tick);
  }

  void catch_up() override {
    must_subscribe_ = true;
    wait_for_frame(0);
    buffer_.hold_at(buffer_.newest().value_or(0));
  }

  std::shared_ptr<const city::Atlas> atlas() const override {
    return buffer_.newest() ? atlas_ : nullptr;
  }
  const PlaybackState& playback() const override { return buffer_.playback(); }
  std::vector<SnapshotPtr> recent_snapshots() override { return recent_; }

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

  void request_details(const Subject& subject, DetailsHandler on_reply) override {
    proto::GetWhereabouts request;
    subject.to_wire(*request.mutable_who());
    ask<PersonDetails>(request, std::move(on_reply));
  }

  void find_groups(const std::string& part_of_name, NamesHandler on_reply) override {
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
        [on_reply](const auto& refusal) { on_reply({false, refusal.message()}); });
  }

  void send(const proto::Message& command, ReplyHandler on_reply) override {
    ask<proto::ClockStatus>(
        command, [on_reply](const auto&) { on_reply({true}); },
        [on_reply](const auto& refusal) { on_reply({false, refusal.message()}); });
  }

  void request_traffic(std::function<void(const proto::Traffic&)> on_reply) override {
    ask<proto::Traffic>(proto::GetTraffic(), std::move(on_reply));
  }
  MessageCount frames_received() const override { return frames_received_; }

 private:
  /// Errors are ignored by default, because `error()` already reports a lost connection.
  template <class Reply>
  void ask(
      const proto::Message& request, std::function<void(Reply)> on_reply,
      const proto::ErrorHandler& on_error = [](const proto::Error&) {}) {
    if (!control_) return on_error(proto::make_error(proto::Error::SERVICE_GONE, error_));
    control_->ask<Reply>(request, std::move(on_reply), on_error);
  }

  /// Sends one of the requests that set up the connection. If it fails, the set-up starts again.
  template <class Reply>
  void ask_or_reconnect(const proto::Message& request, std::function<void(Reply)> on_reply) {
    ask<Reply>(request, std::move(on_reply), on_lost_);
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

  /// The connections are closed only at the reconnect, since one may be the caller.
  void reconnect_soon(const std::string& reason) {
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
      if (!fs::exists(files.summary())) return reconnect_soon(error.what());
      if (!fs::exists(files.recording())) return reconnect_soon("the run has ended");
      return reconnect_soon(
          fmt::format("the run has ended, and `throng view {}` plays it", connect_));
    }
    control_->on_lost(on_lost_);
    ask_or_reconnect<proto::ClockStatus>(proto::AwaitStart(), [this](const auto& status) {
      update_clock(status);
      ask_or_reconnect<proto::Welcome>(proto::Join(), [this](const auto& reply) { join(reply); });
    });
  }

  void join(const proto::Welcome& welcome) {
    // Pins the run's directory, because on a reconnect the newest cluster could be another run.
    if (connect_.empty()) connect_ = welcome.directory();
    const auto& run = welcome.run();
    clock_.start = run.start();
    clock_.end = run.duration() > 0 ? std::optional(run.duration()) : std::nullopt;
    ask_or_reconnect<proto::CityData>(proto::GetCityHash(),
                                      [this](const auto& data) { fetch_city(data.hash()); });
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
    ask_or_reconnect<proto::CityData>(proto::GetCity(), [use_city](const proto::CityData& data) {
      cache_city(data.packed());
      use_city(city::unpack_city(data.packed()));
    });
  }

  void open_frame_channel() {
    ask_or_reconnect<proto::FrameChannel>(proto::FindFrameChannel(), [this](const auto& channel) {
      try {
        frames_.emplace(loop_, proto::frame_address(channel, address_), 5s);
      } catch (const InputError& error) {
        return reconnect_soon(error.what());
      }
      frames_->on_lost(on_lost_);
      recent_.clear();
      must_subscribe_ = true;
      subscribe_if_needed();
    });
  }

  void subscribe_if_needed() {
    must_subscribe_ = must_subscribe_ || !subscribed_.covers(interest_);
    if (!frames_ || is_subscribing_ || !must_subscribe_) return;

    subscribed_ = interest_.with_margin();
    proto::Watch watch;
    if (!subscribed_.region.empty()) {
      proto::to_wire(subscribed_.region.low, *watch.mutable_region()->mutable_low());
      proto::to_wire(subscribed_.region.high, *watch.mutable_region()->mutable_high());
      proto::to_wire(subscribed_.foreground.low, *watch.mutable_foreground()->mutable_low());
      proto::to_wire(subscribed_.foreground.high, *watch.mutable_foreground()->mutable_high());
    }
    watch.set_most_people(AreaOfInterest::max_people);
    watch.set_most_routes(interest_.routes);
    for (const PersonId id : interest_.people) {
      watch.add_people(id.value);
    }
    if (held_at_) {
      constexpr float max_render_seconds = 120;
      watch.set_lossless(true);
      watch.set_patience_seconds(max_render_seconds);
      watch.set_first_tick(*held_at_);
    }
    is_subscribing_ = true;
    must_subscribe_ = false;
    const auto on_frame = [this](const proto::Frame& frame) {
      is_subscribing_ = false;
      if (!reconnect_timer_) error_.clear();
      handle_frame(frame);
    };
    frames_->ask<proto::Frame>(watch, on_frame, on_lost_);
  }

  /// Blocks until the subscription is up to date and a frame of `tick` or later has arrived.
  void wait_for_frame(Tick tick) {
    loop_.run_until([&] {
      subscribe_if_needed();
      const bool has_arrived = buffer_.newest() >= tick && !must_subscribe_ && !is_subscribing_;
      if (!has_arrived) request_frame();
      return has_arrived || !error_.empty();
    });
    if (!error_.empty()) throw Failure("{}", error_);
  }

  /// Only one request is pending at a time, so frames arrive no faster than they are drawn.
  void request_frame() {
    if (!frames_ || is_subscribing_ || std::exchange(is_frame_pending_, true)) return;
    const auto on_frame = [this](const proto::Frame& frame) {
      is_frame_pending_ = false;
      handle_frame(frame);
    };
    frames_->ask<proto::Frame>(proto::NextFrame(), on_frame, on_lost_);
  }

  void handle_frame(const proto::Frame& frame) {
    ++frames_received_.messages;
    frames_received_.bytes += frame.ByteSizeLong();
    if (frame.has_fixtures()) fixtures_ = std::make_shared<Fixtures>(frame.fixtures());
    auto snapshot = std::make_shared<Snapshot>(decode_frame(frame));
    snapshot->fixtures = fixtures_;
    snapshot->foreground = subscribed_.foreground;
    if (interest_.wants_trails &&
        (recent_.empty() || snapshot->tick >= recent_.back()->tick + ticks_per_second))
      recent_.push_back(snapshot);
    std::erase_if(recent_, [&](const auto& old) { return old->tick + trail_ticks < frame.tick(); });
    buffer_.add(std::move(snapshot));
  }

  std::string connect_;
  Path key_;
  proto::Address address_;
  proto::ErrorHandler on_lost_ = [this](const auto& error) { reconnect_soon(error.message()); };
  proto::EventLoop loop_;
  std::optional<proto::Connection> control_, frames_;
  proto::EventLoop::Subscription reconnect_timer_;
  proto::EventLoop::Subscription clock_timer_ = loop_.every(250ms, [this] { poll_clock(); });
  bool is_polling_clock_ = false;

  std::shared_ptr<const city::Atlas> atlas_;
  std::uint64_t city_hash_ = 0;

  AreaOfInterest interest_;
  AreaOfInterest subscribed_;
  bool must_subscribe_ = true;
  bool is_subscribing_ = false;
  bool is_frame_pending_ = false;
  /// Set by `seek`. From then on the subscription is lossless, and holds the cluster's clock.
  std::optional<Tick> held_at_;

  std::shared_ptr<const Fixtures> fixtures_ = std::make_shared<Fixtures>();
  JitterBuffer buffer_;
  std::vector<SnapshotPtr> recent_;
  MessageCount frames_received_;
};

}  // namespace

std::unique_ptr<Feed> live_feed(const std::string& connect, const Path& key) {
  return std::make_unique<LiveFeed>(connect, key);
}

}  // namespace throng::viewer

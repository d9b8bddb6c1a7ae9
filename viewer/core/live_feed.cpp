#include "city/model/city_file.h"
#include "proto/connection.h"
#include "proto/discovery.h"
#include "proto/frames.pb.h"
#include "proto/geometry.h"
#include "proto/objects.pb.h"
#include "proto/rbbs.pb.h"
#include "proto/run_files.h"
#include "viewer/core/city_cache.h"
#include "viewer/core/cluster.h"
#include "viewer/core/playhead.h"

namespace throng::viewer {
namespace {

using namespace std::chrono_literals;

void to_wire(const Box& box, proto::Watch::Box& wire) {
  proto::to_wire(box.low, *wire.mutable_low());
  proto::to_wire(box.high, *wire.mutable_high());
}

Dossier dossier_in(const proto::Whereabouts& wire) {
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

class LiveFeed final : public Feed, public Cluster {
 public:
  LiveFeed(std::string connect, Path key) : connect_(std::move(connect)), key_(std::move(key)) {
    attach();
  }

  void advance(Seconds elapsed) override {
    wait({});
    if (!held_at_) playhead_.advance(elapsed);
  }

  void wait(Seconds time) override {
    loop_.run_for(std::chrono::duration_cast<std::chrono::nanoseconds>(time));
    if (!held_at_) ask_for_a_frame();
  }

  void want(const Interest& interest) override {
    wanted_ = interest;
    if (!wanted_.wants_trails) past_.clear();
    subscribe_if_needed();
  }

  void go_to(double tick) override {
    const auto first = static_cast<Tick>(tick);
    const auto last = static_cast<Tick>(std::ceil(tick));
    // Frames received before the clock was first held may be of any age, so they are dropped.
    if (!std::exchange(held_at_, first)) playhead_ = {};
    // Subscribing again skips the frames on the way to a tick that is far ahead.
    if (!playhead_.newest() || *playhead_.newest() + 2 < first) is_watch_stale_ = true;
    wait_for_frame(last);
    playhead_.hold_at(tick);
  }

  void catch_up() override {
    is_watch_stale_ = true;
    wait_for_frame(0);
    playhead_.hold_at(playhead_.newest().value_or(0));
  }

  std::shared_ptr<const city::Atlas> atlas() const override {
    return playhead_.newest() ? atlas_ : nullptr;
  }
  const Moment& moment() const override { return playhead_.moment(); }
  std::vector<SnapshotPtr> past() override { return {past_.begin(), past_.end()}; }
  Clock clock() const override { return clock_; }
  std::string trouble() const override { return trouble_; }

  void set_paused(bool is_paused) override {
    is_paused ? work_clock(proto::Pause()) : work_clock(proto::Resume());
  }
  void step() override {
    proto::Step request;
    request.set_ticks(1);
    work_clock(request);
  }
  void set_speed(double speed) override {
    proto::SetSpeed request;
    request.set_speed(speed);
    work_clock(request);
  }

  void describe(const Subject& subject, std::function<void(const Dossier&)> then) override {
    proto::GetWhereabouts request;
    proto::Who& who = *request.mutable_who();
    subject.group.empty() ? who.set_person(subject.person.value) : who.set_group(subject.group);
    ask<proto::Whereabouts>(request, [then](const auto& found) { then(dossier_in(found)); });
  }

  void find_groups(const std::string& part_of_name,
                   std::function<void(std::vector<std::string>)> then) override {
    proto::ListGroups request;
    request.set_name(part_of_name);
    ask<proto::GroupList>(
        request, [then](const auto& list) { then({list.names().begin(), list.names().end()}); });
  }

  Cluster* cluster() override { return this; }

  void say(const std::string& text, Then then) override {
    proto::Sentence sentence;
    sentence.set_text(text);
    ask<proto::Answer>(
        sentence, [then](const auto& answer) { then({true, answer.text()}); }, refusal_to(then));
  }

  void order(const proto::Order& order, Then then) override {
    ask<proto::ClockStatus>(order, [then](const auto&) { then({true}); }, refusal_to(then));
  }

  void command(const proto::ObjectCommand& command, Then then) override {
    ask<proto::ClockStatus>(command, [then](const auto&) { then({true}); }, refusal_to(then));
  }

  void ask_for_traffic(std::function<void(const Traffic&)> then) override {
    ask<proto::Traffic>(proto::GetTraffic(), [this, then](const proto::Traffic& wire) {
      Traffic traffic{.frames = frames_had_};
      for (const proto::Traffic::Flow& flow : wire.flows()) {
        traffic.flows.push_back(
            {flow.from(), flow.to(), flow.type(), flow.messages(), flow.bytes()});
      }
      for (const proto::Register& service : wire.services()) {
        traffic.services.push_back({service.service(), service.process()});
      }
      then(traffic);
    });
  }

 private:
  static proto::ErrorHandler refusal_to(const Then& then) {
    return [then](const proto::Error& error) { then({false, error.message()}); };
  }

  /// Errors are ignored by default, because `error()` already reports a lost connection.
  template <class Reply>
  void ask(
      const proto::Message& request, std::function<void(Reply)> then,
      const proto::ErrorHandler& otherwise = [](const proto::Error&) {}) {
    if (!control_) return otherwise(proto::make_error(proto::Error::SERVICE_GONE, trouble_));
    control_->ask<Reply>(request, std::move(then), otherwise);
  }

  void work_clock(const proto::Message& request) {
    ask<proto::ClockStatus>(request, [this](const auto& status) { note(status); });
  }

  /// Only one poll is pending at a time, so that requests do not pile up on a hung cluster.
  void look_at_clock() {
    if (std::exchange(is_looking_at_clock_, true)) return;
    ask<proto::ClockStatus>(proto::GetClock(), [this](const auto& status) {
      is_looking_at_clock_ = false;
      note(status);
    });
  }

  void note(const proto::ClockStatus& status) {
    clock_.is_paused = status.paused();
    clock_.speed = status.speed();
  }

  proto::ErrorHandler losing() {
    return [this](const proto::Error& error) { lose(error.message()); };
  }

  /// Schedules a reconnect. The connections are closed only then, since one may be the caller.
  void lose(const std::string& why) {
    if (retry_) return;
    trouble_ = why;
    retry_ = loop_.after(500ms, [this] { attach(); });
  }

  void attach() {
    retry_ = nullptr;
    frames_.reset();
    control_.reset();
    is_asking_ = is_subscribing_ = is_looking_at_clock_ = false;
    try {
      address_ = proto::find_address(connect_, key_);
      control_.emplace(loop_, address_, 5s);
    } catch (const Failure& error) {
      const proto::RunFiles files{connect_};
      if (!std::filesystem::exists(files.summary())) return lose(error.what());
      return lose(std::filesystem::exists(files.recording())
                      ? fmt::format("the run has ended, and `throng view {}` plays it", connect_)
                      : "the run has ended");
    }
    control_->on_lost(losing());
    ask<proto::ClockStatus>(
        proto::AwaitStart(),
        [this](const auto& status) {
          note(status);
          ask<proto::Welcome>(
              proto::Join(), [this](const auto& welcome) { join(welcome); }, losing());
        },
        losing());
  }

  void join(const proto::Welcome& welcome) {
    // Pins the run's directory, because on a reconnect the newest cluster could be another run.
    if (connect_.empty()) connect_ = welcome.directory();
    clock_.start = welcome.run().start();
    clock_.end =
        welcome.run().duration() > 0 ? std::optional(welcome.run().duration()) : std::nullopt;
    ask<proto::CityData>(
        proto::GetCityHash(), [this](const auto& data) { fetch_city(data.hash()); }, losing());
  }

  void fetch_city(std::uint64_t hash) {
    const auto take = [this, hash](city::City city) {
      atlas_ = std::make_shared<city::Atlas>(std::move(city));
      city_hash_ = hash;
      playhead_ = {};
      open_frame_channel();
    };
    if (atlas_ && hash == city_hash_) return open_frame_channel();
    if (auto city = cached_city(hash)) return take(std::move(*city));
    ask<proto::CityData>(
        proto::GetCity(),
        [take](const proto::CityData& data) {
          cache_city(data.packed());
          take(city::unpack_city(data.packed()));
        },
        losing());
  }

  void open_frame_channel() {
    ask<proto::FrameChannel>(
        proto::FindFrameChannel(),
        [this](const auto& channel) {
          try {
            frames_.emplace(loop_, proto::frame_address(channel, address_), 5s);
          } catch (const InputError& error) {
            return lose(error.what());
          }
          frames_->on_lost(losing());
          past_.clear();
          is_watch_stale_ = true;
          subscribe_if_needed();
        },
        losing());
  }

  void subscribe_if_needed() {
    is_watch_stale_ = is_watch_stale_ || !subscribed_.serves(wanted_);
    if (!frames_ || is_subscribing_ || !is_watch_stale_) return;

    subscribed_ = wanted_.with_margin();
    watch_.Clear();
    if (!subscribed_.region.empty()) {
      to_wire(subscribed_.region, *watch_.mutable_region());
      to_wire(subscribed_.foreground, *watch_.mutable_foreground());
    }
    watch_.set_most_people(Interest::most_people);
    watch_.set_most_routes(wanted_.routes);
    for (const PersonId id : wanted_.people) {
      watch_.add_people(id.value);
    }
    if (held_at_) {
      constexpr float slowest_picture = 120;
      watch_.set_lossless(true);
      watch_.set_patience_seconds(slowest_picture);
      watch_.set_first_tick(*held_at_);
    }
    is_subscribing_ = true;
    is_watch_stale_ = false;
    frames_->ask<proto::Frame>(
        watch_,
        [this](const proto::Frame& frame) {
          is_subscribing_ = false;
          if (!retry_) trouble_.clear();
          take(frame);
        },
        losing());
  }

  /// Blocks until the subscription is up to date and a frame of `tick` or later has arrived.
  void wait_for_frame(Tick tick) {
    loop_.run_until([&] {
      subscribe_if_needed();
      const bool is_there = playhead_.newest() >= tick && !is_watch_stale_ && !is_subscribing_;
      if (!is_there) ask_for_a_frame();
      return is_there || !trouble_.empty();
    });
    if (!trouble_.empty()) throw Failure("{}", trouble_);
  }

  /// Only one request is pending at a time, so frames arrive no faster than they are drawn.
  void ask_for_a_frame() {
    if (!frames_ || is_subscribing_ || std::exchange(is_asking_, true)) return;
    frames_->ask<proto::Frame>(
        proto::NextFrame(),
        [this](const proto::Frame& frame) {
          is_asking_ = false;
          take(frame);
        },
        losing());
  }

  void take(const proto::Frame& frame) {
    ++frames_had_.messages;
    frames_had_.bytes += frame.ByteSizeLong();
    if (frame.has_fixtures()) fixtures_ = std::make_shared<Fixtures>(frame.fixtures());
    auto snapshot = std::make_shared<Snapshot>(read_frame(frame));
    snapshot->fixtures = fixtures_;
    snapshot->foreground = subscribed_.foreground;
    if (wanted_.wants_trails &&
        (past_.empty() || snapshot->tick >= past_.back()->tick + ticks_per_second))
      past_.push_back(snapshot);
    std::erase_if(past_, [&](const auto& old) { return old->tick + trail_ticks < snapshot->tick; });
    playhead_.add(std::move(snapshot));
  }

  std::string connect_;
  Path key_;
  proto::Address address_;
  proto::EventLoop loop_;
  std::optional<proto::Connection> control_, frames_;
  proto::EventLoop::Subscription retry_;
  proto::EventLoop::Subscription clock_watch_ = loop_.every(250ms, [this] { look_at_clock(); });
  bool is_looking_at_clock_ = false;
  std::string trouble_;
  Clock clock_;

  std::shared_ptr<const city::Atlas> atlas_;
  std::uint64_t city_hash_ = 0;

  Interest wanted_;
  Interest subscribed_;
  proto::Watch watch_;
  bool is_watch_stale_ = true;
  bool is_subscribing_ = false;
  bool is_asking_ = false;
  /// Set by `seek`. From then on the subscription is lossless, and holds the cluster's clock.
  std::optional<Tick> held_at_;

  std::shared_ptr<const Fixtures> fixtures_ = std::make_shared<Fixtures>();
  Playhead playhead_;
  std::deque<SnapshotPtr> past_;
  Traffic::Flow frames_had_;
};

}  // namespace

std::unique_ptr<Feed> live_feed(const std::string& connect, const Path& key) {
  return std::make_unique<LiveFeed>(connect, key);
}

}  // namespace throng::viewer

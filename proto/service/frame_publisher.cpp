#include "proto/service/frame_publisher.h"

#include <numeric>

#include "proto/limits.h"
#include "proto/transport/discovery.h"

namespace throng::proto {
namespace {

constexpr std::size_t max_subscribers = 64;
constexpr std::size_t max_pending_frames = 64;
constexpr int max_watched_people = 10'000;
constexpr float default_patience_seconds = 10;
constexpr float max_patience_seconds = 3600;
/// All subscribers that are not lossless share this fraction of the world's time.
constexpr double frame_time_share = 0.1;
constexpr double frame_burst_seconds = 0.5;
/// Requests are read on the simulation thread, so their size and rate are limited.
constexpr ServerSocket::ReceiveLimits request_limits{.max_message_bytes = 128 << 10,
                                                     .bytes_per_second = 8e6};

void check(const Watch& watch) {
  if (watch.people_size() > max_watched_people || watch.most_routes() > max_watched_people)
    throw InputError("a Watch can list at most {0} people, and ask for at most {0} routes",
                     max_watched_people);
  if (!(watch.patience_seconds() >= 0 && watch.patience_seconds() <= max_patience_seconds))
    throw InputError("the patience must be from 0 to {} seconds", max_patience_seconds);
}

float patience_of(const Watch& watch) {
  return watch.patience_seconds() > 0 ? watch.patience_seconds() : default_patience_seconds;
}

}  // namespace

FramePublisher::FramePublisher(EventLoop& loop, Address controller, const Welcome& welcome,
                               const FrameSource& source, std::function<void()> on_release)
    : loop_(loop),
      controller_(std::move(controller)),
      welcome_(welcome),
      source_(source),
      on_release_(std::move(on_release)),
      time_budget_(frame_time_share, frame_burst_seconds) {}

std::string FramePublisher::bind_frame_endpoint(const std::string& controller,
                                                const Keyring* keyring) {
  if (!socket_) {
    socket_.emplace(loop_, request_limits,
                    ServerSocket::Handlers{std::bind_front(&FramePublisher::receive, this),
                                           std::bind_front(&FramePublisher::unsubscribe, this)});
  }
  try {
    return socket_->bind(frame_endpoint_for(controller), keyring);
  } catch (const InputError&) {
    return socket_->bind(any_free_endpoint_like(controller), keyring);
  }
}

// The channel needs keys if either this process or the caller needed one to reach the controller.
FrameChannel FramePublisher::channel_for(Role role) {
  if (role == LOCAL && !controller_.key) {
    if (plain_.endpoint().empty())
      plain_.set_endpoint(bind_frame_endpoint(controller_.endpoint, nullptr));
    return plain_;
  }
  if (secured_.endpoint().empty()) {
    Keyring keyring{make_key()};
    for (const AllowedKey& key : welcome_.keys()) {
      keyring.roles[key.public_key()] = key.role();
    }
    const std::string& at = controller_.endpoint;
    const auto reachable =
        is_local(at) ? welcome_.secured_endpoint() : with_host(at, local_address_for(at));
    secured_.set_endpoint(bind_frame_endpoint(reachable, &keyring));
    secured_.set_server_key(keyring.key_pair.public_key);
  }
  return secured_;
}

bool FramePublisher::is_backlogged(const std::string& peer) const {
  return socket_->backlog(peer) > max_backlog_bytes;
}

bool FramePublisher::has_budget() {
  const TokenBucket::Duration wait = time_budget_.time_until_available();
  if (wait.count() == 0) return true;
  retry_timer_ = loop_.after(wait, [this] { publish(); });
  return false;
}

void FramePublisher::receive(const std::string& peer, Role role, std::string_view bytes) {
  Envelope request;
  try {
    parse_into(request, bytes);
    if (!request.has_reply_to()) handle_request(peer, role, request);
  } catch (const InputError& error) {
    refuse(peer, request.id(), error_for(error));
  }
  on_release_();
}

void FramePublisher::handle_request(const std::string& peer, Role role, const Envelope& request) {
  if (request.protocol() != protocol_version) {
    const std::string why = fmt::format("this cluster speaks protocol {}", protocol_version);
    return refuse(peer, request.id(), make_error(Error::PROTOCOL_MISMATCH, why));
  }
  const auto known = subscribers_.find(peer);
  if (request.type() == type_of<Watch>()) {
    auto watch = parse<Watch>(request.payload());
    check(watch);
    if (watch.lossless() && role == OBSERVER)
      throw Forbidden("an observer's key cannot hold the clock");
    if (known == subscribers_.end() && subscribers_.size() >= max_subscribers)
      throw InputError("a run can have at most {} subscribers", max_subscribers);
    Subscriber& subscriber = subscribers_[peer];
    subscriber.watch = std::move(watch);
    if (const auto replaced = std::exchange(subscriber.pending_watch, request.id()))
      refuse(peer, *replaced, make_error(Error::REFUSED, "a later Watch has replaced this one"));
    if (!subscriber.cooldown) answer_watch(peer);
    return;
  }
  if (request.type() != type_of<NextFrame>()) {
    return refuse(peer, request.id(),
                  make_error(Error::UNKNOWN_TYPE, "the frame channel takes Watch and NextFrame"));
  }
  if (known == subscribers_.end()) throw InputError("there is no subscription; send a Watch");
  if (known->second.requests.size() >= max_pending_frames)
    throw InputError("at most {} frames can be asked for ahead", max_pending_frames);
  known->second.requests.push_back(request.id());
  serve(peer, known->second, has_budget());
}

// A Watch needs no new tick, so without a cooldown a subscriber could keep the world busy.
void FramePublisher::answer_watch(const std::string& peer) {
  constexpr std::chrono::milliseconds min_cooldown{10};
  Subscriber& subscriber = subscribers_.at(peer);
  subscriber.cooldown = nullptr;
  if (!subscriber.pending_watch) return;
  if (!is_backlogged(peer) &&
      (subscriber.watch.lossless() || time_budget_.time_until_available().count() == 0))
    reply(peer, *std::exchange(subscriber.pending_watch, std::nullopt), build_frame(subscriber));
  subscriber.cooldown = loop_.after(min_cooldown, [this, peer] {
    answer_watch(peer);
    on_release_();
  });
}

void FramePublisher::stop_blocking_clock() {
  may_block_clock_ = false;
  release_timer_ = loop_.after({}, on_release_);
}

bool FramePublisher::is_due(const Subscriber& subscriber) const {
  const Watch& watch = subscriber.watch;
  const Tick now = source_.tick();
  if (now < watch.first_tick() || now == subscriber.last_tick) return false;
  const auto period_of = [&](Tick tick) {
    return (tick - watch.first_tick()) / std::max(watch.ticks_apart(), 1U);
  };
  return subscriber.last_tick < watch.first_tick() ||
         period_of(subscriber.last_tick) < period_of(now);
}

void FramePublisher::serve(const std::string& peer, Subscriber& subscriber, bool has_budget) {
  if (subscriber.requests.empty() || !is_due(subscriber) || is_backlogged(peer) ||
      !(has_budget || subscriber.watch.lossless()))
    return;
  reply(peer, subscriber.requests.front(), build_frame(subscriber));
  subscriber.requests.pop_front();
}

bool FramePublisher::publish() {
  bool may_advance = true;
  const bool is_budget_left = subscribers_.empty() || has_budget();
  for (auto& [peer, subscriber] : subscribers_) {
    serve(peer, subscriber, is_budget_left);
    if (!may_block_clock_ || !subscriber.watch.lossless() || !is_due(subscriber)) continue;
    may_advance = false;
    if (subscriber.drop_timer) continue;
    const std::chrono::duration<float> patience(patience_of(subscriber.watch));
    subscriber.drop_timer =
        loop_.after(std::chrono::duration_cast<std::chrono::nanoseconds>(patience),
                    [this, late = peer] { drop_subscriber(late); });
  }
  return may_advance;
}

Frame FramePublisher::build_frame(Subscriber& subscriber) {
  const auto start = std::chrono::steady_clock::now();
  Frame frame = source_.frame(subscriber.watch);
  subscriber.last_tick = frame.tick();
  subscriber.drop_timer = nullptr;
  if (std::exchange(subscriber.fixtures_version, source_.fixtures_version()) !=
      source_.fixtures_version())
    *frame.mutable_fixtures() = source_.fixtures();

  std::vector<std::uint32_t> visible_ids(frame.id_steps_size());
  std::partial_sum(frame.id_steps().begin(), frame.id_steps().end(), visible_ids.begin());
  const auto before = std::exchange(subscriber.visible_ids, std::move(visible_ids));
  const auto& now = subscriber.visible_ids;
  std::set_difference(now.begin(), now.end(), before.begin(), before.end(),
                      RepeatedFieldBackInserter(frame.mutable_arrived()));
  std::vector<std::uint32_t> missing;
  std::ranges::set_difference(before, now, std::back_inserter(missing));
  for (const std::uint32_t person : missing) {
    switch (source_.absence_of({person})) {
      case FrameSource::Absence::out_of_view: frame.add_out_of_view(person); break;
      case FrameSource::Absence::indoors: frame.add_indoors(person); break;
      case FrameSource::Absence::removed: frame.add_removed(person); break;
    }
  }
  if (!subscriber.watch.lossless()) time_budget_.spend_time_since(start);
  return frame;
}

void FramePublisher::reply(const std::string& peer, std::uint64_t request, const Message& message) {
  Envelope envelope = wrap(message);
  envelope.set_reply_to(request);
  socket_->send(peer, envelope.SerializeAsString());
}

// Frames wait for a backlogged peer, but errors are unbounded, so they are dropped.
void FramePublisher::refuse(const std::string& peer, std::uint64_t request, const Error& error) {
  if (!is_backlogged(peer)) reply(peer, request, error);
}

void FramePublisher::drop_subscriber(const std::string& peer) {
  const auto late = subscribers_.extract(peer);
  const std::string why =
      fmt::format("the subscription was ended, having held the clock for {:g} s",
                  patience_of(late.mapped().watch));
  reply(peer, 0, make_error(Error::DROPPED, why));
  on_release_();
}

void FramePublisher::unsubscribe(const std::string& peer) {
  if (subscribers_.erase(peer) > 0) on_release_();
}

}  // namespace throng::proto

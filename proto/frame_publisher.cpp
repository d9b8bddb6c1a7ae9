#include "proto/frame_publisher.h"

#include <numeric>

#include "proto/discovery.h"
#include "proto/limits.h"

namespace throng::proto {
namespace {

constexpr std::chrono::milliseconds probe_period{500};
constexpr std::size_t most_subscribers = 64;
constexpr std::size_t most_requests = 64;
constexpr int most_watched_people = 10'000;
constexpr float usual_patience = 10;
constexpr float most_patience = 3600;
/// All subscribers that are not lossless share this fraction of the world's time.
constexpr double share_for_frames = 0.1;
constexpr double longest_burst_of_frames = 0.5;
/// Requests are read on the simulation thread, so their size and rate are limited.
constexpr Socket::Intake intake_of_requests{.largest_message = 128 << 10, .bytes_a_second = 8e6};

void check(const Watch& watch) {
  if (watch.people_size() > most_watched_people || watch.most_routes() > most_watched_people)
    throw InputError("a Watch can list at most {0} people, and ask for at most {0} routes",
                     most_watched_people);
  if (!(watch.patience_seconds() >= 0 && watch.patience_seconds() <= most_patience))
    throw InputError("the patience must be from 0 to {} seconds", most_patience);
}

float patience_of(const Watch& watch) {
  return watch.patience_seconds() > 0 ? watch.patience_seconds() : usual_patience;
}

}  // namespace

FramePublisher::FramePublisher(EventLoop& loop, Address controller, const Welcome& welcome,
                               const FrameSource& source, std::function<void()> on_release)
    : loop_(loop),
      controller_(std::move(controller)),
      welcome_(welcome),
      source_(source),
      on_release_(std::move(on_release)),
      allowance_(share_for_frames, longest_burst_of_frames) {}

FramePublisher::~FramePublisher() {
  remove_socket_file(plain_.endpoint());
  remove_socket_file(secured_.endpoint());
}

std::string FramePublisher::bind_beside(const std::string& controller, const Keyring* keyring) {
  if (!socket_) {
    socket_.emplace(
        Socket::listen(loop_, intake_of_requests, std::bind_front(&FramePublisher::receive, this)));
    probing_ = loop_.every(probe_period, [this] { forget_the_dead(); });
  }
  std::string endpoint = frame_endpoint_beside(controller);
  if (host_of(endpoint).empty()) check_listen_endpoint(endpoint, false);
  try {
    return socket_->bind(endpoint, keyring);
  } catch (const InputError&) {
    if (host_of(endpoint).empty()) throw;
    return socket_->bind(fmt::format("tcp://{}:*", host_of(endpoint)), keyring);
  }
}

// The channel needs keys if either this process or the caller needed one to reach the controller.
FrameChannel FramePublisher::channel_for(Role role) {
  if (role == LOCAL && !controller_.key) {
    if (plain_.endpoint().empty()) plain_.set_endpoint(bind_beside(controller_.endpoint, nullptr));
    return plain_;
  }
  if (secured_.endpoint().empty()) {
    Keyring keyring{make_key()};
    for (const AllowedKey& key : welcome_.keys()) {
      keyring.roles[key.public_key()] = key.role();
    }
    const std::string& there = controller_.endpoint;
    secured_.set_endpoint(bind_beside(
        is_local(there) ? welcome_.secured_endpoint() : with_host(there, own_host_towards(there)),
        &keyring));
    secured_.set_server_key(keyring.own.public_key);
  }
  return secured_;
}

bool FramePublisher::is_behind(const std::string& peer) const {
  return socket_->backlog(peer) > largest_backlog;
}

bool FramePublisher::has_time() {
  const Allowance::Duration wait = allowance_.time_until_free();
  if (wait.count() == 0) return true;
  next_look_ = loop_.after(wait, [this] { publish(); });
  return false;
}

void FramePublisher::receive(const std::string& peer, Role role, std::string_view bytes) {
  Envelope request;
  try {
    parse_into(request, bytes);
    if (!request.has_reply_to()) take_request(peer, role, request);
  } catch (const InputError& error) {
    if (!is_behind(peer)) reply(peer, request.id(), error_for(error));
  }
  on_release_();
}

void FramePublisher::take_request(const std::string& peer, Role role, const Envelope& request) {
  if (request.protocol() != protocol_version) {
    const std::string why = fmt::format("this cluster speaks protocol {}", protocol_version);
    return reply(peer, request.id(), make_error(Error::PROTOCOL_MISMATCH, why));
  }
  // Short subscriptions can come and go faster than the probes detect.
  if (subscribers_.size() >= most_subscribers && !subscribers_.contains(peer)) forget_the_dead();
  const auto known = subscribers_.find(peer);
  if (request.type() == type_of<Watch>()) {
    auto watch = parse<Watch>(request.payload());
    check(watch);
    if (watch.lossless() && role == OBSERVER)
      throw Forbidden("an observer's key cannot hold the clock");
    if (known == subscribers_.end() && subscribers_.size() >= most_subscribers)
      throw InputError("a run can have at most {} subscribers", most_subscribers);
    Subscriber& subscriber = subscribers_[peer];
    subscriber.watch = std::move(watch);
    if (const auto replaced = std::exchange(subscriber.unanswered, request.id()))
      reply(peer, *replaced, make_error(Error::REFUSED, "a later Watch has replaced this one"));
    if (!subscriber.rest) answer_watch(peer);
    return;
  }
  if (request.type() != type_of<NextFrame>()) {
    return reply(peer, request.id(),
                 make_error(Error::UNKNOWN_TYPE, "the frame channel takes Watch and NextFrame"));
  }
  if (known == subscribers_.end()) throw InputError("there is no subscription; send a Watch");
  if (known->second.requests.size() >= most_requests)
    throw InputError("at most {} frames can be asked for ahead", most_requests);
  known->second.requests.push_back(request.id());
  serve(peer, known->second, has_time());
}

// A Watch needs no new tick, so without a cooldown a subscriber could keep the world busy.
void FramePublisher::answer_watch(const std::string& peer) {
  constexpr std::chrono::milliseconds least_rest{10};
  Subscriber& subscriber = subscribers_.at(peer);
  subscriber.rest = nullptr;
  if (!subscriber.unanswered) return;
  if (!is_behind(peer) &&
      (subscriber.watch.lossless() || allowance_.time_until_free().count() == 0))
    reply(peer, *std::exchange(subscriber.unanswered, std::nullopt), frame_for(subscriber));
  subscriber.rest = loop_.after(least_rest, [this, peer] {
    answer_watch(peer);
    on_release_();
  });
}

void FramePublisher::stop_holding() {
  may_hold_ = false;
  release_ = loop_.after({}, on_release_);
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

void FramePublisher::serve(const std::string& peer, Subscriber& subscriber, bool has_time) {
  if (subscriber.requests.empty() || !is_due(subscriber) || is_behind(peer) ||
      !(has_time || subscriber.watch.lossless()))
    return;
  reply(peer, subscriber.requests.front(), frame_for(subscriber));
  subscriber.requests.pop_front();
}

bool FramePublisher::publish() {
  bool may_go_on = true;
  const bool is_time_left = subscribers_.empty() || has_time();
  for (auto& [peer, subscriber] : subscribers_) {
    serve(peer, subscriber, is_time_left);
    if (!may_hold_ || !subscriber.watch.lossless() || !is_due(subscriber)) continue;
    may_go_on = false;
    if (subscriber.ultimatum) continue;
    const std::chrono::duration<float> patience(patience_of(subscriber.watch));
    subscriber.ultimatum =
        loop_.after(std::chrono::duration_cast<std::chrono::nanoseconds>(patience),
                    [this, late = peer] { give_up_on(late); });
  }
  return may_go_on;
}

Frame FramePublisher::frame_for(Subscriber& subscriber) {
  const auto start = std::chrono::steady_clock::now();
  Frame frame = source_.frame(subscriber.watch);
  subscriber.last_tick = frame.tick();
  subscriber.ultimatum = nullptr;
  if (std::exchange(subscriber.fixtures_version, source_.fixtures_version()) !=
      source_.fixtures_version())
    *frame.mutable_fixtures() = source_.fixtures();

  std::vector<std::uint32_t> shown(frame.id_steps_size());
  std::partial_sum(frame.id_steps().begin(), frame.id_steps().end(), shown.begin());
  std::set_difference(shown.begin(), shown.end(), subscriber.shown.begin(), subscriber.shown.end(),
                      RepeatedFieldBackInserter(frame.mutable_arrived()));
  std::vector<std::uint32_t> missing;
  std::set_difference(subscriber.shown.begin(), subscriber.shown.end(), shown.begin(), shown.end(),
                      std::back_inserter(missing));
  for (const std::uint32_t person : missing) {
    switch (source_.absence_of({person})) {
      case FrameSource::Absence::out_of_view: frame.add_out_of_view(person); break;
      case FrameSource::Absence::indoors: frame.add_indoors(person); break;
      case FrameSource::Absence::removed: frame.add_removed(person); break;
    }
  }
  subscriber.shown = std::move(shown);
  if (!subscriber.watch.lossless()) allowance_.spend_time_since(start);
  return frame;
}

void FramePublisher::reply(const std::string& peer, std::uint64_t request, const Message& message) {
  Envelope envelope = wrap(message);
  // Frames wait for a backlogged peer, but errors are unbounded, so they are dropped.
  if (request != 0 && envelope.type() == type_of<Error>() && is_behind(peer)) return;
  envelope.set_reply_to(request);
  socket_->send(peer, envelope.SerializeAsString());  // The next probe detects a lost peer.
}

void FramePublisher::give_up_on(const std::string& peer) {
  const auto late = subscribers_.extract(peer);
  const std::string why =
      fmt::format("the subscription was ended, having held the clock for {:g} s",
                  patience_of(late.mapped().watch));
  reply(peer, 0, make_error(Error::DROPPED, why));
  on_release_();
}

void FramePublisher::forget_the_dead() {
  const std::string probe = wrap(Probe()).SerializeAsString();
  if (std::erase_if(subscribers_,
                    [&](const auto& entry) { return socket_->has_gone(entry.first, probe); }) > 0)
    on_release_();
}

}  // namespace throng::proto

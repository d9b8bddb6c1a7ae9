#include "proto/service/service.h"

#include <unistd.h>

#include "base/bytes.h"
#include "proto/service/launcher_protocol.h"

namespace throng::proto {
namespace {

/// The processes of a cluster that is started by hand can come up in any order.
constexpr std::chrono::seconds connect_timeout{60};

}  // namespace

void add_fingerprint(google::protobuf::RepeatedPtrField<Fingerprints>& parts, std::string_view part,
                     Tick tick, std::uint64_t hash) {
  const auto known = std::ranges::find(parts, part, &Fingerprints::part);
  Fingerprints& fingerprints = known == parts.end() ? *parts.Add() : *known;
  if (fingerprints.part().empty()) fingerprints.set_part(std::string(part));
  fingerprints.add_ticks(tick);
  fingerprints.add_hashes(hash);
}

Service::Service(EventLoop& loop, const Address& controller, const std::string& name,
                 const std::string& process)
    : connection_(loop, controller, connect_timeout), throttle_(loop) {
  connection_.set_throttle(std::bind_front(&RequestThrottle::enqueue, &throttle_));
  registration_.set_service(name);
  registration_.set_process(process);
  registration_.set_pid(getpid());

  connection_.serve(type_of<Grant>(), [this](std::string_view payload, const Responder& respond) {
    begin_grant(parse<Grant>(payload), respond);
  });
  connection_.serve(type_of<Save>(), [this](std::string_view payload, const Responder& respond) {
    respond(snapshot(parse<Save>(payload)));
  });
  connection_.serve(type_of<Probe>(),
                    [](std::string_view, const Responder& respond) { respond(Done()); });
  connection_.serve(type_of<Shutdown>(), [this, &loop](std::string_view, const Responder&) {
    has_run_ended_ = true;
    loop.stop();
  });
  connection_.on_lost([this, name](const Error& error) {
    if (error.code() == Error::FORBIDDEN) throw_error(error);
    if (!has_run_ended_) throw PeerLost("{}: {}", name, error.message());
  });

  Join join;
  join.set_service(name);
  join.set_pass(launcher_secret());
  welcome_ = connection_.ask_and_wait<Welcome>(join);
  tick_ = welcome_.tick();
  if (welcome_.has_saved()) saved_.emplace(saved_bytes_ = decompress(welcome_.saved().state()));
  saved_measures_ = welcome_.saved().measures();
  welcome_.clear_saved();
}

void Service::wait_for(const std::string& service) {
  AwaitService request;
  request.set_service(service);
  connection_.ask_and_wait<Done>(request);
}

void Service::submit(const Message& command, const Responder& respond) {
  Submit request;
  request.mutable_command()->set_type(command.GetTypeName());
  request.mutable_command()->set_payload(command.SerializeAsString());
  connection_.ask<ClockStatus>(
      request, [respond](const ClockStatus& stamp) { respond(stamp); }, respond);
}

void Service::register_self(bool keeps_time) {
  if (saved_) saved_->require_all_read();
  saved_.reset();
  std::string().swap(saved_bytes_);
  std::string().swap(saved_measures_);
  std::string().swap(*welcome_.mutable_city());
  registration_.set_keeps_time(keeps_time);
  connection_.ask<Done>(registration_, [](const Done&) {}, throw_error);
}

void Service::begin_grant(Grant grant, const Responder& respond) {
  grant_ = std::move(grant);
  respond_ = respond;
  throttle_.mark_grant();
  tick_ = grant_.first_tick();
  if (on_grant_) return on_grant_();
  deliver_posts();
  finish_grant();
}

void Service::deliver_posts() {
  for (const Post& post : grant_.mail()) {
    current_sender_ = post.sender();
    const auto receiver = receivers_.find(post.type());
    try {
      if (receiver != receivers_.end()) {
        receiver->second(post.payload());
      } else if (post.type() == type_of<Error>()) {
        // An error gets no reply, or two services could exchange errors for ever.
        emit("error", registration_.service(), post.sender(),
             parse<Error>(post.payload()).message());
      } else {
        throw InputError("{} does not receive {}", registration_.service(), post.type());
      }
    } catch (const InputError& error) {
      reply(error_for(error));
    }
  }
}

void Service::post(const Message& message) {
  Post& post = *result_.add_mail();
  post.set_type(message.GetTypeName());
  post.set_payload(message.SerializeAsString());
  post.set_tick(tick_);
}

void Service::reply(const Message& message) {
  if (current_sender_.empty()) return;  // An outside command was answered when it was checked.
  post(message);
  result_.mutable_mail()->rbegin()->set_reply_to(current_sender_);
}

void Service::emit(std::string type, std::string who, std::string what, std::string why) {
  Event& event = *result_.add_events();
  event.set_tick(tick_);
  event.set_type(std::move(type));
  event.set_who(std::move(who));
  event.set_what(std::move(what));
  event.set_why(std::move(why));
}

void Service::record_fingerprint(std::string_view part, std::uint64_t hash) {
  add_fingerprint(*result_.mutable_fingerprints(), part, tick_, hash);
}

void Service::add_cost(std::string_view phase, std::chrono::duration<double> time) {
  const auto known = std::ranges::find(*result_.mutable_costs(), phase, &Cost::phase);
  Cost& cost = known == result_.mutable_costs()->end() ? *result_.add_costs() : *known;
  if (cost.phase().empty()) cost.set_phase(std::string(phase));
  cost.set_seconds(cost.seconds() + time.count());
}

void Service::finish_grant() {
  tick_ = grant_.first_tick() + grant_.ticks();
  throttle_.mark_grant();
  std::exchange(respond_, nullptr)(std::exchange(result_, {}));
}

Snapshot Service::snapshot(const Save& request) {
  Snapshot snapshot;
  StateWriter state([&](std::string_view bytes) {
    if (!request.hash_only()) *snapshot.mutable_state() += compress(bytes);
  });
  if (save_) save_(state, snapshot);
  state.finish();
  for (const auto& [section, hash] : state.hashes()) {
    add_fingerprint(*snapshot.mutable_fingerprints(), section, tick_, hash);
  }
  snapshot.set_state_hash(hash_bytes(to_bytes(state.hashes())));
  snapshot.mutable_recording()->Swap(result_.mutable_recording());
  return snapshot;
}

}  // namespace throng::proto

#include "proto/service/participant.h"

#include <iostream>

#include "base/bytes.h"
#include "base/check.h"

namespace throng::proto {

void add_fingerprint(google::protobuf::RepeatedPtrField<Fingerprints>& parts, std::string_view part,
                     Tick tick, std::uint64_t hash) {
  const auto known = std::ranges::find(parts, part, &Fingerprints::part);
  Fingerprints& fingerprints = known == parts.end() ? *parts.Add() : *known;
  if (fingerprints.part().empty()) fingerprints.set_part(std::string(part));
  fingerprints.add_ticks(tick);
  fingerprints.add_hashes(hash);
}

void Participant::start(Welcome welcome) {
  welcome_ = std::move(welcome);
  tick_ = welcome_.tick();
  if (welcome_.has_saved()) saved_.emplace(saved_bytes_ = decompress(welcome_.saved().state()));
  saved_measures_ = welcome_.saved().measures();
  if (welcome_.has_saved()) Snapshot().Swap(welcome_.mutable_saved());
}

const Register& Participant::finish_loading(bool keeps_time) {
  if (saved_) {
    saved_->require_all_read();
    try {
      validate();
    } catch (const AssertionFailure& failure) {
      throw InputError("the checkpoint does not fit this run: {}", failure.what());
    }
  }
  saved_.reset();
  std::string().swap(saved_bytes_);
  std::string().swap(saved_measures_);
  std::string().swap(*welcome_.mutable_city());
  google::protobuf::RepeatedPtrField<Post>().Swap(welcome_.mutable_journal());
  registration_.set_keeps_time(keeps_time);
  return registration_;
}

void Participant::begin_grant(Grant grant) {
  THRONG_ASSERT(grant.first_tick() % window_ticks + grant.ticks() <= window_ticks);
  tick_ = grant.first_tick();
  grant_ = std::move(grant);
}

GrantDone Participant::end_grant() {
  tick_ = grant()->first_tick() + grant()->ticks();
  grant_.reset();
  return std::exchange(result_, {});
}

void Participant::deliver_posts() {
  for (const Post& post : grant()->mail()) {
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

void Participant::post(const Message& message) {
  Post& post = *result_.add_mail();
  post.set_type(message.GetTypeName());
  post.set_payload(message.SerializeAsString());
  post.set_tick(tick_);
}

void Participant::reply(const Message& message) {
  if (current_sender_.empty()) return;  // An outside command was answered when it was checked.
  post(message);
  result_.mutable_mail()->rbegin()->set_reply_to(current_sender_);
}

void Participant::emit(std::string type, std::string who, std::string what, std::string why) {
  Event& event = *result_.add_events();
  event.set_tick(tick_);
  event.set_type(std::move(type));
  event.set_who(std::move(who));
  event.set_what(std::move(what));
  event.set_why(std::move(why));
}

void Participant::warn(const std::string& text) {
  constexpr std::size_t max_warnings = 20;
  if (is_new_tick() && warnings_.size() < max_warnings && warnings_.insert(text).second)
    std::cerr << fmt::format("throng: {}\n", text);
}

void Participant::add_cost(std::string_view phase, std::chrono::duration<double> time) {
  const auto known = std::ranges::find(*result_.mutable_costs(), phase, &Cost::phase);
  Cost& cost = known == result_.mutable_costs()->end() ? *result_.add_costs() : *known;
  if (cost.phase().empty()) cost.set_phase(std::string(phase));
  cost.set_seconds(cost.seconds() + time.count());
}

Snapshot Participant::snapshot(const Save& request) {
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

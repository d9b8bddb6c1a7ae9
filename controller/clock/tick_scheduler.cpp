#include "controller/clock/tick_scheduler.h"

#include <iostream>

#include "proto/service/participant.h"

namespace throng::controller {
namespace {

Clock clock_for(const StoredRun& stored) {
  const proto::Pace pace = stored.pace();
  const Tick end = stored.spec.duration() == 0 ? max_run_ticks : stored.spec.duration();
  return {stored.checkpoint.tick(), end, pace.speed(), pace.paused(), pace.step_until()};
}

/// Returns the hashes and totals, which take little memory.
proto::Checkpoint without_states(proto::Checkpoint checkpoint) {
  for (proto::Snapshot& snapshot : *checkpoint.mutable_snapshots()) {
    std::string().swap(*snapshot.mutable_state());
  }
  return checkpoint;
}

}  // namespace

TickScheduler::TickScheduler(proto::EventLoop& loop, MessageRouter& router, RunLog& log,
                             Trace& trace, Endpoints endpoints, std::chrono::milliseconds patience)
    : loop_(loop),
      router_(router),
      registry_(router.registry()),
      log_(log),
      trace_(trace),
      endpoints_(std::move(endpoints)),
      patience_(patience),
      delivery_queue_(registry_, trace),
      clock_(clock_for(log.stored())),
      ticks_done_(clock_.next()),
      last_checkpoint_(ticks_done_) {
  trace_.event_buffer().restore(log.stored().checkpoint.events(),
                                log.stored().last_events(EventBuffer::max_bytes));
  trace_.set_tick(ticks_done_);
  for (const proto::Post& post : log.stored().checkpoint.mail()) {
    delivery_queue_.enqueue(post);
  }
  for (const proto::JournalEntry& entry : log.stored().journal) {
    if (entry.has_command() && entry.command().tick() >= ticks_done_)
      delivery_queue_.schedule(entry.command());
    if (entry.has_scenario()) recorded_scenario_ = entry.scenario();
  }
  router.on_change = std::bind_front(&TickScheduler::on_service_change, this);
  router.applied_at = [this](const std::string& key) { return log_.journal().find_command(key); };
}

proto::ClockStatus TickScheduler::status() const {
  proto::ClockStatus status;
  status.set_tick(ticks_done_);
  status.set_time_of_day((log_.spec().start() + ticks_done_) % ticks_per_day);
  status.set_paused(clock_.is_paused() && !clock_.is_stepping());
  status.set_ended(phase_ == RunPhase::ended);
  status.set_speed(clock_.speed());
  return status;
}

proto::Welcome TickScheduler::welcome(const std::string& service) const {
  if (registry_.services().contains(service))
    throw InputError("this cluster has a service named {} already", service);
  proto::Welcome welcome;
  *welcome.mutable_run() = log_.spec();
  welcome.set_directory(log_.directory().string());
  welcome.set_tick(ticks_done_);
  welcome.set_first_new_tick(log_.spec().replay_of().empty() ? log_.stored().reached : never);
  if (service.empty()) return welcome;
  for (const proto::JournalEntry& entry : log_.stored().journal) {
    if (entry.has_command()) *welcome.add_journal() = entry.command();
  }
  for (const proto::Snapshot& snapshot : log_.stored().checkpoint.snapshots()) {
    if (snapshot.service() == service) *welcome.mutable_saved() = snapshot;
  }
  if (service == proto::city_service) welcome.set_city(log_.read_city());
  return welcome;
}

void TickScheduler::require_running() const {
  if (phase_ < RunPhase::running) throw InputError("the run has not started yet");
  if (phase_ == RunPhase::ended || wants_stop_ || clock_.has_ended())
    throw InputError("the run has ended");
}

void TickScheduler::await_start(const proto::Responder& respond) {
  if (phase_ >= RunPhase::running) return respond(status());
  waiting_for_tick_.emplace(0, respond);
}

void TickScheduler::submit(proto::Post command, const std::string& key,
                           const proto::Responder& respond) {
  std::optional<Tick> tick =
      phase_ >= RunPhase::running ? log_.journal().find_command(key) : std::nullopt;
  if (!tick) {
    require_running();
    tick = clock_.next();
    command.set_tick(*tick);
    command.clear_sender();
    command.clear_reply_to();
    delivery_queue_.schedule(command);
    proto::JournalEntry entry;
    entry.set_tick(*tick);
    entry.set_key(key);
    *entry.mutable_command() = std::move(command);
    log_.journal().add(entry);
  }
  proto::ClockStatus stamp = status();
  stamp.set_tick(*tick);
  log_.journal().when_flushed([respond, stamp] { respond(stamp); });
}

void TickScheduler::record_scenario(const proto::RunSpec& scenario,
                                    const proto::Responder& respond) {
  require_running();
  proto::JournalEntry entry;
  entry.set_tick(clock_.next());
  *entry.mutable_scenario() = recorded_scenario_ = scenario;
  log_.journal().add(entry);
  log_.journal().when_flushed([this, respond] { respond(status()); });
}

void TickScheduler::change_clock(const std::function<Tick(Clock&)>& change, const std::string& key,
                                 const proto::Responder& respond) {
  std::optional<Tick> tick = phase_ >= RunPhase::running ? log_.journal().find(key) : std::nullopt;
  if (!tick) {
    require_running();
    tick = change(clock_);
    proto::JournalEntry entry;
    entry.set_tick(clock_.next());
    entry.set_key(key);
    entry.mutable_pace()->set_paused(clock_.is_paused());
    entry.mutable_pace()->set_step_until(clock_.step_until());
    entry.mutable_pace()->set_speed(clock_.speed());
    log_.journal().add(entry);
    wake();
  }
  log_.journal().when_flushed([this, respond, until = *tick] {
    // The reply to a step that reaches the end must report the end, however slow the disk is.
    if (phase_ == RunPhase::ended || (until <= ticks_done_ && !clock_.has_ended()))
      return respond(status());
    waiting_for_tick_.emplace(until, respond);
    wake();
  });
}

void TickScheduler::checkpoint(const proto::Responder& respond) {
  require_running();
  waiting_for_checkpoint_.push_back(respond);
  wants_checkpoint_ = true;
  wake();
}

void TickScheduler::stop(const proto::Responder& respond) {
  if (phase_ == RunPhase::ended) return respond(status());
  if (is_busy_ && registry_.services().contains(proto::crowd_service))
    router_.ask(proto::crowd_service, proto::ReleaseClock(), [](const proto::Envelope&) {});
  wants_stop_ = true;
  waiting_for_tick_.emplace(never, respond);
  wake();
}

// `advance` runs from the loop, so that a failure ends the run instead of becoming the reply to the
// request that called `wake`.
void TickScheduler::wake(std::chrono::nanoseconds delay) {
  advance_timer_ = loop_.after(delay, [this] { advance(); });
}

void TickScheduler::advance() {
  if (phase_ == RunPhase::ended) {
    // Before the loop stops, replies in flight (such as the one to `stop`) are delivered, and
    // monitors make their last read.
    if (!router_.has_requests_in_flight() && !trace_.event_buffer().has_readers())
      return loop_.stop();
    return wake(std::chrono::milliseconds(1));
  }
  if (wants_stop_ && phase_ < RunPhase::running) return loop_.stop();
  if (is_busy_) return;
  if (phase_ == RunPhase::awaiting_services) {
    if (!have_all_services_joined()) return;
    phase_ = RunPhase::setting_up;
    if (!log_.stored().checkpoint.snapshots().empty()) end_set_up();
  }
  if (phase_ == RunPhase::setting_up) return grant(0);
  phase_ == RunPhase::catching_up ? catch_up() : continue_running();
}

// The posts of an external service are not journalled. So a checkpoint is taken whenever such a
// service joins or leaves, and the set of services is constant between checkpoints.
void TickScheduler::on_service_change(const proto::Register& service) {
  const auto& saved = log_.stored().checkpoint.snapshots();
  const bool is_expected =
      phase_ < RunPhase::running &&
      (proto::is_core(service.service()) ||
       std::ranges::find(saved, service.service(), &proto::Snapshot::service) != saved.end());
  if (service.keeps_time() && !is_expected) wants_checkpoint_ = true;
  if (phase_ == RunPhase::running && !service.process().empty()) have_processes_changed_ = true;
  wake();
}

bool TickScheduler::have_all_services_joined() {
  const auto has_joined = [&](std::string_view name) {
    return registry_.services().contains(std::string(name));
  };
  if (!std::ranges::all_of(proto::core_services, has_joined)) return false;
  for (const proto::Snapshot& snapshot : log_.stored().checkpoint.snapshots()) {
    if (has_joined(snapshot.service())) continue;
    if (has_rejoin_timed_out_) {
      std::cerr << fmt::format("throng: {} has not come back, so the run goes on without it\n",
                               snapshot.service());
      continue;
    }
    if (rejoin_timer_) return false;
    rejoin_timer_ = loop_.after(patience_, [this] {
      has_rejoin_timed_out_ = true;
      advance();
    });
    return false;
  }
  rejoin_timer_ = nullptr;
  return true;
}

void TickScheduler::end_set_up() {
  phase_ = RunPhase::catching_up;
  for (proto::Snapshot& snapshot : *log_.stored().checkpoint.mutable_snapshots()) {
    if (proto::is_core(snapshot.service())) std::string().swap(*snapshot.mutable_state());
  }
  log_.begin_writing();
  // The core services have had the old commands, and the journal has indexed their keys.
  std::vector<proto::JournalEntry>& journal = log_.stored().journal;
  std::erase_if(journal, [&](const proto::JournalEntry& entry) {
    return (entry.has_command() || !entry.key().empty()) && entry.tick() < ticks_done_;
  });
  journal.shrink_to_fit();
  router_.start_health_checks();
}

void TickScheduler::catch_up() {
  ReplayVerifier* verifier = log_.verifier();
  const Tick check = verifier != nullptr ? verifier->next_state_check(ticks_done_) : never;
  if (check == ticks_done_) return gather_state(true, [](const proto::Checkpoint&) {});
  if (ticks_done_ >= next_checkpoint()) return take_checkpoint();
  const Tick ticks =
      clock_.fast_forward(std::min({log_.stored().reached, check, next_checkpoint(),
                                    delivery_queue_.next_command_after(ticks_done_)}));
  if (ticks > 0) return grant(ticks);
  if (verifier != nullptr) return finish();
  phase_ = RunPhase::running;
  log_.write_cluster(endpoints_, registry_.services());
  answer_waiters();
  router_.open();
  wake();
}

void TickScheduler::continue_running() {
  if (std::exchange(have_processes_changed_, false))
    log_.write_cluster(endpoints_, registry_.services());
  if (wants_checkpoint_ || ticks_done_ >= next_checkpoint()) return take_checkpoint();
  if (wants_stop_ || clock_.has_ended()) return finish();
  answer_waiters();

  const auto now = std::chrono::steady_clock::now();
  const Tick ticks = clock_.grant(
      now, std::min(next_checkpoint(), delivery_queue_.next_command_after(ticks_done_)));
  if (ticks > 0) return grant(ticks);
  if (const auto due = clock_.next_due()) wake(*due - now);
}

Tick TickScheduler::next_checkpoint() const {
  const Tick period = log_.spec().checkpoint_every();
  return period == 0 ? never : (last_checkpoint_ / period + 1) * period;
}

template <class Reply>
void TickScheduler::ask_all(auto&& request_for,
                            const std::function<void(std::map<std::string, Reply>&)>& then) {
  struct Round {
    std::size_t outstanding = 0;
    std::map<std::string, Reply> replies;
  };
  const auto round = std::make_shared<Round>();
  const auto count_one = [this, round, then] {
    if (--round->outstanding > 0) return;
    is_busy_ = false;
    then(round->replies);
    advance();
  };

  is_busy_ = true;
  for (const auto& entry : registry_.services()) {
    if (!entry.second.keeps_time()) continue;
    const std::string& name = entry.first;
    const auto on_reply = [round, name, count_one](Reply reply) {
      round->replies[name] = std::move(reply);
      count_one();
    };
    const auto on_error = [name, count_one](const proto::Error& error) {
      if (proto::is_core(name)) proto::throw_error(error);
      count_one();
    };
    ++round->outstanding;
    router_.ask(name, request_for(name), proto::expect<Reply>(on_reply, on_error));
  }
}

void TickScheduler::grant(Tick ticks) {
  auto due_posts = delivery_queue_.take_due(ticks_done_, ticks > 0);
  const auto grant_for = [&](const std::string& service) {
    proto::Grant grant;
    grant.set_first_tick(ticks_done_);
    grant.set_ticks(ticks);
    grant.set_city_workers(registry_.count_workers());
    std::ranges::move(due_posts[service], RepeatedFieldBackInserter(grant.mutable_mail()));
    return grant;
  };
  ask_all<proto::GrantDone>(grant_for, [this, ticks](auto& results) {
    ticks_done_ += ticks;
    trace_.add_costs(results, ticks);
    proto::EventBatch batch = log_.add_results(results, ticks_done_);
    for (proto::Event& event : *batch.mutable_events()) {
      trace_.event_buffer().add(std::move(event));
    }
    for (auto& [service, result] : results) {
      delivery_queue_.enqueue(service, result);
    }
    trace_.set_tick(ticks_done_);
    if (phase_ == RunPhase::setting_up && !delivery_queue_.has_posts()) end_set_up();
  });
}

void TickScheduler::gather_state(bool hash_only, std::function<void(proto::Checkpoint)> then) {
  proto::Save save;
  save.set_hash_only(hash_only);
  const auto assemble = [this, then = std::move(then)](auto& snapshots) {
    proto::Checkpoint state;
    state.set_tick(ticks_done_);
    state.set_events(trace_.event_buffer().event_count());
    for (auto& [service, snapshot] : snapshots) {
      snapshot.set_service(service);
      *state.add_snapshots() = std::move(snapshot);
    }
    std::ranges::move(delivery_queue_.posts(), RepeatedFieldBackInserter(state.mutable_mail()));
    log_.add_state(state);
    then(std::move(state));
  };
  ask_all<proto::Snapshot>([&](const std::string&) { return save; }, assemble);
}

// Only one checkpoint is written at a time, so a slow disk stalls the clock instead of filling the
// memory.
void TickScheduler::take_checkpoint() {
  if (log_.is_writing_checkpoint()) return;
  wants_checkpoint_ = false;
  last_checkpoint_ = ticks_done_;
  const auto waiting = std::exchange(waiting_for_checkpoint_, {});
  gather_state(false, [this, waiting](proto::Checkpoint state) {
    log_.write_checkpoint(std::move(state), [this, waiting, saved = status()] {
      std::ranges::for_each(waiting, [&](const proto::Responder& respond) { respond(saved); });
      wake();
    });
  });
}

void TickScheduler::finish() {
  if (log_.is_writing_checkpoint()) return;
  // A replay ends while it is catching up, where a stop would not wait for the summary.
  wants_stop_ = phase_ == RunPhase::running;
  const bool needs_checkpoint =
      log_.verifier() == nullptr &&
      (last_checkpoint_ != ticks_done_ || !std::filesystem::exists(log_.files().checkpoint()));
  gather_state(!needs_checkpoint, [this, needs_checkpoint](proto::Checkpoint state) {
    is_busy_ = true;
    const auto then = [this, totals = without_states(state)] {
      constexpr std::chrono::seconds shutdown_timeout{2};
      log_.write_summary(totals);
      phase_ = RunPhase::ended;
      answer_waiters();
      shutdown_timer_ = loop_.after(shutdown_timeout, [this] { loop_.stop(); });
      wake();
    };
    needs_checkpoint ? log_.write_checkpoint(std::move(state), then)
                     : log_.journal().when_flushed(then);
  });
}

void TickScheduler::answer_waiters() {
  // A step that a pause has cancelled will never reach its tick.
  Tick reached = clock_.is_stepping() ? ticks_done_ : never - 1;
  if (phase_ == RunPhase::ended) reached = never;
  const auto end = waiting_for_tick_.upper_bound(reached);
  std::for_each(waiting_for_tick_.begin(), end, [&](const auto& entry) { entry.second(status()); });
  waiting_for_tick_.erase(waiting_for_tick_.begin(), end);
}

}  // namespace throng::controller

#include "controller/conductor.h"

#include <iostream>

#include "proto/service.h"

namespace throng::controller {
namespace {

Clock clock_for(const StoredRun& stored) {
  const proto::Pace pace = stored.pace();
  return {stored.checkpoint.tick(),
          stored.spec.duration() == 0 ? longest_run : stored.spec.duration(), pace.speed(),
          pace.paused(), pace.step_until()};
}

}  // namespace

Conductor::Conductor(proto::EventLoop& loop, Switchboard& switchboard, RunLog& log, Trace& trace,
                     Endpoints endpoints, std::chrono::milliseconds patience)
    : loop_(loop),
      switchboard_(switchboard),
      registry_(switchboard.registry()),
      log_(log),
      trace_(trace),
      endpoints_(std::move(endpoints)),
      patience_(patience),
      mailroom_(registry_, trace),
      clock_(clock_for(log.stored())),
      done_(clock_.next()),
      last_checkpoint_(done_) {
  trace_.bulletin().restore(log.stored().checkpoint.events(),
                            log.stored().last_events(Bulletin::most_bytes));
  trace_.set_tick(done_);
  for (const proto::Post& post : log.stored().checkpoint.mail()) {
    mailroom_.accept(post);
  }
  for (const proto::JournalEntry& entry : log.stored().journal) {
    if (entry.has_command() && entry.command().tick() >= done_) mailroom_.schedule(entry.command());
    if (entry.has_scenario()) noted_scenario_ = entry.scenario();
  }
  switchboard.hooks().on_change = std::bind_front(&Conductor::note_service, this);
  switchboard.hooks().applied_at = [this](const std::string& key) {
    return log_.journal().find_command(key);
  };
}

proto::ClockStatus Conductor::status() const {
  proto::ClockStatus status;
  status.set_tick(done_);
  status.set_time_of_day((log_.spec().start() + done_) % ticks_per_day);
  status.set_paused(clock_.is_paused() && !clock_.is_stepping());
  status.set_ended(stage_ == Stage::ended);
  status.set_speed(clock_.speed());
  return status;
}

proto::Welcome Conductor::welcome(const std::string& service) const {
  if (registry_.services().contains(service))
    throw InputError("this cluster has a service named {} already", service);
  proto::Welcome welcome;
  *welcome.mutable_run() = log_.spec();
  welcome.set_directory(log_.files().directory.string());
  welcome.set_tick(done_);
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

void Conductor::require_running() const {
  if (stage_ < Stage::running) throw InputError("the run has not started yet");
  if (stage_ == Stage::ended || wants_stop_ || clock_.has_ended())
    throw InputError("the run has ended");
}

void Conductor::await_start(const proto::Responder& respond) {
  if (stage_ >= Stage::running) return respond(status());
  waiting_for_tick_.emplace(0, respond);
}

void Conductor::submit(proto::Post command, const std::string& key,
                       const proto::Responder& respond) {
  std::optional<Tick> tick =
      stage_ >= Stage::running ? log_.journal().find_command(key) : std::nullopt;
  if (!tick) {
    require_running();
    tick = clock_.next();
    command.set_tick(*tick);
    command.clear_sender();
    command.clear_reply_to();
    mailroom_.schedule(command);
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

void Conductor::note_scenario(const proto::RunSpec& scenario, const proto::Responder& respond) {
  require_running();
  proto::JournalEntry entry;
  entry.set_tick(clock_.next());
  *entry.mutable_scenario() = noted_scenario_ = scenario;
  log_.journal().add(entry);
  log_.journal().when_flushed([this, respond] { respond(status()); });
}

void Conductor::set_pace(const std::function<Tick(Clock&)>& change, const std::string& key,
                         const proto::Responder& respond) {
  std::optional<Tick> tick = stage_ >= Stage::running ? log_.journal().find(key) : std::nullopt;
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
    if (stage_ == Stage::ended || (until <= done_ && !clock_.has_ended())) return respond(status());
    waiting_for_tick_.emplace(until, respond);
    wake();
  });
}

void Conductor::checkpoint(const proto::Responder& respond) {
  require_running();
  waiting_for_checkpoint_.push_back(respond);
  wants_checkpoint_ = true;
  wake();
}

void Conductor::stop(const proto::Responder& respond) {
  if (stage_ == Stage::ended) return respond(status());
  if (is_busy_ && registry_.services().contains(proto::crowd_service))
    switchboard_.ask(proto::crowd_service, proto::ReleaseClock(), [](const proto::Envelope&) {});
  wants_stop_ = true;
  waiting_for_tick_.emplace(never, respond);
  wake();
}

// `advance` runs from the loop, so that a failure ends the run instead of becoming the reply to the
// request that called `wake`.
void Conductor::wake() {
  alarm_ = loop_.after({}, [this] { advance(); });
}

void Conductor::advance() {
  if (stage_ == Stage::ended) {
    // Before the loop stops, replies in flight (such as the one to `stop`) are delivered, and
    // monitors make their last read.
    if (!switchboard_.has_requests_in_flight() && !trace_.bulletin().has_readers())
      return loop_.stop();
    alarm_ = loop_.after(std::chrono::milliseconds(1), [this] { advance(); });
    return;
  }
  if (wants_stop_ && stage_ < Stage::running) return loop_.stop();
  if (is_busy_) return;
  if (stage_ == Stage::gathering) {
    if (!are_all_here()) return;
    stage_ = Stage::setting_up;
    if (!log_.stored().checkpoint.snapshots().empty()) end_set_up();
  }
  if (stage_ == Stage::setting_up) return grant(0);
  stage_ == Stage::catching_up ? catch_up() : run_on();
}

// The posts of an external service are not journalled. So a checkpoint is taken whenever such a
// service joins or leaves, and the set of services is constant between checkpoints.
void Conductor::note_service(const proto::Register& service) {
  const auto& saved = log_.stored().checkpoint.snapshots();
  const bool is_expected =
      stage_ < Stage::running &&
      (proto::is_core(service.service()) ||
       std::ranges::find(saved, service.service(), &proto::Snapshot::service) != saved.end());
  if (service.keeps_time() && !is_expected) wants_checkpoint_ = true;
  if (stage_ == Stage::running && !service.process().empty()) have_processes_changed_ = true;
  wake();
}

bool Conductor::are_all_here() {
  const auto is_here = [&](std::string_view name) {
    return registry_.services().contains(std::string(name));
  };
  if (!std::ranges::all_of(proto::core_services, is_here)) return false;
  for (const proto::Snapshot& snapshot : log_.stored().checkpoint.snapshots()) {
    if (is_here(snapshot.service())) continue;
    if (has_waited_for_others_) {
      std::cerr << fmt::format("throng: {} has not come back, so the run goes on without it\n",
                               snapshot.service());
      continue;
    }
    if (wait_for_others_) return false;
    wait_for_others_ = loop_.after(patience_, [this] {
      has_waited_for_others_ = true;
      advance();
    });
    return false;
  }
  wait_for_others_ = nullptr;
  return true;
}

void Conductor::end_set_up() {
  stage_ = Stage::catching_up;
  for (proto::Snapshot& snapshot : *log_.stored().checkpoint.mutable_snapshots()) {
    if (proto::is_core(snapshot.service())) std::string().swap(*snapshot.mutable_state());
  }
  log_.begin_writing();
  switchboard_.start_watching();
}

void Conductor::catch_up() {
  Audit* audit = log_.audit();
  const Tick check = audit != nullptr ? audit->next_state_check(done_) : never;
  if (check == done_) return gather_state(true, [](const proto::Checkpoint&) {});
  if (done_ >= next_checkpoint()) return take_checkpoint();
  const Tick ticks = clock_.hurry(std::min(
      {log_.stored().reached, check, next_checkpoint(), mailroom_.next_command_after(done_)}));
  if (ticks > 0) return grant(ticks);
  audit != nullptr ? finish() : open();
}

void Conductor::open() {
  stage_ = Stage::running;
  log_.write_cluster(endpoints_, registry_.services());
  answer_waiters();
  switchboard_.open();
  wake();
}

void Conductor::run_on() {
  if (std::exchange(have_processes_changed_, false))
    log_.write_cluster(endpoints_, registry_.services());
  if (wants_checkpoint_ || done_ >= next_checkpoint()) return take_checkpoint();
  if (wants_stop_ || clock_.has_ended()) return finish();
  answer_waiters();

  const auto now = std::chrono::steady_clock::now();
  const Tick ticks =
      clock_.grant(now, std::min(next_checkpoint(), mailroom_.next_command_after(done_)));
  if (ticks > 0) return grant(ticks);
  if (const auto due = clock_.next_due()) alarm_ = loop_.after(*due - now, [this] { advance(); });
}

Tick Conductor::next_checkpoint() const {
  const Tick period = log_.spec().checkpoint_every();
  return period == 0 ? never : (last_checkpoint_ / period + 1) * period;
}

template <class Reply>
void Conductor::ask_all(auto&& request_for,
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
      if (proto::is_core(name)) proto::raise(error);
      count_one();
    };
    ++round->outstanding;
    switchboard_.ask(name, request_for(name), proto::expect<Reply>(on_reply, on_error));
  }
}

void Conductor::grant(Tick ticks) {
  auto mail = mailroom_.take_due(done_, ticks > 0);
  const auto grant_for = [&](const std::string& service) {
    proto::Grant grant;
    grant.set_first_tick(done_);
    grant.set_ticks(ticks);
    grant.set_city_workers(registry_.count_workers());
    for (proto::Post& post : mail[service]) {
      *grant.add_mail() = std::move(post);
    }
    return grant;
  };
  ask_all<proto::GrantDone>(grant_for, [this, ticks](auto& results) {
    done_ += ticks;
    trace_.add_costs(results, ticks);
    proto::EventBatch batch = log_.add_results(results, done_);
    for (proto::Event& event : *batch.mutable_events()) {
      trace_.bulletin().add(std::move(event));
    }
    for (auto& [service, result] : results) {
      for (proto::Post& post : *result.mutable_mail()) {
        post.set_sender(service);
        mailroom_.accept(std::move(post));
      }
    }
    trace_.set_tick(done_);
    if (stage_ == Stage::setting_up && !mailroom_.has_posts()) end_set_up();
  });
}

void Conductor::gather_state(bool hash_only, std::function<void(proto::Checkpoint)> then) {
  proto::Save save;
  save.set_hash_only(hash_only);
  const auto assemble = [this, then = std::move(then)](auto& snapshots) {
    proto::Checkpoint state;
    state.set_tick(done_);
    state.set_events(trace_.bulletin().events_so_far());
    for (auto& [service, snapshot] : snapshots) {
      snapshot.set_service(service);
      *state.add_snapshots() = std::move(snapshot);
    }
    for (proto::Post& post : mailroom_.posts()) {
      *state.add_mail() = std::move(post);
    }
    log_.add_state(state);
    then(std::move(state));
  };
  ask_all<proto::Snapshot>([&](const std::string&) { return save; }, assemble);
}

// Only one checkpoint is written at a time, so a slow disk stalls the clock instead of filling the
// memory.
void Conductor::take_checkpoint() {
  if (log_.is_writing_checkpoint()) return;
  wants_checkpoint_ = false;
  last_checkpoint_ = done_;
  gather_state(
      false, [this, waiting = std::exchange(waiting_for_checkpoint_, {})](proto::Checkpoint state) {
        log_.write_checkpoint(std::move(state), [this, waiting, saved = status()] {
          std::ranges::for_each(waiting, [&](const proto::Responder& respond) { respond(saved); });
          wake();
        });
      });
}

void Conductor::finish() {
  if (log_.is_writing_checkpoint()) return;
  wants_stop_ = true;
  gather_state(true, [this](const proto::Checkpoint& state) {
    is_busy_ = true;
    log_.journal().when_flushed([this, state] {
      constexpr std::chrono::seconds longest_farewell{2};
      log_.write_summary(state);
      stage_ = Stage::ended;
      answer_waiters();
      last_call_ = loop_.after(longest_farewell, [this] { loop_.stop(); });
      wake();
    });
  });
}

void Conductor::answer_waiters() {
  // A step that a pause has cancelled will never reach its tick.
  Tick reached = clock_.is_stepping() ? done_ : never - 1;
  if (stage_ == Stage::ended) reached = never;
  const auto end = waiting_for_tick_.upper_bound(reached);
  std::for_each(waiting_for_tick_.begin(), end, [&](const auto& entry) { entry.second(status()); });
  waiting_for_tick_.erase(waiting_for_tick_.begin(), end);
}

}  // namespace throng::controller

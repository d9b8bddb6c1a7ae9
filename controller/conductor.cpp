#include "controller/conductor.h"

#include "proto/limits.h"
#include "proto/service.h"

namespace throng::controller {
namespace {

constexpr std::array core_services{proto::city_service, proto::crowd_service, proto::object_service,
                                   proto::rbbs_service};

bool is_core(const std::string& service) {
  return std::find(core_services.begin(), core_services.end(), service) != core_services.end();
}

}  // namespace

Conductor::Conductor(proto::EventLoop& loop, Switchboard& switchboard, RunLog& log, Trace& trace)
    : loop_(loop),
      switchboard_(switchboard),
      log_(log),
      trace_(trace),
      mailroom_(switchboard, trace),
      clock_(log.start().tick(), log.spec().duration() == 0 ? longest_run : log.spec().duration(),
             log.spec().speed(), log.spec().paused()),
      done_(clock_.next()),
      last_checkpoint_(done_) {
  trace_.set_tick(done_);
  for (const proto::Post& post : log.start().mail()) {
    mailroom_.accept(post);
  }
  for (const proto::Post& command : log.earlier_commands()) {
    if (command.tick() >= done_) mailroom_.schedule(command);
  }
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
  // A second copy would start by rewriting the first one's files.
  if (switchboard_.services().contains(service))
    throw InputError("this cluster has a service named {} already", service);
  proto::Welcome welcome;
  welcome.mutable_journal()->Add(log_.earlier_commands().begin(), log_.earlier_commands().end());
  *welcome.mutable_run() = log_.spec();
  welcome.set_directory(log_.files().directory.string());
  welcome.set_tick(done_);
  for (const proto::Snapshot& snapshot : log_.start().snapshots()) {
    if (snapshot.service() == service) *welcome.mutable_saved() = snapshot;
  }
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

proto::ClockStatus Conductor::submit(proto::Post command) {
  require_running();
  command.set_tick(clock_.next());
  command.clear_sender();
  command.clear_reply_to();
  log_.journal(command);
  mailroom_.schedule(command);
  proto::ClockStatus stamp = status();
  stamp.set_tick(command.tick());
  return stamp;
}

void Conductor::pause(const proto::Responder& respond) {
  require_running();
  clock_.pause();
  waiting_for_tick_.emplace(clock_.next(), respond);
  wake();
}

void Conductor::resume(const proto::Responder& respond) {
  require_running();
  clock_.resume();
  respond(status());
  wake();
}

void Conductor::step(Tick ticks, const proto::Responder& respond) {
  require_running();
  waiting_for_tick_.emplace(clock_.step(ticks), respond);
  wake();
}

void Conductor::set_speed(double speed, const proto::Responder& respond) {
  require_running();
  if (speed != 0 && !(speed >= proto::slowest_clock && speed <= proto::fastest_clock)) {
    throw InputError("the speed must be max, or from {} to {:.0f} times real time",
                     proto::slowest_clock, proto::fastest_clock);
  }
  clock_.set_speed(speed);
  respond(status());
  wake();
}

void Conductor::checkpoint(const proto::Responder& respond) {
  require_running();
  waiting_for_checkpoint_.push_back(respond);
  wake();
}

void Conductor::stop(const proto::Responder& respond) {
  if (stage_ == Stage::ended) return respond(status());
  if (is_busy_ && switchboard_.services().contains(proto::crowd_service))
    switchboard_.ask(proto::crowd_service, proto::ReleaseClock(), [](const proto::Envelope&) {});
  wants_stop_ = true;
  waiting_for_tick_.emplace(never, respond);
  wake();
}

// From the loop rather than at once, so that a failure ends the run instead of becoming the reply
// to whichever request woke us.
void Conductor::wake() {
  alarm_ = loop_.after({}, [this] { advance(); });
}

void Conductor::advance() {
  if (stage_ == Stage::ended) {
    // Answers that are still on their way, such as the one to `stop`, get through first.
    if (!switchboard_.has_requests_in_flight()) return loop_.stop();
    alarm_ = loop_.after(std::chrono::milliseconds(1), [this] { advance(); });
    return;
  }
  if (wants_stop_ && stage_ < Stage::running) return loop_.stop();
  check_services();
  if (is_busy_ || stage_ == Stage::gathering) return;
  if (stage_ == Stage::setting_up) return grant(0);

  const Tick period = log_.spec().checkpoint_every();
  const Tick next_checkpoint = period == 0 ? never : (last_checkpoint_ / period + 1) * period;
  if (!waiting_for_checkpoint_.empty() || done_ >= next_checkpoint) return take_checkpoint();
  if (wants_stop_ || clock_.has_ended()) return finish();
  answer_waiters();

  const auto now = std::chrono::steady_clock::now();
  const Tick ticks =
      clock_.grant(now, std::min(next_checkpoint, mailroom_.next_command_after(done_)));
  if (ticks > 0) return grant(ticks);
  if (const auto due = clock_.next_due()) alarm_ = loop_.after(*due - now, [this] { advance(); });
}

void Conductor::check_services() {
  for (const char* service : core_services) {
    if (switchboard_.services().contains(service)) continue;
    if (stage_ == Stage::gathering) return;
    throw Failure("{} has stopped, so the run cannot go on", service);
  }
  if (stage_ != Stage::gathering) return;
  stage_ = Stage::setting_up;
  if (!log_.start().snapshots().empty()) begin_running();
}

void Conductor::begin_running() {
  stage_ = Stage::running;
  for (proto::Snapshot& snapshot : *log_.start().mutable_snapshots()) {
    if (is_core(snapshot.service())) std::string().swap(*snapshot.mutable_state());
  }
  log_.begin_writing();
  log_.write_cluster(switchboard_.endpoint(), switchboard_.services());
  answer_waiters();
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
  for (const auto& entry : switchboard_.services()) {
    if (!entry.second.keeps_time()) continue;
    const std::string& name = entry.first;
    const auto on_reply = [round, name, count_one](Reply reply) {
      round->replies[name] = std::move(reply);
      count_one();
    };
    const auto on_error = [name, count_one](const proto::Error& error) {
      if (is_core(name)) proto::raise(error);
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
    for (proto::Post& post : mail[service]) {
      *grant.add_mail() = std::move(post);
    }
    return grant;
  };
  ask_all<proto::GrantDone>(grant_for, [this, ticks](auto& results) {
    std::vector<proto::Event> events;
    for (auto& [service, result] : results) {
      for (proto::Post& post : *result.mutable_mail()) {
        post.set_sender(service);
        mailroom_.accept(std::move(post));
      }
      std::move(result.mutable_events()->begin(), result.mutable_events()->end(),
                std::back_inserter(events));
    }
    std::stable_sort(events.begin(), events.end(),
                     [](const auto& a, const auto& b) { return a.tick() < b.tick(); });
    log_.add_events(std::move(events));
    done_ += ticks;
    trace_.set_tick(done_);
    if (stage_ == Stage::setting_up && !mailroom_.has_posts()) begin_running();
  });
}

void Conductor::gather_state(bool hash_only, std::function<void(proto::Checkpoint)> then) {
  proto::Save save;
  save.set_hash_only(hash_only);
  ask_all<proto::Snapshot>([&](const std::string&) { return save; },
                           [this, then = std::move(then)](auto& snapshots) {
                             proto::Checkpoint state;
                             state.set_tick(done_);
                             for (auto& [service, snapshot] : snapshots) {
                               snapshot.set_service(service);
                               *state.add_snapshots() = std::move(snapshot);
                             }
                             for (proto::Post& post : mailroom_.posts()) {
                               *state.add_mail() = std::move(post);
                             }
                             then(std::move(state));
                           });
}

void Conductor::take_checkpoint() {
  gather_state(false, [this](proto::Checkpoint state) {
    log_.write_checkpoint(std::move(state));
    last_checkpoint_ = done_;
    for (const proto::Responder& respond : std::exchange(waiting_for_checkpoint_, {})) {
      respond(status());
    }
  });
}

void Conductor::finish() {
  wants_stop_ = true;
  gather_state(true, [this](const proto::Checkpoint& state) {
    constexpr std::chrono::seconds longest_farewell{2};
    log_.write_summary(state);
    stage_ = Stage::ended;
    answer_waiters();
    last_call_ = loop_.after(longest_farewell, [this] { loop_.stop(); });
  });
}

void Conductor::answer_waiters() {
  // A step that a pause has cut short will never reach its tick.
  Tick reached = clock_.is_stepping() ? done_ : never - 1;
  if (stage_ == Stage::ended) reached = never;
  const auto end = waiting_for_tick_.upper_bound(reached);
  std::for_each(waiting_for_tick_.begin(), end, [&](const auto& entry) { entry.second(status()); });
  waiting_for_tick_.erase(waiting_for_tick_.begin(), end);
}

}  // namespace throng::controller

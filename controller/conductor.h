#pragma once

#include "controller/clock.h"
#include "controller/mailroom.h"
#include "controller/run_log.h"

namespace throng::controller {

/// Takes a run from its set-up to its end: grants time to the services, and between grants takes
/// checkpoints. Whatever is asked of it is answered once it has taken effect.
class Conductor {
 public:
  Conductor(proto::EventLoop& loop, Switchboard& switchboard, RunLog& log, Trace& trace);

  proto::ClockStatus status() const;
  proto::Welcome welcome(const std::string& service) const;

  void await_start(const proto::Responder& respond);
  /// Returns the status with the tick that the command is stamped with.
  proto::ClockStatus submit(proto::Post command);
  void pause(const proto::Responder& respond);
  void resume(const proto::Responder& respond);
  void step(Tick ticks, const proto::Responder& respond);
  void set_speed(double speed, const proto::Responder& respond);
  void checkpoint(const proto::Responder& respond);
  void stop(const proto::Responder& respond);

  /// Has the next thing done, soon, unless something is under way.
  void wake();

 private:
  enum class Stage : std::uint8_t { gathering, setting_up, running, ended };

  /// Asks every service that keeps time, and goes on once all have answered. Replies are by name.
  template <class Reply>
  void ask_all(auto&& request_for, const std::function<void(std::map<std::string, Reply>&)>& then);

  void advance();
  void check_services();
  void begin_running();
  void grant(Tick ticks);
  void gather_state(bool hash_only, std::function<void(proto::Checkpoint)> then);
  void take_checkpoint();
  void finish();
  void answer_waiters();
  void require_running() const;

  proto::EventLoop& loop_;
  Switchboard& switchboard_;
  RunLog& log_;
  Trace& trace_;
  Mailroom mailroom_;
  Clock clock_;

  Stage stage_ = Stage::gathering;
  /// The ticks that every service has finished.
  Tick done_;
  bool is_busy_ = false;
  bool wants_stop_ = false;
  Tick last_checkpoint_;
  /// By the tick that each waits for.
  std::multimap<Tick, proto::Responder> waiting_for_tick_;
  std::vector<proto::Responder> waiting_for_checkpoint_;
  proto::EventLoop::Subscription alarm_;
  proto::EventLoop::Subscription last_call_;
};

}  // namespace throng::controller

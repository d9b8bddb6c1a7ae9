#pragma once

#include "controller/clock.h"
#include "controller/mailroom.h"
#include "controller/run_log.h"
#include "controller/switchboard.h"

namespace throng::controller {

/// Drives a run from set-up to its end: it grants ticks to the services, and takes checkpoints
/// between grants. A request is answered once it is in the journal and has taken effect. A request
/// whose key is already in the journal is answered without being applied again.
class Conductor {
 public:
  /// A restored run waits up to `patience` for the external services that are in its checkpoint.
  Conductor(proto::EventLoop& loop, Switchboard& switchboard, RunLog& log, Trace& trace,
            Endpoints endpoints, std::chrono::milliseconds patience);

  proto::ClockStatus status() const;
  /// `service` is empty for a client.
  proto::Welcome welcome(const std::string& service) const;

  void await_start(const proto::Responder& respond);
  /// The reply has the tick at which the command takes effect.
  void submit(proto::Post command, const std::string& key, const proto::Responder& respond);
  /// Journals the digest of the scenario that `throng apply` has applied to the run.
  void note_scenario(const proto::RunSpec& scenario, const proto::Responder& respond);
  const proto::RunSpec& noted_scenario() const { return noted_scenario_; }
  /// `change` modifies the clock, and returns the tick that the reply must wait for.
  void set_pace(const std::function<Tick(Clock&)>& change, const std::string& key,
                const proto::Responder& respond);
  void checkpoint(const proto::Responder& respond);
  void stop(const proto::Responder& respond);

 private:
  enum class Stage : std::uint8_t {
    gathering,
    setting_up,
    /// The run goes at full speed, and takes no commands, up to the tick reached before a restore.
    catching_up,
    running,
    ended,
  };

  /// Asks every service that keeps time, and then passes all replies, by service name, to `then`.
  template <class Reply>
  void ask_all(auto&& request_for, const std::function<void(std::map<std::string, Reply>&)>& then);

  /// Schedules `advance` on the event loop.
  void wake();
  void advance();
  void note_service(const proto::Register& service);
  bool are_all_here();
  void end_set_up();
  void catch_up();
  void open();
  void run_on();
  Tick next_checkpoint() const;
  void grant(Tick ticks);
  void gather_state(bool hash_only, std::function<void(proto::Checkpoint)> then);
  void take_checkpoint();
  void finish();
  void answer_waiters();
  void require_running() const;

  proto::EventLoop& loop_;
  Switchboard& switchboard_;
  const Registry& registry_;
  RunLog& log_;
  proto::RunSpec noted_scenario_;
  Trace& trace_;
  Endpoints endpoints_;
  std::chrono::milliseconds patience_;
  Mailroom mailroom_;
  Clock clock_;

  Stage stage_ = Stage::gathering;
  /// The number of ticks that every service has finished.
  Tick done_;
  bool is_busy_ = false;
  bool wants_stop_ = false;
  bool wants_checkpoint_ = false;
  bool has_waited_for_others_ = false;
  bool have_processes_changed_ = false;
  Tick last_checkpoint_;
  /// Pending replies, by the tick that each waits for.
  std::multimap<Tick, proto::Responder> waiting_for_tick_;
  std::vector<proto::Responder> waiting_for_checkpoint_;
  proto::EventLoop::Subscription alarm_, last_call_, wait_for_others_;
};

}  // namespace throng::controller

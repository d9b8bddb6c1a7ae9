#pragma once

#include "controller/clock/clock.h"
#include "controller/clock/delivery_queue.h"
#include "controller/routing/message_router.h"
#include "controller/storage/run_log.h"

namespace throng::controller {

/// Drives a run from set-up to its end: it grants ticks to the services, and takes checkpoints
/// between grants. A request is answered once it is in the journal and has taken effect. A request
/// whose key is already in the journal is answered without being applied again.
class TickScheduler {
 public:
  /// A restored run waits up to `patience` for the external services that are in its checkpoint.
  TickScheduler(proto::EventLoop& loop, MessageRouter& router, RunLog& log, Trace& trace,
                Endpoints endpoints, std::chrono::milliseconds patience);

  proto::ClockStatus status() const;
  /// `service` is empty for a client.
  proto::Welcome welcome(const std::string& service) const;

  void await_start(const proto::Responder& respond);
  /// The reply has the tick at which the command takes effect.
  void submit(proto::Post command, const std::string& key, const proto::Responder& respond);
  /// Journals the digest of the scenario that `throng apply` has applied to the run.
  void record_scenario(const proto::RunSpec& scenario, const proto::Responder& respond);
  const proto::RunSpec& recorded_scenario() const { return recorded_scenario_; }
  /// `change` modifies the clock, and returns the tick that the reply must wait for.
  void change_clock(const std::function<Tick(Clock&)>& change, const std::string& key,
                    const proto::Responder& respond);
  void checkpoint(const proto::Responder& respond);
  void stop(const proto::Responder& respond);

 private:
  enum class RunPhase : std::uint8_t {
    awaiting_services,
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
  void wake(std::chrono::nanoseconds delay = {});
  void advance();
  void on_service_change(const proto::Register& service);
  bool have_all_services_joined();
  void end_set_up();
  void catch_up();
  void continue_running();
  Tick next_checkpoint() const;
  void grant(Tick ticks);
  void gather_state(bool hash_only, std::function<void(proto::Checkpoint)> then);
  void take_checkpoint();
  /// Writes a last checkpoint, so that a later version can go on from the very end.
  void finish();
  void answer_waiters();
  void require_running() const;

  proto::EventLoop& loop_;
  MessageRouter& router_;
  const ServiceRegistry& registry_;
  RunLog& log_;
  proto::RunSpec recorded_scenario_;
  Trace& trace_;
  Endpoints endpoints_;
  std::chrono::milliseconds patience_;
  DeliveryQueue delivery_queue_;
  Clock clock_;

  RunPhase phase_ = RunPhase::awaiting_services;
  /// The number of ticks that every service has finished.
  Tick ticks_done_;
  bool is_busy_ = false;
  bool wants_stop_ = false;
  bool wants_checkpoint_ = false;
  bool has_rejoin_timed_out_ = false;
  bool have_processes_changed_ = false;
  Tick last_checkpoint_;
  /// Pending replies, by the tick that each waits for.
  std::multimap<Tick, proto::Responder> waiting_for_tick_;
  std::vector<proto::Responder> waiting_for_checkpoint_;
  proto::EventLoop::Subscription advance_timer_, shutdown_timer_, rejoin_timer_;
};

}  // namespace throng::controller

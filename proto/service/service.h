#pragma once

#include "base/sections.h"
#include "base/time.h"
#include "proto/cluster.pb.h"
#include "proto/service/request_throttle.h"
#include "proto/transport/connection.h"
#include "proto/window.h"

namespace throng::proto {

/// The names that the services of a run register under.
inline constexpr const char* city_service = "CITY";
inline constexpr const char* crowd_service = "CROWD";
inline constexpr const char* object_service = "SMART OBJECT";
inline constexpr const char* rbbs_service = "RBBS";
/// Each worker's name is this prefix and a number. Workers are optional.
inline constexpr const char* city_worker_service = "CITY worker";

/// The services without which a run cannot continue.
inline constexpr std::array<std::string_view, 4> core_services{city_service, crowd_service,
                                                               object_service, rbbs_service};

inline bool is_core(std::string_view service) {
  return std::ranges::find(core_services, service) != core_services.end();
}

/// Appends one hash to the list for `part`.
void add_fingerprint(google::protobuf::RepeatedPtrField<Fingerprints>& parts, std::string_view part,
                     Tick tick, std::uint64_t hash);

/// A service's link to the controller. Requests are answered at once, and posts arrive with each
/// grant. The loop stops when the controller ends the run, and throws if the controller is lost.
class Service {
 public:
  /// Joins the cluster, and blocks until the controller's Welcome arrives.
  Service(EventLoop& loop, const Address& controller, const std::string& name,
          const std::string& process);

  const RunSpec& run() const { return welcome_.run(); }
  const Welcome& welcome() const { return welcome_; }
  /// Returns null unless the run resumes from a checkpoint. `register_self` frees the state.
  StateReader* saved() { return saved_ ? &*saved_ : nullptr; }
  /// Returns the measures that were saved with that state. `register_self` frees them too.
  const std::string& saved_measures() const { return saved_measures_; }
  /// Returns the commands that were accepted before the run was resumed.
  const auto& journal() const { return welcome_.journal(); }
  Connection& connection() { return connection_; }
  void wait_for(const std::string& service);

  // Call the following functions during set-up.

  /// Registers a handler that returns its reply directly. The handler must not change any state.
  template <class Request>
  void answer(auto handler) {
    open_to_observers<Request>();
    answer_later<Request>(
        [handler](const Request& request, const Responder& respond) { respond(handler(request)); });
  }

  template <class Request>
  void answer_later(const std::function<void(const Request&, const Responder&)>& handler) {
    registration_.add_answers(type_of<Request>());
    connection_.serve(type_of<Request>(),
                      [handler](std::string_view payload, const Responder& respond) {
                        handler(parse<Request>(payload), respond);
                      });
  }

  /// Lets observers send an `answer_later` type. Its handler must stop them from changing state.
  template <class Request>
  void open_to_observers() {
    registration_.add_open_to_observers(type_of<Request>());
  }

  /// Registers a handler for posts of one type. An InputError goes back to the sender as a post.
  template <class M>
  void receive(const std::function<void(const M&)>& handler) {
    registration_.add_receives(type_of<M>());
    receivers_[type_of<M>()] = [handler](std::string_view payload) { handler(parse<M>(payload)); };
  }

  /// Like `receive`, but accepts posts and replies only from the service named `from`.
  template <class M>
  void receive_from(const std::string& from, const std::function<void(const M&)>& handler) {
    registration_.add_receives(type_of<M>());
    receivers_[type_of<M>()] = [this, from, handler](std::string_view payload) {
      if (current_sender_ != from) throw InputError("only {} can send {}", from, type_of<M>());
      handler(parse<M>(payload));
    };
  }

  /// Registers an outside command. `check` refuses a command by throwing InputError. An accepted
  /// command is journalled, and comes back as a post for `execute`.
  template <class Command>
  void register_command(auto check, const std::function<void(const Command&)>& execute) {
    answer_later<Command>([this, check](const Command& command, const Responder& respond) {
      if (!connection_.origin().has_applied_at()) check(command);
      submit(command, respond);
    });
    receive<Command>(execute);
  }
  /// Asks the controller to journal a command for this service, and replies with its tick.
  void submit(const Message& command, const Responder& respond);

  /// Writes the service's state, and may add `totals`, `recording` and `measures` to the snapshot.
  using Saver = std::function<void(StateWriter&, Snapshot&)>;
  void on_save(Saver save) { save_ = std::move(save); }
  /// Without a handler, a grant finishes as soon as its posts are delivered.
  void on_grant(std::function<void()> handler) { on_grant_ = std::move(handler); }
  /// Registers with the controller. Call this last.
  void register_self(bool keeps_time = true);
  /// Returns whether the controller has ended the run.
  bool has_run_ended() const { return has_run_ended_; }

  // Call the following functions during a grant.

  /// Returns null between grants.
  const Grant* grant() const { return respond_ ? &grant_ : nullptr; }
  /// Returns the tick that is being run or, between grants, the next tick.
  Tick tick() const { return tick_; }
  void set_tick(Tick tick) { tick_ = tick; }
  void deliver_posts();
  /// Returns the sender of the post that is being delivered; empty for an outside command.
  const std::string& sender() const { return current_sender_; }
  /// Runs `work`, and reports its wall time to monitors under the name `phase`.
  void timed(std::string_view phase, auto&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    add_cost(phase, std::chrono::steady_clock::now() - start);
  }
  void post(const Message& message);
  /// Posts a reply to the sender of the post that is being delivered.
  void reply(const Message& message);
  void emit(std::string type, std::string who, std::string what, std::string why = "");
  /// Records the hash of one part of the state at the end of this tick.
  void record_fingerprint(std::string_view part, std::uint64_t hash);
  void record(std::string bytes) { result_.add_recording(std::move(bytes)); }
  void finish_grant();

 private:
  void begin_grant(Grant grant, const Responder& respond);
  Snapshot snapshot(const Save& request);
  void add_cost(std::string_view phase, std::chrono::duration<double> time);

  Connection connection_;
  RequestThrottle throttle_;
  Welcome welcome_;
  std::string saved_bytes_;
  std::optional<StateReader> saved_;
  std::string saved_measures_;
  Register registration_;
  std::map<std::string, std::function<void(std::string_view)>> receivers_;
  Saver save_;
  std::function<void()> on_grant_;
  bool has_run_ended_ = false;

  Tick tick_ = 0;
  Grant grant_;
  GrantDone result_;
  Responder respond_;
  std::string current_sender_;
};

}  // namespace throng::proto

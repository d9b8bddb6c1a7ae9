#pragma once

#include "base/archive.h"
#include "base/time.h"
#include "proto/cluster.pb.h"
#include "proto/connection.h"
#include "proto/reception.h"
#include "proto/window.h"

namespace throng::proto {

/// The names that the services of a run register under.
inline constexpr const char* city_service = "CITY";
inline constexpr const char* crowd_service = "CROWD";
inline constexpr const char* object_service = "SMART OBJECT";
inline constexpr const char* rbbs_service = "RBBS";
/// Each gets a number after this. A run needs none.
inline constexpr const char* city_worker_service = "CITY worker";

/// The services without which a run cannot go on.
inline constexpr std::array<std::string_view, 4> core_services{city_service, crowd_service,
                                                               object_service, rbbs_service};

inline bool is_core(std::string_view service) {
  return std::ranges::find(core_services, service) != core_services.end();
}

/// Adds one hash to the list for that part.
void add_fingerprint(google::protobuf::RepeatedPtrField<Fingerprints>& parts, std::string_view part,
                     Tick tick, std::uint64_t hash);

/// A service that keeps time. It answers questions at once, and gets its posts with each grant.
/// The loop stops when the controller ends the run, and throws if the controller is lost.
class Service {
 public:
  /// Waits for the controller's welcome.
  Service(EventLoop& loop, const Address& controller, const std::string& name,
          const std::string& process);

  const RunSpec& run() const { return welcome_.run(); }
  const Welcome& welcome() const { return welcome_; }
  /// What this service saved, if the run goes on from a checkpoint. Until it enlists.
  const std::optional<std::string>& saved() const { return saved_; }
  /// The measures of its snapshot, until then too.
  const std::string& saved_measures() const { return saved_measures_; }
  /// The commands that were accepted before the run was resumed.
  const auto& journal() const { return welcome_.journal(); }
  Connection& connection() { return connection_; }
  void wait_for(const std::string& service);

  // Setting up.

  /// For a question that can be answered on the spot. It must change nothing.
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

  /// For a type that is answered later. Its handler must keep an observer from changing anything.
  template <class Request>
  void open_to_observers() {
    registration_.add_open_to_observers(type_of<Request>());
  }

  /// For posts that are routed by their type. An InputError goes back as an Error post.
  template <class M>
  void receive(const std::function<void(const M&)>& handler) {
    registration_.add_receives(type_of<M>());
    receivers_[type_of<M>()] = [handler](std::string_view payload) { handler(parse<M>(payload)); };
  }

  /// For posts, replies or not, that only the service named `from` may send.
  template <class M>
  void receive_from(const std::string& from, const std::function<void(const M&)>& handler) {
    registration_.add_receives(type_of<M>());
    receivers_[type_of<M>()] = [this, from, handler](std::string_view payload) {
      if (current_sender_ != from) throw InputError("only {} can send {}", from, type_of<M>());
      handler(parse<M>(payload));
    };
  }

  /// For a command from outside, which `check` refuses by throwing InputError. One that passes is
  /// journalled, and comes back as a post for `carry_out`.
  template <class Command>
  void take_command(auto check, const std::function<void(const Command&)>& carry_out) {
    answer_later<Command>([this, check](const Command& command, const Responder& respond) {
      if (!connection_.origin().has_applied_at()) check(command);
      submit(command, respond);
    });
    receive<Command>(carry_out);
  }
  /// Has the controller journal a post for this service, and answers with its stamp.
  void submit(const Message& command, const Responder& respond);

  /// It writes its state, and can add `totals`, `recording` and `measures` to the snapshot.
  using Saver = std::function<void(ArchiveWriter&, Snapshot&)>;
  void on_save(Saver save) { save_ = std::move(save); }
  /// Without this, a grant is over once its mail is delivered.
  void on_grant(std::function<void()> handler) { on_grant_ = std::move(handler); }
  /// Registers with the controller. Call this last.
  void enlist(bool keeps_time = true);
  /// Whether the controller has ended the run.
  bool is_over() const { return is_over_; }

  // Within a grant.

  /// Null between grants.
  const Grant* grant() const { return respond_ ? &grant_ : nullptr; }
  /// The tick that is being run, or the next one between grants.
  Tick tick() const { return tick_; }
  void set_tick(Tick tick) { tick_ = tick; }
  void deliver_mail();
  /// Of the post that is being delivered. Empty for a command from outside.
  const std::string& sender() const { return current_sender_; }
  /// Does some of the grant's work, and tells monitors how long that took.
  void timed(std::string_view phase, auto&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    add_cost(phase, std::chrono::steady_clock::now() - start);
  }
  void post(const Message& message);
  /// To the sender of the post that is being delivered.
  void reply(const Message& message);
  void emit(std::string type, std::string who, std::string what, std::string why = "");
  /// A hash of some part of the state, as this tick leaves it.
  void note_fingerprint(std::string_view part, std::uint64_t hash);
  void record(std::string bytes) { result_.add_recording(std::move(bytes)); }
  void finish_grant();

 private:
  void begin_grant(Grant grant, const Responder& respond);
  Snapshot snapshot(const Save& request);
  void add_cost(std::string_view phase, std::chrono::duration<double> time);

  Connection connection_;
  Reception reception_;
  Welcome welcome_;
  std::optional<std::string> saved_;
  std::string saved_measures_;
  Register registration_;
  std::map<std::string, std::function<void(std::string_view)>> receivers_;
  Saver save_;
  std::function<void()> on_grant_;
  bool is_over_ = false;

  Tick tick_ = 0;
  Grant grant_;
  GrantDone result_;
  Responder respond_;
  std::string current_sender_;
};

}  // namespace throng::proto

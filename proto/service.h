#pragma once

#include "base/time.h"
#include "proto/cluster.pb.h"
#include "proto/connection.h"
#include "proto/run_files.h"
#include "proto/window.h"

namespace throng::proto {

/// The names that the services of a run register under.
inline constexpr const char* city_service = "CITY";
inline constexpr const char* crowd_service = "CROWD";
inline constexpr const char* object_service = "SMART OBJECT";
inline constexpr const char* rbbs_service = "RBBS";

/// A service that keeps time. It answers questions at once, and gets its posts with each grant.
/// The loop stops when the controller ends the run, and throws if the controller is lost.
class Service {
 public:
  /// Waits for the controller's welcome.
  Service(EventLoop& loop, const std::string& endpoint, const std::string& name,
          const std::string& process);

  const RunSpec& run() const { return welcome_.run(); }
  RunFiles files() const { return {welcome_.directory()}; }
  /// What this service saved, if the run goes on from a checkpoint; else null.
  const Snapshot* saved() const { return welcome_.has_saved() ? &welcome_.saved() : nullptr; }
  /// The commands that were accepted before the run was resumed.
  const auto& journal() const { return welcome_.journal(); }
  Connection& connection() { return connection_; }
  void wait_for(const std::string& service);

  // Setting up.

  /// For a question that can be answered on the spot. It must change nothing.
  template <class Request>
  void answer(auto handler) {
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

  /// Fills in `state`, and `totals` and `output_size` if it has any.
  void on_save(std::function<Snapshot()> save) { save_ = std::move(save); }
  /// Without this, a grant is over once its mail is delivered.
  void on_grant(std::function<void()> handler) { on_grant_ = std::move(handler); }
  /// Registers with the controller. Call this last.
  void enlist();

  // Within a grant.

  /// Null between grants.
  const Grant* grant() const { return respond_ ? &grant_ : nullptr; }
  /// The tick that is being run, or the next one between grants.
  Tick tick() const { return tick_; }
  void set_tick(Tick tick) { tick_ = tick; }
  void deliver_mail();
  void post(const Message& message);
  /// To the sender of the post that is being delivered.
  void reply(const Message& message);
  void emit(std::string type, std::string who, std::string what, std::string why = "");
  void finish_grant();

 private:
  void begin_grant(Grant grant, const Responder& respond);
  Snapshot snapshot(const Save& request) const;

  Connection connection_;
  Welcome welcome_;
  Register registration_;
  std::map<std::string, std::function<void(std::string_view)>> receivers_;
  std::function<Snapshot()> save_;
  std::function<void()> on_grant_;
  bool is_over_ = false;

  Tick tick_ = 0;
  Grant grant_;
  GrantDone result_;
  Responder respond_;
  std::string current_sender_;
};

}  // namespace throng::proto

#pragma once

#include "proto/service/participant.h"
#include "proto/service/request_throttle.h"
#include "proto/transport/connection.h"

namespace throng::proto {

/// A Participant that gets its grants from the controller, and answers requests between them. The
/// loop stops when the controller ends the run, and throws if the controller is lost.
class Service : public Participant {
 public:
  /// Joins the cluster, and blocks until the controller's Welcome arrives.
  Service(EventLoop& loop, const Address& controller, const std::string& name,
          const std::string& process);

  Connection& connection() { return connection_; }
  void wait_for(const std::string& service);

  /// Registers a handler that returns its reply directly. The handler must not change any state.
  template <class Request>
  void answer(auto handler) {
    open_to_observers<Request>();
    answer_later<Request>(
        [handler](const Request& request, const Responder& respond) { respond(handler(request)); });
  }

  template <class Request>
  void answer_later(const std::function<void(const Request&, const Responder&)>& handler) {
    registration().add_answers(type_of<Request>());
    connection_.serve(type_of<Request>(), [handler](auto payload, const Responder& respond) {
      handler(parse<Request>(payload), respond);
    });
  }

  /// Lets observers send an `answer_later` type. Its handler must stop them from changing state.
  template <class Request>
  void open_to_observers() {
    registration().add_open_to_observers(type_of<Request>());
  }

  /// Accepts an outside command, unless `check` throws InputError. The controller journals it and
  /// gives it a tick, at which it comes back as a post.
  template <class Command>
  void accept_command(auto check) {
    answer_later<Command>([this, check](const Command& command, const Responder& respond) {
      if (!connection_.origin().has_applied_at()) check(command);
      submit(command, respond);
    });
  }
  /// Asks the controller to journal a command for this service, and replies with its tick.
  void submit(const Message& command, const Responder& respond);

  /// Runs work that loads or steps the service's state, and reports it if that is inconsistent. The
  /// handlers of grants and saves need not.
  auto with_state(const auto& work) try { return work(); } catch (const std::exception& error) {
    blame_stored_files(error);
    throw;
  }
  /// Throws another error if the run's spec or its checkpoint has caused this one.
  void blame_stored_files(const std::exception& error);

  /// Each grant must be ended with `finish_grant`, in the handler or later.
  void on_grant(std::function<void()> handler) { on_grant_ = std::move(handler); }
  void finish_grant();
  /// Registers with the controller. Call this last.
  void register_self(bool keeps_time = true);
  /// Returns whether the controller has ended the run.
  bool has_run_ended() const { return has_run_ended_; }

 private:
  Address controller_;
  Connection connection_;
  RequestThrottle throttle_;
  std::function<void()> on_grant_;
  Responder respond_to_grant_;
  bool has_run_ended_ = false;
};

}  // namespace throng::proto

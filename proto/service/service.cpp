#include "proto/service/service.h"

#include <unistd.h>

#include <cstdlib>

#include "base/untrusted.h"
#include "proto/service/bad_state.h"
#include "proto/service/launcher_protocol.h"
#include "proto/storage/run_files.h"

namespace throng::proto {
namespace {

/// The processes of a cluster that is started by hand can come up in any order.
constexpr std::chrono::seconds connect_timeout{60};

bool is_validation_on() {
  const char* setting = secure_getenv("THRONG_VALIDATE");
  return setting != nullptr && std::string_view(setting) == "1";
}

}  // namespace

Service::Service(EventLoop& loop, const Address& controller, const std::string& name,
                 const std::string& process)
    : Participant(name),
      controller_(controller),
      connection_(loop, controller, connect_timeout),
      throttle_(loop) {
  connection_.set_throttle(std::bind_front(&RequestThrottle::enqueue, &throttle_));
  registration().set_process(process);
  registration().set_pid(getpid());

  connection_.serve(type_of<Grant>(), [this](std::string_view payload, const Responder& respond) {
    begin_grant(parse<Grant>(payload));
    respond_to_grant_ = respond;
    throttle_.mark_grant();
    if (on_grant_) with_state(on_grant_);
  });
  connection_.serve(type_of<Save>(), [this](std::string_view payload, const Responder& respond) {
    respond(with_state([&] { return snapshot(parse<Save>(payload)); }));
  });
  connection_.serve(type_of<Probe>(), [](auto, const auto& respond) { respond(Done()); });
  connection_.serve(type_of<Shutdown>(), [this, &loop](std::string_view, const Responder&) {
    has_run_ended_ = true;
    loop.stop();
  });
  connection_.on_lost([this, name](const Error& error) {
    if (error.code() == Error::FORBIDDEN) throw_error(error);
    if (!has_run_ended_) throw PeerLost("{}: {}", name, error.message());
  });

  Join join;
  join.set_service(name);
  join.set_pass(launcher_secret());
  auto reply_to_join = connection_.ask_and_wait<Welcome>(join);
  with_state([&] { start(std::move(reply_to_join)); });
}

void Service::blame_stored_files(const std::exception& error) {
  // A service reads the spec before its state, and has read the same spec before if it is resumed.
  const auto is_read = [](const auto& section) { return section.second.is_read; };
  const bool is_at_spec = saved() != nullptr ? std::ranges::none_of(saved()->sections(), is_read)
                                             : !welcome().has_saved() && tick() == 0 &&
                                                   !is_new_tick() && run().replay_of().empty();
  if (is_at_spec && may_come_from_bad_data(error))
    throw InputError("{}: the run can no longer be set up from it: {}",
                     RunFiles{welcome().directory()}.spec().string(), error.what());
  report_bad_state(controller_, error);
}

void Service::wait_for(const std::string& service) {
  AwaitService request;
  request.set_service(service);
  connection_.ask_and_wait<Done>(request);
}

void Service::submit(const Message& command, const Responder& respond) {
  Submit request;
  request.mutable_command()->set_type(command.GetTypeName());
  request.mutable_command()->set_payload(command.SerializeAsString());
  connection_.ask<ClockStatus>(
      request, [respond](const ClockStatus& stamp) { respond(stamp); }, respond);
}

void Service::register_self(bool keeps_time) {
  const Register loaded = with_state([&] { return finish_loading(keeps_time); });
  connection_.ask<Done>(loaded, [](const Done&) {}, throw_error);
}

void Service::finish_grant() {
  const GrantDone result = end_grant();
  if (tick() > 0 && tick() % ticks_per_second == 0 && is_validation_on()) validate();
  throttle_.mark_grant();
  std::exchange(respond_to_grant_, nullptr)(result);
}

}  // namespace throng::proto

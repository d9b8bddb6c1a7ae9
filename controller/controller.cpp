#include "controller/controller.h"

#include <csignal>

#include "controller/clock/tick_scheduler.h"
#include "proto/limits.h"
#include "proto/revisions.pb.h"
#include "proto/schemas.h"
#include "proto/service/launcher_protocol.h"
#include "proto/service/service.h"

namespace throng::controller {
namespace {

using Caller = MessageRouter::Caller;

/// Registers a handler for a request that an observer may not send.
template <class Request>
void accept(MessageRouter& router, const MessageRouter::Handler<Request>& handler) {
  router.answer<Request>([handler](const Request& request, const Caller& caller) {
    proto::require_write_access(caller.origin);
    handler(request, caller);
  });
}

/// Throws unless the peer may join as that service. Returns whether the service is built in.
bool check_join(const proto::Join& join, const MessageRouter::Peer& peer) {
  MessageRouter::require_service_role(peer, join.service());
  if (!peer.service.empty())
    throw InputError("this connection is registered already, as {}", peer.service);
  if (!proto::is_core(join.service())) return join.service() == proto::city_worker_service;
  if (join.pass() != proto::launcher_secret() && !proto::launcher_secret().empty())
    throw InputError("this cluster has a service named {} already", join.service());
  return true;
}

void serve_services(MessageRouter& router, TickScheduler& scheduler, RunLog& log,
                    const std::string& secured_endpoint, const proto::Keyring& keyring) {
  router.answer_at_once<proto::Join>([&](const auto& join, const Caller& caller) {
    const bool is_built_in = !join.service().empty() && check_join(join, caller.peer);
    proto::Welcome welcome = scheduler.welcome(join.service());
    if (is_built_in) router.accept_as_built_in(caller.peer, join.service());
    if (join.service() == proto::crowd_service) {
      welcome.set_secured_endpoint(secured_endpoint);
      for (const auto& [public_key, role] : keyring.roles) {
        proto::AllowedKey& key = *welcome.add_keys();
        key.set_public_key(public_key);
        key.set_role(role);
      }
    }
    caller.respond(welcome);
  });
  router.answer<proto::KeepCity>([&](const auto& city, const Caller& caller) {
    if (caller.peer.built_in_name != proto::city_service || !caller.peer.service.empty())
      throw InputError("only CITY can store the city, before it registers");
    log.write_city(city.packed());
    caller.respond(proto::Done());
  });
  accept<proto::Submit>(router, [&](const auto& submit, const Caller& caller) {
    const std::string& type = submit.command().type();
    if (caller.peer.service.empty() || router.registry().receiver_of(type) != caller.peer.service)
      throw InputError("only the service that receives {} can check it and submit it", type);
    scheduler.submit(submit.command(), caller.origin.key(), caller.respond);
  });
}

/// A handler cannot end the controller, so it leaves that to a timer, which `ending` holds.
void serve_bad_state_reports(proto::EventLoop& loop, MessageRouter& router, StoredRun& stored,
                             proto::EventLoop::Subscription& ending) {
  router.answer_at_once<proto::ReportBadState>([&](const auto& report, const Caller& caller) {
    MessageRouter::require_service_role(caller.peer, "");
    if (report.pass() != proto::launcher_secret() && !proto::launcher_secret().empty())
      throw proto::Forbidden("only a built-in service can report its state");
    if (!stored.checkpoint_file.empty()) {
      ending = loop.after({}, [verdict = stored.quarantine_checkpoint(report.why())] {
        throw proto::CheckpointRefused("{}", verdict);
      });
    }
    if (ending) throw Failure("the controller has refused the checkpoint");
    caller.respond(proto::Done());
  });
}

/// `change` modifies the clock, and returns the tick that the reply must wait for.
template <class Request>
void serve_clock(MessageRouter& router, TickScheduler& scheduler, auto change) {
  accept<Request>(router, [&scheduler, change](const Request& request, const Caller& caller) {
    scheduler.change_clock(std::bind_front(change, request), caller.origin.key(), caller.respond);
  });
}

void serve_clock_changes(MessageRouter& router, TickScheduler& scheduler) {
  serve_clock<proto::Pause>(router, scheduler, [](const auto&, Clock& clock) {
    clock.pause();
    return clock.next();
  });
  serve_clock<proto::Resume>(router, scheduler, [](const auto&, Clock& clock) {
    clock.resume();
    return Tick{0};
  });
  const auto step = [](const auto& request, Clock& clock) { return clock.step(request.ticks()); };
  serve_clock<proto::Step>(router, scheduler, step);
  serve_clock<proto::SetSpeed>(router, scheduler, [](const auto& request, Clock& clock) {
    const double speed = request.speed();
    if (speed != 0 && !(speed >= proto::min_clock_speed && speed <= proto::max_clock_speed)) {
      throw InputError("the speed must be max, or from {} to {:.0f} times real time",
                       proto::min_clock_speed, proto::max_clock_speed);
    }
    clock.set_speed(speed);
    return Tick{0};
  });
}

void serve_monitors(MessageRouter& router, const TickScheduler& scheduler, Trace& trace) {
  router.answer<proto::GetTraffic>([&](const auto&, const Caller& caller) {
    proto::Traffic traffic = trace.traffic();
    router.add_service_health(traffic);
    caller.respond(traffic);
  });
  router.answer<proto::GetBulletin>([&](const auto& request, const Caller& caller) {
    if (request.has_messages_from() && caller.origin.role() == proto::OBSERVER)
      throw proto::Forbidden("an observer's key cannot read the messages of others");
    proto::Bulletin reply =
        trace.event_buffer().read(request, caller.peer.number, std::chrono::steady_clock::now());
    reply.set_tick(scheduler.status().tick());
    reply.set_ended(scheduler.status().ended());
    caller.respond(reply);
  });
  router.answer_at_once<proto::GetSchemas>(
      [](const auto&, const Caller& caller) { caller.respond(proto::wire_schemas()); });
}

void serve_clients(MessageRouter& router, TickScheduler& scheduler) {
  router.answer_at_once<proto::GetClock>(
      [&](const auto&, const Caller& caller) { caller.respond(scheduler.status()); });
  router.answer_at_once<proto::AwaitStart>(
      [&](const auto&, const Caller& caller) { scheduler.await_start(caller.respond); });
  accept<proto::TakeCheckpoint>(
      router, [&](const auto&, const Caller& caller) { scheduler.checkpoint(caller.respond); });
  accept<proto::NoteScenario>(router, [&](const auto& note, const Caller& caller) {
    scheduler.record_scenario(note.scenario(), caller.respond);
  });
  router.answer<proto::GetNotedScenario>(
      [&](const auto&, const Caller& caller) { caller.respond(scheduler.recorded_scenario()); });
  accept<proto::Stop>(router,
                      [&](const auto&, const Caller& caller) { scheduler.stop(caller.respond); });
}

}  // namespace

void run_controller(const ControllerOptions& options, const std::function<void()>& on_listening) {
  // Exceeding the file size limit then gives an error, as a full disk does, instead of a signal.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  proto::EventLoop loop;
  Trace trace;
  MessageRouter router(loop, trace, options.patience);
  // Bind before reading the run's files, because clients time out on a cluster being restored.
  const proto::Keyring keyring =
      options.keys.empty() ? proto::Keyring() : proto::read_keyring(options.keys);
  Endpoints endpoints{router.bind(options.plain_endpoint, nullptr)};
  if (!options.keys.empty()) endpoints.secured = router.bind(options.secured_endpoint, &keyring);

  RunLog log(loop, options.directory, options.remove_report);
  log.stored().spec.mutable_allowed_programs()->Assign(options.allowed_programs.begin(),
                                                       options.allowed_programs.end());
  log.write_cluster_address(endpoints);
  if (log.spec().trace()) trace.write_to(log.files().trace(), log.stored().checkpoint.trace_size());
  TickScheduler scheduler(loop, router, log, trace, endpoints, options.patience);
  serve_services(router, scheduler, log, endpoints.secured, keyring);
  proto::EventLoop::Subscription ending;
  serve_bad_state_reports(loop, router, log.stored(), ending);
  serve_clients(router, scheduler);
  serve_clock_changes(router, scheduler);
  serve_monitors(router, scheduler, trace);
  const auto signals =
      loop.on_signals({SIGINT, SIGTERM}, [&] { scheduler.stop([](const proto::Message&) {}); });
  on_listening();

  // Other failures send no Shutdown, so that the services fail too and are started again.
  try {
    loop.run();
  } catch (const InputError&) {
    router.broadcast(proto::Shutdown());
    throw;
  } catch (const DiskFull& error) {
    router.broadcast(proto::Shutdown());
    throw DiskFull(
        "{}. The run has stopped at tick {} with nothing lost; make room, and go on with `throng "
        "resume {}`",
        error.what(), scheduler.status().tick(), options.directory.string());
  }
  router.broadcast(proto::Shutdown());
}

}  // namespace throng::controller

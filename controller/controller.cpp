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

using Requester = MessageRouter::Requester;
using proto::Responder;

constexpr bool urgent = true;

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
  router.answer<proto::Join>(
      [&](const auto& join, const Requester& requester, const Responder& respond) {
        const bool is_built_in = !join.service().empty() && check_join(join, requester.peer);
        proto::Welcome welcome = scheduler.welcome(join.service());
        if (is_built_in) requester.peer.built_in_name = join.service();
        if (join.service() == proto::crowd_service) {
          welcome.set_secured_endpoint(secured_endpoint);
          for (const auto& [public_key, role] : keyring.roles) {
            proto::AllowedKey& key = *welcome.add_keys();
            key.set_public_key(public_key);
            key.set_role(role);
          }
        }
        respond(welcome);
      },
      urgent);
  router.answer<proto::KeepCity>(
      [&](const auto& city, const Requester& requester, const Responder& respond) {
        if (requester.peer.built_in_name != proto::city_service || !requester.peer.service.empty())
          throw InputError("only CITY can store the city, before it registers");
        log.write_city(city.packed());
        respond(proto::Done());
      });
  router.answer<proto::Submit>(
      [&](const auto& submit, const Requester& requester, const Responder& respond) {
        proto::require_write_access(requester.origin);
        const std::string& type = submit.command().type();
        if (requester.peer.service.empty() ||
            router.registry().receiver_of(type) != requester.peer.service)
          throw InputError("only the service that receives {} can check it and submit it", type);
        scheduler.submit(submit.command(), requester.origin.key(), respond);
      });
}

template <class Request>
void serve_clock_request(MessageRouter& router, TickScheduler& scheduler,
                         Tick (*change)(Clock&, const Request&)) {
  router.answer<Request>([&scheduler, change](const Request& request, const Requester& requester,
                                              const Responder& respond) {
    proto::require_write_access(requester.origin);
    scheduler.change_clock([&](Clock& clock) { return change(clock, request); },
                           requester.origin.key(), respond);
  });
}

Tick pause(Clock& clock, const proto::Pause& /*request*/) {
  clock.pause();
  return clock.next();
}

Tick resume(Clock& clock, const proto::Resume& /*request*/) {
  clock.resume();
  return 0;
}

Tick step(Clock& clock, const proto::Step& request) {
  return clock.step(request.ticks());
}

Tick set_speed(Clock& clock, const proto::SetSpeed& request) {
  const double speed = request.speed();
  if (speed != 0 && !(speed >= proto::min_clock_speed && speed <= proto::max_clock_speed)) {
    throw InputError("the speed must be max, or from {} to {:.0f} times real time",
                     proto::min_clock_speed, proto::max_clock_speed);
  }
  clock.set_speed(speed);
  return 0;
}

void serve_monitors(MessageRouter& router, const TickScheduler& scheduler, Trace& trace) {
  router.answer<proto::GetTraffic>([&](const auto&, const auto&, const Responder& respond) {
    proto::Traffic traffic = trace.traffic();
    router.add_service_health(traffic);
    respond(traffic);
  });
  router.answer<proto::GetBulletin>([&](const auto& request, const Requester& requester,
                                        const Responder& respond) {
    if (request.has_messages_from() && requester.origin.role() == proto::OBSERVER)
      throw proto::Forbidden("an observer's key cannot read the messages of others");
    proto::Bulletin reply =
        trace.event_buffer().read(request, requester.peer.number, std::chrono::steady_clock::now());
    reply.set_tick(scheduler.status().tick());
    reply.set_ended(scheduler.status().ended());
    respond(reply);
  });
  router.answer<proto::GetSchemas>(
      [](const auto&, const auto&, const Responder& respond) { respond(proto::wire_schemas()); },
      urgent);
}

void serve_clients(MessageRouter& router, TickScheduler& scheduler) {
  router.answer<proto::GetClock>(
      [&](const auto&, const auto&, const Responder& respond) { respond(scheduler.status()); },
      urgent);
  router.answer<proto::AwaitStart>(
      [&](const auto&, const auto&, const Responder& respond) { scheduler.await_start(respond); },
      urgent);

  serve_clock_request(router, scheduler, pause);
  serve_clock_request(router, scheduler, resume);
  serve_clock_request(router, scheduler, step);
  serve_clock_request(router, scheduler, set_speed);
  router.answer<proto::TakeCheckpoint>(
      [&](const auto&, const Requester& requester, const Responder& respond) {
        proto::require_write_access(requester.origin);
        scheduler.checkpoint(respond);
      });
  router.answer<proto::NoteScenario>(
      [&](const auto& note, const Requester& requester, const Responder& respond) {
        proto::require_write_access(requester.origin);
        scheduler.record_scenario(note.scenario(), respond);
      });
  router.answer<proto::GetNotedScenario>([&](const auto&, const auto&, const Responder& respond) {
    respond(scheduler.recorded_scenario());
  });
  router.answer<proto::Stop>(
      [&](const auto&, const Requester& requester, const Responder& respond) {
        proto::require_write_access(requester.origin);
        scheduler.stop(respond);
      });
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

  RunLog log(loop, options.directory);
  if (log.spec().trace()) trace.write_to(log.files().trace(), log.stored().checkpoint.trace_size());
  TickScheduler scheduler(loop, router, log, trace, endpoints, options.patience);
  serve_services(router, scheduler, log, endpoints.secured, keyring);
  serve_clients(router, scheduler);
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

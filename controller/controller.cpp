#include "controller/controller.h"

#include <csignal>

#include "controller/conductor.h"
#include "proto/launcher_link.h"
#include "proto/limits.h"
#include "proto/revisions.pb.h"
#include "proto/schemas.h"
#include "proto/service.h"

namespace throng::controller {
namespace {

using Asker = Switchboard::Asker;
using proto::Responder;

constexpr bool urgent = true;

/// Throws unless the peer may join as that service. Returns whether the service is built in.
bool check_claim(const proto::Join& join, const Switchboard::Peer& peer) {
  Switchboard::require_service_role(peer, join.service());
  if (!peer.service.empty())
    throw InputError("this connection is registered already, as {}", peer.service);
  if (!proto::is_core(join.service())) return join.service() == proto::city_worker_service;
  if (join.pass() != proto::launcher_pass() && !proto::launcher_pass().empty())
    throw InputError("this cluster has a service named {} already", join.service());
  return true;
}

void serve_services(Switchboard& board, Conductor& conductor, RunLog& log,
                    const std::string& secured_endpoint, const proto::Keyring& keyring) {
  board.answer<proto::Join>(
      [&](const auto& join, const Asker& asker, const Responder& respond) {
        const bool is_own = !join.service().empty() && check_claim(join, asker.peer);
        proto::Welcome welcome = conductor.welcome(join.service());
        if (is_own) asker.peer.own_name = join.service();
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
  board.answer<proto::KeepCity>(
      [&](const auto& city, const Asker& asker, const Responder& respond) {
        if (asker.peer.own_name != proto::city_service || !asker.peer.service.empty())
          throw InputError("only CITY can store the city, before it registers");
        log.write_city(city.packed());
        respond(proto::Done());
      });
  board.answer<proto::Submit>(
      [&](const auto& submit, const Asker& asker, const Responder& respond) {
        proto::require_may_change(asker.origin);
        const std::string& type = submit.command().type();
        if (asker.peer.service.empty() || board.registry().receiver_of(type) != asker.peer.service)
          throw InputError("only the service that receives {} can check it and submit it", type);
        conductor.submit(submit.command(), asker.origin.key(), respond);
      });
}

template <class Request>
void serve_pace(Switchboard& board, Conductor& conductor, Tick (*change)(Clock&, const Request&)) {
  board.answer<Request>(
      [&conductor, change](const Request& request, const Asker& asker, const Responder& respond) {
        proto::require_may_change(asker.origin);
        conductor.set_pace([&](Clock& clock) { return change(clock, request); }, asker.origin.key(),
                           respond);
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
  if (speed != 0 && !(speed >= proto::slowest_clock && speed <= proto::fastest_clock)) {
    throw InputError("the speed must be max, or from {} to {:.0f} times real time",
                     proto::slowest_clock, proto::fastest_clock);
  }
  clock.set_speed(speed);
  return 0;
}

void serve_monitors(Switchboard& board, const Conductor& conductor, Trace& trace) {
  board.answer<proto::GetTraffic>([&](const auto&, const auto&, const Responder& respond) {
    proto::Traffic traffic = trace.traffic();
    board.call_the_roll(traffic);
    respond(traffic);
  });
  board.answer<proto::GetBulletin>(
      [&](const auto& request, const Asker& asker, const Responder& respond) {
        if (request.has_messages_from() && asker.origin.role() == proto::OBSERVER)
          throw proto::Forbidden("an observer's key cannot read the messages of others");
        proto::Bulletin reply =
            trace.bulletin().read(request, asker.peer.number, std::chrono::steady_clock::now());
        reply.set_tick(conductor.status().tick());
        reply.set_ended(conductor.status().ended());
        respond(reply);
      });
  board.answer<proto::GetSchemas>(
      [](const auto&, const auto&, const Responder& respond) { respond(proto::wire_schemas()); },
      urgent);
}

void serve_clients(Switchboard& board, Conductor& conductor) {
  board.answer<proto::GetClock>(
      [&](const auto&, const auto&, const Responder& respond) { respond(conductor.status()); },
      urgent);
  board.answer<proto::AwaitStart>(
      [&](const auto&, const auto&, const Responder& respond) { conductor.await_start(respond); },
      urgent);

  serve_pace(board, conductor, pause);
  serve_pace(board, conductor, resume);
  serve_pace(board, conductor, step);
  serve_pace(board, conductor, set_speed);
  board.answer<proto::TakeCheckpoint>(
      [&](const auto&, const Asker& asker, const Responder& respond) {
        proto::require_may_change(asker.origin);
        conductor.checkpoint(respond);
      });
  board.answer<proto::NoteScenario>(
      [&](const auto& note, const Asker& asker, const Responder& respond) {
        proto::require_may_change(asker.origin);
        conductor.note_scenario(note.scenario(), respond);
      });
  board.answer<proto::GetNotedScenario>([&](const auto&, const auto&, const Responder& respond) {
    respond(conductor.noted_scenario());
  });
  board.answer<proto::Stop>([&](const auto&, const Asker& asker, const Responder& respond) {
    proto::require_may_change(asker.origin);
    conductor.stop(respond);
  });
}

}  // namespace

void run_controller(const ControllerOptions& options, const std::function<void()>& on_listening) {
  // Exceeding the file size limit then gives an error, as a full disk does, instead of a signal.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  proto::EventLoop loop;
  Trace trace;
  Switchboard switchboard(loop, trace, options.patience);
  // Bind before reading the run's files, because clients time out on a cluster being restored.
  const proto::Keyring keyring =
      options.keys.empty() ? proto::Keyring() : proto::read_keyring(options.keys);
  Endpoints endpoints{switchboard.bind(options.plain_endpoint, nullptr)};
  if (!options.keys.empty())
    endpoints.secured = switchboard.bind(options.secured_endpoint, &keyring);

  RunLog log(loop, options.directory);
  if (log.spec().trace()) trace.write_to(log.files().trace(), log.stored().checkpoint.trace_size());
  Conductor conductor(loop, switchboard, log, trace, endpoints, options.patience);
  serve_services(switchboard, conductor, log, endpoints.secured, keyring);
  serve_clients(switchboard, conductor);
  serve_monitors(switchboard, conductor, trace);
  const auto signals =
      loop.on_signals({SIGINT, SIGTERM}, [&] { conductor.stop([](const proto::Message&) {}); });
  on_listening();

  // Other failures send no Shutdown, so that the services fail too and are started again.
  try {
    loop.run();
  } catch (const InputError&) {
    switchboard.tell_all(proto::Shutdown());
    throw;
  } catch (const DiskFull& error) {
    switchboard.tell_all(proto::Shutdown());
    throw DiskFull(
        "{}. The run has stopped at tick {} with nothing lost; make room, and go on with `throng "
        "resume {}`",
        error.what(), conductor.status().tick(), options.directory.string());
  }
  switchboard.tell_all(proto::Shutdown());
}

}  // namespace throng::controller

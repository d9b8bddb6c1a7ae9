#include "controller/controller.h"

#include <csignal>

#include "controller/conductor.h"
#include "proto/discovery.h"

namespace throng::controller {
namespace {

using proto::Responder;

void wire(Switchboard& board, Conductor& conductor, const Trace& trace) {
  board.on_change([&] { conductor.wake(); });
  board.answer<proto::Join>([&](const auto& join, const auto&, const Responder& respond) {
    respond(conductor.welcome(join.service()));
  });
  board.answer<proto::Submit>(
      [&](const auto& submit, const std::string& sender, const Responder& respond) {
        const std::string& type = submit.command().type();
        if (sender.empty() || board.receiver_of(type) != sender) {
          throw InputError("only the service that receives {} can check it and submit it", type);
        }
        respond(conductor.submit(submit.command()));
      });
  board.answer<proto::GetClock>(
      [&](const auto&, const auto&, const Responder& respond) { respond(conductor.status()); });
  board.answer<proto::AwaitStart>(
      [&](const auto&, const auto&, const Responder& respond) { conductor.await_start(respond); });
  board.answer<proto::Pause>(
      [&](const auto&, const auto&, const Responder& respond) { conductor.pause(respond); });
  board.answer<proto::Resume>(
      [&](const auto&, const auto&, const Responder& respond) { conductor.resume(respond); });
  board.answer<proto::Step>([&](const auto& step, const auto&, const Responder& respond) {
    conductor.step(step.ticks(), respond);
  });
  board.answer<proto::SetSpeed>([&](const auto& request, const auto&, const Responder& respond) {
    conductor.set_speed(request.speed(), respond);
  });
  board.answer<proto::GetTraffic>([&](const auto&, const auto&, const Responder& respond) {
    proto::Traffic traffic = trace.traffic();
    for (const auto& [name, service] : board.services()) {
      *traffic.add_services() = service;
    }
    respond(traffic);
  });
  board.answer<proto::TakeCheckpoint>(
      [&](const auto&, const auto&, const Responder& respond) { conductor.checkpoint(respond); });
  board.answer<proto::Stop>(
      [&](const auto&, const auto&, const Responder& respond) { conductor.stop(respond); });
}

}  // namespace

void run_controller(const Path& directory, const std::string& endpoint,
                    const std::function<void(const std::string&)>& on_listening) {
  proto::EventLoop loop;
  RunLog log(directory);
  Trace trace(log.spec().trace() ? std::optional(log.files().trace()) : std::nullopt);
  Switchboard switchboard(loop, endpoint, trace);
  const proto::Announcement announcement(switchboard.endpoint());
  Conductor conductor(loop, switchboard, log, trace);
  wire(switchboard, conductor, trace);
  const auto signals =
      loop.on_signals({SIGINT, SIGTERM}, [&] { conductor.stop([](const proto::Message&) {}); });
  on_listening(switchboard.endpoint());

  try {
    loop.run();
  } catch (...) {
    switchboard.tell_all(proto::Shutdown());
    throw;
  }
  switchboard.tell_all(proto::Shutdown());
}

}  // namespace throng::controller

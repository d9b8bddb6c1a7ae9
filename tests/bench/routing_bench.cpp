// `throng_routing_bench ENDPOINT`: how many small messages a second that controller routes, between
// a client and a service that do as little as they can. A request and its reply are two.

#include <fmt/core.h>
#include <zmq.hpp>

#include <chrono>
#include <span>

#include "proto/cluster.pb.h"
#include "proto/message.h"

namespace throng::tests {
namespace {

constexpr const char* echo_type = "bench.Echo";

bool receive(zmq::socket_t& socket, proto::Envelope& envelope) {
  zmq::message_t frame;
  return socket.recv(frame, zmq::recv_flags::dontwait) &&
         envelope.ParseFromArray(frame.data(), static_cast<int>(frame.size()));
}

void send(zmq::socket_t& socket, const proto::Envelope& envelope) {
  socket.send(zmq::buffer(envelope.SerializeAsString()));
}

double measure_routing(const std::string& endpoint) {
  constexpr int window = 1000;
  constexpr int round_trips = 500'000;
  zmq::context_t context;
  zmq::socket_t service(context, zmq::socket_type::dealer);
  zmq::socket_t client(context, zmq::socket_type::dealer);
  for (zmq::socket_t* socket : {&service, &client}) {
    socket->set(zmq::sockopt::sndhwm, 0);
    socket->set(zmq::sockopt::linger, 0);
    socket->connect(endpoint);
  }
  proto::Register registration;
  registration.set_service("ECHO");
  registration.add_answers(echo_type);
  proto::Envelope request = proto::wrap(registration);
  send(service, request);
  zmq::message_t welcome;
  if (!service.recv(welcome)) throw Failure("the controller does not answer");
  request.set_type(echo_type);
  request.set_payload(std::string(32, 'x'));

  const auto start = std::chrono::steady_clock::now();
  std::array waits{zmq::pollitem_t{service.handle(), 0, ZMQ_POLLIN, 0},
                   zmq::pollitem_t{client.handle(), 0, ZMQ_POLLIN, 0}};
  proto::Envelope got;
  for (int sent = 0, answered = 0; answered < round_trips;) {
    while (sent < std::min(answered + window, round_trips)) {
      request.set_id(++sent);
      send(client, request);
    }
    zmq::poll(waits);
    while (receive(service, got)) {
      got.set_reply_to(got.id());
      got.clear_origin();
      if (got.type() == echo_type) send(service, got);
    }
    for (; receive(client, got); ++answered) {
      if (got.type() != echo_type) proto::throw_error(proto::parse<proto::Error>(got.payload()));
    }
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return 2 * round_trips / elapsed.count();
}

}  // namespace
}  // namespace throng::tests

int main(int argc, char** argv) try {
  if (argc != 2) throw throng::Failure("usage: throng_routing_bench ENDPOINT");
  fmt::print("{:.0f}\n", throng::tests::measure_routing(argv[1]));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

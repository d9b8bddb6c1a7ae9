#include "proto/transport/peer_user.h"

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>

#include <optional>

#include "proto/transport/endpoint.h"

namespace throng::proto {
namespace {

Descriptor connect_to(const Descriptor& listener) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  getsockname(listener.get(), address, &size);
  Descriptor client(socket(storage.ss_family, SOCK_STREAM, 0));
  EXPECT_EQ(connect(client.get(), address, size), 0);
  return client;
}

Descriptor accept_one(const Descriptor& listener) {
  pollfd waiting{.fd = listener.get(), .events = POLLIN};
  poll(&waiting, 1, -1);
  return Descriptor(accept(listener.get(), nullptr, nullptr));
}

TEST(PeerUser, TheUserIsKnownOnEachKindOfEndpoint) {
  for (const char* endpoint : {"tcp://127.0.0.1:*", "ipc://*"}) {
    const Descriptor listener = listen_on(endpoint);
    const Descriptor client = connect_to(listener);
    EXPECT_TRUE(is_own_user(accept_one(listener).get())) << endpoint;
    EXPECT_FALSE(is_own_user(listener.get())) << endpoint;
  }
}

// The kernel shows such a socket as root's, so this has teeth when the tests run as root.
TEST(PeerUser, AClosedTcpSocketBelongsToNobody) {
  const Descriptor listener = listen_on("tcp://127.0.0.1:*");
  std::optional<Descriptor> client = connect_to(listener);
  const Descriptor connection = accept_one(listener);
  ASSERT_TRUE(is_own_user(connection.get()));
  client.reset();
  EXPECT_FALSE(is_own_user(connection.get()));
}

}  // namespace
}  // namespace throng::proto

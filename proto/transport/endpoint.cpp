#include "proto/transport/endpoint.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <optional>
#include <thread>

#include "base/error.h"
#include "base/text.h"

namespace throng::proto {
namespace {

constexpr std::size_t unix_path_offset = offsetof(sockaddr_un, sun_path);
constexpr std::size_t max_unix_path_bytes = sizeof(sockaddr_un::sun_path) - 1;

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  template <class Family>
  Family& as() {
    return reinterpret_cast<Family&>(storage);
  }
  sockaddr* get() { return &as<sockaddr>(); }
};

/// Returns an empty string unless the endpoint is ipc.
std::string ipc_name_of(const std::string& endpoint) {
  return endpoint.starts_with(ipc_scheme) ? endpoint.substr(ipc_scheme.size()) : "";
}

/// Returns an empty string unless the endpoint has a file.
std::string ipc_path_of(const std::string& endpoint) {
  const std::string name = ipc_name_of(endpoint);
  return name.starts_with('@') || name == "*" ? "" : name;
}

std::optional<SocketAddress> resolve_ipc(const std::string& name) {
  if (name.empty() || name.size() > max_unix_path_bytes) return std::nullopt;
  SocketAddress address;
  auto& local = address.as<sockaddr_un>();
  local.sun_family = AF_UNIX;
  name.copy(local.sun_path, name.size());
  if (name.starts_with('@')) local.sun_path[0] = '\0';
  // Given no name, the kernel chooses an abstract one.
  address.size = static_cast<socklen_t>(unix_path_offset + (name == "*" ? 0 : name.size()));
  return address;
}

std::optional<SocketAddress> resolve_tcp(const std::string& host, int port) {
  const addrinfo hints{.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  // No hosts file can make `localhost` an outward address.
  const char* name = host == "localhost" ? "127.0.0.1" : host == "*" ? "0.0.0.0" : host.c_str();
  if (getaddrinfo(name, nullptr, &hints, &found) != 0) return std::nullopt;
  SocketAddress address{.size = found->ai_addrlen};
  std::memcpy(&address.storage, found->ai_addr, found->ai_addrlen);
  freeaddrinfo(found);
  address.as<sockaddr_in>().sin_port = htons(static_cast<std::uint16_t>(port));
  return address;
}

std::optional<SocketAddress> resolve_endpoint(const std::string& endpoint) {
  return endpoint.starts_with(ipc_scheme) ? resolve_ipc(ipc_name_of(endpoint))
                                          : resolve_tcp(host_of(endpoint), port_of(endpoint));
}

std::string numeric_host_of(SocketAddress address) {
  std::array<char, INET_ADDRSTRLEN> text{};
  inet_ntop(AF_INET, &address.as<sockaddr_in>().sin_addr, text.data(), text.size());
  return text.data();
}

SocketAddress own_address_of(const Descriptor& descriptor) {
  SocketAddress address;
  getsockname(descriptor.get(), address.get(), &address.size);
  return address;
}

// Connecting a datagram socket sends nothing, but has the kernel choose the route.
std::optional<std::string> source_host_for(SocketAddress destination) {
  const Descriptor probe(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (connect(probe.get(), destination.get(), destination.size) != 0) return std::nullopt;
  return numeric_host_of(own_address_of(probe));
}

/// An accepted socket inherits these options from its listener.
Descriptor make_stream_socket(int family) {
  Descriptor made(socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (family != AF_INET || !made.is_open()) return made;
  const auto set = [&](int level, int option, int value) {
    setsockopt(made.get(), level, option, &value, sizeof value);
  };
  set(SOL_SOCKET, SO_REUSEADDR, 1);
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, keep_alive.idle_seconds);
  set(IPPROTO_TCP, TCP_KEEPINTVL, keep_alive.interval_seconds);
  set(IPPROTO_TCP, TCP_KEEPCNT, keep_alive.probes);
  return made;
}

[[noreturn]] void cannot_listen(const std::string& endpoint, std::string_view why) {
  throw InputError("cannot listen on {}: {}", endpoint, why);
}

void check_ipc_path(const std::string& endpoint) {
  if (ipc_name_of(endpoint).size() > max_unix_path_bytes)
    cannot_listen(endpoint, fmt::format("a path can have at most {} bytes", max_unix_path_bytes));
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(ipc_path_of(endpoint), ignored);
  if (exists(status) && !is_socket(status)) cannot_listen(endpoint, "that would replace a file");
}

/// Returns nullopt if another socket has the endpoint.
std::optional<Descriptor> try_bind(const std::string& endpoint) {
  check_ipc_path(endpoint);
  auto address = resolve_endpoint(endpoint);
  if (!address) cannot_listen(endpoint, "the host has no IPv4 address");
  remove_stale_socket(endpoint);
  Descriptor bound = make_stream_socket(address->storage.ss_family);
  if (bound.is_open() && bind(bound.get(), address->get(), address->size) == 0) return bound;
  if (errno != EADDRINUSE) cannot_listen(endpoint, std::generic_category().message(errno));
  return std::nullopt;
}

constexpr std::string_view in_use = "it is in use by another program";

}  // namespace

std::string host_of(const std::string& endpoint) {
  if (!endpoint.starts_with(tcp_scheme)) return "";
  return endpoint.substr(tcp_scheme.size(), endpoint.rfind(':') - tcp_scheme.size());
}

int port_of(const std::string& endpoint) {
  const double port = parse_number(endpoint.substr(endpoint.rfind(':') + 1)).value_or(0);
  return port >= 1 && port <= UINT16_MAX && port == std::floor(port) ? static_cast<int>(port) : 0;
}

std::string with_host(const std::string& endpoint, const std::string& host) {
  return fmt::format("tcp://{}{}", host, endpoint.substr(endpoint.rfind(':')));
}

std::string any_free_endpoint_like(const std::string& endpoint) {
  return endpoint.starts_with(ipc_scheme) ? "ipc://*"
                                          : fmt::format("tcp://{}:*", host_of(endpoint));
}

bool is_local(const std::string& endpoint) {
  return endpoint.starts_with(ipc_scheme) || host_of(endpoint) == "127.0.0.1" ||
         host_of(endpoint) == "localhost";
}

bool is_own_host_name(const std::string& name) {
  std::array<char, 256> own{};
  gethostname(own.data(), own.size() - 1);
  return name == "localhost" || fold(name) == fold(own.data());
}

bool is_this_machine(const std::string& host) {
  if (is_own_host_name(host)) return true;
  const auto address = resolve_tcp(host, 1);
  if (!address) return false;
  const std::string numeric = numeric_host_of(*address);
  return numeric.starts_with("127.") || source_host_for(*address) == numeric;
}

std::string local_address_for(const std::string& endpoint) {
  const auto address = resolve_tcp(host_of(endpoint), 1);
  if (!address) throw Failure("cannot look up the host of {}", endpoint);
  if (auto host = source_host_for(*address)) return std::move(*host);
  throw Failure("there is no route to {}", endpoint);
}

void check_listen_endpoint(const std::string& endpoint, bool has_keys) {
  if (!host_of(endpoint).empty() && port_of(endpoint) != 0) {
    if (has_keys || is_local(endpoint)) return;
    throw InputError(
        "other machines could reach {}, so it needs keys: make them with `throng keys DIR`, and "
        "add --keys DIR",
        endpoint);
  }
  if (!endpoint.starts_with("ipc:///") && !endpoint.starts_with("ipc://@")) {
    throw InputError("cannot listen on \"{}\": give ipc:///an/absolute/path or tcp://ADDRESS:PORT",
                     endpoint);
  }
  check_ipc_path(endpoint);
}

void require_free_endpoint(const std::string& endpoint) {
  // A process that has just been killed keeps its sockets until its memory has been freed.
  for (int attempts_left = 20; !try_bind(endpoint); --attempts_left) {
    if (attempts_left == 0) cannot_listen(endpoint, in_use);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  remove_stale_socket(endpoint);
}

// A datagram socket is refused only if no socket at all is bound to the file. A stream socket would
// also be refused by one that does not listen yet, and would disturb one that does.
void remove_stale_socket(const std::string& endpoint) {
  const std::string path = ipc_path_of(endpoint);
  auto address = resolve_ipc(path);
  std::error_code ignored;
  if (!address || !is_socket(std::filesystem::symlink_status(path, ignored))) return;
  const Descriptor probe(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (connect(probe.get(), address->get(), address->size) != 0 && errno == ECONNREFUSED)
    std::filesystem::remove(path, ignored);
}

Descriptor listen_on(const std::string& endpoint) {
  std::optional<Descriptor> bound = try_bind(endpoint);
  if (!bound || listen(bound->get(), SOMAXCONN) != 0) cannot_listen(endpoint, in_use);
  return std::move(*bound);
}

std::string endpoint_of(const Descriptor& listener) {
  SocketAddress address = own_address_of(listener);
  if (address.storage.ss_family == AF_INET) {
    return fmt::format("tcp://{}:{}", numeric_host_of(address),
                       ntohs(address.as<sockaddr_in>().sin_port));
  }
  const char* path = address.as<sockaddr_un>().sun_path;
  return *path != '\0' ? fmt::format("ipc://{}", path) : fmt::format("ipc://@{}", path + 1);
}

bool is_closed_to_user(const std::string& endpoint) {
  return faccessat(AT_FDCWD, ipc_path_of(endpoint).c_str(), W_OK, AT_EACCESS) != 0 &&
         errno == EACCES;
}

}  // namespace throng::proto

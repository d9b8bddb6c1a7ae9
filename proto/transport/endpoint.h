#pragma once

// Endpoints as ZeroMQ writes them: `tcp://HOST:PORT`, `ipc://PATH`, or `ipc://@NAME` for an
// abstract socket. TCP is over IPv4.

#include <string>

#include "proto/transport/descriptor.h"

namespace throng::proto {

inline constexpr std::string_view ipc_scheme = "ipc://";
inline constexpr std::string_view tcp_scheme = "tcp://";

/// TCP keep-alives detect a vanished machine after 90 s.
struct KeepAlive {
  int idle_seconds = 30;
  int interval_seconds = 10;
  int probes = 6;
};
inline constexpr KeepAlive keep_alive;

/// Returns an empty string unless the endpoint is TCP.
std::string host_of(const std::string& endpoint);
/// Returns 0 if the endpoint has no valid port.
int port_of(const std::string& endpoint);
std::string with_host(const std::string& endpoint, const std::string& host);
/// Returns an endpoint of the same kind and host, whose port or name the kernel will choose.
std::string any_free_endpoint_like(const std::string& endpoint);

/// Returns whether only this machine can reach the endpoint.
bool is_local(const std::string& endpoint);
/// Returns whether a name is `localhost` or this machine's host name, without looking it up.
bool is_own_host_name(const std::string& name);
/// Returns whether a name or an address is one of this machine's.
bool is_this_machine(const std::string& host);
/// Returns the local address from which this machine reaches the endpoint.
std::string local_address_for(const std::string& endpoint);

/// Throws InputError unless the endpoint is an ipc path or name, or a TCP port, which without keys
/// must be on loopback.
void check_listen_endpoint(const std::string& endpoint, bool has_keys);
/// Throws InputError if another socket or a file has the endpoint. The check never accepts a
/// connection, because a client that is waiting for the controller would mistake it for that.
void require_free_endpoint(const std::string& endpoint);
/// Removes an ipc endpoint's file if it is a socket that no process has, and never anything else.
void remove_stale_socket(const std::string& endpoint);

/// Returns a non-blocking socket. Throws InputError.
Descriptor listen_on(const std::string& endpoint);
/// Returns a listening socket's endpoint, with any wildcard filled in.
std::string endpoint_of(const Descriptor& listener);

/// Returns whether the endpoint has a file that this user may not open. ZeroMQ would keep trying.
bool is_closed_to_user(const std::string& endpoint);

}  // namespace throng::proto

#pragma once

// Endpoints, and how clients find their user's running clusters.

#include <optional>
#include <string>

#include "proto/transport/keys.h"

namespace throng::proto {

/// Returns a new ipc endpoint in a directory that only this user can enter.
std::string private_endpoint();

/// Returns the preferred frame endpoint for a controller's endpoint: the same path with `.frames`,
/// or the next port.
std::string frame_endpoint_for(const std::string& controller);

class FrameChannel;

/// Returns the frame channel's address for a client that reaches the controller at `controller`.
/// Throws InputError if the channel needs a key and the client has none.
Address frame_address(const FrameChannel& channel, const Address& controller);

/// Returns an empty string unless the endpoint is TCP.
std::string host_of(const std::string& endpoint);
std::string with_host(const std::string& endpoint, const std::string& host);
/// Throws InputError if the TCP port is in use. The check never accepts a connection, because a
/// client that is waiting for the controller would mistake it for the controller.
void require_free_port(const std::string& endpoint);
/// Returns whether only this machine can reach the endpoint.
bool is_local(const std::string& endpoint);
/// Returns the local address from which this machine reaches the endpoint.
std::string local_address_for(const std::string& endpoint);

/// ZeroMQ leaves the file of an ipc endpoint behind.
void remove_socket_file(const std::string& endpoint);

/// Throws InputError unless the endpoint is an ipc path or a TCP port, which without keys must be
/// on loopback.
void check_listen_endpoint(const std::string& endpoint, bool has_keys);

/// Lists a cluster among the user's running clusters while this object and its process live.
class Announcement {
 public:
  /// Call this before binding. Throws InputError if a running cluster has the endpoint, because a
  /// second bind to an ipc path would succeed and replace the first.
  static void check_is_free(const std::string& endpoint);

  explicit Announcement(const std::string& endpoint);
  ~Announcement();

 private:
  std::string endpoint_;
  Path path_;
  File file_;
};

/// Returns whether a cluster is running in the directory. Waits if the cluster is still starting.
bool is_running_in(const Path& directory);

/// Resolves `--connect` and `--key`. `connect` is an endpoint, a run directory, or empty for the
/// user's newest running cluster. For a TCP endpoint, `key_file` defaults to $THRONG_KEY.
Address find_address(const std::string& connect, const Path& key_file);

}  // namespace throng::proto

#pragma once

// How clients find a cluster, and how other users are kept from it.

#include <optional>
#include <string>

#include "proto/keys.h"

namespace throng::proto {

/// A new endpoint in a directory that only this user can enter.
std::string private_endpoint();

/// Where the frames of the cluster with that controller are to be had, if not in use: the same path
/// with `.frames`, or the next port.
std::string frame_endpoint_beside(const std::string& controller);

class FrameChannel;

/// How a client that reaches the controller at that address reaches its frames. Throws InputError
/// if it needs a key for that.
Address frame_address(const FrameChannel& channel, const Address& controller);

/// Empty unless it is a TCP endpoint.
std::string host_of(const std::string& endpoint);
std::string with_host(const std::string& endpoint, const std::string& host);
/// Throws InputError if somebody listens at that TCP endpoint. It takes no connection meanwhile,
/// since a client that is waiting for the controller would take it for that.
void require_free_port(const std::string& endpoint);
/// Whether only this machine can reach it.
bool is_local(const std::string& endpoint);
/// The address of this machine from which that endpoint is reached.
std::string own_host_towards(const std::string& endpoint);

/// ZeroMQ leaves the file of an ipc endpoint behind.
void remove_socket_file(const std::string& endpoint);

/// Throws InputError unless the endpoint is an ipc path or a TCP port, which without keys must be
/// on loopback.
void check_listen_endpoint(const std::string& endpoint, bool has_keys);

/// Lists a cluster among the user's running ones for as long as this object and its process live.
class Announcement {
 public:
  /// Before binding. Throws InputError if a running cluster has that endpoint, since a second bind
  /// to an ipc path would succeed and take the first one's place.
  static void check_is_free(const std::string& endpoint);

  explicit Announcement(const std::string& endpoint);
  Announcement(const Announcement&) = delete;
  Announcement& operator=(const Announcement&) = delete;
  ~Announcement();

 private:
  std::string endpoint_;
  Path path_;
  File file_;
};

/// Whether a cluster is running in that directory. Waits for one that is starting.
bool is_running_in(const Path& directory);

/// What `--connect` and `--key` mean. `connect` is an endpoint, a run directory, or empty for the
/// user's newest running cluster. Without a `key_file`, $THRONG_KEY names it.
Address find_address(const std::string& connect, const Path& key_file);

}  // namespace throng::proto

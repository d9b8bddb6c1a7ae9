#pragma once

// How clients find their user's running clusters.

#include <optional>
#include <string>

#include "proto/transport/endpoint.h"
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

/// Lists a cluster among the user's running clusters while this object and its process live.
class Announcement {
 public:
  /// Throws InputError if a running cluster has the endpoint. Nothing is bound to that while the
  /// cluster is being restored.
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

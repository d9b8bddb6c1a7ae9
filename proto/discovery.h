#pragma once

// How clients find a cluster, and how other users are kept from it.

#include <optional>
#include <string>

#include "base/files.h"

namespace throng::proto {

/// A new endpoint in a directory that only this user can enter.
std::string private_endpoint();

/// Where the frames of the cluster with that controller are to be had: no easier to reach than it
/// is.
std::string frame_endpoint_beside(const std::string& controller);

/// ZeroMQ leaves the file of an ipc endpoint behind.
void remove_socket_file(const std::string& endpoint);

/// Throws InputError unless the endpoint is an ipc path or a TCP port on loopback.
void check_listen_endpoint(const std::string& endpoint);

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

/// The endpoint that `--connect` means: itself, that of a run directory, or if it is empty that of
/// the user's newest running cluster.
std::string find_endpoint(const std::string& connect);

}  // namespace throng::proto

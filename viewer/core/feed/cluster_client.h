#pragma once

#include <functional>
#include <string>

#include "proto/cluster.pb.h"
#include "proto/message.h"

namespace throng::viewer {

struct MessageCount {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

/// Sends requests that only a running cluster can answer, and a recording cannot.
class ClusterClient {
 public:
  struct Reply {
    bool is_accepted = false;
    std::string text;
  };
  using ReplyHandler = std::function<void(const Reply&)>;

  virtual void send_sentence(const std::string& sentence, ReplyHandler on_reply) = 0;
  /// Sends a proto::Order or a proto::ObjectCommand. The reply to an accepted one has no text.
  virtual void send(const proto::Message& command, ReplyHandler on_reply) = 0;
  /// Requests the counts of the cluster's messages so far, by sender, recipient and type.
  virtual void request_traffic(std::function<void(const proto::Traffic&)> on_reply) = 0;
  /// Counts what this viewer has received on the frame channel so far.
  virtual MessageCount frames_received() const = 0;

 protected:
  ~ClusterClient() = default;
};

}  // namespace throng::viewer

#pragma once

#include <functional>
#include <string>
#include <vector>

namespace throng::proto {
class ObjectCommand;
class Order;
}  // namespace throng::proto

namespace throng::viewer {

/// Counts of the cluster's messages so far, by sender, recipient and type.
struct MessageCounts {
  struct Flow {
    std::string from, to, type;
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
  };
  struct Service {
    std::string name, process;
  };

  std::vector<Flow> flows;
  std::vector<Service> services;
  /// The frames that this viewer has received on the frame channel.
  Flow frames;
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
  /// The reply to an accepted order has no text.
  virtual void send_order(const proto::Order& order, ReplyHandler on_reply) = 0;
  virtual void send_command(const proto::ObjectCommand& command, ReplyHandler on_reply) = 0;
  virtual void request_message_counts(std::function<void(const MessageCounts&)> on_reply) = 0;

 protected:
  ~ClusterClient() = default;
};

}  // namespace throng::viewer

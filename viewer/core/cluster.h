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
struct Traffic {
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
class Cluster {
 public:
  struct Reply {
    bool is_accepted = false;
    std::string text;
  };
  using Then = std::function<void(const Reply&)>;

  virtual void say(const std::string& sentence, Then then) = 0;
  /// The reply to an accepted order has no text.
  virtual void order(const proto::Order& order, Then then) = 0;
  virtual void command(const proto::ObjectCommand& command, Then then) = 0;
  virtual void ask_for_traffic(std::function<void(const Traffic&)> then) = 0;

 protected:
  ~Cluster() = default;
};

}  // namespace throng::viewer

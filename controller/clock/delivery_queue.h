#pragma once

#include <map>
#include <vector>

#include "controller/monitoring/trace.h"
#include "controller/routing/service_registry.h"

namespace throng::controller {

/// Holds posts and commands until the tick at which they take effect. Posts are ordered by sender,
/// never by time of arrival.
class DeliveryQueue {
 public:
  DeliveryQueue(const ServiceRegistry& registry, Trace& trace)
      : registry_(registry), trace_(trace) {}

  void enqueue(const proto::Post& post) { posts_by_sender_[post.sender()].push_back(post); }
  /// Takes the posts out of a service's result.
  void enqueue(const std::string& sender, proto::GrantDone& result);
  /// Queues an outside command for the tick that it is stamped with.
  void schedule(const proto::Post& command) { commands_.emplace(command.tick(), command); }

  bool has_posts() const { return !posts_by_sender_.empty(); }
  /// Returns the first tick after `tick` that has a command.
  Tick next_command_after(Tick tick) const;
  /// Returns all posts that wait for the next window.
  std::vector<proto::Post> posts() const;

  /// Removes and returns the posts for `tick`, by recipient. A post without a recipient goes back
  /// to its sender as an error. Set-up rounds pass false for `with_commands`.
  std::map<std::string, std::vector<proto::Post>> take_due(Tick tick, bool with_commands);

 private:
  const ServiceRegistry& registry_;
  Trace& trace_;
  /// Queued posts, by sender.
  std::map<std::string, std::vector<proto::Post>> posts_by_sender_;
  std::multimap<Tick, proto::Post> commands_;
};

}  // namespace throng::controller

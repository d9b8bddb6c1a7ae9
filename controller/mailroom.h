#pragma once

#include <map>
#include <vector>

#include "controller/registry.h"
#include "controller/trace.h"

namespace throng::controller {

/// Holds posts and commands until the tick at which they take effect. Their order depends on who
/// sent them, never on when they arrived.
class Mailroom {
 public:
  Mailroom(const Registry& registry, Trace& trace) : registry_(registry), trace_(trace) {}

  void accept(proto::Post post);
  /// A command from outside, for the tick that it is stamped with.
  void schedule(const proto::Post& command) { commands_.emplace(command.tick(), command); }

  bool has_posts() const { return !sent_.empty(); }
  /// The first tick after `tick` that has a command.
  Tick next_command_after(Tick tick) const;
  /// Everything that waits for the next window.
  std::vector<proto::Post> posts() const;

  /// Hands over what takes effect at a tick, by service. A post that nobody takes goes back to its
  /// sender as an error. Commands are left out of the rounds of set-up.
  std::map<std::string, std::vector<proto::Post>> take_due(Tick tick, bool with_commands);

 private:
  const Registry& registry_;
  Trace& trace_;
  /// By sender.
  std::map<std::string, std::vector<proto::Post>> sent_;
  std::multimap<Tick, proto::Post> commands_;
};

}  // namespace throng::controller

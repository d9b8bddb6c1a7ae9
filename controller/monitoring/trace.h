#pragma once

#include <map>
#include <optional>

#include "base/files.h"
#include "base/time.h"
#include "controller/monitoring/event_buffer.h"
#include "proto/cluster.pb.h"

namespace throng::controller {

/// Counts the messages between peers, and sums the time that each service spends per phase. It also
/// passes messages to the EventBuffer, and can write each one as a line of JSON.
class Trace {
 public:
  enum class Kind : std::uint8_t { post, request, reply };

  /// Starts writing to `path`, after truncating the file to `keep` bytes.
  void write_to(const Path& path, std::uint64_t keep);

  void set_tick(Tick tick) { tick_ = tick; }
  /// An empty name stands for a client or an outside command.
  void record(Kind kind, const std::string& from, const std::string& to, const std::string& type,
              const std::string& payload);
  /// Only counts a message. This is for the controller's own messages, which are too many to log.
  void count(const std::string& from, const std::string& to, const std::string& type,
             std::size_t bytes);

  void add_costs(const std::map<std::string, proto::GrantDone>& results, Tick ticks);

  /// Returns the flows and costs. Every service that has costs is initially marked `gone`.
  proto::Traffic traffic() const;
  EventBuffer& event_buffer() { return event_buffer_; }

 private:
  /// The sender, the recipient and the type.
  using FlowKey = std::tuple<std::string, std::string, std::string>;

  std::map<FlowKey, proto::Traffic::Flow, std::less<>> flows_;
  /// Seconds by service and phase. Phases keep the order in which they were first reported.
  std::map<std::string, proto::Traffic::Health> costs_;
  std::uint64_t ticks_run_ = 0;
  EventBuffer event_buffer_;
  std::optional<File> file_;
  Tick tick_ = 0;
};

}  // namespace throng::controller

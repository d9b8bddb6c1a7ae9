#pragma once

#include "clients/json_output.h"
#include "proto/monitoring.pb.h"
#include "proto/transport/connection.h"

namespace throng::clients {

/// Reads the controller's buffer of events and messages, and reports any gaps.
class EventTail {
 public:
  EventTail(proto::Connection& connection, bool wants_events, bool wants_messages);

  /// Starts reading at the current position, or `back` events earlier.
  void begin(std::uint64_t back);
  /// Returns a report for each event, message and gap since the last call.
  std::vector<Json> read();
  bool has_more() const { return has_more_; }
  bool has_ended() const { return has_ended_; }
  /// Tells the controller that a run which has ended need not wait for this reader.
  void leave();

 private:
  proto::Connection& connection_;
  proto::GetBulletin next_;
  std::uint64_t epoch_ = 0;
  bool has_more_ = false;
  bool has_ended_ = false;
};

}  // namespace throng::clients

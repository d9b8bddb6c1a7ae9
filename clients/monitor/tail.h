#pragma once

#include "clients/json_forms.h"
#include "proto/connection.h"
#include "proto/monitoring.pb.h"

namespace throng::clients {

/// Follows the controller's bulletin, and tells of whatever it has missed there.
class Tail {
 public:
  Tail(proto::Connection& connection, bool wants_events, bool wants_messages);

  /// From now on, but for that many earlier events.
  void begin(std::uint64_t back);
  /// A report for each event, message and gap since the last call.
  std::vector<Json> read();
  bool has_more() const { return has_more_; }
  bool has_ended() const { return has_ended_; }
  /// So that a run which has ended does not wait for it.
  void leave();

 private:
  proto::Connection& connection_;
  proto::GetBulletin next_;
  std::uint64_t epoch_ = 0;
  bool has_more_ = false;
  bool has_ended_ = false;
};

}  // namespace throng::clients

#pragma once

#include "proto/message.h"
#include "proto/transport/keys.h"
#include "proto/transport/link_set.h"

namespace throng::proto {

/// Keeps one link to an address, on a socket's I/O thread. It tries again until it is refused.
class Connector {
 public:
  Connector(EventLoop& loop, LinkSet& links, Address address, ErrorHandler on_refused);

 private:
  void connect();
  void retry();
  Error explain(zmtp::Refusal refusal) const;

  EventLoop& loop_;
  LinkSet& links_;
  Address address_;
  ErrorHandler on_refused_;
  EventLoop::Subscription retry_timer_;
};

}  // namespace throng::proto

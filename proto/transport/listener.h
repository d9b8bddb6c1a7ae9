#pragma once

#include <set>

#include "proto/transport/keys.h"
#include "proto/transport/link_set.h"

namespace throng::proto {

/// Accepts the connections to one endpoint, on a socket's I/O thread. With a keyring it admits the
/// holders of its keys, and without one it admits this process's user.
class Listener {
 public:
  /// Each endpoint has its own limits, so that nobody with a key can lock out the cluster's user.
  static constexpr std::size_t max_connections = 1024;
  /// The oldest handshake gives way to a new one, so idle strangers keep nobody out.
  static constexpr std::size_t max_handshakes = 256;

  Listener(EventLoop& loop, LinkSet& links, Descriptor descriptor,
           const std::optional<Keyring>& keyring);

 private:
  void accept_next();
  void start_handshake(Descriptor connection);
  /// Throws zmtp::HandshakeRefused.
  void admit(LinkId id, bool is_known);

  EventLoop& loop_;
  LinkSet& links_;
  WatchedDescriptor descriptor_;
  /// The keys are bytes, not text. The secret key is empty without a keyring.
  std::string secret_key_;
  std::map<std::string, Role, std::less<>> roles_;
  /// Divides the limits if the process cannot have enough descriptors for them.
  std::size_t scarcity_;
  /// Both are in order of age.
  std::set<LinkId> handshakes_, admitted_;
  EventLoop::Subscription retry_timer_;
};

}  // namespace throng::proto

#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "proto/zmtp/wire.h"

namespace throng::proto::zmtp {

/// One end of a security mechanism: the commands of its handshake, and its encryption afterwards.
/// The functions throw ProtocolError.
class Mechanism {
 public:
  struct Step {
    /// The command to send, if any.
    std::string command;
    /// Set when the handshake is complete.
    std::optional<std::string> peer_metadata;
  };

  virtual ~Mechanism() = default;

  virtual std::string greeting() const = 0;
  /// Call this after the greetings. Returns the command to send, if any.
  virtual std::string start(std::string metadata) = 0;
  virtual Step answer(const Command& command) = 0;

  /// Returns the bytes that encryption adds to a frame.
  virtual std::size_t overhead() const { return 0; }
  virtual void encrypt(Frame& /*frame*/) {}
  virtual void decrypt(Frame& /*frame*/) {}
};

/// Throws HandshakeRefused unless the client may connect. Without CURVE, the key is empty.
using Authorizer = std::function<void(std::string_view public_key)>;

/// NULL, which has no keys and no encryption. A client needs no authorizer.
std::unique_ptr<Mechanism> null_mechanism(Authorizer authorize = {});

/// CURVE: https://rfc.zeromq.org/spec/26/. A key is 32 bytes.
std::unique_ptr<Mechanism> curve_server(std::string secret_key, Authorizer authorize);
std::unique_ptr<Mechanism> curve_client(std::string secret_key, std::string server_key);

}  // namespace throng::proto::zmtp

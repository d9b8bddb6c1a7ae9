#pragma once

#include <cstdint>
#include <string>

namespace throng::agentlib {

using Rank = std::uint8_t;

/// The lead rank runs all sequential work, and sends commands to the other ranks.
inline constexpr Rank lead_rank = 0;
inline constexpr std::size_t max_ranks = 255;

/// Message passing between the processes that share a world.
class Ranks {
 public:
  virtual Rank own() const = 0;
  virtual Rank count() const = 0;
  /// Returns without waiting for the receiver.
  virtual void send(Rank to, std::string bytes) = 0;
  /// Blocks until that rank's next message arrives. Messages arrive in the order of sending.
  virtual std::string receive(Rank from) = 0;

 protected:
  ~Ranks() = default;
};

}  // namespace throng::agentlib

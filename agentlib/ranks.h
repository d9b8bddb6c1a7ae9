#pragma once

#include <cstdint>
#include <string>

namespace throng::agentlib {

using Rank = std::uint8_t;

/// It runs whatever happens in order, and tells the others what to do.
inline constexpr Rank lead_rank = 0;
inline constexpr std::size_t most_ranks = 255;

/// The processes that share a world, as one of them sees them.
class Ranks {
 public:
  virtual Rank own() const = 0;
  virtual Rank count() const = 0;
  /// Does not wait for the other to receive it.
  virtual void send(Rank to, std::string bytes) = 0;
  /// Waits for the next of that rank's messages, which come in the order that it sent them.
  virtual std::string receive(Rank from) = 0;

 protected:
  ~Ranks() = default;
};

}  // namespace throng::agentlib

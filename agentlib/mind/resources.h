// Who gets the legs, the hands and the attention.
#pragma once

#include "agentlib/mind/mind.h"

namespace throng::mind {

/// How one mind's resources are shared out just now. It follows from its demons' levels.
class Allotment {
 public:
  /// Stands for the claim from outside, where a demon's position would.
  static constexpr Index outside = no_index - 1;

  struct Bid {
    Index demon = outside;
    float loudness = 0;
    /// The least share that it has got of any need; zero if it does not act.
    float performance = 0;
  };

  struct Grant {
    Index demon = outside;
    Index resource = 0;
    float share = 0;
  };

  /// Resets the resources, has stress limit them, and serves the demons from the loudest down.
  void work_out(const Mind& mind, const Blueprint& blueprint);

  /// By resource, what stress has left.
  std::span<const float> available() const { return available_; }
  /// Of those that are not silent, the loudest first.
  std::span<const Bid> bids() const { return bids_; }
  std::span<const Grant> grants() const { return grants_; }
  /// Of whoever has the legs; null if nobody has.
  const Bid* walker() const { return walker_ ? &bids_[*walker_] : nullptr; }

 private:
  void serve(std::size_t bid, const Shares& needs, float makes_do);

  std::vector<float> available_;
  std::vector<float> left_;
  std::vector<Bid> bids_;
  std::vector<Grant> grants_;
  std::optional<std::size_t> walker_;
};

}  // namespace throng::mind

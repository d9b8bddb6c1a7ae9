// The allocation of a mind's resources, such as legs, hands and attention, to its demons.
#pragma once

#include "agentlib/mind/mind.h"

namespace throng::mind {

/// The current allocation of one mind's resources. It is derived from the demons' levels.
class ResourceAllocation {
 public:
  /// A pseudo demon index that stands for the external claim.
  static constexpr Index external = no_index - 1;

  struct Bid {
    Index demon = external;
    float loudness = 0;
    /// The smallest fraction that was granted of any need. It is zero if the demon does not act.
    float performance = 0;
  };

  struct Grant {
    Index demon = external;
    Index resource = 0;
    float share = 0;
  };

  /// Resets the resources, applies the stress limits, and serves the demons from the loudest down.
  void allocate(const Mind& mind, const Blueprint& blueprint);

  /// The share of each resource that is left after stress.
  std::span<const float> available() const { return available_; }
  /// The bids of the demons above level 0 and of any external claim, the loudest first.
  std::span<const Bid> bids() const { return bids_; }
  std::span<const Grant> grants() const { return grants_; }
  /// The bid that has won the legs, or null.
  const Bid* legs_bid() const { return legs_bid_ ? &bids_[*legs_bid_] : nullptr; }

 private:
  void grant(std::size_t bid, const Shares& needs, float makes_do);

  std::vector<float> available_;
  std::vector<float> left_;
  std::vector<Bid> bids_;
  std::vector<Grant> grants_;
  std::optional<std::size_t> legs_bid_;
};

}  // namespace throng::mind

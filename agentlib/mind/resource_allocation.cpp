#include "agentlib/mind/resource_allocation.h"

namespace throng::mind {

void ResourceAllocation::allocate(const Mind& mind, const Blueprint& blueprint) {
  static const Shares walking{{{.index = legs}, 1.0F}, {{.index = attention}, 0.5F}};
  available_.assign(blueprint.resources.size(), 1);
  bids_.clear();
  grants_.clear();
  legs_bid_.reset();
  if (mind.claim.kind != ExternalClaim::Kind::none)
    bids_.push_back({external, mind.claim.loudness});
  for (Index index = 0; index < mind.demons.size(); ++index) {
    const Demon& demon = blueprint.demons[index];
    const float level = mind.demons[index].level;
    if (level > 0) bids_.push_back({index, level * demon.loudness});
    for (const auto& [resource, share] : demon.limits) {
      if (mind.claim.kind != ExternalClaim::Kind::takeover)
        available_[resource.index] = std::max(available_[resource.index] - level * share, 0.0F);
    }
  }
  // A tie goes to the external claim, then to the holder of the legs, then to the lower index.
  std::ranges::sort(bids_, {}, [&](const Bid& bid) {
    return std::tuple{-bid.loudness, bid.demon != external, bid.demon != mind.legs_demon,
                      bid.demon};
  });

  left_ = available_;
  for (std::size_t bid = 0; bid < bids_.size(); ++bid) {
    const Index demon = bids_[bid].demon;
    if (demon == external) {
      grant(bid, walking, 0);
    } else if (const Index behaviour = mind.demons[demon].behaviour; behaviour != no_index) {
      grant(bid, blueprint.behaviours[behaviour].needs, blueprint.behaviours[behaviour].makes_do);
    }
  }
}

// The legs cannot be shared: the first bid that gets any share of them decides where to go.
void ResourceAllocation::grant(std::size_t bid, const Shares& needs, float makes_do) {
  float performance = 1;
  for (const auto& [resource, share] : needs) {
    if (resource.index == legs && legs_bid_) return;
    performance = std::min(performance, left_[resource.index] / share);
  }
  if (performance < makes_do) return;
  bids_[bid].performance = performance;
  for (const auto& [resource, share] : needs) {
    const float taken = std::min(share, left_[resource.index]);
    left_[resource.index] -= taken;
    grants_.push_back({bids_[bid].demon, resource.index, taken});
    if (resource.index == legs) legs_bid_ = bid;
  }
}

}  // namespace throng::mind

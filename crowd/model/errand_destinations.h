#pragma once

#include <climits>

#include "base/random.h"
#include "city/model/atlas.h"

namespace throng::crowd {

/// Picks the destinations of errands among the compiled city's places.
class ErrandDestinations {
 public:
  explicit ErrandDestinations(const city::Atlas& atlas);

  /// Whether the network has at least two places to walk between.
  bool has_errands(NetworkId network) const { return all_on(network).size() >= 2; }

  /// Picks uniformly among the open places 150 m to 1 km from `from` in a straight line, or failing
  /// that among all on the network. It picks a closed one only if none is open. Requires
  /// `has_errands(network)`.
  PlaceId choose(Vec2 from, NetworkId network, PlaceId other_than, Random& random) const;

 private:
  struct Destination {
    NetworkId network;
    /// The index of the east-west band that contains the place.
    int band = 0;
    float x = 0;
    float y = 0;
    PlaceId place;

    auto operator<=>(const Destination&) const = default;
  };

  using Range = std::span<const Destination>;
  Range between(const Destination& first, const Destination& last) const;
  Range all_on(NetworkId network) const { return between({network, INT_MIN}, {network, INT_MAX}); }

  const city::Atlas& atlas_;
  /// Sorted, for range queries by network, band and x.
  std::vector<Destination> destinations_;
};

}  // namespace throng::crowd

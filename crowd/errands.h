#pragma once

#include "base/random.h"
#include "city/model/atlas.h"

namespace throng::crowd {

/// Chooses where errands lead, among a city's compiled places.
class Errands {
 public:
  explicit Errands(const city::Atlas& atlas);

  /// Whether somebody on that network has at least two places to walk between.
  bool are_possible_on(NetworkId network) const;

  /// A place 150 m to 1 km from `from` in a straight line, each as likely as any other. Where there
  /// is none, any other place on the network, which must be one where errands are possible.
  PlaceId choose(Vec2 from, NetworkId network, PlaceId other_than, Random& random) const;

 private:
  struct Destination {
    NetworkId network;
    /// The east-west band that it lies in.
    int band = 0;
    float x = 0;
    float y = 0;
    PlaceId place;

    auto operator<=>(const Destination&) const = default;
  };

  std::span<const Destination> between(const Destination& first, const Destination& last) const;
  std::span<const Destination> all_on(NetworkId network) const;

  /// Sorted.
  std::vector<Destination> destinations_;
};

}  // namespace throng::crowd

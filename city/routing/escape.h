#pragma once

#include <functional>

#include "city/model/routes/route.h"
#include "city/routing/graph_search.h"

namespace throng::city {

/// Where a flight from one part of the ground can end.
struct EscapeTargets {
  /// In each of eight directions from the danger: the points where safe ground begins, or if no
  /// direction has any, the farthest point.
  std::array<std::vector<Target>, 8> by_direction;
  /// Where safe ground begins within the closed ground that the flight starts on.
  std::array<std::vector<Target>, 8> on_closed_ground;
  /// How far from the danger anybody can get, up to the safe distance.
  float reach = 0;
};

/// Remembers recent results, because many people flee from one danger. Each thread needs its own
/// instance, which must not outlive an update of the navmesh.
class EscapeTargetCache {
 public:
  /// The result is valid until the next call.
  const EscapeTargets& find(const Navmesh& navmesh, const Reachability& reachability,
                            PolygonRef start, const Danger& danger);

 private:
  std::map<std::tuple<const Reachability*, Reachability::Part, float, float, float>, EscapeTargets>
      known_;
};

/// Whether the route ends in safety, without a long way round and without nearing the danger.
bool is_direct_escape(const Route& route, const Danger& danger);

/// Weighs the routes that `search` finds in each direction. The best is short if it reaches safety,
/// and otherwise ends far away. Either way it keeps clear of the danger. Returns nothing if it is
/// best to stay.
std::optional<Route> best_escape(
    Vec2 from, const Danger& danger, const EscapeTargets& targets,
    const std::function<std::optional<Route>(std::span<const Target>)>& search);

}  // namespace throng::city

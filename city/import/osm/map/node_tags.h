#pragma once

// What the tags of a node mean: barriers, entrances, lifts, crossings, signs and signals.

#include <optional>
#include <string>

#include "city/import/osm/map/access.h"

namespace throng::city {

struct NodeProfile {
  /// The ways through the node to which its `access_of` applies. On a bus stop or a shop, access
  /// tags are about that place, and on a crossing they are not about the road.
  enum class Bars : std::uint8_t { nothing, paths, all_ways };

  enum class Leads : std::uint8_t { in, out };

  Bars bars = Bars::nothing;
  /// Set for a gate that is only a way in, or only a way out.
  std::optional<Leads> leads;
  bool is_barrier = false;
  /// People pass one at a time.
  bool is_turnstile = false;
  /// The tagged width of the gap in a barrier or a doorway.
  std::optional<float> clearance;
  /// The barrier is a row of posts, with a gap of that width between each two.
  bool is_row_of_posts = false;
  /// A lift that is out of use is still a lift, but `access_of` admits nobody.
  bool is_lift = false;
  /// Traffic lights control the road's vehicles.
  bool has_lights = false;
  bool gives_way = false;
  /// Whether the sign or signal is for traffic that goes forwards, and for that which goes
  /// backwards, if the map says.
  std::optional<std::array<bool, 2>> faces;
  /// Set if vehicles can turn round here.
  std::optional<float> turning_radius;
};

NodeProfile node_profile_of(const TagReader& tags);

/// What a node or a way says about crossing a road. An unset field is not said.
struct CrossingProfile {
  /// False where crossing is forbidden.
  std::optional<bool> is_crossing;
  std::optional<bool> is_marked;
  std::optional<bool> has_signals;
  bool has_button = false;
};

CrossingProfile crossing_of(const TagReader& tags);

/// Whether people can get through a fence at the node.
bool is_gate(const TagReader& tags);
/// Whether the node is a barrier that people can never pass.
bool is_locked(const TagReader& tags);
/// Whether people may go in there at some time.
bool is_public_entrance(const TagReader& tags);
/// Returns the kind of door object for an entrance, or an empty string if the map gives none.
std::string door_kind_of(const TagReader& tags);

}  // namespace throng::city

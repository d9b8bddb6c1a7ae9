#include "crowd/traffic/network/carriageways.h"

namespace throng::traffic {

std::vector<LinkId> RoadTopology::arms_of(std::uint32_t node) const {
  const city::RoadGraphs& roads = search_.roads();
  const auto far_end = [&](LinkId id) {
    return roads.links[id].from == node ? roads.links[id].to : roads.links[id].from;
  };
  std::vector<LinkId> arms;
  for (const auto& links : {search_.links_from(node), search_.links_into(node)}) {
    for (const LinkId id : links) {
      if (use_.links[id] == 0) continue;
      const auto twin = std::ranges::find(arms, far_end(id), far_end);
      if (twin == arms.end()) {
        arms.push_back(id);
      } else if (use_.links[id] > use_.links[*twin]) {
        *twin = id;
      }
    }
  }
  return arms;
}

std::size_t RoadTopology::motor_arms_of(std::uint32_t node) const {
  return std::ranges::count_if(arms_of(node), [&](LinkId id) {
    return search_.roads().links[id].road_class != city::RoadGraphs::RoadClass::cycleway;
  });
}

TravelModes RoadTopology::turning_modes(LinkId from, LinkId to) const {
  TravelModes all = 0;
  for (const TravelMode mode : city::all_travel_modes) {
    if (has_mode(use_.links[from] & use_.links[to], mode) && search_.may_turn(mode, from, to) &&
        (mode != TravelMode::bus || use_.bus_turns.contains({from, to})))
      all |= mask_of(mode);
  }
  return all;
}

LinkId RoadTopology::continuation_of(LinkId id) const {
  const city::RoadGraphs& roads = search_.roads();
  const city::RoadGraphs::Link& link = roads.links[id];
  if (arms_of(link.to).size() != 2) return {};
  // A map can have two roads over the same nodes.
  const auto is_unique = [&](std::span<const LinkId> links, auto&& is_alike) {
    return std::ranges::count_if(links, [&](LinkId other) {
             return use_.links[other] != 0 && is_alike(roads.links[other]);
           }) == 1;
  };
  if (!is_unique(search_.links_into(link.to),
                 [&](const auto& other) { return other.from == link.from; }) ||
      !is_unique(search_.links_from(link.to),
                 [&](const auto& other) { return other.to != link.from; }))
    return {};
  for (const LinkId next : search_.links_from(link.to)) {
    const city::RoadGraphs::Link& other = roads.links[next];
    if (use_.links[next] == use_.links[id] && turning_modes(id, next) == use_.links[id] &&
        other.level == link.level && other.lanes == link.lanes &&
        other.oncoming_lanes == link.oncoming_lanes)
      return next;
  }
  return {};
}

std::vector<Carriageway> RoadTopology::carriageways() const {
  Table<LinkId, LinkId> continuations;
  std::vector<bool> is_continuation(use_.links.size());
  for (const LinkId id : use_.links.ids()) {
    const LinkId next = use_.links[id] != 0 ? continuation_of(id) : LinkId();
    continuations.add(next);
    if (next) is_continuation[next.value] = true;
  }
  std::vector<Carriageway> ways;
  std::vector<bool> is_taken(use_.links.size());
  // The first pass leaves only closed rings, which the second pass starts at any link.
  for (const bool starts_anywhere : {false, true}) {
    for (const LinkId first : use_.links.ids()) {
      if (use_.links[first] == 0 || is_taken[first.value] ||
          (is_continuation[first.value] && !starts_anywhere))
        continue;
      Carriageway& way = ways.emplace_back(Carriageway{.travel_modes = use_.links[first]});
      for (LinkId id = first; id && !is_taken[id.value]; id = continuations[id]) {
        is_taken[id.value] = true;
        way.links.push_back(id);
        way.has_bus_stop = way.has_bus_stop || use_.bus_stops.contains(id);
      }
    }
  }
  return ways;
}

}  // namespace throng::traffic

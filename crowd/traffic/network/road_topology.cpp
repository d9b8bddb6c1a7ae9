#include "crowd/traffic/network/road_topology.h"

namespace throng::traffic {
namespace {

/// Whether two links can be parts of one carriageway.
bool have_same_layout_and_rules(const city::RoadGraphs::Link& a, const city::RoadGraphs::Link& b) {
  const auto key = [](const city::RoadGraphs::Link& link) {
    return std::tie(link.level, link.lanes, link.oncoming_lanes, link.is_alternating,
                    link.bus_lanes, link.bus_lane_hours, link.access_rules, link.speed_rules);
  };
  return key(a) == key(b) && (a.speed_rules.empty() || a.speed == b.speed);
}

}  // namespace

std::vector<LinkId> RoadTopology::arms_of(std::uint32_t node) const {
  const auto far_end = [&](LinkId id) {
    return roads.links[id].from == node ? roads.links[id].to : roads.links[id].from;
  };
  std::vector<LinkId> arms;
  for (const auto& links : {search.links_from(node), search.links_into(node)}) {
    for (const LinkId id : links) {
      if (use.links[id] == 0) continue;
      const auto twin = std::ranges::find(arms, far_end(id), far_end);
      if (twin == arms.end()) {
        arms.push_back(id);
      } else if (use.links[id] > use.links[*twin]) {
        *twin = id;
      }
    }
  }
  return arms;
}

std::size_t RoadTopology::motor_arms_of(std::uint32_t node) const {
  return std::ranges::count_if(arms_of(node), [&](LinkId id) {
    return roads.links[id].road_class != city::RoadGraphs::RoadClass::cycleway;
  });
}

TravelModes RoadTopology::turning_modes(LinkId from, LinkId to) const {
  TravelModes all = 0;
  for (const TravelMode mode : city::all_travel_modes) {
    if (has_mode(use.links[from] & use.links[to], mode) && search.may_turn(mode, from, to) &&
        (mode != TravelMode::bus || use.bus_turns.contains({from, to})))
      all |= mask_of(mode);
  }
  return all;
}

TravelModes RoadTopology::modes_turning_round(std::uint32_t node) const {
  TravelModes all = 0;
  for (const LinkId from : search.links_into(node)) {
    for (const LinkId to : search.links_from(node)) {
      if (search.is_u_turn(from, to)) all |= turning_modes(from, to);
    }
  }
  return all;
}

LinkId RoadTopology::continuation_of(LinkId id) const {
  const city::RoadGraphs::Link& link = roads.links[id];
  if (arms_of(link.to).size() != 2 || modes_turning_round(link.to) != 0) return {};
  // A map can have two roads over the same nodes.
  const auto is_twin = [&](LinkId other) {
    return use.links[other] != 0 && roads.links[other].from == link.from;
  };
  const auto leads_on = [&](LinkId other) {
    return use.links[other] != 0 && roads.links[other].to != link.from;
  };
  if (std::ranges::count_if(search.links_into(link.to), is_twin) != 1 ||
      std::ranges::count_if(search.links_from(link.to), leads_on) != 1)
    return {};
  for (const LinkId next : search.links_from(link.to)) {
    if (use.links[next] == use.links[id] && turning_modes(id, next) == use.links[id] &&
        have_same_layout_and_rules(link, roads.links[next]) && !search.has_timed_turn_onto(next))
      return next;
  }
  return {};
}

std::vector<Carriageway> RoadTopology::carriageways() const {
  Table<LinkId, LinkId> continuations;
  std::vector<bool> is_continuation(use.links.size());
  for (const LinkId id : use.links.ids()) {
    const LinkId next = use.links[id] != 0 ? continuation_of(id) : LinkId();
    continuations.add(next);
    if (next) is_continuation[next.value] = true;
  }
  std::vector<Carriageway> ways;
  std::vector<bool> is_taken(use.links.size());
  // The first pass leaves only closed rings, which the second pass starts at any link.
  for (const bool starts_anywhere : {false, true}) {
    for (const LinkId first : use.links.ids()) {
      if (use.links[first] == 0 || is_taken[first.value] ||
          (is_continuation[first.value] && !starts_anywhere))
        continue;
      Carriageway& way = ways.emplace_back(Carriageway{.travel_modes = use.links[first]});
      for (LinkId id = first; id && !is_taken[id.value]; id = continuations[id]) {
        is_taken[id.value] = true;
        way.links.push_back(id);
        way.has_bus_stop = way.has_bus_stop || use.bus_stops.contains(id);
      }
    }
  }
  return ways;
}

}  // namespace throng::traffic

#include "city/import/osm/barrier_lines.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "city/import/osm/map/node_tags.h"
#include "city/import/osm/map/way_tags.h"

namespace throng::city {
namespace {

bool stops_somebody(const TagReader& barrier) {
  return std::ranges::any_of(all_travellers,
                             [&](Traveller who) { return !hours_of(barrier, who).is_always(); });
}

void report_dropped(const Tags& barrier, const char* why, MapObject object, ImportReport& report) {
  report.add({TagFinding::Treatment::dropped, "barrier", std::string(barrier["barrier"]), why},
             object);
}

/// The lines at a node.
struct NodeUse {
  const MapLine* way = nullptr;
  /// The number of directions in which ways leave the node.
  int arms = 0;
  bool is_on_barrier = false;
};

std::unordered_map<OsmId, NodeUse> uses_of_nodes(const Map& map) {
  std::unordered_map<OsmId, NodeUse> uses;
  for (const MapLine& line : map.lines) {
    const bool is_way = !TagReader(line.tags).word(".use").empty();
    for (std::size_t i = 0; i < line.nodes.size(); ++i) {
      NodeUse& use = uses[line.nodes[i]];
      use.is_on_barrier |= line.tags.has("barrier");
      if (!is_way) continue;
      use.way = &line;
      use.arms += i == 0 || i + 1 == line.nodes.size() ? 1 : 2;
    }
  }
  return uses;
}

void report_stray_barriers(const Map& map, std::unordered_map<OsmId, NodeUse>& uses,
                           ImportReport& report) {
  for (const MapPoint& point : map.points) {
    const NodeUse& use = uses[point.id];
    if (point.tags.has("barrier") && use.arms == 0 && !use.is_on_barrier &&
        stops_somebody(point.tags))
      report_dropped(point.tags, "it is on no way", MapObject::node(point.id), report);
  }
}

}  // namespace

void attach_barriers(Map& map, ImportReport& report) {
  std::unordered_map<OsmId, NodeUse> uses = uses_of_nodes(map);
  report_stray_barriers(map, uses, report);
  std::map<OsmId, MapPoint> attached;
  for (const MapLine& line : map.lines) {
    if (!line.tags.has("barrier") || line.tags.has("highway")) continue;
    const TagReader tags(line.tags);
    if (!stops_somebody(tags)) continue;
    const bool is_fence = tags.flag(".fence").value_or(false);
    bool meets_a_way = false;
    for (std::size_t i = 0; i < line.nodes.size(); ++i) {
      const NodeUse& use = uses[line.nodes[i]];
      meets_a_way |= use.arms > 0;
      const Tags& own = map.tags_at(line.nodes[i]);
      if (use.arms < 2 || own.has("barrier") || own.has("entrance") ||
          level_of(use.way->tags) != level_of(tags))
        continue;
      if (is_fence) {
        // Such a node is nearly always a gap that has not been tagged.
        report_dropped(line.tags, "it is open where a way is drawn through it",
                       MapObject::way(line.id), report);
        continue;
      }
      MapPoint& point = attached[line.nodes[i]] = {line.nodes[i], line.points[i], own};
      for (const auto& [key, value] : line.tags) {
        if (own[key].empty() && TagTable::stock().is_movement_key(key)) point.tags.set(key, value);
      }
    }
    if (!meets_a_way && !barrier_of(tags))
      report_dropped(line.tags, "it shares no node with a way", MapObject::way(line.id), report);
  }

  std::erase_if(map.points, [&](const MapPoint& point) { return attached.contains(point.id); });
  const auto kept = std::ssize(map.points);
  for (auto& [id, point] : attached) {
    map.points.push_back(std::move(point));
  }
  std::ranges::inplace_merge(map.points, map.points.begin() + kept, {}, &MapPoint::id);
}

}  // namespace throng::city

#include "city/import/osm/tag_report.h"

#include <unordered_set>

#include "city/import/osm/map/tags.h"
#include "city/import/osm/road_network/link_tags.h"

namespace throng::city {
namespace {

void read_node(const TagReader& tags) {
  node_profile_of(tags);
  crossing_of(tags);
  is_gate(tags);
  is_public_entrance(tags);
  door_kind_of(tags);
  level_of(tags);
  for (const Traveller who : all_travellers) {
    hours_of(tags, who);
  }
}

void read_way(const TagReader& tags) {
  links_for(tags, DrivingSide::right);
  // A wheelchair user obeys all that a walker does.
  hours_of(tags, Traveller::wheelchair);
  barrier_of(tags);
  if (tags.word(".use") == "crossing") crossing_of(tags);
}

/// `only_key` leaves out the other findings, for an object that is of no use whatever they say.
void add_findings(const TagReader& tags, MapObject object, ImportReport& report,
                  std::string_view only_key = "") {
  for (TagFinding& finding : tags.findings()) {
    if (only_key.empty() || finding.key == only_key) report.add(std::move(finding), object);
  }
}

}  // namespace

MapObject object_of(const MapArea& area) {
  return area.tags.is("type", {"multipolygon"}) ? MapObject::relation(area.id)
                                                : MapObject::way(area.id);
}

void report_tags(const Map& map, ImportReport& report) {
  std::unordered_set<OsmId> on_ways;
  for (const MapLine& line : map.lines) {
    const TagReader tags(line.tags);
    const MapObject way = MapObject::way(line.id);
    if (!tags.word(".use").empty()) {
      on_ways.insert(line.nodes.begin(), line.nodes.end());
      read_way(tags);
      add_findings(tags, way, report);
    } else if (line.tags.has("barrier")) {
      read_node(tags);
      barrier_of(tags);
      add_findings(tags, way, report);
    } else if (line.tags.has("highway")) {
      add_findings(tags, way, report, "highway");
    }
  }
  for (const MapArea& area : map.areas) {
    if (area.tags.has("building")) continue;
    const TagReader tags(area.tags);
    const MapObject object = object_of(area);
    if (!tags.word(".area").empty()) {
      hours_of(tags, Traveller::walker);
      level_of(tags);
      if (area.tags.has("barrier")) barrier_of(tags);
      add_findings(tags, object, report);
    } else if (area.tags.has("highway")) {
      add_findings(tags, object, report, "highway");
    }
  }
  for (const MapPoint& point : map.points) {
    const Tags& own = point.tags;
    const MapObject node = MapObject::node(point.id);
    if (on_ways.contains(point.id) || !own["barrier"].empty() || !own["entrance"].empty()) {
      const TagReader tags(own);
      read_node(tags);
      add_findings(tags, node, report);
    } else if (own.is("wheelchair", {"no"})) {
      add_findings(own, node, report, "wheelchair");
    }
  }
  for (const MapRelation& relation : map.relations) {
    if (!is_turn_restriction(relation.tags)) continue;
    const TagReader tags(relation.tags);
    for (const auto& [travel_mode, who] : road_users) {
      restriction_for(tags, who);
    }
    add_findings(tags, MapObject::relation(relation.id), report);
  }
}

}  // namespace throng::city

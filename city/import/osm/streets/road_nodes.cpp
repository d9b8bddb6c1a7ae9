#include "city/import/osm/streets/road_nodes.h"

#include "base/geometry_3d.h"

namespace throng::city {

std::optional<RoadSpot> RoadRun::spot_at(float metres) const {
  for (const Arm& arm : arms) {
    const Segment piece = arm.line();
    if (metres <= piece.length()) return RoadSpot{arm, piece.at(metres / piece.length())};
    metres -= piece.length();
  }
  return std::nullopt;
}

Line RoadRun::line(float metres) const {
  Line points{arms.front().line().from};
  for (const Arm& arm : arms) {
    const Segment piece = arm.line();
    points.push_back(piece.at(std::min(metres / piece.length(), 1.0F)));
    metres -= piece.length();
    if (metres <= 0) break;
  }
  return points;
}

bool RoadNode::is_on(Level level) const {
  return std::ranges::count(arms, level, &Arm::level) > 0 ||
         std::ranges::count(minor_arms, level, &Arm::level) > 0;
}

float RoadNode::radius() const {
  float widest = 0;
  for (const Arm& arm : arms) {
    widest = std::max(widest, arm.piece->section.half_width);
  }
  return widest;
}

float turn_between(Vec2 from, Vec2 to) {
  const float turn = degrees_of(to) - degrees_of(from);
  return turn < 0 ? turn + 360 : turn;
}

RoadNodes::RoadNodes(const Map& map, std::span<const Road> roads) {
  for (const Road& road : roads) {
    for (const RoadPiece& piece : road) {
      for (const Arm arm : {Arm{&piece, true}, Arm{&piece, false}}) {
        const OsmId id = arm.reversed().far_node();
        if (id == 0) continue;
        if (!nodes_.contains(id)) {
          const TagReader tags(map.tags_at(id));
          nodes_[id] = {arm.line().from, node_profile_of(tags), crossing_of(tags)};
        }
        RoadNode& node = nodes_[id];
        const bool is_street = !piece.way->is_minor() || node.profile.has_lights;
        (is_street ? node.arms : node.minor_arms).push_back(arm);
      }
    }
  }
  for (auto& [id, node] : nodes_) {
    if (node.arms.empty() && node.crossing.has_signals == true) node.arms.swap(node.minor_arms);
    std::ranges::stable_sort(node.arms, {}, [](Arm arm) { return degrees_of(arm.direction()); });
  }
}

const RoadNode* RoadNodes::find(OsmId id) const {
  const auto found = nodes_.find(id);
  return found == nodes_.end() ? nullptr : &found->second;
}

const RoadNode* RoadNodes::junction_ending(const RoadRun& run) const {
  const RoadNode* end = find(run.arms.back().far_node());
  return end != nullptr && end->is_junction() ? end : nullptr;
}

RoadRun RoadNodes::follow(Arm first, float metres) const {
  RoadRun run;
  for (std::optional<Arm> arm = first; arm; arm = next(*arm)) {
    if (!run.arms.empty() && (run.length >= metres || arm == first)) break;
    run.arms.push_back(*arm);
    run.length += arm->piece->centre.length();
  }
  return run;
}

std::optional<Arm> RoadNodes::next(Arm arm) const {
  // The pieces of a road lie side by side in memory, and its two ends are nodes.
  if (arm.far_node() == 0) return Arm{arm.piece + (arm.is_forward ? 1 : -1), arm.is_forward};
  const RoadNode& node = nodes_.at(arm.far_node());
  std::vector<Arm> onward = node.arms;
  if (std::ranges::count(onward, arm.reversed()) == 0)
    onward.insert(onward.end(), node.minor_arms.begin(), node.minor_arms.end());
  std::erase(onward, arm.reversed());
  return onward.size() == 1 ? std::optional(onward.front()) : std::nullopt;
}

}  // namespace throng::city

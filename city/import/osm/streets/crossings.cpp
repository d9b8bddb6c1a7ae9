#include "city/import/osm/streets/crossings.h"

#include <set>

#include "base/geometry_3d.h"
#include "base/region/region.h"
#include "city/import/osm/streets/crossing_fitter.h"

namespace throng::city {
namespace {

/// From the edge of a junction to the middle of a crossing over one of its arms.
constexpr float corner_offset = 2.5F;

/// A way that leaves a node, and is not one of its streets.
struct Branch {
  const Way* way = nullptr;
  Vec2 direction;
};

std::map<OsmId, std::vector<Branch>> branches_of(std::span<const Way> ways,
                                                 const RoadNodes& nodes) {
  std::map<OsmId, std::vector<Branch>> branches;
  for (const Way& way : ways) {
    if (way.is_road() && !way.is_minor()) continue;
    const MapLine& line = *way.line;
    for (std::size_t at = 0; at < line.nodes.size(); ++at) {
      for (const std::size_t next : {at - 1, at + 1}) {
        if (next < line.nodes.size() && nodes.find(line.nodes[at]) != nullptr)
          branches[line.nodes[at]].push_back({&way, unit(line.points[next] - line.points[at])});
      }
    }
  }
  return branches;
}

/// The ground between one street of a node and the next one anticlockwise. In the middle of a
/// street, the two corners are its two sides.
struct Corner {
  /// The corner lies on side `n` of arm `n`: left of the first, and right of the second.
  std::array<Arm, 2> arms;
  std::vector<const Way*> branches;

  float degrees() const {
    return arms[0] == arms[1] ? 360 : turn_between(arms[0].direction(), arms[1].direction());
  }
  bool has(Sidewalk kind) const {
    return (!arms[0].is_shared() && arms[0].sidewalk(0) == kind) ||
           (!arms[1].is_shared() && arms[1].sidewalk(1) == kind);
  }
  /// Whether people arrive at the kerb here. A mapped sidewalk may pass at some distance.
  bool is_walked() const {
    return has(Sidewalk::generated) || arms[0].is_shared() || arms[1].is_shared() ||
           !branches.empty();
  }
  bool has_branch(auto&& is_wanted) const { return std::ranges::any_of(branches, is_wanted); }

  Region sector() const {
    constexpr float radius = 80;
    constexpr int steps = 8;
    const Vec2 centre = arms[0].line().from;
    if (arms[0] == arms[1]) return Region(Shape::disc(centre, radius));
    Ring ring{centre};
    for (int step = 0; step <= steps; ++step) {
      const float turn = degrees() * static_cast<float>(step) / steps;
      ring.push_back(centre + direction_of(degrees_of(arms[0].direction()) + turn) * radius);
    }
    return Region(Shape{{ring}});
  }
};

class CrossingPlanner {
 public:
  CrossingPlanner(std::span<const Way> ways, std::span<const Road> roads, const RoadNodes& nodes,
                  const StreetBounds& bounds, CityDraft& draft)
      : ways_(ways),
        roads_(roads),
        nodes_(nodes),
        bounds_(bounds),
        draft_(draft),
        fitter_(roads, bounds),
        branches_(branches_of(ways, nodes)) {}

  /// What the map shows comes first, because a crossing makes a guess nearby needless.
  InferredCrossings plan(const Map& map) && {
    for (const auto step : {&CrossingPlanner::note_mapped, &CrossingPlanner::cross_if_tagged,
                            &CrossingPlanner::cross_if_needed, &CrossingPlanner::cross_arms}) {
      for (const auto& entry : nodes_.all()) {
        const RoadNode& node = entry.second;
        draft_.try_import([&] { (this->*step)(node, corners_of(entry.first, node.arms)); });
      }
    }
    for (const MapPoint& point : map.points) {
      if (object_kind(point.tags) == "bus_stop")
        draft_.try_import([&] { serve_stop({point.position, level_of(point.tags)}); });
    }
    serve_houses();
    divide_long_roads();
    return std::move(result_);
  }

 private:
  using Corners = std::vector<Corner>;

  /// Returns none at a node that has no carriageway to cross.
  Corners corners_of(OsmId id, std::span<const Arm> arms) const {
    Corners corners;
    if (std::ranges::all_of(arms, &Arm::is_shared)) return corners;
    const auto branches = branches_.find(id);
    for (std::size_t index = 0; index < arms.size(); ++index) {
      Corner corner{{arms[index], arms[(index + 1) % arms.size()]}};
      for (std::size_t n = 0; branches != branches_.end() && n < branches->second.size(); ++n) {
        const auto [way, direction] = branches->second[n];
        if (turn_between(arms[index].direction(), direction) < corner.degrees())
          corner.branches.push_back(way);
      }
      corners.push_back(std::move(corner));
    }
    return corners;
  }

  static bool is_in_street(const RoadNode& node, const Corners& corners) {
    return !corners.empty() && corners.size() <= 2 && !node.forbids_crossing();
  }

  /// Where a mapped footway runs through, no crossing is inferred.
  void note_mapped(const RoadNode& node, const Corners& corners) {
    const auto has_footway = [](const Corner& corner) {
      return corner.has_branch([&](const Way* way) {
        return way->profile.use != WayUse::shared && way->level == corner.arms[0].level();
      });
    };
    if (!is_in_street(node, corners) || corners.size() < 2 ||
        !std::ranges::all_of(corners, has_footway))
      return;
    for (const Arm& arm : corners.front().arms) {
      crossed_[arm.piece].push_back(arm.line().from);
    }
  }

  void cross_if_tagged(const RoadNode& node, const Corners& corners) {
    if (is_in_street(node, corners) && node.crossing.is_crossing &&
        std::ranges::any_of(corners, has_ground))
      cross_at_node(node, corners, node.crossing);
  }

  static bool has_ground(const Corner& corner) {
    return corner.is_walked() || corner.has(Sidewalk::mapped) || corner.has(Sidewalk::displaced);
  }

  void cross_if_needed(const RoadNode& node, const Corners& corners) {
    for (const Corner& corner : corners) {
      // The sidewalks of two ways do not meet by themselves on the outside of a bend.
      constexpr float straight = 190;
      const auto& [first, second] = corner.arms;
      if (corner.degrees() > straight && first.piece->way != second.piece->way &&
          first.sidewalk(0) == Sidewalk::generated && second.sidewalk(1) == Sidewalk::generated &&
          !first.piece->section.has_both_generated())
        add_landing(corner, 0, 0);
    }
    if (!is_in_street(node, corners) || !std::ranges::all_of(corners, has_ground)) return;
    const bool is_road_end = corners.size() == 1;
    const auto needs_crossing = [&](const Corner& corner) {
      if (is_road_end && corner.branches.empty()) return false;
      const bool is_cut_off = is_road_end && !corner.arms[0].piece->section.has_both_generated();
      const auto is_path = [&](const Way* way) { return is_cut_off || !way->is_minor(); };
      return corner.has_branch(is_path) || corner.arms[0].piece->way->profile.use != WayUse::road ||
             (corner.is_walked() && corner.has(Sidewalk::none));
    };
    const auto has_lane = [](const Corner& corner) {
      return corner.has_branch(
          [](const Way* way) { return way->profile.rank != WayProfile::Rank::driveway; });
    };
    if (std::ranges::any_of(corners, needs_crossing) || std::ranges::all_of(corners, has_lane))
      cross_at_node(node, corners, {});
  }

  void cross_at_node(const RoadNode& node, const Corners& corners, const CrossingProfile& tags) {
    constexpr float same_crossing = 4;
    constexpr float sharp_bend = 135;
    const std::array<Arm, 2>& arms = corners.front().arms;
    const Arm arm = std::ranges::min(
        arms, {}, [](Arm one) { return std::pair{one.is_shared(), std::abs(one.level())}; });
    // The end of a bridge has no ground of the other level beside it, and at a sharp bend a
    // crossing would run along the other arm.
    float inset = arms[0].level() == arms[1].level() ? 0 : crossing_half_width;
    if (std::ranges::min(corners, {}, &Corner::degrees).degrees() < sharp_bend)
      inset = node.radius() + corner_offset;
    const float near = tags.is_crossing ? crossing_half_width : same_crossing;
    if (std::ranges::none_of(arms,
                             [&](Arm one) { return crossing_along(one, near).has_value(); })) {
      const auto spot = nodes_.follow(arm, inset).spot_at(inset);
      if (!add_crossing(spot.value_or(RoadSpot{arm, node.point}), tags)) return;
    }
    for (const Corner& corner : corners) {
      for (std::size_t side = 0; side < 2; ++side) {
        if (corner.arms[side].sidewalk(side) == Sidewalk::none)
          add_landing(corner, side, corner.arms[side] == arm ? inset : 0);
      }
    }
  }

  /// Crosses each arm of a junction that has people on both sides of it.
  void cross_arms(const RoadNode& node, const Corners& corners) {
    constexpr float same_crossing = 12;
    if (corners.size() <= 2 || node.forbids_crossing()) return;
    const float wanted = node.radius() + corner_offset;
    std::vector<RoadRun> runs;
    for (const Corner& corner : corners) {
      runs.push_back(nodes_.follow(corner.arms[0], wanted + same_crossing));
    }
    const auto is_forbidden = [&](const RoadRun& run) {
      return is_forbidden_along(run, wanted + same_crossing);
    };
    const auto before = [&](std::size_t index) -> const Corner& {
      return corners[(index + corners.size() - 1) % corners.size()];
    };

    // People must pass a corner that has no sidewalk if both ways round the junction are broken.
    std::ptrdiff_t breaks = std::ranges::count_if(runs, is_forbidden);
    for (std::size_t index = 0; index < corners.size(); ++index) {
      breaks += corners[index].is_walked() && !before(index).is_walked() ? 1 : 0;
    }
    const bool passes_all =
        breaks > 1 && std::ranges::count_if(corners, &Corner::is_walked) > 1 &&
        std::ranges::none_of(corners, [](const Corner& one) { return one.has(Sidewalk::mapped); });

    for (std::size_t index = 0; index < corners.size(); ++index) {
      const Arm arm = corners[index].arms[0];
      const auto spot = runs[index].spot_at(wanted);
      const std::array beside{&corners[index], &before(index)};
      auto crossed_at = crossing_along(arm, wanted + same_crossing);
      const auto is_reached = [&](std::size_t side) {
        return spot->arm.sidewalk(side) != Sidewalk::none || beside[side]->is_walked() ||
               passes_all;
      };
      if (!crossed_at && spot && !is_forbidden(runs[index]) && is_reached(0) && is_reached(1) &&
          add_crossing(*spot))
        crossed_at = wanted;
      for (std::size_t side = 0; side < 2 && crossed_at; ++side) {
        if (arm.sidewalk(side) == Sidewalk::none) add_landing(*beside[side], side, *crossed_at);
      }
    }
  }

  /// A stop on the side of a street that has no sidewalk gets a pad, with a crossing at one end.
  void serve_stop(Position stop) {
    constexpr float half_length = 4;
    const RoadPiece* piece = fitter_.carriageways().beside(stop);
    if (piece == nullptr) return;
    const Vec2 middle = piece->centre.nearest_to(stop.point);
    const std::size_t side = dot(stop.point - middle, piece->towards(0)) > 0 ? 0 : 1;
    const auto& sidewalks = piece->section.sidewalks;
    if (sidewalks[side] != Sidewalk::none || sidewalks[1 - side] == Sidewalk::none) return;
    const Vec2 along = piece->centre.direction() * half_length;
    const Vec2 pad =
        middle + piece->towards(side) * (piece->section.half_width + landing_width / 2);
    if (!add_crossing({{piece}, piece->centre.nearest_to(middle - along)})) return;
    result_.crossings.back().bare_ends.push_back(pad);
    const Region ground = Region::along(std::array{pad - along, pad + along}, landing_width / 2);
    result_.landings.push_back({piece->way, ground.shape()});
  }

  /// Those who live on the side of a street that has no sidewalk cross it at their door.
  void serve_houses() {
    constexpr float max_setback = 25;
    constexpr float spacing = 20;
    const SegmentIndex walkways = index_ways(
        ways_, ground_level, {WayUse::footway, WayUse::sidewalk, WayUse::steps, WayUse::shared});
    const SegmentIndex streets = index_ways(ways_, ground_level, {WayUse::road});
    for (const RoadPiece* piece : fitter_.carriageways().pieces()) {
      const auto& [left, right] = piece->section.sidewalks;
      if (piece->way->level != ground_level ||
          (left == Sidewalk::none) == (right == Sidewalk::none))
        continue;
      const Vec2 middle = piece->centre.at(0.5F);
      const Vec2 kerb =
          middle + piece->towards(left == Sidewalk::none ? 0 : 1) * piece->section.half_width;
      const auto is_open_from = [&](Vec2 from) {
        return [&, from](Vec2 to) {
          return !streets.crosses({from, to}) && !bounds_.barriers.crosses({from, to});
        };
      };
      const auto house = bounds_.building_walls.nearest(kerb, max_setback, is_open_from(kerb));
      const bool is_abreast = house && std::abs(dot(*house - middle, piece->centre.direction())) <=
                                           piece->centre.length() / 2;
      if (is_abreast && !walkways.nearest(*house, distance(*house, kerb) + 1, is_open_from(*house)))
        guess_mid_block({piece}, spacing);
    }
  }

  void divide_long_roads() {
    std::set<const RoadPiece*> done;
    const auto start_at = [&](Arm first) {
      if (done.contains(first.piece) || first.piece->way->is_minor()) return;
      RoadRun uncrossed;
      for (const Arm& arm : nodes_.follow(first, infinity).arms) {
        done.insert(arm.piece);
        if (arm.is_shared() || crossed_.contains(arm.piece)) {
          divide(std::exchange(uncrossed, {}));
        } else {
          uncrossed.arms.push_back(arm);
          uncrossed.length += arm.piece->centre.length();
        }
      }
      divide(uncrossed);
    };
    for (const auto& [id, node] : nodes_.all()) {
      if (node.arms.size() != 2) std::ranges::for_each(node.arms, start_at);
    }
    for (const Road& ring_road : roads_) {
      start_at({&ring_road.front()});
    }
  }

  void divide(const RoadRun& run) {
    if (run.arms.empty()) return;
    const WayProfile::Rank rank = run.arms.front().piece->way->profile.rank;
    const float max_length = rank == WayProfile::Rank::main_road ? 500 : 250;
    if (run.length <= max_length) return;
    const float spacing = run.length / std::ceil(2 * run.length / max_length);
    float since = 0;
    float remaining = run.length;
    for (const Arm& arm : run.arms) {
      since += arm.piece->centre.length();
      remaining -= arm.piece->centre.length();
      const bool has_sidewalks =
          arm.sidewalk(0) != Sidewalk::none && arm.sidewalk(1) != Sidewalk::none;
      if (since >= spacing && remaining > spacing / 2 && has_sidewalks &&
          arm.level() == ground_level && guess_mid_block(arm, spacing / 4))
        since = 0;
    }
  }

  /// Crosses the middle of a piece, unless a crossing or a ban on one lies within `spacing`.
  bool guess_mid_block(Arm arm, float spacing) {
    const float reach = spacing + arm.piece->centre.length() / 2;
    for (const Arm way : {arm, arm.reversed()}) {
      if (crossing_along(way, reach) || is_forbidden_along(nodes_.follow(way, reach), reach))
        return false;
    }
    const Vec2 middle = arm.piece->centre.at(0.5F);
    const auto across = fitter_.across(*arm.piece, middle);
    return across && !bounds_.block(*across, arm.level()) && add_crossing({arm, middle});
  }

  bool is_forbidden_along(const RoadRun& run, float metres) const {
    return std::ranges::any_of(run.arms, [&](Arm arm) {
      metres -= arm.piece->centre.length();
      const RoadNode* node = nodes_.find(arm.far_node());
      return metres >= 0 && node != nullptr && !node->is_junction() && node->forbids_crossing();
    });
  }

  /// Returns the distance to the first crossing on the road that begins with `first`.
  std::optional<float> crossing_along(Arm first, float limit) const {
    float passed = 0;
    for (const Arm& arm : nodes_.follow(first, limit).arms) {
      float nearest = infinity;
      if (const auto found = crossed_.find(arm.piece); found != crossed_.end()) {
        for (const Vec2 point : found->second) {
          nearest = std::min(nearest, passed + distance(arm.line().from, point));
        }
      }
      if (nearest <= limit) return nearest;
      passed += arm.piece->centre.length();
    }
    return std::nullopt;
  }

  /// `tags` is empty for a guess.
  bool add_crossing(const RoadSpot& spot, const CrossingProfile& tags = {}) {
    const RoadPiece& piece = *spot.arm.piece;
    const auto across = spot.arm.is_shared() ? std::nullopt : fitter_.across(piece, spot.point);
    if (!across) return false;
    const auto crossed = fitter_.carriageways().crossed_by(*across, piece.way->level);
    const auto is_closed_main_road = [&](const auto& entry) {
      const WayProfile& other = entry.first->way->profile;
      return other.rank == WayProfile::Rank::main_road && !other.has_sidewalk[0] &&
             !other.has_sidewalk[1] && distance(entry.second, spot.point) > 1;
    };
    // A guess about one road does not extend over a main road beside it that nobody walks along.
    if (!tags.is_crossing && std::ranges::any_of(crossed, is_closed_main_road)) return false;
    Line bare_ends;
    if (piece.section.sidewalks[0] == Sidewalk::none) bare_ends.push_back(across->from);
    if (piece.section.sidewalks[1] == Sidewalk::none) bare_ends.push_back(across->to);
    const bool is_marked = tags.is_marked.value_or(tags.is_crossing.has_value());
    result_.crossings.push_back({piece.way, *across, is_marked, std::move(bare_ends)});
    for (const auto& [other, point] : crossed) {
      crossed_[other].push_back(point);
    }
    return true;
  }

  /// Paves a corner along one of its arms, from the node to a crossing that many metres away.
  void add_landing(const Corner& corner, std::size_t side, float metres) {
    constexpr float min_degrees = 5;
    const Arm arm = corner.arms[side];
    if (arm.is_shared() || corner.degrees() < min_degrees) return;
    const CrossSection& section = arm.piece->section;
    const float width = section.sidewalk_widths[arm.side_of_piece(side)];
    const Region band = Region::along(nodes_.follow(arm, metres).line(metres),
                                      section.half_width + (width > 0 ? width : landing_width));
    result_.landings.push_back({arm.piece->way, (band & corner.sector()).shape()});
  }

  std::span<const Way> ways_;
  std::span<const Road> roads_;
  const RoadNodes& nodes_;
  const StreetBounds& bounds_;
  CityDraft& draft_;
  CrossingFitter fitter_;
  std::map<OsmId, std::vector<Branch>> branches_;
  /// The points at which each piece is crossed. It is only looked up, so addresses set no order.
  std::map<const RoadPiece*, std::vector<Vec2>> crossed_;
  InferredCrossings result_;
};

}  // namespace

InferredCrossings infer_crossings(const Map& map, std::span<const Way> ways,
                                  std::span<const Road> roads, const RoadNodes& nodes,
                                  const StreetBounds& bounds, CityDraft& draft) {
  return CrossingPlanner(ways, roads, nodes, bounds, draft).plan(map);
}

}  // namespace throng::city

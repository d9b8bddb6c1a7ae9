#include "city/import/osm/streets/signals.h"

#include <set>

#include "base/geometry_3d.h"
#include "city/import/osm/streets/signal_timing.h"

namespace throng::city {
namespace {

/// A signal governs a crosswalk or a junction up to this many metres ahead.
constexpr float signal_reach = 30;
/// From the edge of a junction, or the middle of a crosswalk, to a stop line.
constexpr float stop_line_offset = 3;

double round_to_decimetre(float metres) {
  return std::round(metres * 10.0) / 10;
}

/// A place on a road where vehicles may have to stop: a crosswalk or a stop line.
struct Halt {
  const RoadPiece* piece = nullptr;
  OrientedBox area;
  std::optional<bool> has_light;
  bool is_crosswalk = false;
  bool has_button = false;
  /// The direction of the traffic that must obey, or zero for both.
  Vec2 heading;

  bool is_lit() const { return has_light.value_or(false); }
  bool stops(Vec2 traffic) const { return is_lit() && dot(heading, traffic) >= 0; }

  Prop light() const {
    return {Prop::Role::smart_object,
            "traffic_light",
            std::string(piece->way->line->tags["name"]),
            {area.centre, piece->way->level},
            degrees_of(area.axis),
            {{"length", round_to_decimetre(2 * area.half_size.x)},
             {"width", round_to_decimetre(2 * area.half_size.y)},
             {"button", has_button ? 1 : 0},
             {"crossing", is_crosswalk ? 1 : 0}}};
  }
};

/// A halt as it is met on the way along a road.
struct HaltAhead {
  std::size_t halt = 0;
  float metres = 0;
  /// The direction of the way along the road, at the halt.
  Vec2 direction;
};

class SignalPlacer {
 public:
  SignalPlacer(const RoadNodes& nodes, std::span<const Crosswalk> crosswalks) : nodes_(nodes) {
    for (const Crosswalk& one : crosswalks) {
      add({one.piece, one.area(), one.has_signals, true, one.has_button});
    }
  }

  /// Places the lights of a signal that is in the middle of a road. Returns false if it has no
  /// traffic.
  bool control_road(const RoadNode& node) {
    constexpr float same_place = 3;
    std::vector<Arm> onward = controlled_from(node);
    const bool has_traffic = !onward.empty();
    const float behind =
        node.profile.faces || node.crossing.is_crossing == true ? same_place : signal_reach / 2;
    std::erase_if(onward, [&](Arm arm) {
      const Arm back = node.arms.front() == arm ? node.arms.back() : node.arms.front();
      const float ahead = node.crossing.is_crossing == true ? same_place : signal_reach;
      return is_stopped_along(arm, ahead, 1) || is_stopped_along(back, behind, -1);
    });
    if (onward.size() == 2) add_stop_line({onward.front(), node.point}, {});
    if (onward.size() == 1)
      add_stop_line(spot_before_junction(onward.front(), node), onward.front().direction());
    return has_traffic;
  }

  /// Stops the traffic that enters a junction, with all others that leave no room for a stop line
  /// between. Returns false if none enters. The end of a road is a junction that the map cuts off.
  bool control_junction(const RoadNode& first) {
    bool has_traffic = false;
    std::vector<const RoadNode*> parts{&first};
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const float wanted = parts[part]->radius() + stop_line_offset;
      for (const Arm& arm : parts[part]->arms) {
        const RoadRun run = nodes_.follow(arm, signal_reach);
        const RoadNode* next = nodes_.junction_ending(run);
        const bool has_room = next == nullptr || run.length > wanted + next->radius();
        if (!has_room && std::ranges::count(parts, next) == 0) parts.push_back(next);
        if (!arm.reversed().is_driven()) continue;
        has_traffic = true;
        const bool is_inside =
            next != nullptr && run.length < signal_reach && next->profile.has_lights;
        if (has_room && !is_inside) control_entry(run, wanted);
      }
    }
    return has_traffic;
  }

  bool has_light_near(Vec2 point) const {
    return std::ranges::any_of(halts_, [&](const Halt& halt) {
      return halt.is_lit() && distance(halt.area.centre, point) < signal_reach / 2;
    });
  }

  void add_to(City& city) const {
    std::vector<Prop> lights;
    std::map<std::size_t, std::size_t> light_of_halt;
    for (std::size_t index = 0; index < halts_.size(); ++index) {
      const Halt& halt = halts_[index];
      if (!halt.is_crosswalk)
        city.roads.stop_lines.push_back({halt.area, halt.piece->way->level, halt.heading});
      if (!halt.is_lit()) continue;
      light_of_halt[index] = lights.size();
      lights.push_back(halt.light());
    }
    time_signals(lights, lights_by_junction(light_of_halt));
    std::ranges::move(lights, std::back_inserter(city.props));
  }

 private:
  void add(const Halt& halt) {
    on_piece_[halt.piece].push_back(halts_.size());
    halts_.push_back(halt);
  }

  void add_stop_line(const RoadSpot& spot, Vec2 heading) {
    constexpr float half_thickness = 0.5F;
    constexpr float same_line = 2;
    for (const Arm arm : {spot.arm, spot.arm.reversed()}) {
      for (const HaltAhead& ahead : halts_along(arm, arm.piece->centre.length() + same_line)) {
        Halt& other = halts_[ahead.halt];
        if (!other.is_lit() || distance(other.area.centre, spot.point) > same_line) continue;
        if (dot(other.heading, heading) <= 0) other.heading = {};
        return;
      }
    }
    const RoadPiece& piece = *spot.arm.piece;
    add({.piece = &piece,
         .area = {spot.point, piece.towards(0), {piece.section.half_width, half_thickness}},
         .has_light = true,
         .heading = heading});
  }

  /// Returns the arms by which the controlled traffic leaves a signal's node. A signal that names
  /// no direction is for the traffic towards a nearby junction, or else for all.
  std::vector<Arm> controlled_from(const RoadNode& node) const {
    std::vector<Arm> onward = node.arms;
    const auto& faces = node.profile.faces;
    // Where two ways are drawn against each other, the first decides.
    const Arm first = node.arms.front();
    std::erase_if(onward, [&](Arm arm) {
      const bool is_forward = (arm == first) == first.is_forward;
      return !arm.is_driven() || (faces && !(*faces)[is_forward ? 0 : 1]);
    });
    if (onward.size() < 2 || faces || node.crossing.is_crossing == true) return onward;
    const auto to_junction = [&](Arm arm) {
      const RoadRun run = nodes_.follow(arm, signal_reach);
      return nodes_.junction_ending(run) != nullptr ? run.length : infinity;
    };
    const Arm nearer = std::ranges::min(onward, {}, to_junction);
    return to_junction(nearer) < signal_reach ? std::vector{nearer} : onward;
  }

  /// A stop line is moved back from a signal that is mapped inside the junction ahead.
  RoadSpot spot_before_junction(Arm onward, const RoadNode& node) const {
    const RoadRun run = nodes_.follow(onward, signal_reach);
    const RoadNode* junction = nodes_.junction_ending(run);
    const RoadSpot at_node{onward, node.point};
    if (junction == nullptr || run.length > junction->radius() + stop_line_offset) return at_node;
    const float wanted = junction->radius() + stop_line_offset;
    return nodes_.follow(run.arms.back().reversed(), wanted).spot_at(wanted).value_or(at_node);
  }

  void control_entry(const RoadRun& run, float wanted) {
    if (is_stopped_along(run.arms.front(), signal_reach, -1)) return;
    // The line lies before any crosswalk at the junction, so that a queue does not stand on that.
    for (const HaltAhead& ahead : halts_along(run.arms.front(), signal_reach / 2)) {
      wanted = std::max(wanted, ahead.metres + stop_line_offset);
    }
    const RoadSpot spot =
        run.spot_at(wanted).value_or(RoadSpot{run.arms.back(), run.arms.back().line().at(0.5F)});
    add_stop_line(spot, -spot.arm.direction());
  }

  /// Whether a light within `limit` stops the traffic along the arm, or against it if `sense` is
  /// -1. The first crosswalk that may have a light is given one.
  bool is_stopped_along(Arm first, float limit, float sense) {
    const std::vector<HaltAhead> halts = halts_along(first, limit);
    const auto stops = [&](const HaltAhead& ahead) {
      return halts_[ahead.halt].stops(ahead.direction * sense);
    };
    if (std::ranges::any_of(halts, stops)) return true;
    const auto unlit = std::ranges::find_if(halts, [&](const HaltAhead& ahead) {
      return !halts_[ahead.halt].has_light && ahead.metres < signal_reach * 2 / 3;
    });
    if (unlit != halts.end()) halts_[unlit->halt].has_light = true;
    return unlit != halts.end();
  }

  /// The halts on the road that begins with `first`, nearest first.
  std::vector<HaltAhead> halts_along(Arm first, float limit) const {
    std::vector<HaltAhead> found;
    float passed = 0;
    for (const Arm& arm : nodes_.follow(first, limit).arms) {
      const auto here = on_piece_.find(arm.piece);
      for (std::size_t n = 0; here != on_piece_.end() && n < here->second.size(); ++n) {
        const float metres =
            passed + distance(arm.line().from, halts_[here->second[n]].area.centre);
        if (metres <= limit) found.push_back({here->second[n], metres, arm.direction()});
      }
      passed += arm.piece->centre.length();
    }
    std::ranges::stable_sort(found, {}, &HaltAhead::metres);
    return found;
  }

  /// A light that lies between two junctions belongs to the nearer, unless it faces only the other.
  std::vector<std::vector<ArmLight>> lights_by_junction(
      const std::map<std::size_t, std::size_t>& light_of_halt) const {
    std::multimap<float, std::pair<OsmId, ArmLight>> by_distance;
    for (const auto& [id, node] : nodes_.all()) {
      for (std::size_t n = 0; node.is_junction() && n < node.arms.size(); ++n) {
        for (const auto& [halt, metres, direction] : halts_along(node.arms[n], signal_reach)) {
          if (!halts_[halt].stops(-direction) || metres < 1) continue;
          const ArmLight light{light_of_halt.at(halt), unit(halts_[halt].area.centre - node.point),
                               node.arms[n].reversed().is_driven()};
          by_distance.emplace(metres, std::pair{id, light});
          break;
        }
      }
    }
    std::set<std::size_t> taken;
    std::map<OsmId, std::size_t> index_of_junction;
    std::vector<std::vector<ArmLight>> junctions;
    for (const auto& [metres, entry] : by_distance) {
      if (!taken.insert(entry.second.light).second) continue;
      const auto [index, is_new] = index_of_junction.try_emplace(entry.first, junctions.size());
      (is_new ? junctions.emplace_back() : junctions[index->second]).push_back(entry.second);
    }
    return junctions;
  }

  const RoadNodes& nodes_;
  std::vector<Halt> halts_;
  /// It is only looked up, so addresses set no order.
  std::map<const RoadPiece*, std::vector<std::size_t>> on_piece_;
};

}  // namespace

void draft_signals(const Map& map, const RoadNodes& nodes, std::span<const Crosswalk> crosswalks,
                   CityDraft& draft) {
  for (const Crosswalk& crosswalk : crosswalks) {
    draft.city.roads.crossings.push_back(
        {crosswalk.area(), crosswalk.piece->way->level, crosswalk.is_marked == true});
  }
  SignalPlacer placer(nodes, crosswalks);
  std::vector<std::pair<const MapPoint*, const RoadNode*>> signals;
  for (const MapPoint& point : map.points) {
    const TagReader tags(point.tags);
    if (node_profile_of(tags).has_lights || crossing_of(tags).has_signals == true)
      signals.emplace_back(&point, nodes.find(point.id));
  }
  // A signal on an approach says exactly where to stop, so it comes before one on the junction.
  std::ranges::stable_sort(signals, {}, [](const auto& signal) {
    return signal.second == nullptr ? 2 : signal.second->is_junction() ? 1 : 0;
  });
  for (const auto& [signal, node] : signals) {
    const bool is_placed =
        node != nullptr &&
        (node->arms.size() != 2 ? placer.control_junction(*node) : placer.control_road(*node));
    if (is_placed || placer.has_light_near(signal->position)) continue;
    const char* key = node_profile_of(signal->tags).has_lights ? "highway" : "crossing";
    draft.report.add({TagFinding::Treatment::dropped, key, std::string(signal->tags[key]),
                      node == nullptr ? "the signal is not on a street"
                                      : "no vehicle drives in the signal's direction"},
                     MapObject::node(signal->id));
  }
  placer.add_to(draft.city);
}

}  // namespace throng::city

#include "migration/run/lanes_0_1.h"

#include <algorithm>
#include <set>

namespace throng::migration::v0_1 {
namespace {

using city::TravelModes;
using Link = RoadGraphs::Link;
using RoadClass = RoadGraphs::RoadClass;

constexpr TravelModes bicycles = mask_of(TravelMode::bicycle);
constexpr TravelModes cars = mask_of(TravelMode::car);
constexpr TravelModes buses = mask_of(TravelMode::bus);

Line simplified(std::span<const Vec2> line) {
  constexpr float tolerance = 0.15F;
  Line kept{line.front()};
  std::size_t from = 0;
  for (std::size_t index = 1; index + 1 < line.size(); ++index) {
    const Segment shortcut{line[from], line[index + 1]};
    if (std::ranges::all_of(line.subspan(from, index + 1 - from),
                            [&](Vec2 point) { return shortcut.distance_to(point) < tolerance; }))
      continue;
    kept.push_back(line[from = index]);
  }
  kept.push_back(line.back());
  return kept;
}

std::vector<LanePoint> round_corners(std::span<const Vec2> polyline) {
  const Line line = simplified(polyline);
  constexpr float max_corner_cut = 7;
  constexpr float pieces_per_radian = 5;
  std::vector<LanePoint> points{{line[0], unit(line[1] - line[0])}};
  const auto add = [&](Vec2 point, Vec2 heading) {
    if (distance(point, points.back().point) > 0.05F && heading != Vec2{})
      points.push_back({point, heading});
  };
  for (std::size_t index = 1; index + 1 < line.size(); ++index) {
    const Segment in{line[index - 1], line[index]};
    const Segment out{line[index], line[index + 1]};
    const float bend = distance(in.direction(), out.direction());
    if (bend < 1e-3F && points.size() == 1) continue;
    const float cut = std::min({in.length() / 2, out.length() / 2, max_corner_cut});
    const Segment first{in.to - in.direction() * cut, in.to};
    const Segment second{out.from, out.from + out.direction() * cut};
    const int pieces = floor_to_int(bend * pieces_per_radian) + 1;
    for (int piece = 0; piece <= pieces; ++piece) {
      const float share = static_cast<float>(piece) / static_cast<float>(pieces);
      const Segment tangent{first.at(share), second.at(share)};
      add(tangent.at(share), tangent.direction());
    }
  }
  points.push_back({line.back(), unit(line.back() - line[line.size() - 2])});
  return points;
}

std::vector<LanePoint> offset_sideways(std::span<const LanePoint> points, float left) {
  std::vector<LanePoint> beside;
  for (LanePoint lane_point : points) {
    lane_point.point += left_of(lane_point.heading) * left;
    if (beside.empty() || dot(lane_point.point - beside.back().point, lane_point.heading) > 0)
      beside.push_back(lane_point);
  }
  if (beside.size() == 1) beside.push_back(beside.front());
  return beside;
}

Line slice_line(std::span<const Vec2> line, float from, float to) {
  constexpr float min_piece_length = 0.05F;
  Line part{point_along(line, from)};
  float along = 0;
  for (std::size_t index = 1; index < line.size(); ++index) {
    along += distance(line[index - 1], line[index]);
    if (along > from + min_piece_length && along < to - min_piece_length &&
        distance(part.back(), line[index]) > min_piece_length)
      part.push_back(line[index]);
  }
  part.push_back(point_along(line, to));
  return part;
}

std::vector<LanePoint> measured(std::vector<LanePoint> points) {
  points.front().along = 0;
  for (std::size_t index = 1; index < points.size(); ++index) {
    const LanePoint& from = points[index - 1];
    points[index].along = from.along + std::max(distance(from.point, points[index].point), 0.01F);
  }
  return points;
}

class NetworkBuilder {
 public:
  NetworkBuilder(const RoadIndex& index, city::DrivingSide side, TravelModes random_modes,
                 std::span<const BusRoute> routes)
      : index_(index), roads_(index.roads), kerb_side_(side == city::DrivingSide::left ? 1 : -1) {
    for (const Link& link : roads_.links) {
      const int wanted = link.road_class == RoadClass::access     ? 0
                         : link.road_class == RoadClass::cycleway ? random_modes & bicycles
                                                                  : random_modes;
      used_.add(static_cast<TravelModes>(link.travel_modes & wanted));
    }
    for (const BusRoute& route : routes) {
      for (std::size_t step = 0; step < route.links.size(); ++step) {
        used_[route.links[step]] |= buses;
        if (step > 0) bus_turns_.emplace(route.links[step - 1], route.links[step]);
      }
      for (const BusRoute::Call& call : route.calls) {
        bus_stops_.insert(route.links[call.link]);
      }
    }
  }

  Network build() && {
    add_ways();
    for (std::uint32_t way = 0; way < network_.ways.size(); ++way) {
      add_lanes(way);
    }
    for (const Way& way : network_.ways) {
      for (const LinkId next : index_.outgoing[roads_.links[way.links.back()].to]) {
        if (const TravelModes modes = turning_modes(way.links.back(), next); modes != 0)
          connect(way, network_.way_of_link[next], modes);
      }
    }
    return std::move(network_);
  }

 private:
  enum class Turn : std::uint8_t { far, near, none };

  std::vector<LinkId> arms_of(std::uint32_t node) const {
    const auto far_end = [&](LinkId id) {
      return roads_.links[id].from == node ? roads_.links[id].to : roads_.links[id].from;
    };
    std::vector<LinkId> arms;
    for (const auto* links : {&index_.outgoing[node], &index_.incoming[node]}) {
      for (const LinkId id : *links) {
        if (used_[id] == 0) continue;
        const auto twin = std::ranges::find(arms, far_end(id), far_end);
        if (twin == arms.end()) {
          arms.push_back(id);
        } else if (used_[id] > used_[*twin]) {
          *twin = id;
        }
      }
    }
    return arms;
  }

  bool is_cycleway(LinkId id) const { return roads_.links[id].road_class == RoadClass::cycleway; }

  bool is_junction(std::uint32_t node) const {
    return std::ranges::count_if(arms_of(node), [&](LinkId id) { return !is_cycleway(id); }) > 2;
  }

  TravelModes turning_modes(LinkId from, LinkId to) const {
    TravelModes all = 0;
    for (const TravelMode mode : {TravelMode::bicycle, TravelMode::car, TravelMode::bus}) {
      if (has_mode(used_[from] & used_[to], mode) && index_.may_turn(mode, from, to) &&
          (mode != TravelMode::bus || bus_turns_.contains({from, to})))
        all |= mask_of(mode);
    }
    return all;
  }

  LinkId continuation_of(LinkId id) const {
    const Link& link = roads_.links[id];
    const auto comes_alike = [&](LinkId other) {
      return used_[other] != 0 && roads_.links[other].from == link.from;
    };
    const auto goes_on = [&](LinkId other) {
      return used_[other] != 0 && roads_.links[other].to != link.from;
    };
    if (used_[id] == 0 || arms_of(link.to).size() != 2 ||
        std::ranges::count_if(index_.incoming[link.to], comes_alike) != 1 ||
        std::ranges::count_if(index_.outgoing[link.to], goes_on) != 1)
      return {};
    for (const LinkId next : index_.outgoing[link.to]) {
      const Link& other = roads_.links[next];
      if (used_[next] == used_[id] && turning_modes(id, next) == used_[id] &&
          other.level == link.level && other.lanes == link.lanes &&
          other.oncoming_lanes == link.oncoming_lanes)
        return next;
    }
    return {};
  }

  void add_ways() {
    Table<LinkId, LinkId> continuations;
    std::set<LinkId> continuing;
    for (const LinkId id : used_.ids()) {
      continuing.insert(continuations[continuations.add(continuation_of(id))]);
    }
    network_.way_of_link.resize(used_.size());
    std::vector<bool> is_taken(used_.size());
    for (const bool starts_anywhere : {false, true}) {
      for (const LinkId first : used_.ids()) {
        if (used_[first] == 0 || is_taken[first.value] ||
            (continuing.contains(first) && !starts_anywhere))
          continue;
        Way& way = network_.ways.emplace_back();
        for (LinkId id = first; id && !is_taken[id.value]; id = continuations[id]) {
          is_taken[id.value] = true;
          network_.way_of_link[id] = static_cast<std::uint32_t>(network_.ways.size() - 1);
          way.links.push_back(id);
          way.has_bus_stop = way.has_bus_stop || bus_stops_.contains(id);
        }
      }
    }
  }

  float setback(std::uint32_t node, LinkId own) const {
    const std::vector<LinkId> arms = arms_of(node);
    if (arms.size() < 3) return arms.size() < 2 ? 0 : is_cycleway(own) ? 2.0F : 6.0F;
    float widest = 0;
    for (const LinkId arm : arms) {
      if (is_cycleway(own) || is_junction(node) || is_cycleway(arm))
        widest = std::max(widest, roads_.links[arm].half_width);
    }
    return widest + (is_cycleway(own) ? 0.5F : 2);
  }

  std::vector<float> lane_offsets(const Way& way) const {
    const Link& link = roads_.links[way.links.front()];
    const TravelModes modes = used_[way.links.front()];
    float width = infinity;
    for (const LinkId id : way.links) {
      width = std::min(width, 2 * roads_.links[id].half_width);
    }
    if (link.lanes == 0) return {std::max(width / 2 - 0.5F, 1.85F)};
    if (link.travel_modes == bicycles) return {link.oncoming_lanes > 0 ? 0.5F : 0};
    int own = std::min<int>(link.lanes, 8);
    int oncoming = link.oncoming_lanes;
    while (static_cast<float>(own + oncoming) * 2.8F > width && std::max(own, oncoming) > 1) {
      const int most = std::max(own, oncoming);
      own = std::min(own, most - 1);
      oncoming = std::min(oncoming, most - 1);
    }
    const auto all = static_cast<float>(own + oncoming);
    const float each = std::clamp(width / all, (modes & buses) != 0 ? 2.7F : 2.2F, 3.6F);
    std::vector<float> offsets(modes == bicycles ? 1 : own);
    for (std::size_t lane = 0; lane < offsets.size(); ++lane) {
      offsets[lane] = (all / 2 - static_cast<float>(lane) - 0.5F) * each;
    }
    return offsets;
  }

  void add_lanes(std::uint32_t id) {
    Way& way = network_.ways[id];
    const std::uint32_t start = roads_.links[way.links.front()].from;
    Line line{roads_.nodes[start].point};
    for (const LinkId link : way.links) {
      line.push_back(roads_.line_of(link).to);
    }
    const float whole = length(line);
    const float before = setback(start, way.links.front());
    const float after = setback(roads_.links[way.links.back()].to, way.links.back());
    const float share = std::min(1.0F, 0.9F * whole / std::max(before + after, 0.01F));
    const std::vector<LanePoint> centre =
        round_corners(slice_line(line, before * share, whole - after * share));
    for (const float offset : lane_offsets(way)) {
      network_.tracks.push_back(
          {id, way.lanes.size(), {}, measured(offset_sideways(centre, offset * kerb_side_))});
      way.lanes.push_back(network_.tracks.size() - 1);
    }
  }

  LanePoint start_of(std::size_t track) const { return network_.tracks[track].points.front(); }
  LanePoint end_of(std::size_t track) const { return network_.tracks[track].points.back(); }

  Turn turn_between(const Way& way, const Way& onward) const {
    const Vec2 from = end_of(way.lanes.front()).heading;
    const Vec2 to = start_of(onward.lanes.front()).heading;
    if (dot(from, to) > 0.8F) return Turn::none;
    return cross(from, to) * kerb_side_ > 0 ? Turn::near : Turn::far;
  }

  bool is_meant_for(const Way& way, std::size_t lane, Turn turn) const {
    const std::vector<std::uint8_t>& arrows = roads_.links[way.links.back()].arrows;
    const std::uint8_t wanted = turn == Turn::none                         ? city::arrow::ahead
                                : (turn == Turn::near) == (kerb_side_ > 0) ? city::arrow::left
                                                                           : city::arrow::right;
    const auto shows = [&](std::uint8_t painted) { return (painted & wanted) != 0; };
    if (arrows.size() == way.lanes.size() && std::ranges::any_of(arrows, shows))
      return shows(arrows[kerb_side_ > 0 ? lane : arrows.size() - 1 - lane]);
    return turn == Turn::none || lane == (turn == Turn::near ? 0 : way.lanes.size() - 1);
  }

  std::size_t natural_lane(const Way& way, std::size_t from, const Way& onward, Turn turn) const {
    const std::size_t last = onward.lanes.size() - 1;
    if (turn == Turn::near) return std::min(from, last);
    if (turn == Turn::far) return last - std::min(way.lanes.size() - 1 - from, last);
    if (way.lanes.size() == onward.lanes.size()) return from;
    const LanePoint end = end_of(way.lanes[from]);
    const auto misalignment = [&](std::size_t lane) {
      const LanePoint start = start_of(lane);
      return std::abs(cross(end.heading + start.heading, start.point - end.point));
    };
    return std::ranges::min_element(onward.lanes, {}, misalignment) - onward.lanes.begin();
  }

  void connect(const Way& way, std::uint32_t onward_id, TravelModes allowed) {
    const Way& onward = network_.ways[onward_id];
    const Turn turn = turn_between(way, onward);
    const bool has_choice = is_junction(roads_.links[way.links.back()].to);
    const int kerb_modes = bicycles | (onward.has_bus_stop ? buses : 0);
    for (std::size_t from = 0; from < way.lanes.size(); ++from) {
      const std::size_t natural = natural_lane(way, from, onward, turn);
      for (std::size_t to = 0; to < onward.lanes.size(); ++to) {
        const std::size_t shift = std::max(to, natural) - std::min(to, natural);
        const bool is_free_choice =
            has_choice && is_meant_for(way, from, turn) && (turn != Turn::none || shift == 1);
        int modes = allowed & (shift == 0 ? allowed : is_free_choice ? cars : 0);
        modes = to == 0 ? modes | (allowed & kerb_modes) : modes & ~kerb_modes;
        if ((from == 0 ? modes : modes & ~bicycles) == 0) continue;
        network_.tracks.push_back(
            {onward_id, to, way.lanes[from],
             measured({end_of(way.lanes[from]), start_of(onward.lanes[to])})});
      }
    }
  }

  const RoadIndex& index_;
  const RoadGraphs& roads_;
  float kerb_side_;
  Table<LinkId, TravelModes> used_;
  std::set<std::pair<LinkId, LinkId>> bus_turns_;
  std::set<LinkId> bus_stops_;
  Network network_;
};

}  // namespace

LanePoint Track::at(float along) const {
  const auto to =
      std::ranges::lower_bound(points.begin() + 1, points.end() - 1, along, {}, &LanePoint::along);
  const LanePoint& from = *(to - 1);
  const float share = std::clamp((along - from.along) / (to->along - from.along), 0.0F, 1.0F);
  const Vec2 heading =
      from.heading == to->heading ? from.heading : unit(lerp(from.heading, to->heading, share));
  return {lerp(from.point, to->point, share), heading == Vec2{} ? from.heading : heading, along};
}

float Track::nearest_to(Vec2 point) const {
  std::pair best{infinity, 0.0F};
  for (std::size_t index = 1; index < points.size(); ++index) {
    const Segment piece{points[index - 1].point, points[index].point};
    best = std::min(best,
                    {piece.distance_to(point),
                     points[index - 1].along + piece.fraction_nearest_to(point) * piece.length()});
  }
  return best.second;
}

Network build_network(const RoadIndex& index, city::DrivingSide side, TravelModes random_modes,
                      std::span<const BusRoute> routes) {
  return NetworkBuilder(index, side, random_modes, routes).build();
}

}  // namespace throng::migration::v0_1

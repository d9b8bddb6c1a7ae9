#include "crowd/traffic/network/lane_network.h"

#include <numbers>

#include "crowd/traffic/network/road_topology.h"

namespace throng::traffic {

using Link = city::RoadGraphs::Link;
using RoadClass = city::RoadGraphs::RoadClass;

static float longest_vehicle_of(TravelModes travel_modes) {
  float longest = 0;
  for (const VehicleType& type : city::vehicle_types) {
    if (has_mode(travel_modes, type.travel_mode)) longest = std::max(longest, type.length);
  }
  return longest;
}

class LaneNetwork::Builder {
 public:
  Builder(LaneNetwork& network, const city::Atlas& atlas, const RoadTopology& topology)
      : network_(network), atlas_(atlas), topology_(topology) {}

  void build() {
    network_.way_of_link_.resize(roads_.links.size());
    for (Carriageway& way : topology_.carriageways()) {
      const CarriagewayId id = ways_.add(std::move(way));
      for (const LinkId link : ways_[id].links) {
        network_.way_of_link_[link] = id;
      }
      add_lanes(id);
    }
    for (const CarriagewayId id : ways_.ids()) {
      connect(id);
    }
  }

 private:
  /// A turn as tight as this stands for a three-point turn.
  static constexpr float min_loop_radius = 1.5F;

  /// A carriageway that can be entered from the end of another.
  struct Exit {
    CarriagewayId way;
    TravelModes travel_modes = 0;
    Track::Turn turn = Track::Turn::none;
    bool turns_round = false;
  };

  /// How far before a node the lanes of a road end, to leave room for the connectors.
  float setback(std::uint32_t node, LinkId own) const {
    return std::max(junction_setback(node, own), loop_setback(node));
  }

  float loop_setback(std::uint32_t node) const {
    const TravelModes turning = topology_.modes_turning_round(node);
    if (turning == 0) return 0;
    if (const float radius = topology_.search.turning_radius_at(node); radius > 0)
      return topology_.arms_of(node).size() > 2 ? radius : 1.5F * radius;
    // The vehicle stays short of the barrier or the road's end.
    return 3 * min_loop_radius + longest_vehicle_of(turning) / 2;
  }

  float junction_setback(std::uint32_t node, LinkId own) const {
    constexpr float taper = 6;
    const std::vector<LinkId> arms = topology_.arms_of(node);
    const bool is_cycleway = roads_.links[own].road_class == RoadClass::cycleway;
    if (arms.size() < 3) return arms.size() < 2 ? 0 : is_cycleway ? 2 : taper;
    float widest = 0;
    for (const LinkId arm : arms) {
      const Link& other = roads_.links[arm];
      // Where only a cycleway crosses a road, the road's own width adds no setback.
      if (is_cycleway || topology_.motor_arms_of(node) > 2 ||
          other.road_class == RoadClass::cycleway)
        widest = std::max(widest, other.half_width);
    }
    return widest + (is_cycleway ? 0.5F : 2);
  }

  /// The offset of each lane's middle from the road's centre line, towards the kerb.
  std::vector<float> lane_offsets(const Carriageway& way) const {
    constexpr float min_marked_width = 2.8F;
    // Buses that could not pass each other would make the whole street one reservation.
    const float min_lane_width = (way.travel_modes & mask_of(TravelMode::bus)) != 0 ? 2.7F : 2.2F;
    constexpr float max_lane_width = 3.6F;
    constexpr float cycle_lane_half_width = 0.5F;
    const Link& link = roads_.links[way.links.front()];
    float width = infinity;
    for (const LinkId id : way.links) {
      width = std::min(width, 2 * roads_.links[id].half_width);
    }
    if (link.lanes == 0) return {std::max(width / 2 - cycle_lane_half_width, 1.85F)};
    if (link.travel_modes == mask_of(TravelMode::bicycle))
      return {link.oncoming_lanes > 0 ? cycle_lane_half_width : 0};
    int own = std::min<int>(link.lanes, max_lanes);
    // Where both directions share the lanes, their conflicts make them take turns.
    int oncoming = link.is_alternating ? 0 : link.oncoming_lanes;
    while (static_cast<float>(own + oncoming) * min_marked_width > width &&
           std::max(own, oncoming) > 1) {
      const int most = std::max(own, oncoming);
      std::tie(own, oncoming) = std::pair{std::min(own, most - 1), std::min(oncoming, most - 1)};
    }
    const auto all = static_cast<float>(own + oncoming);
    const float each = std::clamp(width / all, min_lane_width, max_lane_width);
    std::vector<float> offsets(way.travel_modes == mask_of(TravelMode::bicycle) ? 1 : own);
    for (std::size_t lane = 0; lane < offsets.size(); ++lane) {
      offsets[lane] = (all / 2 - static_cast<float>(lane) - 0.5F) * each;
    }
    return offsets;
  }

  /// Adds heights, and extra points on slopes, because the height varies between a map's nodes.
  std::vector<TrackPoint> with_heights(std::span<const TrackPoint> points, Level level) const {
    constexpr float max_slope_piece = 8;
    std::vector<TrackPoint> all;
    for (const TrackPoint& track_point : points) {
      if (!all.empty() && !atlas_.is_flat(level)) {
        const TrackPoint from = all.back();
        const int pieces =
            floor_to_int(distance(from.point, track_point.point) / max_slope_piece) + 1;
        for (int piece = 1; piece < pieces; ++piece) {
          const float share = static_cast<float>(piece) / static_cast<float>(pieces);
          all.push_back({lerp(from.point, track_point.point, share),
                         unit(lerp(from.heading, track_point.heading, share))});
        }
      }
      all.push_back(track_point);
    }
    for (TrackPoint& track_point : all) {
      track_point.z = atlas_.height_at({track_point.point, level});
    }
    return all;
  }

  void add_lanes(CarriagewayId id) {
    Carriageway& way = ways_[id];
    const Link& first = roads_.links[way.links.front()];
    Line line{roads_.nodes[first.from].point};
    for (const LinkId link : way.links) {
      line.push_back(roads_.line_of(link).to);
    }
    const float whole = length(line);
    const float before = setback(first.from, way.links.front());
    const float after = setback(roads_.links[way.links.back()].to, way.links.back());
    const float share = std::min(1.0F, 0.9F * whole / std::max(before + after, 0.01F));
    const std::vector<TrackPoint> centre =
        round_corners(slice_line(line, before * share, whole - after * share));
    const std::vector<float> offsets = lane_offsets(way);
    const auto is_for_buses = [&](std::size_t lane) {
      const std::size_t from_left = kerb_side_ > 0 ? lane : first.lanes - 1 - lane;
      return lane < first.lanes && (first.bus_lanes >> from_left & 1) != 0;
    };
    for (std::size_t lane = 1; lane < offsets.size(); ++lane) {
      way.has_bus_lanes = way.has_bus_lanes || is_for_buses(lane) != is_for_buses(0);
    }
    way.has_speed_rules = !first.speed_rules.empty();
    for (const float offset : offsets) {
      Track lane{.levels = {first.level, first.level},
                 .travel_modes = way.travel_modes,
                 .way = id,
                 .lane = static_cast<std::uint8_t>(way.lanes.size()),
                 .is_bus_lane = way.has_bus_lanes && is_for_buses(way.lanes.size())};
      if (lane.lane > 0)
        lane.travel_modes &= static_cast<TravelModes>(~mask_of(TravelMode::bicycle));
      lane.set_points(with_heights(offset_sideways(centre, offset * kerb_side_), first.level));
      float along = -before * share;
      float speed = 0;
      for (const LinkId link : way.links) {
        const float limit = roads_.links[link].top_speed();
        if (along < lane.length && std::exchange(speed, limit) != limit) {
          if (link != way.links.front()) lane.speed_limits.back().to = along;
          lane.speed_limits.push_back({std::max(along, 0.0F), lane.length, speed});
        }
        along += roads_.line_of(link).length();
      }
      way.lanes.push_back(tracks_.add(std::move(lane)));
    }
  }

  std::vector<Exit> exits_of(const Carriageway& way) const {
    constexpr float straight_cosine = 0.8F;
    const LinkId last = way.links.back();
    const Vec2 heading = tracks_[way.lanes.front()].points.back().heading;
    std::vector<Exit> exits;
    for (const LinkId next : topology_.search.links_from(roads_.links[last].to)) {
      const TravelModes travel_modes = topology_.turning_modes(last, next);
      if (travel_modes == 0) continue;
      const CarriagewayId target = network_.way_of(next);
      const Vec2 onward = tracks_[ways_[target].lanes.front()].points.front().heading;
      const bool turns_round = topology_.search.is_u_turn(last, next);
      const Track::Turn turn = turns_round                               ? Track::Turn::far
                               : dot(heading, onward) > straight_cosine  ? Track::Turn::none
                               : cross(heading, onward) * kerb_side_ > 0 ? Track::Turn::near
                                                                         : Track::Turn::far;
      exits.push_back({target, travel_modes, turn, turns_round});
    }
    return exits;
  }

  /// Follows the lane arrows. Without them, a turn uses the outermost lane on its side.
  bool is_meant_for(const Carriageway& way, std::size_t lane, Track::Turn turn) const {
    const std::vector<std::uint8_t>& arrows = roads_.links[way.links.back()].arrows;
    const std::uint8_t wanted = turn == Track::Turn::none ? city::arrow::ahead
                                : (turn == Track::Turn::near) == (kerb_side_ > 0)
                                    ? city::arrow::left
                                    : city::arrow::right;
    const auto shows = [&](std::uint8_t painted) { return (painted & wanted) != 0; };
    if (arrows.size() == way.lanes.size() && std::ranges::any_of(arrows, shows))
      return shows(arrows[kerb_side_ > 0 ? lane : arrows.size() - 1 - lane]);
    return turn == Track::Turn::none ||
           lane == (turn == Track::Turn::near ? 0 : way.lanes.size() - 1);
  }

  RoadClass road_class_of(const Carriageway& way) const {
    constexpr float give_way_range = 30;
    float left = give_way_range;
    for (auto link = way.links.rbegin(); link != way.links.rend() && left > 0; ++link) {
      if (roads_.links[*link].gives_way) return RoadClass::access;
      left -= roads_.line_of(*link).length();
    }
    return roads_.links[way.links.back()].road_class;
  }

  /// A bus that shifted lanes would sweep over most of the junction.
  static TravelModes modes_that_shift(TravelModes modes, std::size_t lanes, bool is_free_choice) {
    if (lanes == 0) return modes;
    return is_free_choice ? modes & mask_of(TravelMode::car) : 0;
  }

  void connect(CarriagewayId id) {
    const Carriageway& way = ways_[id];
    const std::vector<Exit> exits = exits_of(way);
    const bool is_junction = topology_.motor_arms_of(roads_.links[way.links.back()].to) > 2;
    for (const Exit& exit : exits) {
      const Carriageway& onward = ways_[exit.way];
      for (std::size_t from = 0; from < way.lanes.size(); ++from) {
        const bool is_proper = !is_junction || is_meant_for(way, from, exit.turn);
        const std::size_t natural = natural_lane(way, from, exit);
        for (std::size_t to = 0; to < onward.lanes.size(); ++to) {
          const std::size_t lane_shift = std::max(to, natural) - std::min(to, natural);
          const bool avoids_bus_lane = lane_shift == 1 && !tracks_[way.lanes[from]].is_bus_lane &&
                                       tracks_[onward.lanes[natural]].is_bus_lane;
          const bool is_free_choice =
              avoids_bus_lane ||
              (is_junction && is_proper && (exit.turn != Track::Turn::none || lane_shift == 1));
          TravelModes travel_modes =
              modes_that_shift(exit.travel_modes, lane_shift, is_free_choice);
          // Bicycles keep to the kerb, and so does a bus that is to stop.
          const TravelModes kerb_modes =
              mask_of(TravelMode::bicycle) | (onward.has_bus_stop ? mask_of(TravelMode::bus) : 0);
          travel_modes = to == 0 ? travel_modes | (exit.travel_modes & kerb_modes)
                                 : travel_modes & ~kerb_modes;
          travel_modes &= tracks_[way.lanes[from]].travel_modes;
          if (travel_modes == 0) continue;
          add_connector(way.lanes[from], onward.lanes[to],
                        {.travel_modes = travel_modes,
                         .is_in_junction = is_junction,
                         .is_from_wrong_lane = !is_proper,
                         .turns_round = exit.turns_round,
                         .lane_shift = static_cast<std::uint8_t>(lane_shift),
                         .turn = exit.turn,
                         .road_class = road_class_of(way)});
        }
      }
    }
  }

  /// The lane that a driver ends up in without changing lanes.
  std::size_t natural_lane(const Carriageway& way, std::size_t from, const Exit& exit) const {
    const std::vector<TrackId>& onward = ways_[exit.way].lanes;
    const std::size_t last = onward.size() - 1;
    if (exit.turn == Track::Turn::near) return std::min(from, last);
    if (exit.turn == Track::Turn::far) return last - std::min(way.lanes.size() - 1 - from, last);
    if (way.lanes.size() == onward.size()) return from;
    const TrackPoint& end = tracks_[way.lanes[from]].points.back();
    const auto offset_of = [&](TrackId lane) {
      const TrackPoint& start = tracks_[lane].points.front();
      return std::abs(cross(end.heading + start.heading, start.point - end.point));
    };
    return std::ranges::min_element(onward, {}, offset_of) - onward.begin();
  }

  /// Goes round a turning place, or else turns within the street, just beyond the end of the lanes.
  void lay_loop(Track& connector, const TrackPoint& from, const TrackPoint& to, LinkId last) const {
    constexpr float kerb_distance = 2.5F;
    constexpr float radians_per_second = 0.5F;
    const Segment line = roads_.line_of(last);
    const float room = topology_.search.turning_radius_at(roads_.links[last].to);
    const float radius =
        std::max({room - kerb_distance, distance(from.point, to.point) / 2, min_loop_radius});
    const Vec2 start = lerp(from.point, to.point, 0.5F);
    const Vec2 ahead =
        dot(from.heading, to.heading) < 0 ? unit(from.heading - to.heading) : from.heading;
    const bool goes_round_node = room > 0 && dot(line.to - start, ahead) > radius;
    const Vec2 centre = goes_round_node ? line.to : start + ahead * radius;
    connector.set_points(
        loop_between(from, to, centre, radius, ahead, left_of(ahead) * kerb_side_));
    const float half_circle = std::numbers::pi_v<float> * radius;
    connector.speed_limits.push_back({(connector.length - half_circle) / 2,
                                      (connector.length + half_circle) / 2,
                                      radians_per_second * radius});
  }

  void add_connector(TrackId from, TrackId to, Track connector) {
    connector.is_connector = true;
    connector.levels = {tracks_[from].levels[1], tracks_[to].levels[0]};
    connector.predecessors = {from};
    connector.successors = {to};
    connector.way = tracks_[to].way;
    connector.lane = tracks_[to].lane;
    const LinkId last = ways_[tracks_[from].way].links.back();
    const TrackPoint& start = tracks_[from].points.back();
    const TrackPoint& end = tracks_[to].points.front();
    if (connector.turns_round) {
      lay_loop(connector, start, end, last);
    } else {
      connector.set_points(curve_between(start, end));
    }
    const float before = roads_.links[last].top_speed();
    const float after = roads_.links[ways_[connector.way].links.front()].top_speed();
    connector.speed_limits.push_back({0, connector.length, std::max(before, after)});
    const TrackId id = tracks_.add(std::move(connector));
    tracks_[from].successors.push_back(id);
    tracks_[to].predecessors.push_back(id);
  }

  LaneNetwork& network_;
  Table<TrackId, Track>& tracks_ = network_.tracks_;
  Table<CarriagewayId, Carriageway>& ways_ = network_.ways_;
  const city::Atlas& atlas_;
  RoadTopology topology_;
  const city::RoadGraphs& roads_ = topology_.roads;
  /// 1 where the kerb is on the left, and -1 where it is on the right.
  float kerb_side_ = atlas_.city().driving_side == city::DrivingSide::left ? 1 : -1;
};

LaneNetwork::LaneNetwork(const city::Atlas& atlas, const city::RoadSearch& search,
                         const RoadUse& use) {
  Builder(*this, atlas, {search, use}).build();
  index_ = BoxIndex::of(tracks_, [](const Track& track) { return track.bounds; });
  for (const TravelModes travel_modes : use.links) {
    longest_vehicle_ = std::max(longest_vehicle_, longest_vehicle_of(travel_modes));
  }
}

std::vector<CarriagewayId> LaneNetwork::ways_along(std::span<const LinkId> links) const {
  std::vector<CarriagewayId> all;
  for (const LinkId link : links) {
    if (all.empty() || ways_[way_of(link)].links.front() == link) all.push_back(way_of(link));
  }
  return all;
}

std::vector<TrackId> LaneNetwork::tracks_near(const Box& box) const {
  std::vector<TrackId> near;
  std::ranges::transform(index_.overlapping(box), std::back_inserter(near), TrackId::at);
  return near;
}

}  // namespace throng::traffic

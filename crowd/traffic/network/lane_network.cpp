#include "crowd/traffic/network/lane_network.h"

namespace throng::traffic {

using Link = city::RoadGraphs::Link;
using RoadClass = city::RoadGraphs::RoadClass;

/// The topology of the roads in use: which links meet at each node.
struct RoadTopology {
  const city::RoadSearch& search;
  const RoadUse& use;
  const city::RoadGraphs& roads = search.roads();

  /// One used link, in either direction, for each road that meets at the node.
  std::vector<LinkId> arms_of(std::uint32_t node) const {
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

  std::size_t motor_arms_of(std::uint32_t node) const {
    return std::ranges::count_if(arms_of(node), [&](LinkId id) {
      return roads.links[id].road_class != RoadClass::cycleway;
    });
  }

  /// The travel modes that may continue from `from` onto `to`.
  TravelModes turning_modes(LinkId from, LinkId to) const {
    TravelModes all = 0;
    for (const TravelMode mode : city::all_travel_modes) {
      if (has_mode(use.links[from] & use.links[to], mode) && search.may_turn(mode, from, to) &&
          (mode != TravelMode::bus || use.bus_turns.contains({from, to})))
        all |= mask_of(mode);
    }
    return all;
  }

  /// The next link if the road continues unchanged, or else an invalid id.
  LinkId continuation_of(LinkId id) const {
    const Link& link = roads.links[id];
    if (arms_of(link.to).size() != 2) return {};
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
      const Link& other = roads.links[next];
      if (use.links[next] == use.links[id] && turning_modes(id, next) == use.links[id] &&
          other.level == link.level && other.lanes == link.lanes &&
          other.oncoming_lanes == link.oncoming_lanes)
        return next;
    }
    return {};
  }

  /// The carriageways are returned without their lanes.
  std::vector<Carriageway> carriageways() const {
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
};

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
  /// A carriageway that can be entered from the end of another.
  struct Exit {
    CarriagewayId way;
    TravelModes travel_modes = 0;
    Track::Turn turn = Track::Turn::none;
  };

  /// How far before a node the lanes of a road end, to leave room for the connectors.
  float setback(std::uint32_t node, LinkId own) const {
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
    int oncoming = link.oncoming_lanes;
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
    for (const float offset : lane_offsets(way)) {
      Track lane{.levels = {first.level, first.level},
                 .travel_modes = way.travel_modes,
                 .way = id,
                 .lane = static_cast<std::uint8_t>(way.lanes.size())};
      if (lane.lane > 0)
        lane.travel_modes &= static_cast<TravelModes>(~mask_of(TravelMode::bicycle));
      lane.set_points(with_heights(offset_sideways(centre, offset * kerb_side_), first.level));
      float along = -before * share;
      float speed = 0;
      for (const LinkId link : way.links) {
        if (along < lane.length &&
            std::exchange(speed, roads_.links[link].speed) != roads_.links[link].speed) {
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
      exits.push_back({target, travel_modes,
                       dot(heading, onward) > straight_cosine    ? Track::Turn::none
                       : cross(heading, onward) * kerb_side_ > 0 ? Track::Turn::near
                                                                 : Track::Turn::far});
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
          const bool is_free_choice =
              is_junction && is_proper && (exit.turn != Track::Turn::none || lane_shift == 1);
          // A bus that shifted lanes would sweep over most of the junction.
          TravelModes travel_modes =
              exit.travel_modes & (lane_shift == 0  ? exit.travel_modes
                                   : is_free_choice ? mask_of(TravelMode::car)
                                                    : 0);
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

  void add_connector(TrackId from, TrackId to, Track connector) {
    connector.is_connector = true;
    connector.levels = {tracks_[from].levels[1], tracks_[to].levels[0]};
    connector.predecessors = {from};
    connector.successors = {to};
    connector.way = tracks_[to].way;
    connector.lane = tracks_[to].lane;
    connector.set_points(curve_between(tracks_[from].points.back(), tracks_[to].points.front()));
    const float before = roads_.links[ways_[tracks_[from].way].links.back()].speed;
    const float after = roads_.links[ways_[connector.way].links.front()].speed;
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
  for (const VehicleType& type : city::vehicle_types) {
    const auto admits = [&](TravelModes modes) { return has_mode(modes, type.travel_mode); };
    if (std::ranges::any_of(use.links, admits))
      longest_vehicle_ = std::max(longest_vehicle_, type.length);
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

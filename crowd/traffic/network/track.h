#pragma once

#include "city/model/road_graphs.h"
#include "city/model/vehicle_types.h"

namespace throng::traffic {

using city::firm_braking;
using city::TravelMode;
using city::TravelModes;
using city::VehicleKind;
using city::VehicleType;
using TrackId = Id<struct TrackTag>;
using CarriagewayId = Id<struct CarriagewayTag>;

struct TrackPoint {
  Vec2 point;
  /// A unit vector.
  Vec2 heading;
  float z = 0;
  /// Metres from the track's start.
  float along = 0;
};

/// A line that vehicles' centres follow: a lane, or a connector between two lanes. A vehicle is
/// aligned with the heading at its centre, so its position on one track determines its footprint.
struct Track {
  /// `near` is a turn towards the driving side, and `far` crosses the oncoming traffic.
  enum class Turn : std::uint8_t { far, near, none };

  /// A speed limit between two distances along the track.
  struct SpeedLimit {
    float from = 0;
    float to = 0;
    float speed = 0;
  };

  std::vector<TrackPoint> points;
  float length = 0;
  Box bounds;
  /// The levels at the track's start and end.
  std::array<Level, 2> levels{};
  TravelModes travel_modes = 0;
  std::vector<SpeedLimit> speed_limits;
  std::vector<TrackId> successors;
  std::vector<TrackId> predecessors;

  /// The carriageway and lane that the track is, or leads to. Lane 0 is at the kerb.
  CarriagewayId way;
  std::uint8_t lane = 0;
  /// The lane is kept for buses, at least at some times.
  bool is_bus_lane = false;

  // The remaining fields describe a connector.
  bool is_connector = false;
  /// Three or more roads for motor vehicles meet here.
  bool is_in_junction = false;
  /// The connector starts from a lane that is not meant for its turn, and is a last resort.
  bool is_from_wrong_lane = false;
  /// The connector is a loop that leads back the way it came. It holds one vehicle at a time.
  bool turns_round = false;
  /// How many lanes the connector shifts sideways.
  std::uint8_t lane_shift = 0;
  Turn turn = Turn::none;
  /// The class of the road that the connector comes from.
  city::RoadGraphs::RoadClass road_class = city::RoadGraphs::RoadClass::street;

  /// Computes the length and the bounds, and adds a speed limit for each bend.
  void set_points(std::vector<TrackPoint> all);
  /// `along` is clamped to the track's ends.
  TrackPoint at(float along) const;
  /// The distance along the track of its point nearest to `point`.
  float nearest_to(Vec2 point) const;
};

/// Rounds the corners of a polyline.
std::vector<TrackPoint> round_corners(std::span<const Vec2> polyline);
/// Offsets the points `left` metres to the left, and drops those that fold back inside a bend.
std::vector<TrackPoint> offset_sideways(std::span<const TrackPoint> points, float left);
/// A cubic Bezier curve that matches both headings.
std::vector<TrackPoint> curve_between(const TrackPoint& from, const TrackPoint& to);
/// Leads from `from` round the far side of a circle and back to `to`. `ahead` is the direction of
/// approach, and `kerb` the side on which the loop begins. Both are unit vectors.
std::vector<TrackPoint> loop_between(const TrackPoint& from, const TrackPoint& to, Vec2 centre,
                                     float radius, Vec2 ahead, Vec2 kerb);
/// The part of a line between two distances along it.
Line slice_line(std::span<const Vec2> line, float from, float to);

}  // namespace throng::traffic

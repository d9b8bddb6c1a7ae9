#pragma once

#include "crowd/traffic/build.h"

namespace throng::traffic {

using TrackId = Id<struct TrackTag>;
using CarriagewayId = Id<struct CarriagewayTag>;

struct Knot {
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
  struct Limit {
    float from = 0;
    float to = 0;
    float speed = 0;
  };

  std::vector<Knot> knots;
  float length = 0;
  Box bounds;
  /// The levels at the track's start and end.
  std::array<Level, 2> levels{};
  Travellers travellers = 0;
  std::vector<Limit> limits;
  std::vector<TrackId> onward;
  std::vector<TrackId> backward;

  /// The carriageway and lane that the track is, or leads to. Lane 0 is at the kerb.
  CarriagewayId way;
  std::uint8_t lane = 0;

  // The remaining fields describe a connector.
  bool is_connector = false;
  /// Three or more roads for motor vehicles meet here.
  bool is_in_junction = false;
  /// The connector starts from a lane that is not meant for its turn, and is a last resort.
  bool is_improper = false;
  /// How many lanes the connector shifts sideways.
  std::uint8_t swerve = 0;
  Turn turn = Turn::none;
  /// The class of the road that the connector comes from.
  city::RoadGraphs::Rank rank = city::RoadGraphs::Rank::street;

  /// Computes the length and the bounds, and adds a speed limit for each bend.
  void set_knots(std::vector<Knot> all);
  /// `along` is clamped to the track's ends.
  Knot at(float along) const;
  /// The distance along the track of its point nearest to `point`.
  float nearest_to(Vec2 point) const;
};

/// Rounds the corners of a polyline.
std::vector<Knot> rounded(std::span<const Vec2> drawn);
/// Offsets the points `left` metres to the left, and drops those that fold back inside a bend.
std::vector<Knot> shifted(std::span<const Knot> knots, float left);
/// A cubic Bezier curve that matches both headings.
std::vector<Knot> curve_between(const Knot& from, const Knot& to);
/// The part of a line between two distances along it.
Line part_of(std::span<const Vec2> line, float from, float to);

}  // namespace throng::traffic

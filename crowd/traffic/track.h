#pragma once

#include "crowd/traffic/build.h"

namespace throng::traffic {

using TrackId = Id<struct TrackTag>;
using CarriagewayId = Id<struct CarriagewayTag>;

/// A point of a track.
struct Knot {
  Vec2 point;
  /// Of unit length.
  Vec2 heading;
  float z = 0;
  /// Metres from the track's start.
  float along = 0;
};

/// A line that the centres of vehicles follow: a lane, or a connector from one lane to another. A
/// vehicle lies along the heading at its centre, so where it is on one track says all about the
/// ground that it covers.
struct Track {
  /// Near is the turn to the side that traffic keeps to.
  enum class Turn : std::uint8_t { far, near, none };

  /// A speed that holds between two points.
  struct Limit {
    float from = 0;
    float to = 0;
    float speed = 0;
  };

  std::vector<Knot> knots;
  float length = 0;
  Box bounds;
  /// At its start, and at its end.
  std::array<Level, 2> levels{};
  Travellers travellers = 0;
  std::vector<Limit> limits;
  std::vector<TrackId> onward;
  std::vector<TrackId> backward;

  /// The carriageway and the lane that it is, or leads to. Lane 0 is at the kerb.
  CarriagewayId way;
  std::uint8_t lane = 0;

  // For a connector.
  bool is_connector = false;
  /// Three or more roads for motor vehicles meet there.
  bool is_in_junction = false;
  /// It starts from a lane that is not meant for its turn, and is a last resort.
  bool is_improper = false;
  /// How many lanes it swerves by.
  std::uint8_t swerve = 0;
  Turn turn = Turn::none;
  /// That of the road that it comes from.
  city::RoadGraphs::Rank rank = city::RoadGraphs::Rank::street;

  /// Works out the lengths and the bounds, and adds a limit for each bend.
  void set_knots(std::vector<Knot> all);
  /// Held to its ends.
  Knot at(float along) const;
  /// How far along it the point nearest to that one lies.
  float nearest_to(Vec2 point) const;
};

/// A line with its corners rounded.
std::vector<Knot> rounded(std::span<const Vec2> drawn);
/// The same that far to the left, less what the inside of a bend folds up.
std::vector<Knot> shifted(std::span<const Knot> knots, float left);
/// A smooth way from one to the other.
std::vector<Knot> curve_between(const Knot& from, const Knot& to);
/// The part of a line between two distances along it.
Line part_of(std::span<const Vec2> line, float from, float to);

}  // namespace throng::traffic

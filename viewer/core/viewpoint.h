#pragma once

#include "viewer/core/session.h"

namespace throng::viewer {

/// Where `--camera` puts the camera.
struct Viewpoint {
  enum class Kind : std::uint8_t { street, air, top, follow, eyes, numbers };

  Kind kind = Kind::street;
  /// A place's or a street's name or kind; empty for the city.
  std::string place;
  Subject subject;
  /// x and y in the user's own coordinates, and perhaps the distance, the bearing and the pitch.
  std::vector<double> numbers;
};

/// Throws InputError.
Viewpoint parse_viewpoint(std::string_view text);
/// Throws InputError if the city has no such place.
void take_viewpoint(const Viewpoint& viewpoint, Session& session);
/// As `--camera` takes it.
std::string describe_camera(const Camera& camera, const city::Origin& origin);

}  // namespace throng::viewer

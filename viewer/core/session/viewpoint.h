#pragma once

#include "viewer/core/session/session.h"

namespace throng::viewer {

/// A parsed `--camera` option.
struct Viewpoint {
  enum class Kind : std::uint8_t { street, air, top, follow, eyes, numbers };

  Kind kind = Kind::street;
  /// The name or kind of a place or street. Empty for the whole city.
  std::string place;
  Subject subject;
  /// x and y in the user's coordinates, then optionally the distance, bearing and pitch.
  std::vector<double> numbers;
};

/// Throws InputError if the text is malformed.
Viewpoint parse_viewpoint(std::string_view text);
/// Throws InputError if the city has no such place.
void apply_viewpoint(const Viewpoint& viewpoint, Session& session);
/// Formats the camera as a value for `--camera`.
std::string describe_camera(const Camera& camera, const city::Origin& origin);

}  // namespace throng::viewer

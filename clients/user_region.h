#pragma once

#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace throng::clients {

/// A box in the user's own coordinates, which can be too large for floats.
struct UserRegion {
  double west = 0, south = 0, east = 0, north = 0;

  bool contains(double x, double y) const {
    return x >= west && x <= east && y >= south && y <= north;
  }
};

/// Parses the value of `--region`. Throws InputError.
inline UserRegion parse_region(std::string_view text) {
  const std::vector<std::string_view> edges = split(text, ',');
  std::vector<double> box;
  for (const std::string_view edge : edges) {
    if (const auto number = parse_number(edge)) box.push_back(*number);
  }
  if (edges.size() != 4 || box.size() != 4 || box[0] >= box[2] || box[1] >= box[3])
    throw InputError("--region: must be west, south, east and north in metres, as in 0,0,100,50");
  return {box[0], box[1], box[2], box[3]};
}

}  // namespace throng::clients

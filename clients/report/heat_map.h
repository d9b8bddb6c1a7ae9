#pragma once

#include "city/model/city.h"
#include "clients/report/html.h"
#include "proto/measures.pb.h"

namespace throng::report {

/// Draws the city map as SVG, overlaid with values on a grid.
class HeatMap {
 public:
  /// The keys are cell indices.
  using Values = std::map<std::uint32_t, double>;

  struct Marker {
    Vec2 point;
    std::string label;
  };

  /// The map shows the part of the city in which the grid has cells.
  HeatMap(const city::City& city, const proto::Measures::Grid& grid);

  /// Include the base map once per page, before any `layer`.
  Html base_map() const;
  /// Positive and negative values get different hues. Returns empty HTML if all values are zero.
  Html layer(std::string_view title, const Values& values,
             const std::vector<Marker>& markers = {}) const;

 private:
  /// The result is relative to the city's origin.
  Vec2 cell_centre(std::uint32_t cell) const;
  Vec2 pixel_of(Vec2 point) const {
    return Vec2{point.x - view_.low.x, view_.high.y - point.y} * scale_;
  }
  void append_outline(const Shape& shape, std::string& path_data) const;
  Html scale_bar() const;
  Html credit() const;

  const city::City& city_;
  const proto::Measures::Grid& grid_;
  Vec2 corner_;
  Box view_;
  /// Pixels per metre.
  float scale_ = 1;
};

}  // namespace throng::report

#pragma once

#include "city/model/city.h"
#include "clients/report/markup.h"
#include "proto/measures.pb.h"

namespace throng::report {

/// The city's plan as SVG, with values on a grid laid over it.
class MapPicture {
 public:
  /// By a cell's index.
  using Values = std::map<std::uint32_t, double>;

  struct Mark {
    Vec2 point;
    std::string label;
  };

  /// It shows the part in which the grid has cells.
  MapPicture(const city::City& city, const proto::Measures::Grid& grid);

  /// Once in a page, before any `layer`.
  Markup plan() const;
  /// Values of both signs get two hues. Nothing if all are zero.
  Markup layer(std::string_view title, const Values& values,
               const std::vector<Mark>& marks = {}) const;

 private:
  /// From the city's origin.
  Vec2 middle_of(std::uint32_t cell) const;
  Vec2 pixel_of(Vec2 point) const {
    return Vec2{point.x - view_.low.x, view_.high.y - point.y} * scale_;
  }
  void trace(const Shape& shape, std::string& steps) const;
  Markup scale_bar() const;

  const city::City& city_;
  const proto::Measures::Grid& grid_;
  Vec2 corner_;
  Box view_;
  /// Pixels a metre.
  float scale_ = 1;
};

}  // namespace throng::report

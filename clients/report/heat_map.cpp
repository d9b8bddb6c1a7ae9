#include "clients/report/heat_map.h"

#include "clients/report/charts.h"

namespace throng::report {
namespace {

constexpr float map_width = 1000;
/// Outlines are written as integers, in units of 1/subpixels of a pixel.
constexpr float subpixels = 3;

constexpr std::array warm_colours{"#fde9a9", "#fdc463", "#f88d3d", "#e04a27", "#a8132c", "#5c0a35"};
constexpr std::array cool_colours{"#cfe6f2", "#9bcbe3", "#5da5d1", "#2c78b8", "#14509a", "#0b2c66"};

/// Returns the lower limit of each colour class except the first, each about twice the previous
/// limit. The top 0.5 % of cells are ignored as outliers.
std::vector<double> class_limits(const HeatMap::Values& values) {
  std::vector<double> sizes;
  for (const auto& [cell, value] : values) {
    if (value != 0) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return {};
  std::ranges::sort(sizes);
  std::vector<double> limits{round_step(sizes[sizes.size() * 995 / 1000], 2.5)};
  while (limits.size() + 1 < warm_colours.size()) {
    limits.insert(limits.begin(), round_step(limits.front(), 2.6));
  }
  return limits;
}

}  // namespace

HeatMap::HeatMap(const city::City& city, const proto::Measures::Grid& grid)
    : city_(city),
      grid_(grid),
      corner_{static_cast<float>(grid.west() - city.origin.x),
              static_cast<float>(grid.south() - city.origin.y)} {
  const auto side = static_cast<float>(grid.side());
  for (const proto::Measures::Grid::Cell& cell : grid.cells()) {
    view_.add(Box::around(cell_centre(cell.index()), side));
  }
  if (view_.empty()) view_ = Box::around(corner_, side);
  view_ = view_.grown(std::max(0.04F * std::max(view_.size().x, view_.size().y),
                               city.origin.is_georeferenced ? 20.0F : 1.0F));
  // The view is padded so that it is neither taller than wide nor a thin strip.
  const Vec2 size = view_.size();
  const Vec2 half = Vec2{std::max(size.x, size.y), std::max(size.y, size.x / 4)} / 2;
  view_ = {view_.centre() - half, view_.centre() + half};
  scale_ = map_width / view_.size().x;
}

Vec2 HeatMap::cell_centre(std::uint32_t cell) const {
  const auto along = [&](std::uint32_t count) {
    return static_cast<float>((count + 0.5) * grid_.side());
  };
  return corner_ + Vec2{along(cell % grid_.columns()), along(cell / grid_.columns())};
}

void HeatMap::append_outline(const Shape& shape, std::string& path_data) const {
  if (!shape.bounds().overlaps(view_)) return;
  for (const Ring& ring : shape.rings) {
    std::vector<std::pair<int, int>> points;
    for (const Vec2 corner : ring) {
      const Vec2 pixel = pixel_of(corner) * subpixels;
      const std::pair point{floor_to_int(pixel.x + 0.5F), floor_to_int(pixel.y + 0.5F)};
      if (points.empty() || points.back() != point) points.push_back(point);
    }
    if (points.size() < 3) continue;
    path_data += fmt::format("M{} {}l", points.front().first, points.front().second);
    for (std::size_t index = 1; index < points.size(); ++index) {
      path_data += fmt::format("{} {} ", points[index].first - points[index - 1].first,
                               points[index].second - points[index - 1].second);
    }
    path_data.back() = 'z';
  }
}

Html HeatMap::base_map() const {
  using city::AreaKind;
  std::string floor, roads, parks, water, solids;
  for (const city::TileId id : city_.tiles.ids()) {
    if (!city_.origin.is_georeferenced) append_outline(city_.tiles[id].floor, floor);
  }
  for (const AreaId id : city_.areas.ids()) {
    const city::Area& area = city_.areas[id];
    if (!city_.origin.is_georeferenced || area.level < ground_level || !is_leaf(area.kind))
      continue;
    if (area.kind == AreaKind::park) append_outline(area.shape, parks);
    if (area.kind == AreaKind::water) append_outline(area.shape, water);
    if (is_street_part(area.kind) || area.kind == AreaKind::square)
      append_outline(area.shape, roads);
  }
  for (const city::SolidId id : city_.solids.ids()) {
    append_outline(city_.solids[id].shape, solids);
  }
  return Html::of(
      R"(<svg width="0" height="0" aria-hidden="true"><defs>)"
      R"svg(<g id="plan" transform="scale({:.6f})">)svg"
      R"(<path fill="#d3e3cb" d="{}"/><path fill="#c3d8e6" d="{}"/><path fill="#fff" d="{}{}"/>)"
      R"(<path fill="#c4c6c6" d="{}"/></g></defs></svg>)"
      "\n",
      1 / subpixels, parks, water, floor, roads, solids);
}

Html HeatMap::scale_bar() const {
  const double metres = round_step(view_.size().x, 12);
  const float baseline = view_.size().y * scale_ - 14;
  return Html::of(
      R"(<path d="M16 {0:.0f}h{1:.0f}" stroke="#1d2530" stroke-width="4"/><text x="{2:.0f}" y="{3:.0f}">{4} m</text>)",
      baseline, metres * scale_, 24 + metres * scale_, baseline + 6, format_number(metres));
}

Html HeatMap::credit() const {
  if (city_.credit().empty()) return {};
  return Html::of(R"(<text x="{}" y="{:.0f}" text-anchor="end">{}</text>)", map_width - 12,
                  view_.size().y * scale_ - 8, city_.credit());
}

Html HeatMap::layer(std::string_view title, const Values& values,
                    const std::vector<Marker>& markers) const {
  const std::vector<double> limits = class_limits(values);
  if (limits.empty()) return {};
  const bool is_a_difference =
      std::ranges::any_of(values, [](const auto& item) { return item.second < 0; });
  // The keys are colour classes, counted from 1 and with the sign of the value.
  std::map<int, std::string> strokes;
  for (const auto& [cell, value] : values) {
    const auto colour_class =
        static_cast<int>(std::ranges::upper_bound(limits, std::abs(value)) - limits.begin());
    if (value == 0 || (is_a_difference && colour_class == 0)) continue;
    strokes[value < 0 ? -colour_class - 1 : colour_class + 1] +=
        fmt::format("M{} {}.5h1", cell % grid_.columns(), cell / grid_.columns());
  }
  Html cells;
  std::vector<std::pair<std::string, std::string>> legend_entries;
  for (const auto& [colour_class, path_data] : strokes) {
    const std::size_t size = std::abs(colour_class) - 1;
    const char* colour = (colour_class < 0 ? cool_colours : warm_colours).at(size);
    cells += Html::of(R"(<path stroke="{}" d="{}"/>)", colour, path_data);
    const char* sign = colour_class < 0 ? "-" : is_a_difference ? "+" : "";
    legend_entries.emplace_back(size == 0 ? "under " + format_number(limits.front())
                                          : sign + format_number(limits[size - 1]),
                                colour);
  }
  Html pins;
  for (auto marker = markers.rbegin(); marker != markers.rend(); ++marker) {
    const Vec2 pixel = pixel_of(marker->point);
    pins += Html::of(
        R"svg(<g class="mark" transform="translate({:.0f} {:.0f})">)svg"
        R"(<path d="M0 0l12-26h12z" fill="#1d2530"/>)"
        R"(<circle cx="20" cy="-30" r="15" fill="#1d2530"/><text x="20" y="-23">{}</text></g>)",
        pixel.x, pixel.y, marker->label);
  }
  const Vec2 origin = pixel_of(corner_);
  return Html::of(
      R"(<figure><figcaption>{0}</figcaption><svg class="map" viewBox="0 0 {1} {2:.0f}" role="img" aria-label="{0}">)"
      R"(<use href="#plan"/><g shape-rendering="crispEdges" )"
      R"svg(transform="translate({3:.2f} {4:.2f}) scale({5:.5f} -{5:.5f})">{6}</g>)svg"
      "{7}{8}</svg>{9}</figure>\n",
      title, map_width, view_.size().y * scale_, origin.x, origin.y, grid_.side() * scale_, cells,
      pins, scale_bar() + credit(), legend(legend_entries));
}

}  // namespace throng::report

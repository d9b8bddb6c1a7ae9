#include "clients/report/map_sections.h"

#include <functional>

#include "clients/report/heat_map.h"
#include "clients/report/metrics.h"
#include "proto/geometry.h"

namespace throng::report {
namespace {

using Cell = proto::Measures::Grid::Cell;
using Markers = std::vector<HeatMap::Marker>;

/// Formats a point in the user's coordinates.
std::string coordinates_of(const city::Atlas& atlas, Vec2 point) {
  const city::Origin& origin = atlas.city().origin;
  return fmt::format("{}, {}", std::llround(origin.x + point.x), std::llround(origin.y + point.y));
}

/// Names the street or place that contains the spot, or else a nearby one. Failing that, returns
/// the coordinates, rounded so that neighbouring spots share a name.
std::string street_at(const city::Atlas& atlas, Position spot) {
  const city::City& city = atlas.city();
  for (const city::EnclosingArea& holder : atlas.enclosing_areas(spot)) {
    if (holder.kind == "block" || holder.kind == "quarter" || holder.kind == "city") break;
    if (!holder.name.empty()) return std::string(holder.name);
  }
  const std::string* nearest = nullptr;
  float best = city.is_authored ? 8 : 60;
  const auto consider = [&](const std::string& name, const Shape& shape) {
    if (name.empty() || shape.empty()) return;
    const Segment edge = shape.edge_nearest_to(spot.point);
    const float gap = distance(spot.point, edge.at(edge.fraction_nearest_to(spot.point)));
    if (gap < best) std::tie(best, nearest) = std::pair(gap, &name);
  };
  for (const AreaId id : atlas.leaves_near(Box::around(spot.point, best))) {
    const city::Area& area = city.areas[id];
    if (city.is_authored || is_street_part(area.kind))
      consider(city.display_name(area), area.shape);
  }
  for (const PlaceId id : city.places.ids()) {
    if (!city.is_authored) break;
    consider(city.places[id].label(), city.places[id].shape);
  }
  if (nearest != nullptr) return *nearest;
  const float rounding_step = city.is_authored ? 10 : 50;
  const auto rounded = [&](double origin, float along) {
    return std::llround((origin + along) / rounding_step) * std::llround(rounding_step);
  };
  return fmt::format("around {}, {}", rounded(city.origin.x, spot.point.x),
                     rounded(city.origin.y, spot.point.y));
}

/// Returns people per square metre, averaged over the whole run.
double mean_density(const Cell& cell, const RunResults& run) {
  const double side = run.measures.grid().side();
  return static_cast<double>(cell.presence()) / run.measures.last().tick() / (side * side);
}

/// Returns people per hour: the hourly distance walked in the cell, divided by its side.
double mean_flow(const Cell& cell, const RunResults& run) {
  return static_cast<double>(cell.travel()) / 1000 / run.measures.grid().side() /
         (run.seconds() / 3600);
}

/// Calls `visit` with each of a run's cells and that cell's index in the aligned grid `onto`.
void for_each_cell(const RunResults& run, const proto::Measures::Grid& onto, auto&& visit) {
  const proto::Measures::Grid& own = run.measures.grid();
  const auto cells_in = [&](double metres) { return std::llround(metres / own.side()); };
  for (const Cell& cell : own.cells()) {
    const auto column = cell.index() % own.columns() + cells_in(own.west() - onto.west());
    const auto row = cell.index() / own.columns() + cells_in(own.south() - onto.south());
    if (column >= 0 && column < onto.columns() && row >= 0 && row < onto.rows())
      visit(cell, static_cast<std::uint32_t>(row * onto.columns() + column));
  }
}

Html grid_note(const proto::Measures::Grid& grid) {
  return note(fmt::format(
      "Means over the whole run, in squares of {} m with all levels together. North is up.",
      format_number(grid.side())));
}

Html worst_crowding(const RunResults& run, const city::Atlas& atlas, Markers& markers) {
  struct Street {
    std::uint64_t crowded = 0;
    const Cell* worst = nullptr;
  };
  std::map<std::string, Street> streets;
  for (const Cell& cell : run.measures.grid().cells()) {
    if (cell.crowded() == 0) continue;
    Street& street = streets[street_at(atlas, proto::position_of(cell.peak_spot()))];
    street.crowded += cell.crowded();
    if (street.worst == nullptr || std::pair(cell.peak(), cell.crowded()) >
                                       std::pair(street.worst->peak(), street.worst->crowded()))
      street.worst = &cell;
  }
  const Html method = note(
      "A crowd is 6 people or more in 2 by 2 m, with any wall in that. So a narrower passage reads "
      "too low, and is better judged by a counting area.");
  constexpr double max_validated_density = 5;
  Html caveat;
  std::vector<TableRow> rows;
  for (const auto& [name, street] : top_entries(streets, std::mem_fn(&Street::crowded))) {
    const Cell& worst = *street.worst;
    if (density_of(worst.peak()) > max_validated_density)
      caveat = note(
          "Walking is validated up to about 5 people a square metre, and has no forces. Take "
          "anything "
          "higher as a warning rather than a forecast.");
    const Vec2 point = proto::position_of(worst.peak_spot()).point;
    markers.push_back({point, std::to_string(markers.size() + 1)});
    rows.push_back({markers.back().label, name, format_number(minutes_of(street.crowded)),
                    format_number(density_of(worst.peak())), run.clock_at(worst.peak_at()),
                    coordinates_of(atlas, point)});
  }
  if (rows.empty()) return note("Nobody was seen in a crowd.") + method;
  return table({"", "In or near", "Person-minutes in a crowd", "Peak, people/m²", "At", "x, y"},
               rows, 2) +
         note("The numbers are on the map of density.") + method + caveat;
}

Html worst_standstills(const RunResults& run, const city::Atlas& atlas, Markers& markers) {
  struct Street : EventTotals::Standstill {
    std::uint64_t max_at_one_spot = 0;
    Vec2 worst;
  };
  const city::Origin& origin = atlas.city().origin;
  std::map<std::string, Street> streets;
  for (const auto& [at, spot] : run.event_totals.standstills) {
    const Vec2 point{static_cast<float>(at.first - origin.x),
                     static_cast<float>(at.second - origin.y)};
    Street& street = streets[street_at(atlas, {point})];
    street.first_at = street.count == 0 ? spot.first_at : std::min(street.first_at, spot.first_at);
    street.count += spot.count;
    if (spot.count > street.max_at_one_spot)
      std::tie(street.max_at_one_spot, street.worst) = std::tie(spot.count, point);
    for (const auto& [reason, count] : spot.reasons) {
      street.reasons[reason] += count;
    }
  }
  std::vector<TableRow> rows;
  for (const auto& [name, street] : top_entries(streets, std::mem_fn(&Street::count))) {
    markers.push_back({street.worst, std::string(1, static_cast<char>('a' + markers.size()))});
    rows.push_back({markers.back().label, name,
                    top_entries(street.reasons, std::identity()).front().first,
                    format_number(street.count), run.clock_at(street.first_at),
                    coordinates_of(atlas, street.worst)});
  }
  if (rows.empty()) return note("Nobody was stuck.");
  return table({"", "In or near", "Most often because", "Times", "First at", "x, y"}, rows, 3) +
         note(
             "People and vehicles that got no further for a long time. The letters are on the map "
             "of flow.");
}

/// The means of sides A and B in one cell.
struct CellComparison {
  std::array<double, 2> flows{}, densities{};
  /// A position in the cell that a person has visited.
  Position spot;

  double flow_change() const { return flows[1] - flows[0]; }
};

Html largest_changes(const std::map<std::uint32_t, CellComparison>& cells, double side,
                     const city::Atlas& atlas, Markers& markers) {
  struct Street : CellComparison {
    std::vector<const CellComparison*> cells;
  };
  std::map<std::string, Street> streets;
  for (const auto& [index, cell] : cells) {
    Street& street = streets[street_at(atlas, cell.spot)];
    std::ranges::transform(street.flows, cell.flows, street.flows.begin(), std::plus());
    street.cells.push_back(&cell);
  }
  std::vector<TableRow> rows;
  const auto size_of_change = [](const Street& item) { return std::abs(item.flow_change()); };
  const auto in_km = [&](double flow) { return format_number(flow * (side / 1000)); };
  for (const auto& [name, street] : top_entries(streets, size_of_change)) {
    const double change = street.flow_change();
    const auto part_in_change = [&](const auto* cell) { return cell->flow_change() * change; };
    const Vec2 point = std::ranges::max(street.cells, {}, part_in_change)->spot.point;
    markers.push_back({point, std::to_string(markers.size() + 1)});
    rows.push_back({markers.back().label, name, in_km(street.flows[0]), in_km(street.flows[1]),
                    (change > 0 ? "+" : "") + in_km(change), coordinates_of(atlas, point)});
  }
  return table({"", "In or near", "A, km walked an hour", "B", "Change", "x, y"}, rows, 2);
}

}  // namespace

Html map_sections(const RunResults& run, const city::Atlas& atlas) {
  const proto::Measures::Grid& grid = run.measures.grid();
  if (grid.cells().empty()) return {};
  const HeatMap map(atlas.city(), grid);
  HeatMap::Values densities;
  HeatMap::Values flows;
  for (const Cell& cell : grid.cells()) {
    densities[cell.index()] = mean_density(cell, run);
    flows[cell.index()] = mean_flow(cell, run);
  }
  Markers crowds;
  Markers standstills;
  const Html tables =
      section("crowding", "The worst crowding", worst_crowding(run, atlas, crowds)) +
      section("stuck", "Where they got stuck", worst_standstills(run, atlas, standstills));
  return section("map", "Where people were",
                 map.base_map() +
                     side_by_side(map.layer("Density, people/m²", densities, crowds) +
                                  map.layer("Flow, people an hour", flows, standstills)) +
                     grid_note(grid)) +
         tables;
}

Html difference_maps(const Runs& before, const Runs& after, const city::Atlas& atlas) {
  proto::Measures::Grid grid = after.front().measures.grid();
  if (before.front().measures.grid().side() != grid.side()) return {};
  std::map<std::uint32_t, CellComparison> cells;
  for (const std::size_t side : {0, 1}) {
    const Runs& runs = side == 0 ? before : after;
    for (const RunResults& run : runs) {
      for_each_cell(run, grid, [&](const Cell& cell, std::uint32_t index) {
        CellComparison& sums = cells[index];
        sums.flows.at(side) += mean_flow(cell, run) / static_cast<double>(runs.size());
        sums.densities.at(side) += mean_density(cell, run) / static_cast<double>(runs.size());
        sums.spot = proto::position_of(cell.peak_spot());
      });
    }
  }
  HeatMap::Values flows;
  HeatMap::Values densities;
  grid.clear_cells();
  for (const auto& [index, cell] : cells) {
    grid.add_cells()->set_index(index);
    if (cell.flow_change() != 0) flows[index] = cell.flow_change();
    if (cell.densities[0] != cell.densities[1])
      densities[index] = cell.densities[1] - cell.densities[0];
  }
  if (densities.empty() && flows.empty()) return note("People were in the same places in both.");
  const HeatMap map(atlas.city(), grid);
  Markers markers;
  const Html changes = largest_changes(cells, grid.side(), atlas, markers);
  return map.base_map() +
         side_by_side(map.layer("Flow in B less that in A, people an hour", flows, markers) +
                      map.layer("Density in B less that in A, people/m²", densities)) +
         grid_note(grid) + changes;
}

}  // namespace throng::report

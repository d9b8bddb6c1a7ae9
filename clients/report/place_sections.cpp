#include "clients/report/sections.h"
#include "clients/report/streets.h"
#include "proto/geometry.h"

namespace throng::report {
namespace {

using Cell = proto::Measures::Grid::Cell;
using Marks = std::vector<MapPicture::Mark>;

/// Returns people per square metre, averaged over the whole run.
double mean_density(const Cell& cell, const Findings& run) {
  const double side = run.measures.grid().side();
  return static_cast<double>(cell.presence()) / run.measures.last().tick() / (side * side);
}

/// Returns people per hour: the hourly distance walked in the cell, divided by its side.
double mean_flow(const Cell& cell, const Findings& run) {
  return static_cast<double>(cell.travel()) / 1000 / run.measures.grid().side() /
         (run.seconds() / 3600);
}

/// Calls `visit` with each of a run's cells and that cell's index in the aligned grid `onto`.
void for_each_cell(const Findings& run, const proto::Measures::Grid& onto, auto&& visit) {
  const proto::Measures::Grid& own = run.measures.grid();
  for (const Cell& cell : own.cells()) {
    const auto column =
        cell.index() % own.columns() + std::llround((own.west() - onto.west()) / own.side());
    const auto row =
        cell.index() / own.columns() + std::llround((own.south() - onto.south()) / own.side());
    if (column >= 0 && column < onto.columns() && row >= 0 && row < onto.rows())
      visit(cell, static_cast<std::uint32_t>(row * onto.columns() + column));
  }
}

Markup note_on(const proto::Measures::Grid& grid) {
  return note(fmt::format(
      "Means over the whole run, in squares of {} m with all levels together. North is up.",
      spelt(grid.side())));
}

Markup worst_crowding(const Findings& run, const city::Atlas& atlas, Marks& marks) {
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
  const Markup method = note(
      "A crowd is 6 people or more in 2 by 2 m, with any wall in that. So a narrower passage reads "
      "too low, and is better judged by a counting area.");
  constexpr double densest_validated = 3;
  Markup caution;
  std::vector<TableRow> rows;
  for (const auto* entry : highest_of(streets, [](const Street& any) { return any.crowded; })) {
    const Cell& worst = *entry->second.worst;
    if (density_of(worst.peak()) > densest_validated)
      caution = note(
          "Walking is validated up to 3 people a square metre, and has no forces. Take anything "
          "higher as a warning rather than a forecast.");
    marks.push_back(
        {proto::position_of(worst.peak_spot()).point, std::to_string(marks.size() + 1)});
    rows.push_back({marks.back().label, entry->first, spelt(minutes_of(entry->second.crowded)),
                    spelt(density_of(worst.peak())), run.clock_at(worst.peak_at()),
                    coordinates_of(atlas, marks.back().point)});
  }
  if (rows.empty()) return note("Nobody was seen in a crowd.") + method;
  return table({"", "In or near", "Person-minutes in a crowd", "Peak, people/m²", "At", "x, y"},
               rows, 2) +
         note("The numbers are on the map of density.") + method + caution;
}

Markup worst_standstills(const Findings& run, const city::Atlas& atlas, Marks& marks) {
  struct Street : Happenings::Standstill {
    std::uint64_t most_at_a_spot = 0;
    Vec2 worst;
  };
  const city::Origin& origin = atlas.city().origin;
  std::map<std::string, Street> streets;
  for (const auto& [at, spot] : run.happenings.standstills) {
    const Vec2 point{static_cast<float>(at.first - origin.x),
                     static_cast<float>(at.second - origin.y)};
    Street& street = streets[street_at(atlas, {point})];
    street.first_at = street.count == 0 ? spot.first_at : std::min(street.first_at, spot.first_at);
    street.count += spot.count;
    if (spot.count > street.most_at_a_spot)
      std::tie(street.most_at_a_spot, street.worst) = std::tie(spot.count, point);
    for (const auto& [reason, count] : spot.reasons) {
      street.reasons[reason] += count;
    }
  }
  std::vector<TableRow> rows;
  for (const auto* entry : highest_of(streets, [](const Street& any) { return any.count; })) {
    const Street& street = entry->second;
    marks.push_back({street.worst, std::string(1, static_cast<char>('a' + marks.size()))});
    rows.push_back({marks.back().label, entry->first,
                    highest_of(street.reasons, std::identity()).front()->first, spelt(street.count),
                    run.clock_at(street.first_at), coordinates_of(atlas, street.worst)});
  }
  if (rows.empty()) return note("Nobody was stuck.");
  return table({"", "In or near", "Most often because", "Times", "First at", "x, y"}, rows, 3) +
         note(
             "People and vehicles that got no further for a long time. The letters are on the map "
             "of flow.");
}

/// The means of sides A and B in one cell.
struct Contrast {
  std::array<double, 2> flows{}, densities{};
  /// A position in the cell that a person has visited.
  Position spot;

  double gain() const { return flows[1] - flows[0]; }
};

Markup largest_changes(const std::map<std::uint32_t, Contrast>& cells, double side,
                       const city::Atlas& atlas, Marks& marks) {
  struct Street : Contrast {
    std::vector<const Contrast*> cells;
  };
  std::map<std::string, Street> streets;
  for (const auto& [index, cell] : cells) {
    Street& street = streets[street_at(atlas, cell.spot)];
    std::ranges::transform(street.flows, cell.flows, street.flows.begin(), std::plus());
    street.cells.push_back(&cell);
  }
  std::vector<TableRow> rows;
  for (const auto* entry :
       highest_of(streets, [](const Street& any) { return std::abs(any.gain()); })) {
    const Street& street = entry->second;
    const Contrast* most = std::ranges::max(
        street.cells, {}, [&](const Contrast* any) { return any->gain() * street.gain(); });
    marks.push_back({most->spot.point, std::to_string(marks.size() + 1)});
    const double kilometres = side / 1000;
    rows.push_back({marks.back().label, entry->first, spelt(street.flows[0] * kilometres),
                    spelt(street.flows[1] * kilometres),
                    (street.gain() > 0 ? "+" : "") + spelt(street.gain() * kilometres),
                    coordinates_of(atlas, most->spot.point)});
  }
  return table({"", "In or near", "A, km walked an hour", "B", "Change", "x, y"}, rows, 2);
}

}  // namespace

Markup where_people_were(const Findings& run, const city::Atlas& atlas) {
  const proto::Measures::Grid& grid = run.measures.grid();
  if (grid.cells().empty()) return {};
  const MapPicture map(atlas.city(), grid);
  MapPicture::Values densities;
  MapPicture::Values flows;
  for (const Cell& cell : grid.cells()) {
    densities[cell.index()] = mean_density(cell, run);
    flows[cell.index()] = mean_flow(cell, run);
  }
  Marks crowds;
  Marks standstills;
  const Markup tables =
      section("crowding", "The worst crowding", worst_crowding(run, atlas, crowds)) +
      section("stuck", "Where they got stuck", worst_standstills(run, atlas, standstills));
  return section("map", "Where people were",
                 map.plan() +
                     side_by_side(map.layer("Density, people/m²", densities, crowds) +
                                  map.layer("Flow, people an hour", flows, standstills)) +
                     note_on(grid)) +
         tables;
}

Markup where_they_differ(const Runs& before, const Runs& after, const city::Atlas& atlas) {
  proto::Measures::Grid grid = after.front().measures.grid();
  if (before.front().measures.grid().side() != grid.side()) return {};
  std::map<std::uint32_t, Contrast> cells;
  for (const std::size_t side : {0, 1}) {
    const Runs& runs = side == 0 ? before : after;
    for (const Findings& run : runs) {
      for_each_cell(run, grid, [&](const Cell& cell, std::uint32_t index) {
        Contrast& sums = cells[index];
        sums.flows.at(side) += mean_flow(cell, run) / static_cast<double>(runs.size());
        sums.densities.at(side) += mean_density(cell, run) / static_cast<double>(runs.size());
        sums.spot = proto::position_of(cell.peak_spot());
      });
    }
  }
  MapPicture::Values flows;
  MapPicture::Values densities;
  grid.clear_cells();
  for (const auto& [index, cell] : cells) {
    grid.add_cells()->set_index(index);
    if (cell.gain() != 0) flows[index] = cell.gain();
    if (cell.densities[0] != cell.densities[1])
      densities[index] = cell.densities[1] - cell.densities[0];
  }
  if (densities.empty() && flows.empty()) return note("People were in the same places in both.");
  const MapPicture map(atlas.city(), grid);
  Marks marks;
  const Markup changes = largest_changes(cells, grid.side(), atlas, marks);
  return map.plan() +
         side_by_side(map.layer("Flow in B less that in A, people an hour", flows, marks) +
                      map.layer("Density in B less that in A, people/m²", densities)) +
         note_on(grid) + changes;
}

}  // namespace throng::report

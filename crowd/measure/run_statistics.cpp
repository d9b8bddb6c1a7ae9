#include "crowd/measure/run_statistics.h"

#include "proto/departures.h"
#include "proto/geometry.h"

namespace throng::crowd {
namespace {

using agentlib::DensitySample;

constexpr int max_rows = 1440;
constexpr float max_cells_across = 512;
/// People in one patch of ground. No group of four reaches this count by itself.
constexpr unsigned crowded_threshold = 6;
/// In millimetres a second.
constexpr unsigned min_walking_speed = 200;

void to_wire(const std::map<std::uint32_t, std::uint64_t>& histogram,
             proto::Measures::Tally& wire) {
  for (const auto& [seconds, count] : histogram) {
    wire.add_seconds(seconds);
    wire.add_counts(count);
  }
}

std::map<std::uint32_t, std::uint64_t> histogram_from_wire(const proto::Measures::Tally& wire) {
  std::map<std::uint32_t, std::uint64_t> histogram;
  for (int index = 0; index < std::min(wire.seconds_size(), wire.counts_size()); ++index) {
    histogram[wire.seconds(index)] = wire.counts(index);
  }
  return histogram;
}

}  // namespace

RunStatistics::RunStatistics(const city::City& city, const agentlib::PopulationView& population,
                             const Gauges& gauges)
    : population_(population), gauges_(gauges) {
  Box ground;
  for (const city::TileId id : city.tiles.ids()) {
    ground.add(city.tiles[id].floor.bounds());
  }
  if (ground.empty()) ground = Box::around({}, 1);
  double side = 0.5;
  while (std::max(ground.size().x, ground.size().y) > side * max_cells_across) {
    side *= 2;
  }
  // Align the grid to world coordinates, so that the cells of two similar runs coincide.
  proto::Measures::Grid& grid = *measures_.mutable_grid();
  grid.set_side(side);
  grid.set_west(side * std::floor((city.origin.x + ground.low.x) / side));
  grid.set_south(side * std::floor((city.origin.y + ground.low.y) / side));
  corner_ = {static_cast<float>(grid.west() - city.origin.x),
             static_cast<float>(grid.south() - city.origin.y)};
  grid.set_columns(static_cast<std::uint32_t>((ground.high.x - corner_.x) / side) + 1);
  grid.set_rows(static_cast<std::uint32_t>((ground.high.y - corner_.y) / side) + 1);
  cells_.resize(std::size_t{grid.columns()} * grid.rows());
  measures_.set_interval(ticks_per_second);
}

proto::Measures::Row RunStatistics::head_count() const {
  proto::Measures::Row row;
  row.set_tick(population_.tick());
  row.set_outdoors(population_.count(agentlib::Presence::outdoors));
  row.set_indoors(population_.count(agentlib::Presence::indoors));
  return row;
}

proto::Measures::Row RunStatistics::row() const {
  proto::Measures::Row row = head_count();
  *row.mutable_gauges() = gauges_.read_permanent().readings();
  for (proto::GaugeReadings::Reading& reading : *row.mutable_gauges()) {
    reading.clear_name();
  }
  return row;
}

void RunStatistics::update() {
  const Tick now = population_.tick();
  auto& rows = *measures_.mutable_rows();
  if (now % measures_.interval() == 0) *rows.Add() = row();
  if (rows.size() > max_rows) {
    for (int index = 1; 2 * index < rows.size(); ++index) {
      rows.SwapElements(index, 2 * index);
    }
    rows.DeleteSubrange(max_rows / 2 + 1, max_rows / 2);
    measures_.set_interval(2 * measures_.interval());
  }
  if (population_.count(agentlib::Presence::outdoors) > measures_.busiest().outdoors())
    *measures_.mutable_busiest() = head_count();
  // A sample of all people costs a tenth of a tick, so a large run samples less often.
  constexpr std::size_t large_run_people = 20'000;
  const Tick period = (population_.people().size() <= large_run_people ? 1 : 5) * ticks_per_second;
  if (now > 0 && now % period == 0) sample(period);
}

void RunStatistics::sample(Tick period) {
  const Tick now = population_.tick();
  const Tick seconds = period / ticks_per_second;
  const proto::Measures::Grid& grid = measures_.grid();
  const auto clamped = [](float along, std::uint32_t count) -> std::size_t {
    return std::clamp(floor_to_int(along), 0, static_cast<int>(count) - 1);
  };
  for (const DensitySample& seen : population_.people().density_samples()) {
    const unsigned speed = seen.speed * DensitySample::speed_step;
    const Vec2 at = (seen.position - corner_) / static_cast<float>(grid.side());
    Cell& cell =
        cells_[clamped(at.y, grid.rows()) * grid.columns() + clamped(at.x, grid.columns())];
    cell.presence += period;
    cell.travel += std::uint64_t{speed} * seconds;
    if (seen.people_in_cell >= crowded_threshold) cell.crowded += period;
    // Break ties by position, so that the result does not depend on the order of the samples.
    const bool is_as_high = seen.people_in_cell == cell.peak && cell.peak_at == now;
    if (seen.people_in_cell > cell.peak ||
        (is_as_high && std::tie(seen.position.x, seen.position.y, seen.level) <
                           std::tie(cell.peak_spot.x, cell.peak_spot.y, cell.peak_level)))
      std::tie(cell.peak, cell.peak_at, cell.peak_spot, cell.peak_level) =
          std::tie(seen.people_in_cell, now, seen.position, seen.level);
    if (speed < min_walking_speed && trips_.contains(seen.id)) {
      std::uint16_t& waited = trips_[seen.id].seconds_waited;
      waited = static_cast<std::uint16_t>(std::min<unsigned>(waited + seconds, UINT16_MAX));
    }
  }
}

void RunStatistics::record_trips(const Outbox& outbox, Tick now) {
  auto& exits = *measures_.mutable_exits();
  for (const std::string& name : outbox.exits_taken) {
    const auto known = std::ranges::find(exits, name, &proto::Measures::Exit::name);
    proto::Measures::Exit& exit = known == exits.end() ? *exits.Add() : *known;
    exit.set_name(name);
    proto::add_departure(exit, now);
  }
  for (const PersonId person : outbox.departed) {
    trips_.put(person, {now});
  }
  for (const PersonId person : outbox.arrived) {
    if (!trips_.contains(person)) continue;
    const Trip trip = trips_.take(person);
    const Tick seconds = (now - trip.start + ticks_per_second / 2) / ticks_per_second;
    ++trip_times_[seconds];
    ++waits_[std::min<Tick>(trip.seconds_waited, seconds)];
  }
}

void RunStatistics::forget(std::span<const PersonId> people) {
  std::ranges::for_each(people, [&](PersonId person) { trips_.erase(person); });
}

proto::Measures RunStatistics::measures() const {
  proto::Measures all = measures_;
  *all.mutable_last() = row();
  all.set_expected(population_.count(agentlib::Presence::expected));
  to_wire(trip_times_, *all.mutable_trip_times());
  to_wire(waits_, *all.mutable_waits());
  for (std::uint32_t index = 0; index < cells_.size(); ++index) {
    const Cell& cell = cells_[index];
    if (cell.presence == 0) continue;
    proto::Measures::Grid::Cell& wire = *all.mutable_grid()->add_cells();
    wire.set_index(index);
    wire.set_presence(cell.presence);
    wire.set_crowded(cell.crowded);
    wire.set_travel(cell.travel);
    wire.set_peak(cell.peak);
    wire.set_peak_at(cell.peak_at);
    proto::to_wire(Position{cell.peak_spot, cell.peak_level}, *wire.mutable_peak_spot());
  }
  return all;
}

void RunStatistics::restore(StateReader& state, proto::Measures measures) {
  state.read(section, *this);
  trip_times_ = histogram_from_wire(measures.trip_times());
  waits_ = histogram_from_wire(measures.waits());
  for (const proto::Measures::Grid::Cell& wire : measures.grid().cells()) {
    const Position spot = proto::position_of(wire.peak_spot());
    Cell& cell = cells_.at(wire.index());
    cell = {wire.presence(), wire.crowded(), wire.travel(), wire.peak_at(), spot.point, spot.level};
    cell.peak = static_cast<std::uint8_t>(wire.peak());
  }
  THRONG_ASSERT(measures.interval() > 0 && measures.rows_size() <= max_rows);
  std::ranges::for_each(measures.exits(), proto::check_departures);
  *measures.mutable_grid() = measures_.grid();
  measures.clear_trip_times();
  measures.clear_waits();
  measures_ = measures;  // Copying, unlike moving, frees the capacity of the cleared fields.
}

}  // namespace throng::crowd

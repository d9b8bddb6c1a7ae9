#include "crowd/traffic_report.h"

#include "base/space.h"
#include "base/text.h"

namespace throng::crowd {

using Wire = proto::Frame::Vehicle;

void portray_vehicles(const Stage& stage, const Box& region, proto::Frame& frame) {
  static_assert(traffic::index_of(city::Traveller::bus) == Wire::BUS);
  const auto whole = [](float value, double scale) {
    return static_cast<std::int32_t>(std::lrint(double{value} * scale));
  };
  const traffic::Streets& streets = stage.traffic.streets();
  for (const traffic::VehicleId id : streets.on_the_road()) {
    const traffic::Vehicle& vehicle = streets[id];
    const traffic::Footprint footprint = streets.footprint_at(vehicle, vehicle.at);
    if (!region.overlaps(footprint.hull.bounds())) continue;
    const traffic::Buses::Bus* bus =
        vehicle.kind == city::Traveller::bus ? stage.traffic.buses().find(id) : nullptr;
    Wire& wire = *frame.add_vehicles();
    wire.set_number(vehicle.number);
    wire.set_kind(static_cast<Wire::Kind>(traffic::index_of(vehicle.kind)));
    wire.set_x(whole(footprint.hull.centre.x, 1000));
    wire.set_y(whole(footprint.hull.centre.y, 1000));
    wire.set_z(whole(footprint.z, 1000));
    wire.set_heading(whole(degrees_of(footprint.hull.axis), 100));
    wire.set_speed(whole(vehicle.speed, 100));
    wire.set_length(whole(2 * footprint.hull.half.x, 100));
    wire.set_level(streets.level_of(vehicle));
    wire.set_state(bus != nullptr && bus->has_doors_open() ? Wire::CALLING
                   : vehicle.is_braking                    ? Wire::BRAKING
                                                           : Wire::DRIVING);
    if (bus == nullptr) continue;
    wire.set_object(bus->object.value);
    wire.set_name(stage.usables.name_of(bus->object));
    wire.set_line(stage.traffic.lines()[bus->trip.line].name);
  }
}

std::string describe_omissions(const traffic::Traffic& traffic) {
  const std::vector<traffic::Omission>& all = traffic.lines().omissions();
  if (all.empty()) return "";
  const std::string first =
      fmt::format("bus line \"{}\": {}, so that is left out", all.front().line, all.front().why);
  return all.size() == 1
             ? first
             : fmt::format("{}; the events of type unrouted list {} more", first, all.size() - 1);
}

void count_vehicles(const Stage& stage, proto::Census& census) {
  const traffic::Streets& streets = stage.traffic.streets();
  proto::Census::Vehicles& wire = *census.mutable_vehicles();
  std::array<std::uint32_t, traffic::vehicle_kinds.size()> counts{};
  double speeds = 0;
  for (const traffic::VehicleId id : streets.on_the_road()) {
    const traffic::Vehicle& vehicle = streets[id];
    ++counts.at(traffic::index_of(vehicle.kind));
    speeds += vehicle.speed;
    if (vehicle.speed > 0) continue;
    wire.set_standing(wire.standing() + 1);
    wire.set_longest_stand(std::max(wire.longest_stand(), stage.now() - vehicle.moved_at));
  }
  wire.set_bicycles(counts[Wire::BICYCLE]);
  wire.set_cars(counts[Wire::CAR]);
  wire.set_buses(counts[Wire::BUS]);
  if (!streets.on_the_road().empty())
    wire.set_mean_speed(
        static_cast<float>(speeds / static_cast<double>(streets.on_the_road().size())));
  wire.set_riders(static_cast<std::uint32_t>(stage.traffic.passengers().count_aboard()));
  wire.set_at_stops(static_cast<std::uint32_t>(stage.traffic.passengers().count_waiting()));
}

}  // namespace throng::crowd

#include "crowd/service/traffic_report.h"

#include "base/geometry_3d.h"
#include "base/text.h"

namespace throng::crowd {

using WireVehicle = proto::Frame::Vehicle;

void add_vehicles_to_frame(const CrowdContext& context, const Box& region, proto::Frame& frame) {
  const auto to_scaled_int = [](float value, double scale) {
    return static_cast<std::int32_t>(std::lrint(double{value} * scale));
  };
  const traffic::Streets& streets = context.traffic.streets();
  for (const traffic::VehicleId id : streets.active()) {
    const traffic::Vehicle& vehicle = streets[id];
    const traffic::Footprint footprint = streets.footprint_at(vehicle, vehicle.offset);
    if (!region.overlaps(footprint.hull.bounds())) continue;
    const traffic::Buses::Bus* bus =
        vehicle.type().follows_timetable ? context.traffic.buses().find(id) : nullptr;
    WireVehicle& wire = *frame.add_vehicles();
    wire.set_number(vehicle.number);
    wire.set_kind(static_cast<WireVehicle::Kind>(vehicle.kind.value));
    wire.set_x(to_scaled_int(footprint.hull.centre.x, 1000));
    wire.set_y(to_scaled_int(footprint.hull.centre.y, 1000));
    wire.set_z(to_scaled_int(footprint.z, 1000));
    wire.set_heading(to_scaled_int(degrees_of(footprint.hull.axis), 100));
    wire.set_speed(to_scaled_int(vehicle.speed, 100));
    wire.set_length(to_scaled_int(2 * footprint.hull.half_size.x, 100));
    wire.set_level(streets.level_of(vehicle));
    wire.set_state(bus != nullptr && bus->has_doors_open() ? WireVehicle::CALLING
                   : vehicle.is_braking                    ? WireVehicle::BRAKING
                                                           : WireVehicle::DRIVING);
    if (bus == nullptr) continue;
    wire.set_object(bus->object.value);
    wire.set_name(context.objects.name_of(bus->object));
    wire.set_line(context.traffic.lines()[bus->trip.line].name);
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

void count_vehicles(const CrowdContext& context, proto::Census& census) {
  const traffic::Streets& streets = context.traffic.streets();
  proto::Census::Vehicles& wire = *census.mutable_vehicles();
  std::map<city::TravelMode, std::uint32_t> counts;
  double speeds = 0;
  for (const traffic::VehicleId id : streets.active()) {
    const traffic::Vehicle& vehicle = streets[id];
    ++counts[vehicle.type().travel_mode];
    speeds += vehicle.speed;
    if (vehicle.speed > 0) continue;
    wire.set_standing(wire.standing() + 1);
    wire.set_longest_stand(std::max(wire.longest_stand(), context.now() - vehicle.moved_at));
  }
  wire.set_bicycles(counts[city::TravelMode::bicycle]);
  wire.set_cars(counts[city::TravelMode::car]);
  wire.set_buses(counts[city::TravelMode::bus]);
  if (!streets.active().empty())
    wire.set_mean_speed(static_cast<float>(speeds / static_cast<double>(streets.active().size())));
  wire.set_riders(static_cast<std::uint32_t>(context.traffic.passengers().count_aboard()));
  wire.set_at_stops(static_cast<std::uint32_t>(context.traffic.passengers().count_waiting()));
}

}  // namespace throng::crowd

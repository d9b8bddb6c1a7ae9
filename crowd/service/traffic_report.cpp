#include "crowd/service/traffic_report.h"

#include "base/text.h"

namespace throng::crowd {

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

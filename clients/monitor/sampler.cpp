#include "clients/monitor/sampler.h"

#include "base/geometry.h"
#include "base/text.h"
#include "city/model/vehicle_types.h"
#include "proto/limits.h"
#include "proto/transport/discovery.h"

namespace throng::clients {
namespace {

using Health = proto::Traffic::Health;
using Reading = proto::GaugeReadings::Reading;

/// Returns null if `whole` is not positive. `scale` is 1000 for three decimals.
Json ratio(double part, double whole, double scale = 1000) {
  return whole > 0 ? Json(rounded(part / whole, scale)) : Json();
}

struct Load {
  std::uint64_t received = 0;
  std::uint64_t sent = 0;
  std::uint64_t bytes = 0;
};

Load load_on(const std::string& service, const proto::Traffic& traffic) {
  Load load;
  for (const proto::Traffic::Flow& flow : traffic.flows()) {
    if (flow.to() == service) load.received += flow.messages();
    if (flow.from() == service) load.sent += flow.messages();
    if (flow.to() == service || flow.from() == service) load.bytes += flow.bytes();
  }
  return load;
}

double phase_seconds(const std::string& service, const std::string& phase,
                     const proto::Traffic& traffic) {
  const auto health = std::ranges::find(traffic.health(), service, &Health::service);
  if (health == traffic.health().end()) return 0;
  const auto cost = std::ranges::find(health->costs(), phase, &proto::Cost::phase);
  return cost == health->costs().end() ? 0 : cost->seconds();
}

/// `seconds` is zero for the first sample.
Json make_report(const Health& health, const proto::Traffic& now, const proto::Traffic& before,
                 double seconds) {
  const Load load = load_on(health.service(), now);
  const Load earlier = load_on(health.service(), before);
  const auto rate_of = [&](auto part) {
    return ratio(static_cast<double>(load.*part - earlier.*part), seconds, 10);
  };
  Json json{{"name", health.service()},
            {"health", health.state()},
            {"unanswered", health.unanswered()},
            {"received", load.received},
            {"sent", load.sent},
            {"bytes", load.bytes},
            {"received_per_s", rate_of(&Load::received)},
            {"sent_per_s", rate_of(&Load::sent)},
            {"bytes_per_s", rate_of(&Load::bytes)},
            {"ms_per_tick", Json::object()},
            {"seconds", Json::object()}};
  // If no tick has run since the last sample, the costs are means over the whole run.
  const bool has_run = now.ticks_run() > before.ticks_run();
  const auto ticks = static_cast<double>(now.ticks_run() - (has_run ? before.ticks_run() : 0));
  for (const proto::Cost& cost : health.costs()) {
    const double spent =
        cost.seconds() - (has_run ? phase_seconds(health.service(), cost.phase(), before) : 0);
    json["ms_per_tick"][cost.phase()] = rounded(1000 * spent / ticks, 1000);
    json["seconds"][cost.phase()] = rounded(cost.seconds(), 1e6);
  }
  return json;
}

/// `before` is all zeros for a gauge's first reading.
Json make_report(const Reading& now, const Reading& before, double seconds) {
  const auto forward = static_cast<double>(now.forward() - before.forward());
  const auto backward = static_cast<double>(now.backward() - before.backward());
  const auto speeds = static_cast<double>(now.crossing_speeds() - before.crossing_speeds());
  Json json{{"name", now.name()},
            {"kind", now.is_line() ? "line" : "area"},
            {"since", seconds_of(now.since())},
            {"interval", rounded(seconds, 10)}};
  if (now.is_line()) {
    json.update({{"length", rounded(now.size(), 1000)},
                 {"forward", now.forward()},
                 {"backward", now.backward()},
                 {"flow", ratio(forward + backward, seconds)},
                 {"specific_flow", ratio(forward + backward, seconds * now.size())},
                 {"speed", ratio(speeds / 1000, forward + backward)}});
  } else {
    json.update({{"area", rounded(now.size(), 1000)},
                 {"entered", now.forward()},
                 {"left", now.backward()},
                 {"flow", ratio(forward, seconds)},
                 {"people", now.people()},
                 {"density", ratio(now.people(), now.size())},
                 {"pressure", now.has_pressure() ? Json(rounded(now.pressure(), 1e4)) : Json()},
                 {"speed", ratio(now.speed(), now.people() > 0 ? 1 : 0)}});
  }
  return json;
}

Json make_report(const proto::Census::Vehicles& vehicles) {
  return {{"cars", vehicles.cars()},
          {"bicycles", vehicles.bicycles()},
          {"buses", vehicles.buses()},
          {"standing", vehicles.standing()},
          {"longest_stand", seconds_of(vehicles.longest_stand())},
          {"mean_speed", rounded(vehicles.mean_speed(), 100)},
          {"riders", vehicles.riders()},
          {"at_stops", vehicles.at_stops()}};
}

Json report_header(const char* topic, Tick tick) {
  return {{"topic", topic}, {"tick", tick}, {"time", seconds_of(tick)}};
}

}  // namespace

Json Sampler::stats() {
  proto::GetCensus request;
  request.set_with_walkers(true);
  const auto traffic = connection_.ask_and_wait<proto::Traffic>(proto::GetTraffic());
  const auto now = std::chrono::steady_clock::now();
  const auto census = connection_.ask_and_wait<proto::Census>(request);
  const auto clock = connection_.ask_and_wait<proto::ClockStatus>(proto::GetClock());
  // A restored controller counts from zero.
  if (last_sample_ && last_sample_->traffic.epoch() != traffic.epoch()) last_sample_.reset();
  const TrafficSample before = last_sample_.value_or(TrafficSample{now});
  const double seconds = std::chrono::duration<double>(now - before.at).count();
  const auto ticks = static_cast<double>(traffic.ticks_run() - before.traffic.ticks_run());
  last_sample_ = {now, traffic};

  Json json = report_header("stats", census.tick());
  const Tick start = clock.time_of_day() + ticks_per_day - clock.tick() % ticks_per_day;
  json.update({{"time_of_day", format_time_of_day(start + census.tick() % ticks_per_day)},
               {"paused", clock.paused()},
               {"ended", clock.ended()},
               {"speed", ratio(seconds_per_tick * ticks, seconds, 100)},
               {"people", census.outdoors() + census.indoors()},
               {"outdoors", census.outdoors()},
               {"indoors", census.indoors()},
               {"walking", census.walking()},
               {"stuck", census.stuck()},
               {"trips_started", census.trips_started()},
               {"trips_arrived", census.trips_arrived()},
               {"trips_failed", census.trips_failed()},
               {"traffic", make_report(census.vehicles())},
               {"services", Json::array()}});
  for (const Health& health : traffic.health()) {
    json["services"].push_back(make_report(health, traffic, before.traffic, seconds));
  }
  return json;
}

std::vector<Json> Sampler::gauges() {
  const auto now = connection_.ask_and_wait<proto::GaugeReadings>(selection_.gauges);
  std::vector<Json> reports;
  Json json = report_header("gauges", now.tick());
  json["gauges"] = Json::array();
  for (int index = 0; index < now.readings_size(); ++index) {
    const Reading& reading = now.readings(index);
    const bool was_read = index < last_readings_.readings_size();
    const bool is_continued = was_read &&
                              last_readings_.readings(index).since() == reading.since() &&
                              last_readings_.tick() <= now.tick();
    if (was_read && !is_continued)
      reports.push_back(gap_report("gauges", now.tick(), Json(),
                                   fmt::format("\"{}\" counts from zero again", reading.name())));
    json["gauges"].push_back(make_report(
        reading, is_continued ? last_readings_.readings(index) : Reading(),
        seconds_of(now.tick() - (is_continued ? last_readings_.tick() : reading.since()))));
  }
  last_readings_ = now;
  reports.push_back(std::move(json));
  return reports;
}

proto::Frame Sampler::fetch_frame(const proto::Watch& watch) {
  try {
    if (frames_) return frames_->ask_and_wait<proto::Frame>(watch);
  } catch (const Failure&) {
    frames_.reset();  // The run may have been restored.
  }
  const auto channel = connection_.ask_and_wait<proto::FrameChannel>(proto::FindFrameChannel());
  return frames_.emplace(loop_, proto::frame_address(channel, address_), std::chrono::seconds(5))
      .ask_and_wait<proto::Frame>(watch);
}

Json Sampler::positions() {
  if (!origin_) origin_ = connection_.ask_and_wait<proto::Location>(proto::Locate());
  proto::Watch watch;
  const auto set_corner = [&](proto::Point& corner, double x, double y) {
    constexpr double limit = max_coordinate;
    corner.set_x(static_cast<float>(std::clamp(x - origin_->x(), -limit, limit)));
    corner.set_y(static_cast<float>(std::clamp(y - origin_->y(), -limit, limit)));
  };
  if (const std::optional<UserRegion>& region = selection_.region) {
    set_corner(*watch.mutable_region()->mutable_low(), region->west, region->south);
    set_corner(*watch.mutable_region()->mutable_high(), region->east, region->north);
  }
  const proto::Frame frame = fetch_frame(watch);
  Json json = report_header("positions", frame.tick());
  Json& people = json["people"] = Json::array();
  std::uint32_t id = 0;
  for (int i = 0; i < frame.id_steps_size(); ++i) {
    people.push_back(
        {{"id", id += frame.id_steps(i)},
         {"x", rounded(origin_->x() + frame.x(i) / 1e3, 1e3)},
         {"y", rounded(origin_->y() + frame.y(i) / 1e3, 1e3)},
         {"z", frame.z(i) / 1e3},
         {"speed", rounded(std::hypot(frame.velocity_x(i), frame.velocity_y(i)) / 100, 100)},
         {"state", fold(proto::Frame::State_Name(frame.states(i)))}});
  }
  Json& vehicles = json["vehicles"] = Json::array();
  for (const proto::Frame::Vehicle& vehicle : frame.vehicles()) {
    vehicles.push_back(
        {{"id", proto::first_vehicle_id + vehicle.number()},
         {"kind", city::vehicle_type_of(city::known_vehicle_kind(vehicle.kind())).name},
         {"x", rounded(origin_->x() + vehicle.x() / 1e3, 1e3)},
         {"y", rounded(origin_->y() + vehicle.y() / 1e3, 1e3)},
         {"z", vehicle.z() / 1e3},
         {"heading", vehicle.heading() / 1e2},
         {"speed", vehicle.speed() / 1e2}});
    if (vehicle.has_object())
      vehicles.back().update({{"name", vehicle.name()}, {"line", vehicle.line()}});
  }
  return json;
}

}  // namespace throng::clients

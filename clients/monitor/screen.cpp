#include "clients/monitor/screen.h"

#include <fmt/format.h>

#include "base/text.h"

namespace throng::clients {
namespace {

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string format_value(const Json& value, int decimals, double unit = 1) {
  return value.is_null() ? "-" : fmt::format("{:.{}f}", value.get<double>() / unit, decimals);
}

std::string traffic_lines(const Json& traffic) {
  if (traffic["cars"] == 0 && traffic["bicycles"] == 0 && traffic["buses"] == 0 &&
      traffic["at_stops"] == 0)
    return "";
  const auto count = [&](const char* key) { return traffic[key].get<std::uint64_t>(); };
  return fmt::format(
      "Roads:  {}, {}, {}; {} standing, {} km/h on average\nBuses:  {} riding, {} at stops\n",
      format_count(count("cars"), "car", "cars"),
      format_count(count("bicycles"), "bicycle", "bicycles"),
      format_count(count("buses"), "bus", "buses"), count("standing"),
      format_value(traffic["mean_speed"], 0, 1 / 3.6), count("riders"), count("at_stops"));
}

std::string stats_table(const Json& stats) {
  const auto count = [&](const char* key) { return stats[key].get<std::uint64_t>(); };
  const std::string clock_state =
      stats["ended"] == true     ? "ended"
      : stats["paused"] == true  ? "paused"
      : stats["speed"].is_null() ? "running"
                                 : fmt::format("running at {}x", format_value(stats["speed"], 1));
  std::string text = fmt::format(
      "{} (tick {}), {}\nPeople: {} outdoors, {} indoors; {} walking, {} stuck\nTrips:  {} "
      "started, {} arrived, {} failed\n{}\n",
      text_of(stats["time_of_day"]), count("tick"), clock_state, count("outdoors"),
      count("indoors"), count("walking"), count("stuck"), count("trips_started"),
      count("trips_arrived"), count("trips_failed"), traffic_lines(stats["traffic"]));
  constexpr std::string_view row = "{:<16} {:<6} {:>8} {:>8} {:>8} {:>8}\n";
  text += fmt::format(row, "SERVICE", "HEALTH", "IN/S", "OUT/S", "KIB/S", "MS/TICK");
  for (const Json& service : stats["services"]) {
    double total = 0;
    std::string phases;
    for (const auto& [phase, cost] : service["ms_per_tick"].items()) {
      total += cost.get<double>();
      if (service["ms_per_tick"].size() > 1)
        phases += fmt::format("  {:<48} {:>8}\n", phase, format_value(cost, 3));
    }
    const std::string cost = service["ms_per_tick"].empty() ? "-" : format_value(total, 3);
    text += fmt::format(row, text_of(service["name"]), text_of(service["health"]),
                        format_value(service["received_per_s"], 1),
                        format_value(service["sent_per_s"], 1),
                        format_value(service["bytes_per_s"], 1, 1024), cost);
    text += phases;
  }
  return text;
}

std::string gauge_table(const Json& report) {
  constexpr std::string_view row = "{:<16} {:>10} {:>10} {:>8} {:>8} {:>8} {:>6} {:>8}\n";
  if (report["gauges"].empty()) return "";
  std::string text = fmt::format(row, "GAUGE", "FORWARD/IN", "BACK/OUT", "FLOW/S", "PEOPLE",
                                 "PER M2", "M/S", "PRESSURE");
  for (const Json& gauge : report["gauges"]) {
    const bool is_line = gauge["kind"] == "line";
    text += fmt::format(
        row, text_of(gauge["name"]), text_of(gauge[is_line ? "forward" : "entered"]),
        text_of(gauge[is_line ? "backward" : "left"]), format_value(gauge["flow"], 2),
        is_line ? "" : text_of(gauge["people"]), is_line ? "" : format_value(gauge["density"], 2),
        format_value(gauge["speed"], 2), is_line ? "" : format_value(gauge["pressure"], 3));
  }
  return text;
}

/// The last column's heading, in lower case, is also its JSON key.
std::string table_of(const Json& agents, const char* heading, const char* last_heading) {
  constexpr std::size_t max_rows = 20;
  constexpr std::string_view row = "{:>8} {:>10} {:>10} {:>6} {:>6}  {}\n";
  if (agents.empty()) return "";
  std::string text = fmt::format(row, heading, "X", "Y", "Z", "M/S", last_heading);
  for (std::size_t index = 0; index < std::min(agents.size(), max_rows); ++index) {
    const Json& agent = agents[index];
    text += fmt::format(row, text_of(agent["id"]), format_value(agent["x"], 1),
                        format_value(agent["y"], 1), format_value(agent["z"], 1),
                        format_value(agent["speed"], 2), text_of(agent[fold(last_heading)]));
  }
  if (agents.size() <= max_rows) return text;
  return text + fmt::format("and {} more, which --json lists\n", agents.size() - max_rows);
}

std::string line_for(const Json& report) {
  constexpr std::size_t max_shown_bytes = 200;
  const auto field = [&](const char* key) { return text_of(report[key]); };
  const std::string time = format_value(report["tick"], 1, 10);
  if (report["topic"] == "gap")
    return fmt::format("{:>9}  GAP in the {}{}: {}\n", time, field("of"),
                       report["missed"].is_null() ? "" : " of " + field("missed"), field("why"));
  if (report["topic"] == "events")
    return fmt::format("{:>9}  {:<9} {}: {}{}\n", time, field("type"), field("who"), field("what"),
                       report.contains("why") ? " (" + field("why") + ")" : "");
  const std::string content =
      report["message"].is_null() ? field("bytes") + " bytes" : field("message");
  const std::string shown = content.substr(0, max_shown_bytes);
  return fmt::format("{:>9}  {:<7} {} > {}  {} {}{}\n", time, field("kind"), field("from"),
                     field("to"), field("type"), shown.substr(0, valid_utf8_length(shown)),
                     shown == content ? "" : "...");
}

}  // namespace

bool is_table(const Json& report) {
  return report["topic"] == "stats" || report["topic"] == "gauges" ||
         report["topic"] == "positions";
}

std::string format_report(const Json& report) {
  if (!is_table(report)) return line_for(report);
  if (report["topic"] == "stats") return stats_table(report);
  if (report["topic"] == "gauges") return gauge_table(report);
  const std::string people = format_count(report["people"].size(), "person", "people");
  return fmt::format("{} at tick {}\n{}{}", people, text_of(report["tick"]),
                     table_of(report["people"], "PERSON", "STATE"),
                     table_of(report["vehicles"], "VEHICLE", "KIND"));
}

}  // namespace throng::clients

#include "migration/run/crowd_state.h"

#include "migration/run/gathering_keys.h"
#include "migration/run/incident_runs.h"
#include "migration/run/person_lists.h"
#include "migration/run/traffic_state.h"
#include "migration/run/utf16_text.h"

namespace throng::migration {
namespace {

/// 0.1 stored a route as a string: a header, and then packed or unpacked waypoints.
void upgrade_routes(StoredState& state) {
  state.replace_records(
      "RouteBytes",
      "city.PackedWaypoints.Stored{end:base.Vec2 step:f32 packed:text unpacked:[city.Waypoint]}",
      [&](const Json& old) {
        constexpr std::size_t header_size = 16;
        const std::string_view bytes = old.at("bytes").get_ref<const std::string&>();
        Json route{{"end", {{"x", 0}, {"y", 0}}},
                   {"step", 0},
                   {"packed", ""},
                   {"unpacked", Json::array()}};
        if (bytes.empty()) return route;
        const Json header = state.decode("RouteHeader", bytes);
        route["end"] = header.at("end");
        route["step"] = header.at("step");
        if (header.at("step") == 0) {
          route["unpacked"] = state.decode("[city.Waypoint]", bytes.substr(header_size));
        } else {
          route["packed"] = bytes.substr(header_size);
        }
        return route;
      });
}

}  // namespace

std::string upgrade_crowd_state(std::string_view bytes, const proto::RunSpec& spec,
                                const Path& city_file) {
  StoredState state(
      "CrowdService", bytes,
      [&](const StoredState& so_far, const std::string& section) -> std::optional<std::size_t> {
        if (section == "mind states") return so_far.read("mind owners").size();
        if (section == "gauges") return spec.gauges().size();
        return std::nullopt;
      });
  upgrade_routes(state);
  upgrade_traffic(state, spec, city_file);
  upgrade_gathering_keys(state);
  upgrade_incident_runs(state);
  upgrade_person_lists(state);
  state.edit_records("agentlib.Person", "", {"keeps_side_until"});
  state.edit_records("mind.SourceFile", "", {},
                     [](Json& file) { file["bytes"] = utf16_to_utf8(file.at("bytes")); });
  return state.encode();
}

}  // namespace throng::migration

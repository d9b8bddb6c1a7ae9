#include "migration/run/person_lists.h"

#include "base/time.h"

namespace throng::migration {
namespace {

void upgrade_trips_under_way(StoredState& state) {
  const Json old = state.read("statistics");
  const Json& starts = old.at("trip_start");
  Json rows = Json::array();
  Json ids = Json::array();
  for (std::size_t person = 0; person < starts.size(); ++person) {
    if (starts[person] == never) continue;
    rows.push_back(
        {{"start", starts[person]}, {"seconds_waited", old.at("seconds_waited").at(person)}});
    ids.push_back(person);
  }
  const Json trips{{"rows", rows}, {"index", Json::array({ids, starts.size()})}};
  state.write(
      "statistics",
      "Statistics{trips:Trips{rows:[Trip{start:u32 seconds_waited:u16}] index:([u32] u32)}}",
      {{"trips", trips}});
}

}  // namespace

void upgrade_person_lists(StoredState& state) {
  state.edit_records("crowd.Crowd", "numbered:[(u32 u32)] last_number:u32", {}, [](Json& crowd) {
    std::size_t number = 0;
    for (Json& entry : crowd.at("numbered")) {
      entry = Json::array({++number, entry});
    }
    crowd["last_number"] = number;
  });
  state.edit_records("crowd.Incidents.ActiveIncident", "noticed_by:[u32]", {"has_noticed"},
                     [](Json& incident) {
                       Json people = Json::array();
                       const Json& flags = incident.at("has_noticed");
                       for (std::size_t person = 0; person < flags.size(); ++person) {
                         if (flags[person] != 0) people.push_back(person);
                       }
                       incident["noticed_by"] = std::move(people);
                     });
  upgrade_trips_under_way(state);
}

}  // namespace throng::migration

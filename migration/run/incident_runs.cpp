#include "migration/run/incident_runs.h"

namespace throng::migration {

void upgrade_incident_runs(StoredState& state) {
  // There may be millions of runs, so they are visited one at a time rather than read as a whole.
  std::vector<std::uint32_t> plan_of_run;
  state.edit_records("crowd.PlanRun", "plan:u32", {}, [&](const Json& run) {
    plan_of_run.push_back(run.at("plan").get<std::uint32_t>());
  });
  const auto convert = [&](Json& incident) {
    // An entry is ((group, plan), run).
    for (Json& entry : incident.at("plan_runs")) {
      const auto run = entry.at(1).get<std::size_t>();
      if (run >= plan_of_run.size()) throw InputError("a stored event names an unknown plan run");
      entry.at(0).at(1) = plan_of_run[run];
    }
  };
  state.edit_records("crowd.Incidents.ActiveIncident", "plan_runs:[((u32 u32) u32)]", {}, convert);
}

}  // namespace throng::migration

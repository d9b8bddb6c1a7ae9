#include "deploy/world/simulation.h"

#include "agentlib/core/walking_parameters.h"
#include "agentlib/shards/agent_directory.h"
#include "base/check.h"
#include "city/service/closing_times.h"

namespace throng::deploy {
namespace {

/// A scenario's values were checked as it was read, so only a damaged run.bin is refused here.
agentlib::WalkingParameters walking_parameters_of(const proto::RunSpec& run) {
  const auto table = agentlib::walking_parameter_table();
  agentlib::WalkingParameters parameters = agentlib::standard_walking_parameters();
  for (const proto::WalkingValue& given : run.walking()) {
    const auto row = std::ranges::find(table, given.name(), &agentlib::WalkingParameter::name);
    if (row == table.end()) throw InputError("there is no walking parameter \"{}\"", given.name());
    if (!(given.value() >= row->least && given.value() <= row->most))
      throw InputError("{} cannot be {:g}", row->name, given.value());
    parameters.*row->field = given.value();
  }
  return parameters;
}

/// CITY's answer comes only after people have been placed, and nobody should start in an object.
city::Atlas& with_footprints(city::Atlas& atlas, const smartobjects::Objects& objects) {
  city::place_footprints(objects.store().outbox.footprints, atlas,
                         [&](const city::Change& change) { atlas.apply(change); });
  return atlas;
}

/// Every stored id must name something that exists or has existed, so that it can be an index.
void check_ids(const StateReader& state, const city::City& city, const crowd::CrowdContext& crowds,
               const smartobjects::ObjectStore& objects) {
  state.require_ids_below<PlaceId>(city.places.size(), "place");
  state.require_ids_below<EntranceId>(city.entrances.size(), "entrance");
  state.require_ids_below<PersonId>(crowds.population.people().size(), "person");
  state.require_ids_below<GroupId>(crowds.roster.groups().id_count(), "group");
  state.require_ids_below<CrowdId>(crowds.roster.crowds().size(), "crowd");
  state.require_ids_below<agentlib::GatheringId>(crowds.gatherings.id_count(), "gathering");
  state.require_ids_below<agentlib::ClipId>(crowds.population.clips().size(), "clip");
  state.require_ids_below<ObjectId>(objects.id_count(), "object");
}

}  // namespace

Simulation::Simulation(proto::Participant& crowd_link, proto::Participant& object_link,
                       city::City compiled, agentlib::Ranks* ranks)
    : crowd_link_(crowd_link),
      object_link_(object_link),
      atlas_(city::initial_atlas(std::move(compiled), crowd_link.run())),
      population_(atlas_, crowd_link.run().seed(), walking_parameters_of(crowd_link.run()), ranks),
      objects_(object_link, atlas_, population_.for_objects()),
      crowd_(crowd_link, with_footprints(atlas_, objects_.objects()), population_,
             objects_.objects().object_queries()) {
  for (const StateReader* state : {crowd_link.saved(), object_link.saved()}) {
    if (state != nullptr)
      check_ids(*state, atlas_.city(), crowd_.crowds().context(), objects_.objects().store());
  }
  crowd_link.on_validate([this] { validate(); });
}

void Simulation::begin_grant() {
  const bool is_setting_up = crowd_link_.grant()->ticks() == 0;
  if (!is_setting_up) crowd_.record();
  // An order may name an object that is placed in the same window.
  object_link_.timed("mail", [&] { object_link_.deliver_posts(); });
  crowd_link_.timed("mail", [&] { crowd_link_.deliver_posts(); });
  // CITY must learn of the lifts and the footprints before it is asked for any route.
  if (is_setting_up && !objects_.set_up()) crowd_.set_up();
}

// Minds, traffic and objects read people through a view. `run_phase` applies their commands in
// order of person id as each phase ends.
void Simulation::step() {
  crowd_.prepare();
  std::vector<agentlib::Notice> agent_events;
  crowd_link_.timed("steering", [&] { agent_events = population_.steer_everyone(); });
  crowd_link_.timed("plans", [&] {
    crowd_.crowds().advance_plans(agent_events);
    population_.for_minds().commands.run_phase([&] { crowd_.crowds().advance_minds(); });
    crowd_.finish_plans();
  });
  crowd_link_.timed("traffic", [&] {
    population_.for_traffic().commands.run_phase([&] { crowd_.crowds().advance_traffic(); });
    crowd_.finish_traffic();
  });
  crowd_link_.timed("appearing", [&] { population_.bring_out(); });
  object_link_.timed("objects", [&] {
    population_.for_objects().commands.run_phase([&] { objects_.advance(); });
  });
  crowd_link_.timed(
      "moving", [&] { crowd_link_.record_fingerprint("where people are", population_.move()); });
  crowd_link_.timed("observing", [&] { crowd_.observe(); });
  crowd_link_.set_tick(population_.tick());
  object_link_.set_tick(population_.tick());
  crowd_link_.timed("recording", [&] { crowd_.record(); });
}

void Simulation::validate() const {
  THRONG_ASSERT(crowd_link_.tick() == population_.tick());
  atlas_.validate();
  population_.validate();
  objects_.objects().validate();
  crowd_.crowds().validate();
}

}  // namespace throng::deploy

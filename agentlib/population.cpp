#include "agentlib/population.h"

#include "agentlib/core/walking_parameters.h"
#include "agentlib/shards/agent_directory.h"
#include "agentlib/steering/flock.h"

namespace throng::agentlib {
namespace {

constexpr Section gatherings_section{"gatherings"};
constexpr Section population_section{"population"};

/// A person whose spot is occupied spawns at most this many metres from it.
constexpr float max_spawn_offset = 1;

std::unique_ptr<PopulationState> make_state(const city::Atlas& atlas, Seed seed,
                                            const WalkingParameters& walking, Ranks* ranks) {
  auto state = std::make_unique<PopulationState>(PopulationState{{}, atlas, seed});
  state->parameters = std::make_shared<const WalkingParameters>(walking);
  state->people =
      std::make_unique<AgentDirectory>(atlas, seed, *state->parameters, state->clips, ranks);
  return state;
}

}  // namespace

Population::Population(const city::Atlas& atlas, Seed seed, const WalkingParameters& walking,
                       Ranks* ranks)
    : Population(make_state(atlas, seed, walking, ranks)) {}

Population::Population(const city::Atlas& atlas, Seed seed, Ranks* ranks)
    : Population(atlas, seed, standard_walking_parameters(), ranks) {}

Population::Population(std::unique_ptr<PopulationState> state)
    : PopulationView(*state),
      WalkCommands(*state),
      PresenceCommands(*state),
      state_(std::move(state)),
      people_(*state_->people) {}

Population::~Population() = default;

std::vector<Notice> Population::steer_everyone() {
  using Kind = Encounter::Kind;
  for (const GatheringId id : state_->gatherings.take_changed()) {
    publish_arrival_radius(id);
  }
  publish_zones();
  const std::vector<Notice> raised = people_.steer(tick());
  fetch_for(raised);
  std::vector<Notice> notices;
  std::vector<Encounter>& records = state_->encounters.records;
  for (const auto& [id, progress, object] : raised) {
    if (progress == Progress::arrived) state_->mark_dirty(id);
    switch (progress) {
      case Progress::sensed: records.push_back({Kind::sensed, id, object}); break;
      case Progress::held_up: records.push_back({Kind::held_up, id, object}); break;
      case Progress::task_done: records.push_back({Kind::task_done, id}); break;
      case Progress::task_failed: records.push_back({Kind::task_failed, id}); break;
      case Progress::separated: wait_for_companions(id); break;
      case Progress::spot_blocked: swap_spots(id); break;
      case Progress::at_door:
        if (try_to_enter(id)) notices.push_back({id, Progress::arrived});
        break;
      default: notices.push_back({id, progress});
    }
  }
  if (tick() % ticks_per_second != 0) return notices;
  // Steering cannot report a person who is stuck waiting to spawn.
  for (const PersonId id : state_->waiting_to_spawn) {
    const ProgressTracker& tracker = people_[id].progress_tracker;
    if (tracker.is_reported || tick() < tracker.since + time_until_stuck) continue;
    people_.edit(id).progress_tracker.is_reported = true;
    notices.push_back({id, Progress::stuck});
  }
  return notices;
}

void Population::publish_zones() {
  for (auto& [id, zones] : std::exchange(state_->new_zones, {})) {
    people_.set_zones(id, std::move(zones));
  }
}

void Population::publish_arrival_radius(GatheringId id) {
  const Gathering& gathering = state_->gatherings[id];
  people_.set_arrival_radius(id, {gathering.site.anchor, gathering.arrival_radius});
}

// Fetches the remote people that this tick will need in a few messages, rather than one each.
void Population::fetch_for(std::span<const Notice> notices) const {
  constexpr float neighbour_radius = 1.5F;
  if (!people_.is_distributed()) return;
  std::vector<PersonId> wanted(state_->waiting_to_spawn.begin(), state_->waiting_to_spawn.end());
  std::ranges::transform(notices, std::back_inserter(wanted), &Notice::person);
  people_.fetch(std::exchange(wanted, {}));

  std::vector<Circle> circles;
  for (const auto& [id, progress, object] : notices) {
    if (progress == Progress::separated || progress == Progress::spot_blocked)
      circles.push_back({people_.body_of(id)->position, neighbour_radius});
  }
  for (const PersonId id : state_->waiting_to_spawn) {
    circles.push_back({people_[id].spot().point, max_spawn_offset + model::spawn_radius});
  }
  people_.fetch_bodies(circles);

  for (const auto& [id, progress, object] : notices) {
    const Party& own_party = party(people_[id].party);
    if (can_flock(own_party))
      wanted.insert(wanted.end(), own_party.members.begin(), own_party.members.end());
    if (progress != Progress::spot_blocked) continue;
    const Body body = *people_.body_of(id);
    for (const NeighbourState& other : people_.within({body.position, neighbour_radius}, body.z)) {
      wanted.push_back(other.body.id);
    }
  }
  people_.fetch(wanted);
}

bool Population::try_to_enter(PersonId id) {
  Person& person = people_.edit(id);
  const city::PackedRoute& route = route_of(person, party(person.party));
  if (state_->encounters.shut.contains(route.entrance)) {
    state_->encounters.records.push_back({Encounter::Kind::waits_outside, id, {}, route.entrance});
    return false;
  }
  person.edit_cold().task = {};
  person.activity = Activity::standing;
  move_indoors(id, route.place, route.entrance);
  people_.remove_body(id);
  state_->encounters.records.push_back({Encounter::Kind::passed, id, {}, route.entrance});
  return true;
}

void Population::bring_out() {
  // A door lets out one person per tick, which also bounds the work that a full building causes.
  std::set<EntranceId> busy;
  std::erase_if(state_->waiting_to_spawn, [&](PersonId id) {
    // A person who went indoors during this tick still has a body.
    if (people_.body_of(id)) return false;
    const EntranceId entrance = people_[id].entrance();
    if (entrance) {
      if (!busy.insert(entrance).second) return false;
      state_->encounters.records.push_back({Encounter::Kind::waits_inside, id, {}, entrance});
      if (state_->encounters.shut.contains(entrance)) return false;
    }
    const auto room = find_spawn_position(id);
    if (!room) return false;
    if (entrance) state_->encounters.records.push_back({Encounter::Kind::passed, id, {}, entrance});
    spawn(id, *room);
    return true;
  });
}

std::optional<Position> Population::find_spawn_position(PersonId id) const {
  constexpr int attempts = 4;
  const Position wanted = people_[id].spot();
  if (is_free(wanted)) return wanted;

  const float reach = people_[id].entrance() ? 0.6F : max_spawn_offset;
  Random random(state_->seed, id.value, tick(), "room to appear");
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Position spot{random.near(wanted.point, reach), wanted.level};
    if (has_room(spot) && state_->atlas.walls(spot.level).is_clear({wanted.point, spot.point}))
      return spot;
  }
  return std::nullopt;
}

std::uint64_t Population::move() {
  state_->placed.clear();
  publish_zones();
  return people_.move(state_->tick++, std::exchange(state_->hazards, {}));
}

void Population::on_city_change(const city::Change& change) {
  ++state_->city_change_count;
  people_.on_city_change(change);
}

void Population::save(StateWriter& state) const {
  people_.save(state);
  state.write(gatherings_section, state_->gatherings);
  state.write(population_section, *state_);
}

void Population::restore(StateReader& state) {
  people_.restore(state);
  state.read(gatherings_section, state_->gatherings);
  state.read(population_section, *state_);
  for (const GatheringId id : state_->gatherings.ids()) {
    publish_arrival_radius(id);
  }
}

}  // namespace throng::agentlib

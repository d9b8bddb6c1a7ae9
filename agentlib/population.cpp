#include "agentlib/population.h"

#include "agentlib/standstill.h"
#include "agentlib/steering/flock.h"

namespace throng::agentlib {
namespace {

constexpr Section gatherings_section{"gatherings"};

constexpr Section population_section{"population"};

/// A person whose spot is occupied spawns at most this many metres from it.
constexpr float max_spawn_offset = 1;

}  // namespace

PersonId Population::add_person(GroupId group, const BodyTraits& body_traits, Position spot) {
  const PersonId id = people_.add({.body_traits = body_traits});
  people_.edit(id).edit_cold().spot = spot;
  ++counts_[static_cast<std::size_t>(Presence::expected)];
  set_group(id, group);
  return id;
}

void Population::place(PersonId id) {
  spawn(id, people_[id].spot());
  placed_.push_back(id);
}

void Population::place_indoors(PersonId id, PlaceId place) {
  const std::vector<city::AccessPoint>& doors = atlas_.city().places[place].access_points;
  set_presence(id, Presence::indoors);
  Person& person = people_.edit(id);
  person.edit_cold().place = place;
  person.edit_cold().entrance =
      doors[Random(seed_, id.value, tick_, "door").below(doors.size())].entrance;
  person.edit_cold().spot = {atlas_.city().entrances[person.entrance()].doorstep, ground_level};
}

void Population::request_spawn(PersonId id) {
  if (people_[id].presence == Presence::expected && waiting_to_spawn_.insert(id).second)
    people_.edit(id).progress_tracker.since = tick_;
}

void Population::remove_person(PersonId id) {
  Person& person = people_.edit(id);
  person.edit_cold().spot = start_position_of(id);
  if (person.presence == Presence::outdoors) people_.remove_body(id);
  leave_party(id);
  halt(id);
  waiting_to_spawn_.erase(id);
  set_presence(id, Presence::gone);
  release_spot(id);
  arbiter_.forget(id);
}

void Population::set_presence(PersonId id, Presence presence) {
  Person& person = people_.edit(id);
  mark_dirty(id);
  --counts_[static_cast<std::size_t>(person.presence)];
  ++counts_[static_cast<std::size_t>(presence)];
  person.presence = presence;
}

std::vector<Notice> Population::steer_everyone() {
  constexpr Tick wait_duration = 12;

  for (const GatheringId id : gatherings_.take_changed()) {
    publish_arrival_radius(id);
  }
  const std::vector<Notice> raised = people_.steer(tick_);
  fetch_for(raised);
  std::vector<Notice> notices;
  for (const Notice& notice : raised) {
    if (forward_to_objects(notice)) continue;
    const auto [id, progress, object] = notice;
    if (progress == Progress::arrived) mark_dirty(id);
    if (progress == Progress::separated) {
      people_.edit(id).waits_until = should_wait(id, people_, tick_) ? tick_ + wait_duration : 0;

    } else if (progress == Progress::spot_blocked) {
      swap_spots(id);
    } else if (progress != Progress::at_door) {
      notices.push_back({id, progress});
    } else if (try_to_enter(id)) {
      notices.push_back({id, Progress::arrived});
    }
  }
  if (tick_ % ticks_per_second == 0) report_stuck_spawns(notices);
  return notices;
}

void Population::publish_arrival_radius(GatheringId id) {
  people_.set_arrival_radius(id, {gatherings_[id].site.anchor, gatherings_[id].arrival_radius});
}

// Fetches the remote people that this tick will need in a few messages, rather than one each.
void Population::fetch_for(std::span<const Notice> notices) const {
  constexpr float neighbour_radius = 1.5F;
  if (!people_.is_distributed()) return;
  std::vector<PersonId> wanted(waiting_to_spawn_.begin(), waiting_to_spawn_.end());
  std::ranges::transform(notices, std::back_inserter(wanted), &Notice::person);
  people_.fetch(std::exchange(wanted, {}));

  std::vector<Circle> circles;
  for (const auto& [id, progress, object] : notices) {
    if (progress == Progress::separated || progress == Progress::spot_blocked)
      circles.push_back({people_.body_of(id)->position, neighbour_radius});
  }
  for (const PersonId id : waiting_to_spawn_) {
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

void Population::report_stuck_spawns(std::vector<Notice>& notices) {
  for (const PersonId id : waiting_to_spawn_) {
    const ProgressTracker& progress_tracker = people_[id].progress_tracker;
    if (progress_tracker.is_reported || tick_ < progress_tracker.since + time_until_stuck) continue;
    people_.edit(id).progress_tracker.is_reported = true;
    notices.push_back({id, Progress::stuck});
  }
}

std::string Population::explain_standstill(PersonId id) const {
  const Person& person = people_[id];
  if (person.presence != Presence::outdoors) return "there is no room to come out";
  if (person.held_by) return "the way is shut";
  if (person.yielded_at != never && person.yielded_at + 1 >= tick_) return "gives way to traffic";
  if (person.is_on_task()) return "the queue does not move";
  if (tick_ < person.waits_until) return "waits for a companion";
  if (const auto body = people_.body_of(id); body && body->desired_speed > 0)
    return explain_blockage(id, people_, atlas_);
  return person.activity == Activity::walking ? "the door is shut" : "there is no way there";
}

bool Population::try_to_enter(PersonId id) {
  Person& person = people_.edit(id);
  const city::PackedRoute& route = route_of(person, party(person.party));
  if (encounters_.shut.contains(route.entrance)) {
    encounters_.records.push_back({Encounter::Kind::waits_outside, id, {}, route.entrance});
    return false;
  }
  person.edit_cold().task = {};
  set_presence(id, Presence::indoors);
  person.activity = Activity::standing;
  person.edit_cold().place = route.place;
  person.edit_cold().entrance = route.entrance;
  person.edit_cold().spot = {atlas_.city().entrances[route.entrance].doorstep, ground_level};
  people_.remove_body(id);
  encounters_.records.push_back({Encounter::Kind::passed, id, {}, route.entrance});
  return true;
}

void Population::bring_out() {
  // A door lets out one person per tick, which also bounds the work that a full building causes.
  std::set<EntranceId> busy;
  std::erase_if(waiting_to_spawn_, [&](PersonId id) {
    // A person who went indoors during this tick still has a body.
    if (people_.body_of(id)) return false;
    const EntranceId entrance = people_[id].entrance();
    if (entrance) {
      if (!busy.insert(entrance).second) return false;
      encounters_.records.push_back({Encounter::Kind::waits_inside, id, {}, entrance});
      if (encounters_.shut.contains(entrance)) return false;
    }
    const auto room = find_spawn_position(id);
    if (!room) return false;
    if (entrance) encounters_.records.push_back({Encounter::Kind::passed, id, {}, entrance});
    spawn(id, *room);
    return true;
  });
}

bool Population::is_free(Position spot) const {
  const float z = atlas_.height_at(spot);
  return !people_.anybody_within({spot.point, model::spawn_radius}, z) &&
         !pending_spawns_.anybody_within(spot.point, z, model::spawn_radius) &&
         !(is_in_traffic_ && is_in_traffic_(spot.point, z));
}

bool Population::has_room(Position spot) const {
  return is_free(spot) && atlas_.has_standing_room(spot);
}

std::optional<Position> Population::find_spawn_position(PersonId id) const {
  constexpr int attempts = 4;
  const Person& person = people_[id];
  if (is_free(person.spot())) return person.spot();

  const float reach = person.entrance() ? 0.6F : max_spawn_offset;
  Random random(seed_, id.value, tick_, "room to appear");
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Position spot{random.near(person.spot().point, reach), person.spot().level};
    if (has_room(spot) && atlas_.walls(spot.level).is_clear({person.spot().point, spot.point}))
      return spot;
  }
  return std::nullopt;
}

void Population::spawn(PersonId id, Position position) {
  Person& person = people_.edit(id);
  // A person who spawns while on a route starts at full speed.
  const float speed =
      person.activity == Activity::walking ? desired_speed_of(person, party(person.party)) : 0;
  const float z = atlas_.height_at(position);
  pending_spawns_.add(position.point, z);
  people_.add_body({.id = id,
                    .position = position.point,
                    .level = position.level,
                    .z = z,
                    .speed = speed,
                    .aim = position.point,
                    .extra_radius = person.body_traits.extra_radius});
  set_presence(id, Presence::outdoors);
  person.edit_cold().spot = position;
  person.edit_cold().place = {};
  person.edit_cold().entrance = {};
  person.progress_at = tick_;
  person.progress_tracker = {position.point, tick_};
}

std::uint64_t Population::move() {
  move_carried_people();
  placed_.clear();
  pending_spawns_ = {};
  return people_.move(tick_++, std::exchange(hazards_, {}));
}

void Population::commit() {
  pending_spawns_ = {};
  people_.commit();
  for (const PersonId id : std::exchange(placed_, {})) {
    people_.edit(id).trim_cold_data();
  }
}

bool Population::is_walking(PersonId id) const {
  const std::optional<Body> body = people_.body_of(id);
  return body && agentlib::is_walking(people_[id], *body);
}

Position Population::position_of(PersonId id) const {
  const Person& person = people_[id];
  return person.place() ? atlas_.city().places[person.place()].position : start_position_of(id);
}

Position Population::start_position_of(PersonId id) const {
  const Person& person = people_[id];
  const auto body = person.presence == Presence::outdoors ? people_.body_of(id) : std::nullopt;
  return body ? Position{body->position, body->level} : person.spot();
}

void Population::save(StateWriter& state) const {
  people_.save(state);
  state.write(gatherings_section, gatherings_);
  state.write(population_section, *this);
}

void Population::restore(StateReader& state) {
  people_.restore(state);
  state.read(gatherings_section, gatherings_);
  state.read(population_section, *this);
  for (const GatheringId id : gatherings_.ids()) {
    publish_arrival_radius(id);
  }
}

}  // namespace throng::agentlib

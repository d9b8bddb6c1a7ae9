#include "agentlib/population.h"

#include "agentlib/flock.h"
#include "agentlib/standstill.h"

namespace throng::agentlib {
namespace {

/// A person whose spot is occupied spawns at most this many metres from it.
constexpr float widest_appearance = 1;

}  // namespace

PersonId Population::add_person(GroupId group, const Build& build, Position spot) {
  const PersonId id = people_.add({.build = build});
  people_.edit(id).amend().spot = spot;
  ++counts_[static_cast<std::size_t>(Presence::expected)];
  set_group(id, group);
  return id;
}

void Population::place(PersonId id) {
  appear(id, people_[id].spot());
  placed_.push_back(id);
}

void Population::house(PersonId id, PlaceId place) {
  const std::vector<city::Access>& doors = atlas_.city().places[place].accesses;
  set_presence(id, Presence::indoors);
  Person& person = people_.edit(id);
  person.amend().place = place;
  person.amend().entrance =
      doors[Random(seed_, id.value, tick_, "door").below(doors.size())].entrance;
  person.amend().spot = {atlas_.city().entrances[person.entrance()].doorstep, ground_level};
}

void Population::admit(PersonId id) {
  if (people_[id].presence == Presence::expected && emerging_.insert(id).second)
    people_.edit(id).headway.since = tick_;
}

void Population::dismiss(PersonId id) {
  Person& person = people_.edit(id);
  person.amend().spot = departure_of(id);
  if (person.presence == Presence::outdoors) people_.take_body(id);
  leave_party(id);
  halt(id);
  emerging_.erase(id);
  set_presence(id, Presence::gone);
  give_up_spot(id);
  arbiter_.forget(id);
}

void Population::set_presence(PersonId id, Presence presence) {
  Person& person = people_.edit(id);
  stir(id);
  --counts_[static_cast<std::size_t>(person.presence)];
  ++counts_[static_cast<std::size_t>(presence)];
  person.presence = presence;
}

std::vector<Notice> Population::steer_everyone() {
  constexpr Tick a_moment = 12;

  for (const GatheringId id : gatherings_.take_changed()) {
    publish_fringe(id);
  }
  const std::vector<Notice> raised = people_.steer(tick_);
  fetch_for(raised);
  std::vector<Notice> notices;
  for (const Notice& notice : raised) {
    if (take_for_objects(notice)) continue;
    const auto [id, progress, object] = notice;
    if (progress == Progress::arrived) stir(id);
    if (progress == Progress::parted) {
      people_.edit(id).waits_until = should_wait(id, people_, tick_) ? tick_ + a_moment : 0;

    } else if (progress == Progress::impeded) {
      trade_spots(id);
    } else if (progress != Progress::at_door) {
      notices.push_back({id, progress});
    } else if (try_to_enter(id)) {
      notices.push_back({id, Progress::arrived});
    }
  }
  if (tick_ % ticks_per_second == 0) notice_the_shut_in(notices);
  return notices;
}

void Population::publish_fringe(GatheringId id) {
  people_.set_fringe(id, {gatherings_[id].venue.anchor, gatherings_[id].fringe});
}

// Fetches the remote people that this tick will need in a few messages, rather than one each.
void Population::fetch_for(std::span<const Notice> notices) const {
  constexpr float looked_around = 1.5F;
  if (!people_.is_spread()) return;
  std::vector<PersonId> wanted(emerging_.begin(), emerging_.end());
  std::ranges::transform(notices, std::back_inserter(wanted), &Notice::person);
  people_.fetch(std::exchange(wanted, {}));

  std::vector<Circle> circles;
  for (const auto& [id, progress, object] : notices) {
    if (progress == Progress::parted || progress == Progress::impeded)
      circles.push_back({people_.body_of(id)->position, looked_around});
  }
  for (const PersonId id : emerging_) {
    circles.push_back({people_[id].spot().point, widest_appearance + model::entry_spacing});
  }
  people_.survey(circles);

  for (const auto& [id, progress, object] : notices) {
    const Party& company = party(people_[id].party);
    if (can_flock(company))
      wanted.insert(wanted.end(), company.members.begin(), company.members.end());
    if (progress != Progress::impeded) continue;
    const Body body = *people_.body_of(id);
    for (const Sighting& other : people_.within({body.position, looked_around}, body.z)) {
      wanted.push_back(other.body.id);
    }
  }
  people_.fetch(wanted);
}

void Population::notice_the_shut_in(std::vector<Notice>& notices) {
  for (const PersonId id : emerging_) {
    const Headway& headway = people_[id].headway;
    if (headway.is_reported || tick_ < headway.since + time_until_stuck) continue;
    people_.edit(id).headway.is_reported = true;
    notices.push_back({id, Progress::stuck});
  }
}

std::string Population::explain_standstill(PersonId id) const {
  const Person& person = people_[id];
  if (person.presence != Presence::outdoors) return "there is no room to come out";
  if (person.held_by) return "the way is shut";
  if (person.yielded_at != never && person.yielded_at + 1 >= tick_) return "gives way to traffic";
  if (person.is_lent()) return "the queue does not move";
  if (tick_ < person.waits_until) return "waits for a companion";
  if (const auto body = people_.body_of(id); body && body->pace > 0)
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
  person.amend().task = {};
  set_presence(id, Presence::indoors);
  person.activity = Activity::standing;
  person.amend().place = route.place;
  person.amend().entrance = route.entrance;
  person.amend().spot = {atlas_.city().entrances[route.entrance].doorstep, ground_level};
  people_.take_body(id);
  encounters_.records.push_back({Encounter::Kind::passed, id, {}, route.entrance});
  return true;
}

void Population::bring_out() {
  // A door lets out one person per tick, which also bounds the work that a full building causes.
  std::set<EntranceId> busy;
  std::erase_if(emerging_, [&](PersonId id) {
    // A person who went indoors during this tick still has a body.
    if (people_.body_of(id)) return false;
    const EntranceId entrance = people_[id].entrance();
    if (entrance) {
      if (!busy.insert(entrance).second) return false;
      encounters_.records.push_back({Encounter::Kind::waits_inside, id, {}, entrance});
      if (encounters_.shut.contains(entrance)) return false;
    }
    const auto room = room_to_appear(id);
    if (!room) return false;
    if (entrance) encounters_.records.push_back({Encounter::Kind::passed, id, {}, entrance});
    appear(id, *room);
    return true;
  });
}

bool Population::is_free(Position spot) const {
  const float z = atlas_.height_at(spot);
  return !people_.anybody_within({spot.point, model::entry_spacing}, z) &&
         !newcomers_.anybody_within(spot.point, z, model::entry_spacing) &&
         !(is_in_traffic_ && is_in_traffic_(spot.point, z));
}

bool Population::has_room(Position spot) const {
  return is_free(spot) && atlas_.has_standing_room(spot);
}

std::optional<Position> Population::room_to_appear(PersonId id) const {
  constexpr int attempts = 4;
  const Person& person = people_[id];
  if (is_free(person.spot())) return person.spot();

  const float reach = person.entrance() ? 0.6F : widest_appearance;
  Random random(seed_, id.value, tick_, "room to appear");
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Position spot{random.near(person.spot().point, reach), person.spot().level};
    if (has_room(spot) && atlas_.walls(spot.level).is_clear({person.spot().point, spot.point}))
      return spot;
  }
  return std::nullopt;
}

void Population::appear(PersonId id, Position position) {
  Person& person = people_.edit(id);
  // A person who spawns while on a route starts at full speed.
  const float speed =
      person.activity == Activity::walking ? pace_of(person, party(person.party)) : 0;
  const float z = atlas_.height_at(position);
  newcomers_.add(position.point, z);
  people_.give_body({.id = id,
                     .position = position.point,
                     .level = position.level,
                     .z = z,
                     .speed = speed,
                     .aim = position.point,
                     .girth = person.build.girth});
  set_presence(id, Presence::outdoors);
  person.amend().spot = position;
  person.amend().place = {};
  person.amend().entrance = {};
  person.progress_at = tick_;
  person.headway = {position.point, tick_};
}

std::uint64_t Population::move() {
  move_the_carried();
  placed_.clear();
  newcomers_ = {};
  return people_.move(tick_++, std::exchange(hazards_, {}));
}

void Population::commit() {
  newcomers_ = {};
  people_.commit();
  for (const PersonId id : std::exchange(placed_, {})) {
    people_.edit(id).tidy();
  }
}

bool Population::is_walking(PersonId id) const {
  const std::optional<Body> body = people_.body_of(id);
  return body && agentlib::is_walking(people_[id], *body);
}

Position Population::position_of(PersonId id) const {
  const Person& person = people_[id];
  return person.place() ? atlas_.city().places[person.place()].position : departure_of(id);
}

Position Population::departure_of(PersonId id) const {
  const Person& person = people_[id];
  const auto body = person.presence == Presence::outdoors ? people_.body_of(id) : std::nullopt;
  return body ? Position{body->position, body->level} : person.spot();
}

void Population::save(ArchiveWriter& archive) const {
  people_.save(archive);
  archive.begin_part("gatherings");
  archive.write(gatherings_);
  archive.begin_part("demons, and those who wait to appear");
  archive.write(fields(*this));
}

void Population::restore(ArchiveReader& archive) {
  people_.restore(archive);
  archive.read(gatherings_);
  auto state = fields(*this);
  archive.read(state);
  for (const GatheringId id : gatherings_.ids()) {
    publish_fringe(id);
  }
}

}  // namespace throng::agentlib

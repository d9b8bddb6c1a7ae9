#include "agentlib/population.h"

#include <tbb/blocked_range.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "agentlib/flock.h"
#include "agentlib/kernel.h"

namespace throng::agentlib {

namespace {

/// A review goes from a person to their party to its route, and each is a cache miss. Asking for
/// those of many people at once lets the misses overlap.
void fetch_ahead(std::span<const Slot> slots, const Surroundings& around) {
  const auto person_at = [&](Slot slot) -> const Person& {
    return around.people[around.bodies.id_at(slot)];
  };
  for (const Slot slot : slots) {
    __builtin_prefetch(&person_at(slot));
    __builtin_prefetch(&person_at(slot).own_route);
    __builtin_prefetch(&person_at(slot).waits_until);
  }
  for (const Slot slot : slots) {
    __builtin_prefetch(&around.parties[person_at(slot).party]);
    __builtin_prefetch(&around.parties[person_at(slot).party].gathering);
  }
  for (const Slot slot : slots) {
    const Person& person = person_at(slot);
    const city::Route& route = route_of(person, around.parties[person.party]);
    if (person.leg < route.waypoints.size()) __builtin_prefetch(&route.waypoints[person.leg]);
  }
}

}  // namespace

PersonId Population::add_person(GroupId group, const Build& build, Position spot) {
  const PersonId id = people_.add({.build = build, .spot = spot});
  ++counts_[static_cast<std::size_t>(Presence::expected)];
  set_group(id, group);
  return id;
}

void Population::place(PersonId id) {
  appear(id, people_[id].spot);
}

void Population::admit(PersonId id) {
  if (people_[id].presence == Presence::expected && emerging_.insert(id).second)
    people_[id].headway.since = tick_;
}

void Population::dismiss(PersonId id) {
  Person& person = people_[id];
  if (person.presence == Presence::outdoors) bodies_.remove(id);
  leave_party(id);
  halt(id);
  emerging_.erase(id);
  set_presence(person, Presence::gone);
  give_up_spot(id);
  arbiter_.forget(id);
}

void Population::notice_new_walls() {
  std::vector<float>& wall_free = bodies_.columns().wall_free;
  std::fill(wall_free.begin(), wall_free.end(), 0.0F);
}

void Population::set_presence(Person& person, Presence presence) {
  --counts_[static_cast<std::size_t>(person.presence)];
  ++counts_[static_cast<std::size_t>(presence)];
  person.presence = presence;
}

std::vector<Notice> Population::steer_everyone() {
  constexpr Tick a_moment = 12;
  doorways_.passed.clear();
  doorways_.waiting_inside.clear();
  uses_.clear();

  const std::vector<Notice> raised = review_everyone();
  if (tick_ % RightOfWay::period == 0) give_way();
  std::vector<Notice> notices;
  for (const auto& [id, progress] : raised) {
    if (progress == Progress::parted) {
      people_[id].waits_until = should_wait(id, surroundings()) ? tick_ + a_moment : 0;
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

std::vector<Notice> Population::review_everyone() {
  constexpr Slot bodies_per_task = 4096;
  const Surroundings around = surroundings();
  const std::vector<Tick>& review_at = bodies_.columns().review_at;
  // People look at each other's bodies as they choose, so no choice takes effect before all are
  // made.
  tbb::enumerable_thread_specific<std::vector<std::pair<Slot, Steering>>> choices;
  using Range = tbb::blocked_range<Slot>;
  tbb::parallel_for(Range(0, static_cast<Slot>(bodies_.size()), bodies_per_task),
                    [&](const Range& range) {
                      auto& made = choices.local();
                      std::array<Slot, 32> due{};
                      for (Slot next = range.begin(); next < range.end();) {
                        std::size_t count = 0;
                        for (; next < range.end() && count < due.size(); ++next) {
                          if (review_at[next] <= tick_) due[count++] = next;
                        }
                        fetch_ahead(std::span(due).first(count), around);
                        for (const Slot slot : std::span(due).first(count)) {
                          const Body body = bodies_.at(slot);
                          made.emplace_back(slot, steer(people_[body.id], body, around));
                        }
                      }
                    });

  std::vector<Notice> raised;
  for (const auto& made : choices) {
    for (const auto& [slot, steering] : made) {
      review(slot, steering);
      if (steering.progress != Progress::under_way)
        raised.push_back({bodies_.id_at(slot), steering.progress});
    }
  }
  std::sort(raised.begin(), raised.end(), [](Notice a, Notice b) { return a.person < b.person; });
  return raised;
}

void Population::review(Slot slot, const Steering& steering) {
  BodyColumns& c = bodies_.columns();
  const Vec2 position = bodies_.position_at(slot);
  std::tie(c.aim_x[slot], c.aim_y[slot]) = Vec2::fields(steering.aim);
  c.pace[slot] = steering.pace;
  c.wariness[slot] = steering.wariness;
  c.review_at[slot] = steering.ticks == never ? never : tick_ + steering.ticks;
  if (steering.level) {
    c.level[slot] = *steering.level;
    c.z[slot] = atlas_.height_at({position, *steering.level});
    c.wall_free[slot] = 0;
  }
  // Somebody who has just appeared faces where they are going.
  const bool is_new = c.heading_x[slot] == 0 && c.heading_y[slot] == 0;
  if (steering.facing != Vec2{} || is_new) {
    const Vec2 facing = steering.facing != Vec2{} ? steering.facing : unit(steering.aim - position);
    std::tie(c.heading_x[slot], c.heading_y[slot]) = Vec2::fields(facing);
  }
}

void Population::give_way() {
  constexpr float aim_ahead = 2;
  for (const auto& [id, direction] : right_of_way_.negotiate(surroundings())) {
    const Slot slot = bodies_.slot_of(id);
    const Position at = departure_of(id);
    const Person& person = people_[id];
    if (!person.takes_steps() && atlas_.crosses_steps({at.point, at.point + direction}, at.level))
      continue;
    review(slot, {.aim = at.point + direction * aim_ahead,
                  .pace = person.free_speed() * model::pace_giving_way,
                  .ticks = RightOfWay::period});
  }
}

void Population::notice_the_shut_in(std::vector<Notice>& notices) {
  for (const PersonId id : emerging_) {
    Headway& headway = people_[id].headway;
    if (headway.is_reported || tick_ < headway.since + time_until_stuck) continue;
    headway.is_reported = true;
    notices.push_back({id, Progress::stuck});
  }
}

std::string Population::explain_standstill(PersonId id) const {
  const Person& person = people_[id];
  if (person.presence != Presence::outdoors) return "there is no room to come out";
  if (tick_ < person.waits_until) return "waits for a companion";
  if (bodies_.columns().pace[bodies_.slot_of(id)] > 0)
    return right_of_way_.explain_standstill(id, surroundings());
  return person.activity == Activity::walking ? "the door is shut" : "there is no way there";
}

bool Population::try_to_enter(PersonId id) {
  Person& person = people_[id];
  const city::Route& route = route_of(person, parties_[person.party]);
  if (doorways_.shut.contains(route.entrance)) return false;
  set_presence(person, Presence::indoors);
  person.activity = Activity::standing;
  person.place = route.place;
  person.entrance = route.entrance;
  person.spot = {atlas_.city().entrances[route.entrance].doorstep, ground_level};
  bodies_.remove(id);
  doorways_.passed.push_back({route.entrance, id});
  return true;
}

void Population::bring_out() {
  // A doorway lets one person out at a time, which also bounds the work that a full house makes.
  std::set<EntranceId> busy;
  std::erase_if(emerging_, [&](PersonId id) {
    // Somebody who has gone in during this tick still has their body.
    if (bodies_.contains(id)) return false;
    const EntranceId entrance = people_[id].entrance;
    if (entrance) {
      if (!busy.insert(entrance).second) return false;
      doorways_.waiting_inside.push_back({entrance, id});
      if (doorways_.shut.contains(entrance)) return false;
    }
    const auto room = room_to_appear(id);
    if (!room) return false;
    if (entrance) doorways_.passed.push_back({entrance, id});
    appear(id, *room);
    return true;
  });
}

bool Population::has_room(Position spot) const {
  return bodies_.has_room(spot.point, atlas_.height_at(spot)) && atlas_.has_standing_room(spot);
}

std::optional<Position> Population::room_to_appear(PersonId id) const {
  constexpr int attempts = 4;
  const Person& person = people_[id];
  if (bodies_.has_room(person.spot.point, atlas_.height_at(person.spot))) return person.spot;

  const float reach = person.entrance ? 0.6F : 1.0F;
  Random random(seed_, id.value, tick_, "room to appear");
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Position spot{random.near(person.spot.point, reach), person.spot.level};
    if (has_room(spot) && atlas_.walls(spot.level).is_clear({person.spot.point, spot.point}))
      return spot;
  }
  return std::nullopt;
}

void Population::appear(PersonId id, Position position) {
  Person& person = people_[id];
  // Whoever enters on their way is already in their stride.
  const float speed =
      person.activity == Activity::walking ? pace_of(person, parties_[person.party]) : 0;
  bodies_.add({.id = id,
               .position = position.point,
               .level = position.level,
               .z = atlas_.height_at(position),
               .speed = speed,
               .aim = position.point,
               .girth = person.build.girth});
  set_presence(person, Presence::outdoors);
  person.spot = position;
  person.place = {};
  person.entrance = {};
  person.progress_at = tick_;
  person.headway = {position.point, tick_};
}

void Population::move() {
  move_bodies(bodies_, atlas_.all_walls(), atlas_.city().driving_side, seed_, tick_++);
  if (atlas_.has_slopes()) follow_slopes();
  commit();
}

void Population::follow_slopes() {
  constexpr Slot bodies_per_task = 8192;
  BodyColumns& c = bodies_.columns();
  const bool is_ground_flat = atlas_.is_flat(ground_level);
  using Range = tbb::blocked_range<Slot>;
  tbb::parallel_for(Range(0, static_cast<Slot>(bodies_.size()), bodies_per_task),
                    [&](const Range& range) {
                      for (Slot slot = range.begin(); slot < range.end(); ++slot) {
                        if (c.level[slot] != ground_level || !is_ground_flat)
                          c.z[slot] = atlas_.height_at({bodies_.position_at(slot), c.level[slot]});
                      }
                    });
}

bool Population::is_walking(PersonId id) const {
  if (!bodies_.contains(id)) return false;
  const Body body = bodies_.at(bodies_.slot_of(id));
  const bool is_about_to_start = body.review_at == 0 && people_[id].activity == Activity::walking;
  return body.pace > 0 || is_about_to_start;
}

Position Population::position_of(PersonId id) const {
  const Person& person = people_[id];
  return person.place ? atlas_.city().places[person.place].position : departure_of(id);
}

Position Population::departure_of(PersonId id) const {
  const bool has_body = people_[id].presence == Presence::outdoors && bodies_.contains(id);
  if (!has_body) return people_[id].spot;
  const Slot slot = bodies_.slot_of(id);
  return {bodies_.position_at(slot), bodies_.columns().level[slot]};
}

void Population::save(ArchiveWriter& archive) const {
  archive.write(fields(*this));
  archive.write(bodies_.in_id_order());
}

void Population::restore(ArchiveReader& archive) {
  auto state = fields(*this);
  archive.read(state);
  for (const Body& body : archive.next<std::vector<Body>>()) {
    bodies_.add(body);
  }
  commit();
}

}  // namespace throng::agentlib

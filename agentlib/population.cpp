#include "agentlib/population.h"

#include <tbb/blocked_range.h>
#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for.h>

#include "agentlib/kernel.h"

namespace throng::agentlib {

PersonId Population::add_person(GroupId group, float free_speed, Position spot) {
  Party& party = parties_[group];
  // Companions share a liking for one side, and spread out around it.
  const float liking = Random(seed_, group.value, 0, "lane").uniform(0.45F, 0.95F);
  constexpr std::array beside{0.0F, -0.3F, 0.3F, -0.15F, 0.15F};
  const float kept_right =
      std::clamp(liking + beside[party.members.size() % beside.size()], 0.0F, 1.0F);
  const float lane = atlas_.city().driving_side == city::Side::right ? kept_right : 1 - kept_right;

  const PersonId id =
      people_.add({.group = group, .free_speed = free_speed, .lane = lane, .spot = spot});
  ++counts_[static_cast<std::size_t>(Presence::expected)];
  party.members.push_back(id);
  party.pace = std::min(party.pace, free_speed);
  return id;
}

void Population::place(PersonId id) {
  appear(id, people_[id].spot);
}

void Population::admit(GroupId group) {
  for (const PersonId id : parties_[group].members) {
    if (people_[id].presence == Presence::expected) emerging_.insert(id);
  }
}

void Population::dismiss(PersonId id) {
  Person& person = people_[id];
  if (person.presence == Presence::outdoors) bodies_.remove(id);
  emerging_.erase(id);
  set_presence(person, Presence::gone);
  person.activity = Activity::standing;
  std::erase(parties_[person.group].members, id);
}

void Population::send(GroupId group, city::Route route, Tick tick) {
  parties_[group].route = std::move(route);
  for (const PersonId id : parties_[group].members) {
    redirect(id, {}, tick);
    if (people_[id].presence == Presence::indoors) emerging_.insert(id);
  }
}

void Population::redirect(PersonId id, city::Route route, Tick tick) {
  people_[id].own_route = std::move(route);
  begin_route(people_[id], tick);
  review_now(id);
}

void Population::halt(GroupId group) {
  for (const PersonId id : parties_[group].members) {
    people_[id].activity = Activity::standing;
    review_now(id);
    if (people_[id].presence == Presence::indoors) emerging_.erase(id);
  }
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

void Population::review_now(PersonId id) {
  if (bodies_.contains(id)) bodies_.columns().review_at[bodies_.slot_of(id)] = 0;
}

std::vector<Notice> Population::steer_everyone(Tick tick) {
  constexpr Slot bodies_per_task = 4096;
  doorways_.passed.clear();
  doorways_.waiting_inside.clear();

  const Surroundings around{atlas_, bodies_, seed_, tick};
  BodyColumns& c = bodies_.columns();
  tbb::concurrent_vector<Notice> raised;
  using Range = tbb::blocked_range<Slot>;
  tbb::parallel_for(
      Range(0, static_cast<Slot>(bodies_.size()), bodies_per_task), [&](const Range& range) {
        for (Slot slot = range.begin(); slot < range.end(); ++slot) {
          if (c.review_at[slot] > tick) continue;
          const Body body = bodies_.at(slot);
          Person& person = people_[body.id];
          const Steering steering = steer(person, parties_[person.group], body, around);
          std::tie(c.aim_x[slot], c.aim_y[slot]) = Vec2::fields(steering.aim);
          c.pace[slot] = steering.pace;
          if (steering.level) {
            c.level[slot] = *steering.level;
            c.z[slot] = atlas_.height_at({body.position, *steering.level});
            c.wall_free[slot] = 0;
          }
          c.review_at[slot] = steering.ticks == never ? never : tick + steering.ticks;
          if (body.heading == Vec2{}) {
            // Somebody who has just appeared faces where they are going.
            const Vec2 facing = unit(steering.aim - body.position);
            std::tie(c.heading_x[slot], c.heading_y[slot]) = Vec2::fields(facing);
          }
          if (steering.progress != Progress::under_way)
            raised.push_back({body.id, steering.progress});
        }
      });

  std::sort(raised.begin(), raised.end(), [](Notice a, Notice b) { return a.person < b.person; });
  std::vector<Notice> notices;
  for (const Notice& notice : raised) {
    if (notice.progress != Progress::at_door) {
      notices.push_back(notice);
    } else if (try_to_enter(notice.person)) {
      notices.push_back({notice.person, Progress::arrived});
    }
  }
  return notices;
}

bool Population::try_to_enter(PersonId id) {
  Person& person = people_[id];
  const city::Route& route = route_of(person, parties_[person.group]);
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

void Population::bring_out(Tick tick) {
  // A doorway lets one person out at a time, which also bounds the work that a full house makes.
  std::set<EntranceId> busy;
  std::erase_if(emerging_, [&](PersonId id) {
    const EntranceId entrance = people_[id].entrance;
    if (entrance) {
      if (!busy.insert(entrance).second) return false;
      doorways_.waiting_inside.push_back({entrance, id});
      if (doorways_.shut.contains(entrance)) return false;
    }
    const auto room = room_to_appear(id, tick);
    if (!room) return false;
    if (entrance) doorways_.passed.push_back({entrance, id});
    people_[id].progress_at = tick;
    appear(id, *room);
    return true;
  });
}

bool Population::has_room(Position spot) const {
  return bodies_.has_room(spot.point, atlas_.height_at(spot)) && atlas_.has_standing_room(spot);
}

std::optional<Position> Population::room_to_appear(PersonId id, Tick tick) const {
  constexpr int attempts = 4;
  const Person& person = people_[id];
  if (bodies_.has_room(person.spot.point, atlas_.height_at(person.spot))) return person.spot;

  const float reach = person.entrance ? 0.6F : 1.0F;
  Random random(seed_, id.value, tick, "room to appear");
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
  const float speed = person.activity == Activity::walking ? parties_[person.group].pace : 0;
  bodies_.add({.id = id,
               .position = position.point,
               .level = position.level,
               .z = atlas_.height_at(position),
               .speed = speed,
               .aim = position.point});
  set_presence(person, Presence::outdoors);
  person.spot = position;
  person.place = {};
  person.entrance = {};
}

void Population::move(Tick tick) {
  move_bodies(bodies_, atlas_.all_walls(), atlas_.city().driving_side, seed_, tick);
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
  if (!bodies_.contains(id) || people_[id].activity == Activity::standing) return false;
  const Body body = bodies_.at(bodies_.slot_of(id));
  const bool is_about_to_start = body.review_at == 0;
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
  archive.write(std::tie(people_, parties_, counts_, emerging_));
  archive.write(bodies_.in_id_order());
}

void Population::restore(ArchiveReader& archive) {
  auto state = std::tie(people_, parties_, counts_, emerging_);
  archive.read(state);
  for (const Body& body : archive.next<std::vector<Body>>()) {
    bodies_.add(body);
  }
  commit();
}

}  // namespace throng::agentlib

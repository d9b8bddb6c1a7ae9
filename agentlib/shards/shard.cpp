#include "agentlib/shards/shard.h"

#include "agentlib/steering/flock.h"

namespace throng::agentlib {

std::optional<NeighbourState> Shard::neighbour_state_of(PersonId id) const {
  return bodies.contains(id) ? std::optional(neighbour_state_at(bodies.slot_of(id))) : std::nullopt;
}

void Shard::add(PersonRecord record) {
  if (record.body) arriving.push_back(*record.body);
  right_of_way.set_state(record.id, record.right_of_way);
  people.put(record.id, std::move(record.person));
}

void Shard::apply_steering(Slot slot, const Steering& steering, Tick tick) {
  BodyColumns& c = bodies.columns();
  const Vec2 position = bodies.position_at(slot);
  std::tie(c.aim_x[slot], c.aim_y[slot]) = Vec2::fields(steering.aim);
  // The kernel caps a speed from above only.
  c.desired_speed[slot] = std::max(-model::fastest_speed, steering.desired_speed);
  c.avoidance_weight[slot] = steering.avoidance_weight;
  c.eagerness[slot] = steering.eagerness;
  c.headway_factor[slot] = steering.headway_factor;
  c.steer_at[slot] = steering.ticks == never ? never : tick + steering.ticks;
  if (steering.level) {
    c.level[slot] = *steering.level;
    c.z[slot] = atlas.height_at({position, *steering.level});
    c.wall_clearance[slot] = 0;
  }
  // The kernel skips walls while `wall_clearance` says that they are far away.
  if (steering.ignores_walls)
    c.wall_clearance[slot] = *steering.ignores_walls ? city::WallGrid::query_radius : 0;
  // A person who has just spawned faces their aim.
  const bool is_new = c.heading_x[slot] == 0 && c.heading_y[slot] == 0;
  if (steering.facing != Vec2{} || is_new) {
    const Vec2 facing = steering.facing != Vec2{} ? steering.facing : unit(steering.aim - position);
    std::tie(c.heading_x[slot], c.heading_y[slot]) = Vec2::fields(facing);
  }
}

void Shard::track_party(PartyId party) {
  if (ranks != nullptr && (parties[party].leader() || can_flock(parties[party])))
    split_parties.insert(party);
}

void Shard::validate() const {
  parties.validate();
  bodies.validate();
  zones.validate();
  for (Slot slot = 0; slot < bodies.size(); ++slot) {
    THRONG_ASSERT(people.contains(bodies.id_at(slot)) == is_own(slot));
  }
  // Presence changes at once, but a body comes or goes only at the next commit.
  if (!arriving.empty() || !leaving.empty()) return;
  for (const PersonId id : people.ids()) {
    THRONG_ASSERT(bodies.contains(id) == (people[id].presence == Presence::outdoors));
  }
}

}  // namespace throng::agentlib

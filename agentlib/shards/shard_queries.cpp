#include "agentlib/shards/shard_queries.h"

#include "agentlib/steering/edited_area.h"
#include "base/error.h"
#include "base/sort_unique.h"

namespace throng::agentlib::query {
namespace {

constexpr int min_jam_people = 4;
constexpr float max_jam_speed = 0.7F;
/// The speed at which a walker is assumed to get past standing people.
constexpr float standing_pass_speed = 0.5F;

/// Speed towards the aim in whole mm/s, so that a sum does not depend on the order of bodies.
int forward_speed_of(const Body& body) {
  const float speed = body.desired_speed > 0 ? dot(body.velocity, unit(body.aim - body.position))
                                             : standing_pass_speed;
  return static_cast<int>(speed * 1000);
}

/// Calls `visit(first, end)` with the slots of each occupied square of the ground. A square is as
/// wide as a row is high, so its bodies are consecutive.
void for_each_square(const Shard& shard, auto&& visit) {
  static_assert(city::Jam::cell_size == model::neighbour_range &&
                DensitySample::cell_area == square(model::neighbour_range));
  const std::span<const std::uint32_t> keys = shard.bodies.keys().first(shard.end_own);
  for (Slot first = shard.first_own, end = first; first < keys.size(); first = end) {
    const std::uint32_t index = keys[first] / CellKey::cells_in_range;
    while (end < keys.size() && keys[end] / CellKey::cells_in_range == index) {
      ++end;
    }
    visit(first, end);
  }
}

}  // namespace

std::vector<RemoteAgentCopy> copy_people(const Shard& shard, const std::vector<PersonId>& ids) {
  std::vector<RemoteAgentCopy> copies;
  copies.reserve(ids.size());
  for (const PersonId id : ids) {
    copies.push_back({shard.people[id], shard.neighbour_state_of(id)});
  }
  return copies;
}

std::vector<std::vector<NeighbourState>> bodies_in_blocks(
    const Shard& shard, const std::vector<std::uint32_t>& blocks) {
  std::vector<std::vector<NeighbourState>> found(blocks.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Slot first = shard.bodies.first_from(blocks[i]);
    const Slot end = shard.bodies.first_from(blocks[i] + cells_per_block, first);
    for (Slot slot = first; slot < end; ++slot) {
      found[i].push_back(shard.neighbour_state_at(slot));
    }
  }
  return found;
}

std::vector<PersonRecord> records(const Shard& shard, const std::vector<PersonId>& ids) {
  std::vector<PersonRecord> found;
  for (const PersonId id : ids) {
    if (shard.people.contains(id))
      found.push_back({id, shard.people[id], shard.body_of(id), shard.right_of_way.state_of(id)});
  }
  return found;
}

std::vector<PersonId> present_within(const Shard& shard, std::optional<Vec2> centre, float radius) {
  const Bodies& bodies = shard.bodies;
  std::vector<PersonId> found;
  std::ranges::copy_if(shard.people.ids(), std::back_inserter(found), [&](PersonId id) {
    const Person& person = shard.people[id];
    if (person.presence == Presence::expected || person.presence == Presence::gone) return false;
    if (!centre) return true;
    const Vec2 point = person.place() ? shard.atlas.city().places[person.place()].position.point
                       : bodies.contains(id) ? bodies.position_at(bodies.slot_of(id))
                                             : person.spot().point;
    return distance(point, *centre) <= radius;
  });
  return found;
}

std::vector<PersonId> blocked_by(const Shard& shard, const city::CityEdit& city_edit) {
  const EditedArea edited_area(city_edit);
  std::vector<PersonId> found;
  std::ranges::copy_if(shard.people.ids(), std::back_inserter(found), [&](PersonId id) {
    const Person& person = shard.people[id];
    if (person.activity != Activity::walking) return false;
    const bool has_lost_field = person.field() && !shard.fields.contains(person.field());
    // A new route would skip the goal that the person has yet to pass, so they keep one that is
    // open.
    if (has_lost_field && person.leg > person.cold->via_leg) return true;
    return edited_area.blocks(route_of(person, shard.parties[person.party]),
                              has_lost_field ? 1 : person.leg);
  });
  return found;
}

std::vector<QueueingPerson> queueing(const Shard& shard) {
  constexpr float wall_reach = 0.9F;
  const BodyColumns& c = shard.bodies.columns();
  std::vector<QueueingPerson> found;
  for (Slot slot = shard.first_own; slot < shard.end_own; ++slot) {
    if (c.speed[slot] > std::max(c.desired_speed[slot] / 2, model::shuffle_speed)) continue;
    const Position at{shard.bodies.position_at(slot), c.level[slot]};
    if (shard.atlas.walls(at.level).clearance(at.point) >= wall_reach) continue;
    const Person& person = shard.people[shard.bodies.id_at(slot)];
    const bool is_at_gate = person.held_by && shard.zones.by_object().contains(person.held_by) &&
                            std::ranges::any_of(shard.zones.by_object()[person.held_by],
                                                [](const Zone& zone) { return zone.flow > 0; });
    if (person.activity == Activity::walking && (c.desired_speed[slot] > 0 || is_at_gate))
      found.push_back({shard.bodies.id_at(slot), at, person.field()});
  }
  return found;
}

std::vector<city::Jam> jams(const Shard& shard) {
  const Bodies& bodies = shard.bodies;
  std::vector<city::Jam> found;
  for_each_square(shard, [&](Slot first, Slot end) {
    if (end - first < min_jam_people) return;
    std::map<Level, std::pair<int, int>> count_and_speed;
    for (Slot slot = first; slot < end; ++slot) {
      auto& [count, forward_speed] = count_and_speed[bodies.columns().level[slot]];
      ++count;
      forward_speed += forward_speed_of(bodies.at(slot));
    }
    const Vec2 cell = bodies.position_at(first) / city::Jam::cell_size;
    for (const auto& [level, sums] : count_and_speed) {
      const auto count = static_cast<float>(sums.first);
      const float speed = std::max(static_cast<float>(sums.second) / 1000 / count, 0.0F);
      if (sums.first >= min_jam_people && speed < max_jam_speed)
        found.push_back({level, floor_to_int(cell.y), floor_to_int(cell.x),
                         count / square(city::Jam::cell_size), speed});
    }
  });
  return found;
}

std::uint64_t count_background(const Shard& shard, const ViewFilter& view) {
  std::uint64_t count = 0;
  shard.for_each_in(view.region, [&](Slot slot) {
    if (!view.foreground.contains(shard.bodies.position_at(slot))) ++count;
  });
  return count;
}

std::vector<RenderState> render_states_in(const Shard& shard, const ViewFilter& view, Tick tick) {
  const Bodies& bodies = shard.bodies;
  std::vector<PersonId> chosen;
  shard.for_each_in(view.region, [&](Slot slot) {
    const PersonId id = bodies.id_at(slot);
    const bool is_kept = (id.value & (view.thinning - 1)) == 0;
    if (is_kept || view.foreground.contains(bodies.position_at(slot))) chosen.push_back(id);
  });
  const auto is_here = [&](PersonId id) {
    return shard.people.contains(id) && bodies.contains(id);
  };
  std::ranges::copy_if(view.people, std::back_inserter(chosen), is_here);
  sort_unique(chosen);

  std::vector<RenderState> render_states;
  render_states.reserve(chosen.size());
  for (const PersonId id : chosen) {
    const Person& person = shard.people[id];
    render_states.push_back(
        render_state_of(person, shard.parties[person.party], bodies.slot_of(id), bodies, tick));
  }
  return render_states;
}

std::vector<DensitySample> density_samples(const Shard& shard) {
  const Bodies& bodies = shard.bodies;
  const BodyColumns& c = bodies.columns();
  // Each person is a cache miss, and in a loop of their own the misses overlap.
  std::vector<std::uint8_t> is_carried(shard.end_own - shard.first_own);
  for (Slot slot = shard.first_own; slot < shard.end_own; ++slot) {
    is_carried[slot - shard.first_own] = shard.people[bodies.id_at(slot)].is_carried() ? 1 : 0;
  }
  std::vector<DensitySample> all;
  all.reserve(shard.end_own - shard.first_own);
  for_each_square(shard, [&](Slot first, Slot end) {
    const std::size_t count_before = all.size();
    for (Slot slot = first; slot < end; ++slot) {
      if (is_carried[slot - shard.first_own] != 0) continue;
      const float speed =
          1000 * length({c.velocity_x[slot], c.velocity_y[slot]}) / DensitySample::speed_step;
      all.push_back({bodies.id_at(slot), bodies.position_at(slot), c.level[slot], 0,
                     static_cast<std::uint8_t>(std::min(floor_to_int(speed + 0.5F), UINT8_MAX))});
    }
    const std::span together = std::span(all).subspan(count_before);
    for (DensitySample& one : together) {
      one.people_in_cell = static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(
          std::ranges::count(together, one.level, &DensitySample::level), UINT8_MAX));
    }
  });
  return all;
}

std::vector<Body> bodies_in(const Shard& shard, const Box& box) {
  std::vector<Body> found;
  shard.for_each_in(box, [&](Slot slot) { found.push_back(shard.bodies.at(slot)); });
  return found;
}

std::vector<NearbyPedestrian> pedestrians_in(const Shard& shard, const std::vector<Box>& boxes) {
  const BodyColumns& c = shard.bodies.columns();
  std::vector<NearbyPedestrian> found;
  for (std::uint32_t box = 0; box < boxes.size(); ++box) {
    shard.for_each_in(boxes[box], [&](Slot slot) {
      found.push_back({box, shard.bodies.id_at(slot), shard.bodies.position_at(slot), c.z[slot],
                       shard.bodies.aim_at(slot), c.desired_speed[slot] > 0});
    });
  }
  return found;
}

std::vector<std::pair<PersonId, PlaceId>> occupants_of(const Shard& shard,
                                                       const std::vector<PlaceId>& places) {
  std::vector<std::pair<PersonId, PlaceId>> found;
  for (const PlaceId id : places) {
    const city::Place& place = shard.atlas.city().places[id];
    shard.for_each_in(place.shape.bounds(), [&](Slot slot) {
      if (place.contains({shard.bodies.position_at(slot), shard.bodies.columns().level[slot]}))
        found.emplace_back(shard.bodies.id_at(slot), id);
    });
  }
  return found;
}

WalkerCounts count_walkers(const Shard& shard) {
  WalkerCounts count;
  for (const PersonId id : shard.people.ids()) {
    const Person& person = shard.people[id];
    if (person.presence != Presence::expected) ++count.entered;
    if (person.activity == Activity::standing || person.activity == Activity::holding) continue;
    if (person.presence == Presence::outdoors && person.activity != Activity::settling)
      ++count.walking;
    if (person.progress_tracker.is_reported) ++count.stuck;
  }
  return count;
}

std::optional<std::string> find_fault(const Shard& shard) try {
  shard.validate();
  return std::nullopt;
} catch (const AssertionFailure& failure) {
  return failure.what();
}

}  // namespace throng::agentlib::query

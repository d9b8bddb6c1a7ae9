// Shard's handlers for commands and queries from the lead.

#include "agentlib/core/sort_unique.h"
#include "agentlib/observe/jams.h"
#include "agentlib/shards/shard.h"
#include "agentlib/steering/edited_area.h"

namespace throng::agentlib {

void Shard::add(PersonRecord record) {
  if (record.body) arriving_.push_back(*record.body);
  right_of_way_.set_state(record.id, record.right_of_way);
  people_.put(record.id, std::move(record.person));
  if (ranks_ != nullptr) new_people_.push_back(record.id);
}

void Shard::wake(PersonId id) {
  if (bodies_.contains(id)) bodies_.columns().steer_at[bodies_.slot_of(id)] = 0;
}

void Shard::apply_updates(const ShardUpdates& updates) {
  for (const auto& [id, person] : updates.people) {
    people_[id] = person;
  }
  for (const auto& [id, party] : updates.parties) {
    parties_.put(id, party);
    track_party(id);
  }
  for (const auto& [id, arrival_radius] : updates.arrival_radii) {
    if (!arrival_radii_.contains(id)) arrival_radii_.resize(id.value + 1);
    arrival_radii_[id] = arrival_radius;
  }
  for (const auto& [id, zones] : updates.zones) {
    zones_.set(id, zones);
  }
  for (const PersonId id : updates.woken) {
    wake(id);
  }
  leaving_.insert(leaving_.end(), updates.leaving.begin(), updates.leaving.end());
  arriving_.insert(arriving_.end(), updates.arriving.begin(), updates.arriving.end());
}

void Shard::on_city_change(const city::Change& change) {
  if (own_atlas_ != nullptr) own_atlas_->apply(change);
  std::ranges::fill(bodies_.columns().wall_clearance, 0.0F);
}

std::vector<RemoteAgentCopy> Shard::copy_people(const std::vector<PersonId>& ids) const {
  std::vector<RemoteAgentCopy> copies;
  copies.reserve(ids.size());
  for (const PersonId id : ids) {
    copies.push_back({id, people_[id]});
    if (bodies_.contains(id))
      copies.back().neighbour_state = neighbour_state_at(bodies_.slot_of(id));
  }
  return copies;
}

std::vector<std::vector<NeighbourState>> Shard::bodies_in_blocks(
    const std::vector<std::uint32_t>& blocks) const {
  std::vector<std::vector<NeighbourState>> found(blocks.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    for (Slot slot = bodies_.first_from(blocks[i]);
         slot < bodies_.size() && bodies_.keys()[slot] < blocks[i] + cells_per_block; ++slot) {
      found[i].push_back(neighbour_state_at(slot));
    }
  }
  return found;
}

std::vector<PersonRecord> Shard::records(PersonId first, std::uint32_t count) const {
  std::vector<PersonRecord> found;
  for (PersonId id = first; id.value < first.value + count; ++id.value) {
    if (!people_.contains(id)) continue;
    found.push_back({id, people_[id], std::nullopt, right_of_way_.state_of(id)});
    if (bodies_.contains(id)) found.back().body = bodies_.at(bodies_.slot_of(id));
  }
  return found;
}

std::vector<PersonId> Shard::present_within(const std::optional<Vec2>& centre, float radius) const {
  std::vector<PersonId> found;
  std::ranges::copy_if(people_.ids(), std::back_inserter(found), [&](PersonId id) {
    const Person& person = people_[id];
    if (person.presence == Presence::expected || person.presence == Presence::gone) return false;
    if (!centre) return true;
    const Vec2 point = person.place()         ? atlas_.city().places[person.place()].position.point
                       : bodies_.contains(id) ? bodies_.position_at(bodies_.slot_of(id))
                                              : person.spot().point;
    return distance(point, *centre) <= radius;
  });
  return found;
}

std::vector<PersonId> Shard::blocked_by(const city::CityEdit& city_edit) const {
  const EditedArea edited_area(city_edit);
  std::vector<PersonId> found;
  std::ranges::copy_if(people_.ids(), std::back_inserter(found), [&](PersonId id) {
    const Person& person = people_[id];
    return person.activity == Activity::walking &&
           edited_area.blocks(route_of(person, parties_[person.party]), person.leg);
  });
  return found;
}

std::vector<city::Jam> Shard::jams() const {
  return find_jams(bodies_, first_own_, end_own_);
}

std::uint64_t Shard::count_background(const ViewFilter& view) const {
  std::uint64_t count = 0;
  bodies_.for_each_in(view.region, [&](Slot slot) {
    if (is_own(slot) && !view.foreground.contains(bodies_.position_at(slot))) ++count;
  });
  return count;
}

std::vector<RenderState> Shard::render_states_in(const ViewFilter& view, Tick tick) const {
  std::vector<PersonId> chosen;
  bodies_.for_each_in(view.region, [&](Slot slot) {
    const PersonId id = bodies_.id_at(slot);
    const bool is_kept = (id.value & (view.thinning - 1)) == 0;
    if (is_own(slot) && (is_kept || view.foreground.contains(bodies_.position_at(slot))))
      chosen.push_back(id);
  });
  std::ranges::copy_if(view.people, std::back_inserter(chosen),
                       [&](PersonId id) { return people_.contains(id) && bodies_.contains(id); });
  sort_unique(chosen);

  std::vector<RenderState> render_states;
  render_states.reserve(chosen.size());
  for (const PersonId id : chosen) {
    const Person& person = people_[id];
    render_states.push_back(
        render_state_of(person, parties_[person.party], bodies_.slot_of(id), bodies_, tick));
  }
  return render_states;
}

std::vector<DensitySample> Shard::density_samples() const {
  static_assert(DensitySample::cell_area == square(model::neighbour_range),
                "a patch is then two cells of the bodies' grid, whose bodies are one run");
  const BodyColumns& columns = bodies_.columns();
  std::vector<DensitySample> all;
  all.reserve(end_own_ - first_own_);
  for (Slot slot = first_own_; slot < end_own_;) {
    const std::size_t first = all.size();
    for (const auto cell = bodies_.keys()[slot] / 2;
         slot < end_own_ && bodies_.keys()[slot] / 2 == cell; ++slot) {
      const Person& person = people_[bodies_.id_at(slot)];
      if (person.is_on_task() && person.task()->step.is_carried) continue;
      const float speed = 1000 * length({columns.velocity_x[slot], columns.velocity_y[slot]}) /
                          DensitySample::speed_step;
      all.push_back({bodies_.id_at(slot), bodies_.position_at(slot), columns.level[slot], 0,
                     static_cast<std::uint8_t>(std::min(floor_to_int(speed + 0.5F), UINT8_MAX))});
    }
    const std::span together = std::span(all).subspan(first);
    for (DensitySample& one : together) {
      one.people_in_cell = static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(
          std::ranges::count(together, one.level, &DensitySample::level), UINT8_MAX));
    }
  }
  return all;
}

std::vector<Body> Shard::bodies_in(const Box& box) const {
  std::vector<Body> found;
  bodies_.for_each_in(box, [&](Slot slot) {
    if (is_own(slot)) found.push_back(bodies_.at(slot));
  });
  return found;
}

std::vector<std::pair<PersonId, PlaceId>> Shard::occupants_of(
    const std::vector<PlaceId>& places) const {
  std::vector<std::pair<PersonId, PlaceId>> found;
  for (const PlaceId id : places) {
    const city::Place& place = atlas_.city().places[id];
    bodies_.for_each_in(place.shape.bounds(), [&](Slot slot) {
      if (is_own(slot) &&
          place.contains({bodies_.position_at(slot), bodies_.columns().level[slot]}))
        found.emplace_back(bodies_.id_at(slot), id);
    });
  }
  return found;
}

WalkerCounts Shard::count_walkers() const {
  WalkerCounts count;
  for (const PersonId id : people_.ids()) {
    const Person& person = people_[id];
    if (person.activity == Activity::standing || person.activity == Activity::holding) continue;
    if (person.presence == Presence::outdoors && person.activity != Activity::settling)
      ++count.walking;
    if (person.progress_tracker.is_reported) ++count.stuck;
  }
  return count;
}

std::uint64_t Shard::headcount() const {
  return std::ranges::count_if(
      people_.ids(), [&](PersonId id) { return people_[id].presence != Presence::expected; });
}

RankLoad Shard::report_load() {
  constexpr float bodiless_weight = 1.0F / 16;
  forget_unused_parties();
  RankLoad load{.seconds = std::exchange(busy_time_, {}).count()};
  for (Slot first = first_own_, end = 0; first < end_own_; first = end) {
    const Row row = bodies_.keys()[first] / CellKey::row_step;
    end = bodies_.first_in_row(row + 1);
    load.rows.emplace_back(row, static_cast<float>(end - first));
  }
  std::map<Row, float> others;
  for (const PersonId id : people_.ids()) {
    if (!bodies_.contains(id) && people_[id].presence != Presence::gone)
      others[row_of(people_[id].spot().point.y)] += bodiless_weight;
  }
  load.rows.insert(load.rows.end(), others.begin(), others.end());
  return load;
}

}  // namespace throng::agentlib

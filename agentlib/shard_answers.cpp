// Shard's handlers for commands and queries from the lead.

#include "agentlib/barrier.h"
#include "agentlib/drop_repeats.h"
#include "agentlib/jams.h"
#include "agentlib/shard.h"

namespace throng::agentlib {

void Shard::add(PersonRecord record) {
  if (record.body) arriving_.push_back(*record.body);
  right_of_way_.set_standing(record.id, record.standing);
  people_.put(record.id, std::move(record.person));
  if (ranks_ != nullptr) newcomers_.push_back(record.id);
}

void Shard::wake(PersonId id) {
  if (bodies_.contains(id)) bodies_.columns().review_at[bodies_.slot_of(id)] = 0;
}

void Shard::amend(const Amendments& amendments) {
  for (const auto& [id, person] : amendments.people) {
    people_[id] = person;
  }
  for (const auto& [id, party] : amendments.parties) {
    parties_.put(id, party);
    mind(id);
  }
  for (const auto& [id, fringe] : amendments.fringes) {
    if (!fringes_.contains(id)) fringes_.resize(id.value + 1);
    fringes_[id] = fringe;
  }
  for (const auto& [id, zones] : amendments.zones) {
    zones_.set(id, zones);
  }
  for (const PersonId id : amendments.woken) {
    wake(id);
  }
  leaving_.insert(leaving_.end(), amendments.leaving.begin(), amendments.leaving.end());
  arriving_.insert(arriving_.end(), amendments.arriving.begin(), amendments.arriving.end());
}

void Shard::notice_change(const city::Change& change) {
  if (own_atlas_ != nullptr) own_atlas_->apply(change);
  std::ranges::fill(bodies_.columns().wall_free, 0.0F);
}

std::vector<Loan> Shard::lend(const std::vector<PersonId>& ids) const {
  std::vector<Loan> loans;
  loans.reserve(ids.size());
  for (const PersonId id : ids) {
    loans.push_back({id, people_[id]});
    if (bodies_.contains(id)) loans.back().sighting = sight(bodies_.slot_of(id));
  }
  return loans;
}

std::vector<std::vector<Sighting>> Shard::survey(const std::vector<std::uint32_t>& plots) const {
  std::vector<std::vector<Sighting>> found(plots.size());
  for (std::size_t i = 0; i < plots.size(); ++i) {
    for (Slot slot = bodies_.first_from(plots[i]);
         slot < bodies_.size() && bodies_.keys()[slot] < plots[i] + cells_in_a_plot; ++slot) {
      found[i].push_back(sight(slot));
    }
  }
  return found;
}

std::vector<PersonRecord> Shard::records(PersonId first, std::uint32_t count) const {
  std::vector<PersonRecord> found;
  for (PersonId id = first; id.value < first.value + count; ++id.value) {
    if (!people_.contains(id)) continue;
    found.push_back({id, people_[id], std::nullopt, right_of_way_.standing_of(id)});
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

std::vector<PersonId> Shard::barred_by(const city::Alteration& alteration) const {
  const Barrier barrier(alteration);
  std::vector<PersonId> found;
  std::ranges::copy_if(people_.ids(), std::back_inserter(found), [&](PersonId id) {
    const Person& person = people_[id];
    return person.activity == Activity::walking &&
           barrier.spoils(route_of(person, parties_[person.party]), person.leg);
  });
  return found;
}

std::vector<city::Jam> Shard::jams() const {
  return find_jams(bodies_, first_own_, end_own_);
}

std::uint64_t Shard::count_background(const View& view) const {
  std::uint64_t count = 0;
  bodies_.for_each_in(view.region, [&](Slot slot) {
    if (is_own(slot) && !view.foreground.contains(bodies_.position_at(slot))) ++count;
  });
  return count;
}

std::vector<Likeness> Shard::portray(const View& view, Tick tick) const {
  std::vector<PersonId> chosen;
  bodies_.for_each_in(view.region, [&](Slot slot) {
    const PersonId id = bodies_.id_at(slot);
    const bool is_kept = (id.value & (view.thinning - 1)) == 0;
    if (is_own(slot) && (is_kept || view.foreground.contains(bodies_.position_at(slot))))
      chosen.push_back(id);
  });
  std::ranges::copy_if(view.people, std::back_inserter(chosen),
                       [&](PersonId id) { return people_.contains(id) && bodies_.contains(id); });
  drop_repeats(chosen);

  std::vector<Likeness> likenesses;
  likenesses.reserve(chosen.size());
  for (const PersonId id : chosen) {
    const Person& person = people_[id];
    likenesses.push_back(
        likeness_of(person, parties_[person.party], bodies_.slot_of(id), bodies_, tick));
  }
  return likenesses;
}

std::vector<Glimpse> Shard::glimpses() const {
  static_assert(Glimpse::patch == square(model::neighbour_range),
                "a patch is then two cells of the bodies' grid, whose bodies are one run");
  const BodyColumns& columns = bodies_.columns();
  std::vector<Glimpse> all;
  all.reserve(end_own_ - first_own_);
  for (Slot slot = first_own_; slot < end_own_;) {
    const std::size_t first = all.size();
    for (const auto patch = bodies_.keys()[slot] / 2;
         slot < end_own_ && bodies_.keys()[slot] / 2 == patch; ++slot) {
      const Person& person = people_[bodies_.id_at(slot)];
      if (person.is_lent() && person.task()->step.is_carried) continue;
      const float speed =
          1000 * length({columns.velocity_x[slot], columns.velocity_y[slot]}) / Glimpse::speed_step;
      all.push_back({bodies_.id_at(slot), bodies_.position_at(slot), columns.level[slot], 0,
                     static_cast<std::uint8_t>(std::min(floor_to_int(speed + 0.5F), UINT8_MAX))});
    }
    const std::span together = std::span(all).subspan(first);
    for (Glimpse& one : together) {
      one.company = static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(
          std::ranges::count(together, one.level, &Glimpse::level), UINT8_MAX));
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
      if (is_own(slot) && place.holds({bodies_.position_at(slot), bodies_.columns().level[slot]}))
        found.emplace_back(bodies_.id_at(slot), id);
    });
  }
  return found;
}

Walkers Shard::count_walkers() const {
  Walkers count;
  for (const PersonId id : people_.ids()) {
    const Person& person = people_[id];
    if (person.activity == Activity::standing || person.activity == Activity::holding) continue;
    if (person.presence == Presence::outdoors && person.activity != Activity::settling)
      ++count.walking;
    if (person.headway.is_reported) ++count.stuck;
  }
  return count;
}

std::uint64_t Shard::headcount() const {
  return std::ranges::count_if(
      people_.ids(), [&](PersonId id) { return people_[id].presence != Presence::expected; });
}

Load Shard::report_load() {
  constexpr float without_a_body = 1.0F / 16;
  forget_unused_parties();
  Load load{.seconds = std::exchange(busy_for_, {}).count()};
  for (Slot first = first_own_, end = 0; first < end_own_; first = end) {
    const Row row = bodies_.keys()[first] / CellKey::row_step;
    end = bodies_.first_in_row(row + 1);
    load.rows.emplace_back(row, static_cast<float>(end - first));
  }
  std::map<Row, float> others;
  for (const PersonId id : people_.ids()) {
    if (!bodies_.contains(id) && people_[id].presence != Presence::gone)
      others[row_of(people_[id].spot().point.y)] += without_a_body;
  }
  load.rows.insert(load.rows.end(), others.begin(), others.end());
  return load;
}

}  // namespace throng::agentlib

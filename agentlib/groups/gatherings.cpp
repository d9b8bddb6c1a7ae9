#include "agentlib/groups/gatherings.h"

#include <bit>

namespace throng::agentlib {
namespace {

constexpr float min_spot_spacing = 0.48F;
constexpr float spot_cell_size = min_spot_spacing / 1.5F;
constexpr float arrival_margin = 1.5F;

/// A line, queue or circle fills in order. In a loose crowd, people pick among the first few spots.
std::size_t choice_count(const Gathering& gathering) {
  constexpr std::size_t max_choices = 48;
  const Formation::Kind kind = gathering.formation.kind;
  if (kind != Formation::Kind::spread && kind != Formation::Kind::face) return 1;
  return std::min<std::size_t>(1 + gathering.first_free / 4, max_choices);
}

Gatherings::Assignment assignment_of(const Gathering& gathering, std::size_t index) {
  return {gathering.holders[index], gathering.position_of(index),
          facing_in(gathering.formation, gathering.site, gathering.spots, index)};
}

std::uint32_t index_of(PersonId person, const Gathering& gathering) {
  const auto holder = std::ranges::find(gathering.holders, person);
  THRONG_ASSERT(holder != gathering.holders.end());
  return static_cast<std::uint32_t>(holder - gathering.holders.begin());
}

Gathering empty_gathering(const Formation& formation, const FormationSite& site, bool is_transient,
                          std::uint32_t expected = 0) {
  const float radius = site.place ? 0 : arrival_margin;
  return {.formation = formation,
          .site = site,
          .expected = expected,
          .arrival_radius = radius,
          .is_transient = is_transient};
}

SpotCell cell_of(Position at) {
  return {at.level, floor_to_int(at.point.y / spot_cell_size),
          floor_to_int(at.point.x / spot_cell_size)};
}

bool is_near_a_spot(const SpotGrid& spots, Position at) {
  constexpr int reach = 2;
  const auto [level, row, column] = cell_of(at);
  for (int near_row = row - reach; near_row <= row + reach; ++near_row) {
    const SpotCell last{level, near_row, column + reach};
    for (auto spot = spots.lower_bound({level, near_row, column - reach});
         spot != spots.end() && spot->first <= last; ++spot) {
      if (distance(spot->second, at.point) < min_spot_spacing) return true;
    }
  }
  return false;
}

void add_spots(Gathering& gathering, const city::Atlas& atlas) {
  constexpr std::size_t min_spots = 8;
  const Level level = gathering.site.anchor.level;
  SpotGrid laid_out;
  for (const Vec2 spot : gathering.spots) {
    laid_out.emplace(cell_of({spot, level}), spot);
  }
  const std::size_t before = gathering.spots.size();
  for (const Vec2 spot : lay_out(gathering.formation, gathering.site,
                                 std::max(min_spots, 2 * before), gathering.planned_for, atlas)) {
    if (is_near_a_spot(laid_out, {spot, level})) continue;
    laid_out.emplace(cell_of({spot, level}), spot);
    gathering.spots.push_back(spot);
  }
  gathering.holders.resize(gathering.spots.size());
  gathering.is_complete = gathering.spots.size() == before;
}

std::optional<std::size_t> choose(const Gathering& gathering, Vec2 near, const SpotGrid& taken) {
  std::optional<std::size_t> best;
  std::size_t left = choice_count(gathering);
  for (std::size_t i = gathering.first_free; i < gathering.spots.size() && left > 0; ++i) {
    const Vec2 spot = gathering.spots[i];
    if (gathering.holders[i]) continue;
    if (!gathering.is_queue() && is_near_a_spot(taken, gathering.position_of(i))) continue;
    if (!best || distance(spot, near) < distance(gathering.spots[*best], near)) best = i;
    --left;
  }
  return left == 0 || gathering.is_complete ? best : std::nullopt;
}

}  // namespace

bool Gatherings::Key::operator<(const Key& other) const {
  const auto bits_of = [](const Key& key) {
    const auto& [kind, spacing, focus] = key.formation;
    return std::tuple(std::bit_cast<std::uint64_t>(key.landmark), key.place, key.level, kind,
                      std::bit_cast<std::uint32_t>(spacing), focus.has_value(),
                      std::bit_cast<std::uint64_t>(focus.value_or(Vec2{})));
  };
  return bits_of(*this) < bits_of(other);
}

GatheringId Gatherings::open(const Formation& formation, const FormationSite& site, Vec2 landmark,
                             bool is_transient) {
  const auto [entry, is_new] =
      by_key_.try_emplace(Key{formation, site.place, site.anchor.level, landmark});
  if (is_new)
    changed_.insert(entry->second = all_.add(empty_gathering(formation, site, is_transient)));
  return entry->second;
}

void Gatherings::expect(GatheringId id, std::ptrdiff_t people) {
  all_[id].expected =
      static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(all_[id].expected + people, 0));
}

std::optional<Gatherings::Assignment> Gatherings::take(GatheringId id, PersonId person, Vec2 near,
                                                       const city::Atlas& atlas) {
  Gathering& gathering = all_[id];
  if (gathering.spots.empty()) gathering.planned_for = gathering.expected;
  expect(id, -1);
  auto index = choose(gathering, near, taken_);
  while (!index && !gathering.is_complete) {
    add_spots(gathering, atlas);
    index = choose(gathering, near, taken_);
  }
  if (!index) return std::nullopt;

  std::vector<PersonId>& holders = gathering.holders;
  holders[*index] = person;
  const auto vacant = std::find(holders.begin() + gathering.first_free, holders.end(), PersonId{});
  gathering.first_free = static_cast<std::uint32_t>(vacant - holders.begin());
  const Assignment assignment = assignment_of(gathering, *index);
  taken_.emplace(cell_of(assignment.spot), assignment.spot.point);
  const FormationSite& site = gathering.site;
  if (!site.place || !atlas.city().places[site.place].contains(assignment.spot)) {
    changed_.insert(id);
    const float radius = distance(assignment.spot.point, site.anchor.point) + arrival_margin;
    gathering.arrival_radius = std::max(gathering.arrival_radius, radius);
  }
  return assignment;
}

std::array<Gatherings::Assignment, 2> Gatherings::swap(GatheringId id, PersonId one,
                                                       PersonId other) {
  Gathering& gathering = all_[id];
  const std::array indexes{index_of(one, gathering), index_of(other, gathering)};
  std::swap(gathering.holders[indexes[0]], gathering.holders[indexes[1]]);
  return {assignment_of(gathering, indexes[0]), assignment_of(gathering, indexes[1])};
}

std::vector<Gatherings::Assignment> Gatherings::leave(GatheringId id, PersonId person) {
  Gathering& gathering = all_[id];
  std::vector<PersonId>& holders = gathering.holders;
  std::uint32_t index = index_of(person, gathering);
  std::vector<Assignment> moves;
  for (; gathering.is_queue() && index + 1 < holders.size() && holders[index + 1]; ++index) {
    holders[index] = holders[index + 1];
    moves.push_back(assignment_of(gathering, index));
  }
  holders[index] = {};
  taken_.erase(cell_of(gathering.position_of(index)));
  gathering.first_free = std::min(gathering.first_free, index);
  if (std::ranges::none_of(holders, &PersonId::operator bool)) {
    gathering = empty_gathering(gathering.formation, gathering.site, gathering.is_transient,
                                gathering.expected);
    changed_.insert(id);
  }
  return moves;
}

std::vector<GatheringId> Gatherings::remove_unused(std::span<const GatheringId> in_use) {
  constexpr std::size_t kept = 256;
  std::vector<GatheringId> unused = all_.ids();
  std::erase_if(unused, [&](GatheringId id) {
    return !all_[id].is_transient || std::ranges::binary_search(in_use, id) ||
           std::ranges::any_of(all_[id].holders, &PersonId::operator bool);
  });
  unused.resize(unused.size() - std::min(unused.size(), kept));
  for (const GatheringId id : unused) {
    all_.take(id);
    changed_.erase(id);
  }
  std::erase_if(by_key_, [&](const auto& entry) { return !all_.contains(entry.second); });
  return unused;
}

void Gatherings::validate() const {
  all_.validate();
  THRONG_ASSERT(by_key_.size() == all_.size());
  for (const auto& [key, id] : by_key_) {
    const Gathering& gathering = all_[id];
    const std::vector<PersonId>& holders = gathering.holders;
    THRONG_ASSERT(key.place == gathering.site.place && holders.size() == gathering.spots.size());
    THRONG_ASSERT(std::ranges::find(holders, PersonId{}) - holders.begin() == gathering.first_free);
  }
}

}  // namespace throng::agentlib

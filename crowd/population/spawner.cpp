#include "crowd/population/spawner.h"

#include <numeric>

namespace throng::crowd {
namespace {

using agentlib::Physique;

/// How far from a companion a new person is placed, in metres.
constexpr float companion_distance = 1.0F;

/// Finds spots for new people on one level, clear of walls and optionally of other people.
struct Placement {
  const CrowdContext& context;
  Level level = ground_level;
  const agentlib::PopulationView& population = context.population;
  Random random{context.seed, static_cast<std::uint32_t>(population.people().size()), context.now(),
                "first spot"};

  /// A uniformly random spot in the area.
  std::optional<Vec2> spot_in(const Shape& area, bool needs_room) {
    constexpr int max_tries_inside = 3000;
    /// A thin slanted area fills very little of its bounds.
    constexpr int max_tries = 300'000;
    const Box bounds = area.bounds();
    for (int all = 0, inside = 0; all < max_tries && inside < max_tries_inside; ++all) {
      const Vec2 spot = random.in(bounds);
      if (!area.contains(spot) || !context.atlas.has_standing_room({spot, level})) continue;
      if (!needs_room || population.has_room({spot, level})) return spot;
      ++inside;
    }
    return std::nullopt;
  }

  /// A spot within `reach` metres and in sight of one of `others`.
  std::optional<Vec2> spot_beside(std::span<const Vec2> others, float reach,
                                  const std::function<bool(Vec2)>& is_allowed = {}) {
    constexpr int attempts = 60;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      // Prefer the latest spots, because in a large group the earlier ones are surrounded.
      const std::size_t back = random.below(others.size() * (attempt + 1) / attempts + 1);
      const Vec2 other = others[others.size() - 1 - std::min(back, others.size() - 1)];
      const Vec2 spot = random.near(other, reach);
      if ((!is_allowed || is_allowed(spot)) && population.has_room({spot, level}) &&
          context.atlas.walls(level).is_clear({other, spot}))
        return spot;
    }
    return std::nullopt;
  }
};

/// Thrown when people who must all be placed at once do not fit.
struct NoRoom {};

Physique draw_physique(const SpawnSpec& spawn_spec, bool is_first_of_group, Random& random) {
  float left =
      random.uniform(0, std::accumulate(spawn_spec.mix.begin(), spawn_spec.mix.end(), 0.0F));
  std::size_t drawn = 0;
  for (std::size_t index = 0; index < spawn_spec.mix.size() && left >= 0; ++index) {
    if (spawn_spec.mix[index] > 0) drawn = index;
    left -= spawn_spec.mix[index];
  }
  const auto physique = static_cast<Physique>(drawn);
  const bool needs_adult = physique == Physique::child && spawn_spec.children_are_accompanied;
  return needs_adult && is_first_of_group ? Physique::adult : physique;
}

}  // namespace

Arrivals::Arrivals(std::vector<RatePoint> points) : points_(std::move(points)), totals_{0} {
  for (std::size_t i = 1; i < points_.size(); ++i) {
    totals_.push_back(totals_.back() + (points_[i].tick - points_[i - 1].tick) *
                                           (points_[i].rate + points_[i - 1].rate) / 2);
  }
}

Tick Arrivals::tick_of(double share) const {
  const double wanted = share * totals_.back();
  const auto next = std::upper_bound(totals_.begin(), totals_.end() - 1, wanted) - totals_.begin();
  const RatePoint& from = points_[next - 1];
  const RatePoint& to = points_[next];
  const double left = wanted - totals_[next - 1];
  const double slope = (to.rate - from.rate) / (to.tick - from.tick);
  const double rate_then = std::sqrt(std::max(from.rate * from.rate + 2 * slope * left, 0.0));
  const double tick = from.tick + (left > 0 ? 2 * left / (from.rate + rate_then) : 0);
  return static_cast<Tick>(std::min<double>(tick + 1e-6, max_run_ticks));
}

PersonId Spawner::add_person(GroupId group, const SpawnSpec& spawn_spec, Position spot,
                             Random& random) {
  const Physique physique = physique_.value_or(
      draw_physique(spawn_spec, context_.roster.groups()[group].members.empty(), random));
  agentlib::PhysiqueTraits traits = agentlib::physiques.at(static_cast<std::size_t>(physique));
  if (physique == Physique::adult) {
    traits.mean_speed = spawn_spec.mean_speed;
    traits.speed_spread = spawn_spec.speed_spread;
  }
  const PersonId id = context_.presence.add_person(
      group, agentlib::BodyTraits::draw(physique, traits, random), spot);
  context_.roster.groups()[group].members.insert(id);
  if (!sort_.empty()) context_.roster.set_sort(id, sort_);
  return id;
}

PersonId Spawner::add_expected(GroupId id, Position spot) {
  Placement placement{context_, spot.level};
  return add_person(id, {}, spot, placement.random);
}

Spawner::SpawnSite Spawner::site_at(PlaceId place) const {
  const Position meeting = context_.atlas.meeting_point(place);
  const city::Place& where = context_.atlas.city().places[place];
  if (where.access_points.front().entrance)
    return {meeting.level, {meeting.point}, [=](Vec2 spot) {
              return distance(spot, meeting.point) > companion_distance * 0.8F;
            }};
  return {meeting.level, {meeting.point}, [&where, meeting](Vec2 spot) {
            return where.shape.contains(spot) ||
                   distance(spot, meeting.point) > 1.5F * companion_distance;
          }};
}

PersonId Spawner::add_beside(GroupId group, const SpawnSpec& spawn_spec, SpawnSite& site,
                             bool enters_now) {
  Placement placement{context_, site.level};
  auto spot = placement.spot_beside(site.spots, 1.5F * companion_distance, site.is_suitable);
  if (!spot) spot = placement.spot_beside(site.spots, 1.5F * companion_distance);
  const Vec2 fallback = site.spots[placement.random.below(site.spots.size())];
  const PersonId person =
      add_person(group, spawn_spec, {spot.value_or(fallback), site.level}, placement.random);
  if (spot && enters_now) {
    context_.presence.place(person);
    site.spots.push_back(*spot);
  }
  return person;
}

void Spawner::add_in_area(GroupId group, const SpawnSpec& spawn_spec, std::uint32_t size,
                          std::uint32_t first, bool enters_now, bool must_fit) {
  Placement placement{context_, spawn_spec.level};
  const auto is_inside = [&](Vec2 point) { return spawn_spec.area.contains(point); };
  const bool needs_room = enters_now && must_fit;
  std::vector<Vec2> spots;
  while (spots.size() < size) {
    std::optional<Vec2> spot;
    if (spawn_spec.area.empty())
      spot = spawn_spec.positions[(first + spots.size()) % spawn_spec.positions.size()];
    for (const float reach : {companion_distance, 4 * companion_distance}) {
      if (!spot && !spots.empty()) spot = placement.spot_beside(spots, reach, is_inside);
    }
    if (!spot) spot = placement.spot_in(spawn_spec.area, needs_room);
    // An order must not fail once it has added anybody, so reuse the previous person's spot.
    if (!spot && !must_fit && first + spots.size() > 0)
      spot = context_.person(PersonId::at(context_.population.people().size() - 1)).spot().point;
    if (!spot && !placement.spot_in(spawn_spec.area, false))
      throw InputError("its area has no walkable ground to stand on");
    if (!spot) throw NoRoom();
    spots.push_back(*spot);
    const PersonId person =
        add_person(group, spawn_spec, {*spot, spawn_spec.level}, placement.random);
    if (needs_room) context_.presence.place(person);
  }
}

void Spawner::add_on_street(GroupId group, const SpawnSpec& spawn_spec, std::uint32_t size,
                            bool enters_now, bool must_fit) {
  constexpr float start_radius = 2.5F;
  constexpr int max_failures = 200;
  if (errand_starts_.empty()) {
    errand_starts_ = context_.atlas.city().spawn_points;
    std::erase_if(errand_starts_, [&](const auto& spot) {
      return !context_.errand_destinations.has_errands(spot.network);
    });
    const auto is_closed = [&](const city::SpawnPoint& spot) {
      return context_.atlas.overlay().has(city::CityEdit::Kind::closure, {spot.point});
    };
    if (!std::ranges::all_of(errand_starts_, is_closed)) std::erase_if(errand_starts_, is_closed);
  }
  if (errand_starts_.empty())
    throw InputError(
        "errands need two places with a way on foot between them, and this city has none");

  Placement placement{context_, ground_level};
  const city::SpawnPoint* start = nullptr;
  std::vector<Vec2> spots;
  for (int failures = 0; spots.size() < size;) {
    if (spots.empty()) start = &errand_starts_[placement.random.below(errand_starts_.size())];
    const float reach = companion_distance + 0.2F * static_cast<float>(failures);
    const auto spot = spots.empty() ? placement.spot_beside({&start->point, 1}, start_radius)
                                    : placement.spot_beside(spots, reach);
    if (!spot && !are_streets_full_ && ++failures < max_failures) continue;
    if (!spot && must_fit) throw NoRoom();
    // The rest of an order's people would search in vain for milliseconds each.
    if (!spot) are_streets_full_ = true;
    spots.push_back(spot.value_or(start->point));
    const PersonId person =
        add_person(group, spawn_spec, {spots.back(), ground_level}, placement.random);
    if (spot && enters_now) context_.presence.place(person);
    context_.roster.groups()[group].network = start->network;
  }
}

std::vector<Spawner::SpawnedGroup> Spawner::add_to_crowd(CrowdId id, std::uint32_t count,
                                                         PlaceId place, const Arrivals& arrivals,
                                                         bool must_fit) {
  const SpawnSpec& spawn_spec = context_.roster.crowds()[id].spawn_spec;
  const bool is_on_streets = spawn_spec.area.empty() && spawn_spec.positions.empty();
  const bool enters_now = !arrivals.is_gradual();
  SpawnSite site = place ? site_at(place) : SpawnSite{};
  std::vector<SpawnedGroup> all;
  std::uint32_t added = 0;
  try {
    while (added < count) {
      Random random(context_.seed, context_.roster.groups().id_count(), 0, "group size");
      const std::uint32_t size = std::min(
          spawn_spec.group_sizes[random.below(spawn_spec.group_sizes.size())], count - added);
      const GroupId group = context_.roster.add_group_of(size, id);
      if (place) {
        context_.roster.groups()[group].network =
            context_.atlas.city().places[place].access_points.front().network;
        for (std::uint32_t member = 0; member < size; ++member) {
          add_beside(group, spawn_spec, site, enters_now);
        }
      } else if (is_on_streets) {
        add_on_street(group, spawn_spec, size, enters_now, must_fit);
      } else {
        add_in_area(group, spawn_spec, size, added, enters_now, must_fit);
      }
      all.push_back({group, enters_now ? 0 : arrivals.tick_of(double(added) / count)});
      added += size;
      // People take twice the memory until they are committed.
      constexpr std::size_t groups_per_commit = 30'000;
      if (must_fit && all.size() % groups_per_commit == 0) context_.presence.commit();
    }
  } catch (const NoRoom&) {
    if (is_on_streets)
      throw InputError("these streets have room for only about {} people, not {}", added, count);
    throw InputError(
        "its area has room for only about {} of the {} people; enlarge it, or set a rate", added,
        count);
  }
  return all;
}

std::vector<PersonId> Spawner::add_to_group(GroupId id, std::uint32_t count, PlaceId place,
                                            std::optional<Position> point) {
  Group& group = context_.roster.groups()[id];
  const SpawnSpec spawn_spec =
      group.crowd ? context_.roster.crowds()[group.crowd].spawn_spec : SpawnSpec{};
  if (!place && !point) point = context_.population.start_position_of(group.members.front());
  SpawnSite site = place ? site_at(place) : SpawnSite{point->level, {point->point}, {}};
  std::vector<PersonId> added(count);
  for (PersonId& person : added) {
    person = add_beside(id, spawn_spec, site, !group.is_expected());
  }
  return added;
}

}  // namespace throng::crowd

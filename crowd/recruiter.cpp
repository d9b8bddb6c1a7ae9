#include "crowd/recruiter.h"

#include <numeric>

namespace throng::crowd {
namespace {

using agentlib::Physique;

/// Thrown when people who must all be placed at once do not fit.
struct NoRoom {};

Physique draw_physique(const Recipe& recipe, bool is_first_of_group, Random& random) {
  float left = random.uniform(0, std::accumulate(recipe.mix.begin(), recipe.mix.end(), 0.0F));
  std::size_t drawn = 0;
  for (std::size_t index = 0; index < recipe.mix.size() && left >= 0; ++index) {
    if (recipe.mix[index] > 0) drawn = index;
    left -= recipe.mix[index];
  }
  const auto physique = static_cast<Physique>(drawn);
  const bool needs_company = physique == Physique::child && recipe.children_are_accompanied;
  return needs_company && is_first_of_group ? Physique::adult : physique;
}

}  // namespace

Arrivals::Arrivals(std::vector<Knot> knots) : knots_(std::move(knots)), totals_{0} {
  for (std::size_t i = 1; i < knots_.size(); ++i) {
    totals_.push_back(totals_.back() + (knots_[i].tick - knots_[i - 1].tick) *
                                           (knots_[i].rate + knots_[i - 1].rate) / 2);
  }
}

Tick Arrivals::tick_of(double share) const {
  const double wanted = share * totals_.back();
  const auto next = std::upper_bound(totals_.begin(), totals_.end() - 1, wanted) - totals_.begin();
  const Knot& from = knots_[next - 1];
  const Knot& to = knots_[next];
  const double left = wanted - totals_[next - 1];
  const double slope = (to.rate - from.rate) / (to.tick - from.tick);
  const double rate_then = std::sqrt(std::max(from.rate * from.rate + 2 * slope * left, 0.0));
  const double tick = from.tick + (left > 0 ? 2 * left / (from.rate + rate_then) : 0);
  return static_cast<Tick>(std::min<double>(tick + 1e-6, longest_run));
}

Placement Recruiter::placement_for(Level level) const {
  const auto next_person = static_cast<std::uint32_t>(stage_.population.people().size());
  return {stage_.atlas, stage_.population, level,
          Random(stage_.seed, next_person, stage_.now(), "first spot")};
}

PersonId Recruiter::add_person(GroupId group, const Recipe& recipe, Position spot, Random& random) {
  const Physique physique = physique_.value_or(
      draw_physique(recipe, stage_.roster.groups()[group].members.empty(), random));
  agentlib::PhysiqueTraits traits = agentlib::physiques.at(static_cast<std::size_t>(physique));
  if (physique == Physique::adult) {
    traits.mean_speed = recipe.mean_speed;
    traits.speed_spread = recipe.speed_spread;
  }
  const PersonId id =
      stage_.population.add_person(group, agentlib::Build::draw(physique, traits, random), spot);
  stage_.roster.enrol(id, group);
  if (!sort_.empty()) stage_.roster.set_sort(id, sort_);
  return id;
}

PersonId Recruiter::add_expected(GroupId id, Position spot) {
  return add_person(id, {}, spot, placement_for(spot.level).random());
}

Recruiter::Pitch Recruiter::pitch_at(PlaceId place) const {
  const Position meeting = stage_.atlas.meeting_point(place);
  const city::Place& where = stage_.atlas.city().places[place];
  if (where.accesses.front().entrance)
    return {meeting.level, {meeting.point}, [=](Vec2 spot) {
              return distance(spot, meeting.point) > arms_length * 0.8F;
            }};
  return {meeting.level, {meeting.point}, [&where, meeting](Vec2 spot) {
            return where.shape.contains(spot) || distance(spot, meeting.point) > 1.5F * arms_length;
          }};
}

PersonId Recruiter::add_beside(GroupId group, const Recipe& recipe, Pitch& pitch, bool enters_now) {
  Placement placement = placement_for(pitch.level);
  auto spot = placement.beside(pitch.spots, 1.5F * arms_length, pitch.is_suitable);
  if (!spot) spot = placement.beside(pitch.spots, 1.5F * arms_length);
  const Vec2 fallback = pitch.spots[placement.random().below(pitch.spots.size())];
  const PersonId person =
      add_person(group, recipe, {spot.value_or(fallback), pitch.level}, placement.random());
  if (spot && enters_now) {
    stage_.population.place(person);
    pitch.spots.push_back(*spot);
  }
  return person;
}

void Recruiter::add_from_recipe(GroupId group, std::uint32_t size, std::uint32_t first,
                                bool enters_now, bool must_fit) {
  const Recipe& recipe = stage_.roster.crowds()[stage_.roster.groups()[group].crowd].recipe;
  Placement placement = placement_for(recipe.level);
  const auto is_inside = [&](Vec2 point) { return recipe.area.contains(point); };
  const bool needs_room = enters_now && must_fit;
  std::vector<Vec2> spots;
  while (spots.size() < size) {
    std::optional<Vec2> spot;
    if (recipe.area.empty())
      spot = recipe.positions[(first + spots.size()) % recipe.positions.size()];
    for (const float reach : {arms_length, 4 * arms_length}) {
      if (!spot && !spots.empty()) spot = placement.beside(spots, reach, is_inside);
    }
    if (!spot) spot = placement.in(recipe.area, needs_room);
    // An order must not fail once it has added anybody, so reuse the previous person's spot.
    if (!spot && !must_fit && first + spots.size() > 0)
      spot = stage_.person(PersonId::at(stage_.population.people().size() - 1)).spot().point;
    if (!spot && !placement.in(recipe.area, false))
      throw InputError("its area has no walkable ground to stand on");
    if (!spot) throw NoRoom();
    spots.push_back(*spot);
    const PersonId person = add_person(group, recipe, {*spot, recipe.level}, placement.random());
    if (needs_room) stage_.population.place(person);
  }
}

void Recruiter::add_on_a_street(GroupId group, std::uint32_t size, bool enters_now, bool must_fit) {
  constexpr float around_a_start = 2.5F;
  constexpr int most_failures = 200;
  if (errand_starts_.empty()) {
    errand_starts_ = stage_.atlas.city().street_spots;
    std::erase_if(errand_starts_,
                  [&](const auto& spot) { return !stage_.errands.are_possible_on(spot.network); });
  }
  if (errand_starts_.empty())
    throw InputError(
        "errands need two places with a way on foot between them, and this city has none");

  const Recipe& recipe = stage_.roster.crowds()[stage_.roster.groups()[group].crowd].recipe;
  Placement placement = placement_for(ground_level);
  const city::StreetSpot* start = nullptr;
  std::vector<Vec2> spots;
  for (int failures = 0; spots.size() < size;) {
    if (spots.empty()) start = &errand_starts_[placement.random().below(errand_starts_.size())];
    const auto spot =
        spots.empty() ? placement.beside({&start->point, 1}, around_a_start)
                      : placement.beside(spots, arms_length + 0.2F * static_cast<float>(failures));
    if (!spot && ++failures < most_failures) continue;
    if (!spot && must_fit) throw NoRoom();
    spots.push_back(spot.value_or(start->point));
    const PersonId person =
        add_person(group, recipe, {spots.back(), ground_level}, placement.random());
    if (spot && enters_now) stage_.population.place(person);
    stage_.roster.groups()[group].network = start->network;
  }
}

std::vector<Recruiter::Recruits> Recruiter::add_to_crowd(CrowdId id, std::uint32_t count,
                                                         PlaceId place, const Arrivals& arrivals,
                                                         bool must_fit) {
  const Recipe& recipe = stage_.roster.crowds()[id].recipe;
  const bool is_on_streets = recipe.area.empty() && recipe.positions.empty();
  const bool enters_now = !arrivals.take_time();
  Pitch pitch = place ? pitch_at(place) : Pitch{};
  std::vector<Recruits> all;
  std::uint32_t added = 0;
  try {
    while (added < count) {
      Random random(stage_.seed, static_cast<std::uint32_t>(stage_.roster.groups().size()), 0,
                    "group size");
      const std::uint32_t size =
          std::min(recipe.group_sizes[random.below(recipe.group_sizes.size())], count - added);
      const GroupId group = stage_.roster.add_group_of(size, id);
      if (place) {
        stage_.roster.groups()[group].network =
            stage_.atlas.city().places[place].accesses.front().network;
        for (std::uint32_t member = 0; member < size; ++member) {
          add_beside(group, recipe, pitch, enters_now);
        }
      } else if (is_on_streets) {
        add_on_a_street(group, size, enters_now, must_fit);
      } else {
        add_from_recipe(group, size, added, enters_now, must_fit);
      }
      all.push_back({group, enters_now ? 0 : arrivals.tick_of(double(added) / count)});
      added += size;
      // People take twice the memory until they are committed.
      constexpr std::size_t groups_at_a_time = 30'000;
      if (must_fit && all.size() % groups_at_a_time == 0) stage_.population.commit();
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

std::vector<PersonId> Recruiter::add_to_group(GroupId id, std::uint32_t count, PlaceId place,
                                              std::optional<Position> point) {
  Group& group = stage_.roster.groups()[id];
  const Recipe recipe = group.crowd ? stage_.roster.crowds()[group.crowd].recipe : Recipe{};
  Pitch pitch;
  if (place) {
    pitch = pitch_at(place);
  } else {
    const Position first = point ? *point : stage_.population.departure_of(group.members.front());
    pitch = {first.level, {first.point}, {}};
  }
  std::vector<PersonId> added;
  added.reserve(count);
  while (added.size() < count) {
    added.push_back(add_beside(id, recipe, pitch, !group.is_expected()));
  }
  return added;
}

}  // namespace throng::crowd

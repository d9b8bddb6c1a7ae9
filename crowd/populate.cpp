#include "crowd/populate.h"

#include "crowd/placement.h"
#include "proto/geometry.h"

namespace throng::crowd {
namespace {

struct Stage {
  const city::Atlas& atlas;
  agentlib::Population& population;
  Crowds& crowds;
  Seed seed;

  /// The random numbers are those of the group that is added next.
  Placement next_placement(Level level) const {
    const auto group = static_cast<std::uint32_t>(crowds.groups().size());
    return {atlas, population, level, Random(seed, group, 0, "first spot")};
  }
};

/// Somebody alone has no group name; groups are `friends-1`, `friends-2` and so on.
std::string group_name(const std::string& crowd, std::uint32_t size, std::uint32_t& groups_named) {
  return size > 1 ? fmt::format("{}-{}", crowd, ++groups_named) : "";
}

/// Adds one `[[crowd]]`.
class ScenarioCrowd {
 public:
  ScenarioCrowd(const proto::CrowdSpec& spec, const Stage& stage)
      : spec_(spec), stage_(stage), area_(proto::from_wire(spec.area())) {}

  void add() {
    const PlaceNames& places = stage_.atlas.place_names();
    if (!spec_.goal().empty() && places.find(spec_.goal()).empty()) {
      throw InputError("{}", places.explain_absence(spec_.goal()));
    }
    const CrowdId crowd =
        stage_.crowds.add_crowd({spec_.name(), spec_.source(), false, spec_.goal(),
                                 spec_.leave_on_arrival(), spec_.profile()});
    std::uint32_t groups_named = 0;
    while (added_ < spec_.people()) {
      const std::uint32_t size = std::min(spec_.group_size(), spec_.people() - added_);
      const double due = enters_over_time() ? added_ / spec_.rate() * ticks_per_second : 0;
      Placement placement = stage_.next_placement(level());
      const GroupId group =
          stage_.crowds.add_group(group_name(spec_.name(), size, groups_named), crowd);
      add_members(group, size, placement);
      stage_.crowds.start(group, static_cast<Tick>(std::min<double>(due, longest_run)));
    }
  }

 private:
  Level level() const { return static_cast<Level>(spec_.level()); }
  bool enters_over_time() const { return spec_.rate() > 0; }

  void add_members(GroupId group, std::uint32_t size, Placement& placement) {
    const float mean = spec_.has_speed() ? spec_.speed() : agentlib::model::mean_speed;
    const float spread =
        spec_.has_speed_spread() ? spec_.speed_spread() : agentlib::model::speed_spread;
    std::vector<Vec2> spots;
    for (; spots.size() < size; ++added_) {
      spots.push_back(area_.empty() ? given_position() : spot_in_area(spots, placement));
      const PersonId person = stage_.population.add_person(
          group, draw_speed(placement.random(), mean, spread), {spots.back(), level()});
      if (!enters_over_time()) stage_.population.place(person);
    }
  }

  Vec2 given_position() const {
    const Vec2 position = proto::from_wire(spec_.positions(static_cast<int>(added_)));
    const city::City& city = stage_.atlas.city();
    if (!city.is_walkable({position, level()}) ||
        stage_.atlas.walls(level()).clearance(position) < 0.001F) {
      throw InputError("position {}, at ({:.2f}, {:.2f}), is not inside the walkable area",
                       added_ + 1, city.origin.x + position.x, city.origin.y + position.y);
    }
    return position;
  }

  Vec2 spot_in_area(std::span<const Vec2> companions, Placement& placement) const {
    for (const float reach : {arms_length, 4 * arms_length}) {
      if (companions.empty()) break;
      const auto spot =
          placement.beside(companions, reach, [&](Vec2 point) { return area_.contains(point); });
      if (spot) return *spot;
    }
    if (const auto spot = placement.in(area_, !enters_over_time())) return *spot;
    if (!placement.in(area_, false))
      throw InputError("its area has no walkable ground to stand on");
    throw InputError(
        "its area has room for only about {} of the {} people; enlarge it, or set a rate", added_,
        spec_.people());
  }

  const proto::CrowdSpec& spec_;
  const Stage& stage_;
  Shape area_;
  std::uint32_t added_ = 0;
};

/// Most people walk alone, and about one in five groups is a pair.
std::uint32_t draw_group_size(Random& random) {
  constexpr std::array shares_up_to{0.72F, 0.92F, 0.98F};
  const float draw = random.uniform();
  return 1 + static_cast<std::uint32_t>(std::count_if(shares_up_to.begin(), shares_up_to.end(),
                                                      [&](float share) { return draw > share; }));
}

std::vector<city::StreetSpot> errand_starts(const Stage& stage) {
  std::vector<city::StreetSpot> starts = stage.atlas.city().street_spots;
  std::erase_if(starts, [&](const auto& spot) {
    return !stage.crowds.errands().are_possible_on(spot.network);
  });
  if (starts.empty())
    throw InputError(
        "--people: errands need two places with a way on foot between them, and this city has "
        "none");
  return starts;
}

void add_errand_runners(std::uint32_t count, const Stage& stage) {
  constexpr float around_a_start = 2.5F;
  constexpr int most_failures_in_a_row = 200;
  const std::vector<city::StreetSpot> starts = errand_starts(stage);
  const CrowdId crowd = stage.crowds.add_crowd({.name = "people", .runs_errands = true});
  std::uint32_t groups_named = 0;
  for (std::uint32_t added = 0; added < count;) {
    Placement placement = stage.next_placement(ground_level);
    const std::uint32_t size = std::min(draw_group_size(placement.random()), count - added);
    const GroupId group = stage.crowds.add_group(group_name("people", size, groups_named), crowd);
    const city::StreetSpot* start = nullptr;
    std::vector<Vec2> spots;
    for (int failures = 0; spots.size() < size; ++failures) {
      if (failures > most_failures_in_a_row) {
        throw InputError("--people: these streets have room for only about {} people, not {}",
                         added, count);
      }
      if (spots.empty()) start = &starts[placement.random().below(starts.size())];
      const auto spot =
          spots.empty()
              ? placement.beside({&start->point, 1}, around_a_start)
              : placement.beside(spots, arms_length + 0.2F * static_cast<float>(failures));
      if (!spot) continue;
      stage.population.place(stage.population.add_person(group, draw_speed(placement.random()),
                                                         {*spot, ground_level}));
      spots.push_back(*spot);
    }
    stage.crowds.start_errands(group, start->network);
    added += size;
  }
}

}  // namespace

void populate(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::Population& population,
              Crowds& crowds) {
  const Stage stage{atlas, population, crowds, run.seed()};
  for (const proto::CrowdSpec& spec : run.crowds()) {
    try {
      ScenarioCrowd(spec, stage).add();
    } catch (const InputError& error) {
      throw InputError("{}: crowd \"{}\": {}", spec.source(), spec.name(), error.what());
    }
  }
  if (run.people() > 0) add_errand_runners(run.people(), stage);
  population.commit();
}

}  // namespace throng::crowd

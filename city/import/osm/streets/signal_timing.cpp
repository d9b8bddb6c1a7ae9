#include "city/import/osm/streets/signal_timing.h"

#include <set>

#include "base/box_index.h"
#include "base/geometry_3d.h"
#include "base/random.h"

namespace throng::city {
namespace {

/// A relation between two lights of one junction: whether they are green at the same time.
struct PhaseLink {
  /// Links are applied cheapest first, because the links of a junction can contradict each other.
  float cost = 0;
  std::size_t light = 0;
  bool is_in_phase = false;

  friend auto operator<=>(const PhaseLink&, const PhaseLink&) = default;
};

// Consecutive lights along a road are in phase, even round a bend, so that traffic does not stop at
// each of them.
std::optional<PhaseLink> phase_link_between(const Prop& from, const Prop& to, std::size_t index) {
  constexpr float same_junction = 32;
  constexpr float nearly_across = 0.45F;
  if (from.position.level != to.position.level &&
      std::abs(dot(direction_of(from.heading), direction_of(to.heading))) < 0.7F)
    return std::nullopt;
  const Vec2 offset = to.position.point - from.position.point;
  const float misalignment = std::max(std::abs(dot(unit(offset), direction_of(from.heading))),
                                      std::abs(dot(unit(offset), direction_of(to.heading))));
  if (misalignment < nearly_across)
    return PhaseLink{length(offset) * (1 + misalignment), index, true};
  if (length(offset) > same_junction) return std::nullopt;
  const float alignment = std::abs(dot(direction_of(from.heading), direction_of(to.heading)));
  return PhaseLink{300 + length(offset) - 200 * std::abs(alignment - 0.7F), index,
                   alignment > 0.7F};
}

/// The lights of each stage of a junction.
using Stages = std::vector<std::vector<std::size_t>>;

/// Pairs the entries, those that are most nearly opposite first. An exit takes the stage of the
/// traffic that goes straight on into it, if there is any.
Stages stages_of(std::span<const ArmLight> arms) {
  constexpr float opposite = -0.7F;
  std::set<std::tuple<bool, float, std::size_t, std::size_t>> pairs;
  for (std::size_t one = 0; one < arms.size(); ++one) {
    for (std::size_t other = 0; other < arms.size() && arms[one].is_entry; ++other) {
      const float cosine = dot(arms[one].direction, arms[other].direction);
      if (cosine < opposite) pairs.emplace(!arms[other].is_entry, cosine, one, other);
    }
  }
  Stages stages;
  std::map<std::size_t, std::size_t> stage_of_arm;
  const auto stage_for = [&](std::size_t arm) {
    const auto [entry, is_new] = stage_of_arm.try_emplace(arm, stages.size());
    if (is_new) stages.push_back({arms[arm].light});
    return entry->second;
  };
  for (const auto& [is_exit, cosine, one, other] : pairs) {
    if (stage_of_arm.contains(other) || (!is_exit && stage_of_arm.contains(one))) continue;
    const std::size_t stage = stage_for(one);
    stage_of_arm[other] = stage;
    stages[stage].push_back(arms[other].light);
  }
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    if (arms[arm].is_entry) stage_for(arm);
  }
  return stages;
}

/// Gives the lights two stages. The first light of each neighbourhood sets the timing.
void coordinate(std::span<Prop> lights, const std::multimap<std::size_t, PhaseLink>& known) {
  constexpr float same_block = 55;
  constexpr std::uint32_t max_offset = 60;
  const BoxIndex index = BoxIndex::of(
      lights, [](const Prop& light) { return Box::around(light.position.point, same_block); });
  for (std::uint32_t first = 0; first < lights.size(); ++first) {
    const double offset = Random(0, first, 0, "signal offset").below(max_offset);
    // In `open`, each link's phase is relative to the first light.
    for (std::set<PhaseLink> open{{0, first, true}}; !open.empty();) {
      const PhaseLink phase_link = open.extract(open.begin()).value();
      Prop& light = lights[phase_link.light];
      if (!light.settings.emplace("offset", offset).second) continue;
      light.settings["stage"] = phase_link.is_in_phase ? 1 : 2;
      light.settings["stages"] = 2;
      const auto follow = [&](const PhaseLink& next) {
        open.insert({next.cost, next.light, next.is_in_phase == phase_link.is_in_phase});
      };
      for (auto [next, end] = known.equal_range(phase_link.light); next != end; ++next) {
        follow(next->second);
      }
      index.for_each_at(light.position.point, [&](std::uint32_t other) {
        if (const auto next = phase_link_between(light, lights[other], other)) follow(*next);
      });
    }
  }
}

}  // namespace

void time_signals(std::span<Prop> lights, std::span<const std::vector<ArmLight>> junctions) {
  constexpr float before_any_guess = -1;
  constexpr double seconds_per_stage = 25;
  constexpr std::size_t max_stages = 6;
  std::multimap<std::size_t, PhaseLink> known;
  std::vector<Stages> with_more_stages;
  for (const std::vector<ArmLight>& arms : junctions) {
    const Stages stages = stages_of(arms);
    if (stages.size() > 2) with_more_stages.push_back(stages);
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
      const std::size_t first = stages.front().front();
      for (const std::size_t light : stages[stage]) {
        known.emplace(first, PhaseLink{before_any_guess, light, stage == 0});
        known.emplace(light, PhaseLink{before_any_guess, first, stage == 0});
      }
    }
  }
  coordinate(lights, known);
  for (const Stages& stages : with_more_stages) {
    const std::size_t count = std::min(stages.size(), max_stages);
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
      for (const std::size_t light : stages[stage]) {
        lights[light].settings["stage"] = static_cast<double>(stage % count + 1);
        lights[light].settings["stages"] = static_cast<double>(count);
        lights[light].settings["cycle"] = seconds_per_stage * static_cast<double>(count);
      }
    }
  }
}

}  // namespace throng::city

#pragma once

// The calls by which the lead reads a shard. Each covers only the rank's own people. AgentDirectory
// documents them, and merges the ranks' answers.

#include "agentlib/interaction/hazard.h"
#include "agentlib/observe/render_state.h"
#include "agentlib/shards/shard.h"
#include "city/model/routes/congestion.h"

namespace throng::agentlib {

/// A copy of a person on another rank, for the lead to read or change.
struct RemoteAgentCopy {
  Person person;
  std::optional<NeighbourState> neighbour_state;

  THRONG_FIELDS(person, neighbour_state);
};

/// One person's sample for the run's statistics. It is small, since there is one for everybody.
struct DensitySample {
  /// The area of a density cell, in square metres.
  static constexpr float cell_area = 4;
  /// The unit of `speed`, in millimetres per second.
  static constexpr unsigned speed_step = 20;

  PersonId id;
  Vec2 position;
  Level level = ground_level;
  /// The number of people in the same density cell, including this person.
  std::uint8_t people_in_cell = 0;
  std::uint8_t speed = 0;

  THRONG_FIELDS(id, position, level, people_in_cell, speed);
};

/// A person who is held up on their way, by a wall or at a gate, and so probably by a bottleneck.
struct QueueingPerson {
  PersonId id;
  Position position;
  FieldId field;

  THRONG_FIELDS(id, position, field);
};

struct WalkerCounts {
  /// The people who have entered the world, including those who have left but are not forgotten.
  std::uint32_t entered = 0;
  /// The people who are on their way somewhere.
  std::uint32_t walking = 0;
  /// The people who were reported as stuck and have made no progress since.
  std::uint32_t stuck = 0;

  THRONG_FIELDS(entered, walking, stuck);
};

namespace query {

/// The lead fetches cells of the bodies' grid in blocks of this many.
inline constexpr std::uint32_t cells_per_block = 4;

std::vector<RemoteAgentCopy> copy_people(const Shard& shard, const std::vector<PersonId>& ids);
/// A block is identified by its first cell key.
std::vector<std::vector<NeighbourState>> bodies_in_blocks(const Shard& shard,
                                                          const std::vector<std::uint32_t>& blocks);
/// Skips the ids of other ranks' people.
std::vector<PersonRecord> records(const Shard& shard, const std::vector<PersonId>& ids);
std::vector<PersonId> present_within(const Shard& shard, std::optional<Vec2> centre, float radius);
std::vector<PersonId> blocked_by(const Shard& shard, const city::CityEdit& city_edit);
std::vector<QueueingPerson> queueing(const Shard& shard);
std::vector<city::Jam> jams(const Shard& shard);
std::uint64_t count_background(const Shard& shard, const ViewFilter& view);
std::vector<RenderState> render_states_in(const Shard& shard, const ViewFilter& view, Tick tick);
std::vector<Body> bodies_in(const Shard& shard, const Box& box);
std::vector<DensitySample> density_samples(const Shard& shard);
std::vector<NearbyPedestrian> pedestrians_in(const Shard& shard, const std::vector<Box>& boxes);
std::vector<std::pair<PersonId, PlaceId>> occupants_of(const Shard& shard,
                                                       const std::vector<PlaceId>& places);
WalkerCounts count_walkers(const Shard& shard);
/// Returns why `Shard::validate` fails, if it does. A rank that threw would leave the lead waiting.
std::optional<std::string> find_fault(const Shard& shard);

}  // namespace query
}  // namespace throng::agentlib

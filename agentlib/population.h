#pragma once

#include "agentlib/command_buffer.h"
#include "agentlib/core/notice.h"
#include "agentlib/presence_commands.h"
#include "base/sections.h"

namespace throng::agentlib {

class Ranks;

/// All the people in the world. This class runs the phases in which they steer and move. Its
/// bases hold its queries and its commands, so that code can be given just the part that it needs.
class Population : public PopulationView, public WalkCommands, public PresenceCommands {
 public:
  /// If `ranks` is given, this process is the lead, and distributes the people at the first move.
  Population(const city::Atlas& atlas, Seed seed, const WalkingParameters& walking,
             Ranks* ranks = nullptr);
  /// Uses the standard walking parameters.
  Population(const city::Atlas& atlas, Seed seed, Ranks* ranks = nullptr);
  Population(const Population&) = delete;
  Population& operator=(const Population&) = delete;
  ~Population();

  // The phases of a tick, in this order.

  /// Steers the people who are due, and moves those at an open door indoors. Each notice is
  /// `arrived`, `lost`, `queueing` or `stuck`.
  std::vector<Notice> steer_everyone();
  /// Spawns the people who are waiting to appear, where there is room.
  void bring_out();
  /// Moves all bodies and ends the tick. Returns a hash of everybody's position.
  std::uint64_t move();

  PhaseAccess& for_minds() { return for_minds_; }
  PhaseAccess& for_traffic() { return for_traffic_; }
  PhaseAccess& for_objects() { return for_objects_; }
  Mailboxes& mailboxes() { return *state_; }
  Arbiter& arbiter() { return state_->arbiter; }
  Gatherings& gatherings() { return state_->gatherings; }
  auto& edit_inhabitants() { return state_->inhabitants_by_building; }
  void add_clip(Clip clip) { state_->clips.add(std::move(clip)); }
  /// Call this after the change has been applied to the atlas.
  void on_city_change(const city::Change& change);

  // Call these only between ticks.

  void save(StateWriter& state) const;
  /// Call `validate` afterwards, because stored data may be inconsistent.
  void restore(StateReader& state);
  /// Throws AssertionFailure. With several ranks, it copies every person to the lead.
  void validate() const { state_->validate(); }

 private:
  explicit Population(std::unique_ptr<PopulationState> state);

  /// Returns whether the door was open.
  bool try_to_enter(PersonId id);
  std::optional<Position> find_spawn_position(PersonId id) const;
  void fetch_for(std::span<const Notice> notices) const;
  void publish_zones();
  void publish_arrival_radius(GatheringId id);

  std::unique_ptr<PopulationState> state_;
  AgentDirectory& people_;
  PhaseAccess for_minds_{*this, *state_, CommandBuffer(*state_)};
  PhaseAccess for_traffic_{*this, *state_, CommandBuffer(*state_)};
  PhaseAccess for_objects_{*this, *state_, CommandBuffer(*state_)};
};

}  // namespace throng::agentlib

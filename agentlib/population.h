#pragma once

#include "agentlib/core/notice.h"
#include "agentlib/task_commands.h"
#include "agentlib/walk_commands.h"
#include "base/sections.h"

namespace throng::agentlib {

class Ranks;

/// All the people in the world. This class brings them in and out, and runs the tick's phases. Its
/// bases hold its queries and its commands, so that code can be given just the part that it needs.
class Population : public PopulationView, public WalkCommands, public TaskCommands {
 public:
  /// If `ranks` is given, this process is the lead, and distributes the people at the first move.
  Population(const city::Atlas& atlas, Seed seed, Ranks* ranks = nullptr);
  Population(const Population&) = delete;
  Population& operator=(const Population&) = delete;
  ~Population();

  // Adding and removing people.

  /// Adds a person who will spawn at `spot`. The caller must then add them to a party.
  PersonId add_person(GroupId group, const BodyTraits& body_traits, Position spot);
  /// Spawns an expected person exactly on their spot, whether or not there is room.
  void place(PersonId id);
  /// Puts an expected person inside a place, which must have a door.
  void place_indoors(PersonId id, PlaceId place);
  /// Spawns an expected person as soon as there is room near their spot.
  void request_spawn(PersonId id);
  /// Removes a person from the world permanently.
  void remove_person(PersonId id);

  // The phases of a tick, in this order.

  /// Steers the people who are due, and moves those at an open door indoors. Each notice is
  /// `arrived`, `lost`, `queueing` or `stuck`.
  std::vector<Notice> steer_everyone();
  /// Spawns the people who are waiting to appear, where there is room.
  void bring_out();
  /// Moves all bodies and ends the tick. Returns a hash of everybody's position.
  std::uint64_t move();
  /// During set-up, makes the bodies that `place` has added visible to queries.
  void commit();

  // The data that people share with traffic, the city, objects and minds.

  /// Sets the hazards that people avoid in this tick's move.
  void set_hazards(std::vector<Hazard> hazards) { state_->hazards = std::move(hazards); }
  /// Nobody spawns at a point where the predicate says that a vehicle is, or is about to be.
  void set_traffic_predicate(std::function<bool(Vec2, float z)> is_in_traffic) {
    state_->is_in_traffic = std::move(is_in_traffic);
  }
  /// Call this after the change has been applied to the atlas.
  void on_city_change(const city::Change& change);
  Arbiter& arbiter() { return state_->arbiter; }
  Gatherings& gatherings() { return state_->gatherings; }
  using PopulationView::clips;
  Clips& clips() { return state_->clips; }
  Encounters& encounters() { return state_->encounters; }
  MessageQueue& message_queue() { return state_->message_queue; }
  /// The requests from buildings for which the crowd service has not yet created people.
  std::vector<InhabitantRequest>& inhabitant_requests() { return state_->inhabitant_requests; }
  /// The people who belong to each building.
  std::map<ObjectId, std::vector<PersonId>>& inhabitants_by_building() {
    return state_->inhabitants_by_building;
  }

  /// Starts to record the people who enter, leave, arrive, or change party or activity.
  void enable_dirty_tracking() { state_->tracks_dirty = true; }
  void mark_dirty(PersonId id) { state_->mark_dirty(id); }
  std::set<PersonId> take_dirty() { return std::exchange(state_->dirty, {}); }

  // Call these only between ticks.

  void save(StateWriter& state) const;
  /// Call `validate` afterwards, because stored data may be inconsistent.
  void restore(StateReader& state);
  /// Throws AssertionFailure. With several ranks, it copies every person to the lead.
  void validate() const { state_->validate(); }

 private:
  explicit Population(std::unique_ptr<PopulationState> state);

  void set_presence(PersonId id, Presence presence);
  void move_indoors(PersonId id, PlaceId place, EntranceId entrance);
  /// Returns whether the door was open.
  bool try_to_enter(PersonId id);
  std::optional<Position> find_spawn_position(PersonId id) const;
  void spawn(PersonId id, Position position);
  void report_stuck_spawns(std::vector<Notice>& notices);
  void fetch_for(std::span<const Notice> notices) const;
  void publish_arrival_radius(GatheringId id);

  std::unique_ptr<PopulationState> state_;
  AgentDirectory& people_;
  /// The people who were placed since the last commit or move.
  std::vector<PersonId> placed_;
};

}  // namespace throng::agentlib

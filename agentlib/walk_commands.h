#pragma once

#include "agentlib/population_view.h"

namespace throng::agentlib {

class TravelField;

/// The commands that tell people with whom, where and how to walk. They take effect at once,
/// because parties and spots are shared, and are handed out in the order of the calls.
class WalkCommands {
 public:
  explicit WalkCommands(PopulationState& state) : state_(state), people_(*state.people) {}

  // Parties and walking options.

  PartyId add_party();
  /// The party must be empty. Its id is never used again.
  void remove_party(PartyId party);
  /// Moves a person to a party. The person stands until the next command.
  void join(PersonId id, PartyId party);
  void set_group(PersonId id, GroupId group);
  void set_walk_options(PersonId id, const WalkOptions& walk_options);
  void set_speed_factor(PartyId party, float speed_factor);

  // Activities. A person who is indoors and has to walk comes out first.

  /// Gives a party a route. Each member must then `set_off`.
  void set_route(PartyId party, const city::Route& route);
  /// Appends to the routes of the party's members, including members who have already arrived.
  void extend_route(PartyId party, const city::Route& onward);
  /// Replaces the way to the goal that the person has yet to pass through, if they still have to.
  void reroute_to_via_goal(PersonId id, const city::Route& route);
  void set_gathering(PartyId party, GatheringId gathering);
  void set_arrival_distance(PartyId party, float metres);
  /// Starts a person on the party's route. Returns false if no leg of it is near and in sight.
  bool set_off(PersonId id);
  void set_enters_building(PersonId id, bool enters_building);
  /// Starts a person on an individual route.
  void set_off(PersonId id, const city::Route& route);
  /// Gives a lost person a new route to their goal, spot or leader.
  void reroute(PersonId id, const city::Route& route);
  /// Stops a person and interrupts any task. The person keeps an assigned spot, unless in a queue.
  void halt(PersonId id);
  /// Like `halt`, but always gives up the spot.
  void halt_and_release_spot(PersonId id);
  /// Assigns the person a spot in the gathering, if one is left, and sends them to it.
  void join_gathering(PersonId id, GatheringId gathering, Vec2 near);
  /// Poses a person on their spot, or else where they are. A zero `facing` keeps the current one.
  void set_pose(PersonId id, Pose pose, ClipId clip = {}, Vec2 facing = {});
  void follow(PersonId id, PersonId leader);
  void set_velocity(PersonId id, Vec2 velocity);

  // Fields. Any new route or activity takes a person off their field.

  /// Adds or replaces a field.
  void set_field(FieldId id, TravelField field);
  /// Those who still follow the field return to their routes.
  void remove_field(FieldId id);
  /// Has a walking person follow the field to its target, and then their route from that leg.
  void follow_field(PersonId id, FieldId field, std::uint32_t leg);

  void leave_party(PersonId id);
  /// The people behind in a queue move up.
  void release_spot(PersonId id);
  /// Frees gatherings that nobody is in or heading for, and that are not in `in_use` either.
  void remove_unused_gatherings(std::vector<GatheringId> in_use);

 protected:
  /// Handles Progress::spot_blocked.
  void swap_spots(PersonId id);
  /// Handles Progress::separated.
  void wait_for_companions(PersonId id);

 private:
  void start_activity(PersonId id, Activity activity);
  void assign_spots(std::span<const Gatherings::Assignment> assignments);
  /// `min_speed` is a lower bound on the members' speeds, which lets the search stop early.
  void update_shared_speed(Party& party, float min_speed) const;

  PopulationState& state_;
  AgentDirectory& people_;
  PopulationView view_{state_};
};

}  // namespace throng::agentlib

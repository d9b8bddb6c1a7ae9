#pragma once

#include <vector>

#include "base/id.h"
#include "base/time.h"
#include "city/model/route.h"

namespace throng::agentlib {

enum class Presence : std::uint8_t {
  /// Has not entered the world yet.
  expected,
  /// Has a body.
  outdoors,
  /// In a building that has no modelled floor.
  indoors,
  gone,
};

enum class Activity : std::uint8_t {
  standing,
  /// Follows a route, or waits for room to appear and do so.
  walking,
  /// Has arrived in the open, and moves a few steps on to leave room for those behind.
  settling,
};

/// What is known of a person besides their body. The kernel never reads this.
struct Person {
  GroupId group;
  Presence presence = Presence::expected;
  Activity activity = Activity::standing;
  float free_speed = 0;
  /// Where in a gate they like to pass: from 0 at the left to 1 at the right.
  float lane = 0.5F;
  /// Where they will appear, or where they settle.
  Position spot;

  /// The waypoint that they are making for.
  std::uint32_t leg = 0;
  /// The nearest they have been to that waypoint, and when they last gained on it.
  float best_distance = 0;
  Tick progress_at = 0;
  /// Used instead of the party's route by somebody who lost that.
  city::Route own_route;

  /// While indoors: where, and the way they came in.
  PlaceId place;
  EntranceId entrance;

  static auto fields(auto& self) {
    return std::tie(self.group, self.presence, self.activity, self.free_speed, self.lane, self.spot,
                    self.leg, self.best_distance, self.progress_at, self.own_route, self.place,
                    self.entrance);
  }
};

/// People who walk together: the part of a group that motion needs.
struct Party {
  std::vector<PersonId> members;
  /// The free speed of the slowest.
  float pace = infinity;
  city::Route route;

  static auto fields(auto& self) { return std::tie(self.members, self.pace, self.route); }
};

/// How events name somebody. The number is the id in exported tracks.
inline std::string name_of(PersonId id) {
  return "person " + std::to_string(id.value);
}

inline const city::Route& route_of(const Person& person, const Party& party) {
  return person.own_route.empty() ? party.route : person.own_route;
}

}  // namespace throng::agentlib

#pragma once

#include "agentlib/arm.h"
#include "agentlib/person.h"

namespace throng::agentlib {

/// Selects the people that a viewer wants to see.
struct View {
  Box region;
  /// Everybody in this box is included.
  Box foreground;
  /// Outside the foreground, only ids that are multiples of this power of two are included.
  std::uint32_t thinning = 1;
  /// These people are included wherever they are.
  std::vector<PersonId> people;

  static auto fields(auto& self) {
    return std::tie(self.region, self.foreground, self.thinning, self.people);
  }
};

/// How a person is using an object. Queueing counts as `none`.
enum class Engagement : std::uint8_t { none, using_it, riding };

/// The data needed to draw a person who is outdoors.
struct Likeness {
  PersonId id;
  GroupId group;
  PartyId party;
  Position position;
  float z = 0;
  Vec2 velocity;
  Vec2 heading;
  /// Zero if the person looks straight ahead. It is only for display, and is not simulation state.
  Vec2 gaze;
  bool is_walking = false;
  Activity activity = Activity::standing;
  Pose pose = Pose::standing;
  Physique physique = Physique::adult;
  Engagement engagement = Engagement::none;
  Boxed<Arm> arm;

  static auto fields(auto& self) {
    return std::tie(self.id, self.group, self.party, self.position, self.z, self.velocity,
                    self.heading, self.gaze, self.is_walking, self.activity, self.pose,
                    self.physique, self.engagement, self.arm);
  }
};

/// False for a person who is standing, even if only to wait for a door.
inline bool is_walking(const Person& person, const Body& body) {
  const bool is_about_to_start =
      body.review_at == 0 && person.activity == Activity::walking && !person.is_lent();
  return body.pace > 0 || is_about_to_start;
}

Likeness likeness_of(const Person& person, const Party& party, Slot slot, const Bodies& bodies,
                     Tick tick);

}  // namespace throng::agentlib

// How a mind moves its person. The crowd service finds the routes, as it does for any plan.
#pragma once

#include <optional>
#include <string>

#include "agentlib/core/pose.h"
#include "base/position.h"

namespace throng::mind {

struct Errand {
  enum class Kind : std::uint8_t { stand, go, use, follow, flee, leave };

  Kind kind = Kind::stand;
  /// A place's kind or name; or an object's kind, name or offer.
  std::string what;
  /// Either of these can be given instead of `what`.
  PlaceId place;
  std::optional<Position> point;
  PersonId leader;
  /// How long to stay at an object.
  std::optional<Tick> stay;
  bool hurries = false;
  /// If true, the person walks with group members who start the same errand from the same spot.
  bool is_shared = false;
  /// The pose to take on arrival.
  agentlib::Pose pose = agentlib::Pose::standing;
  /// How long to wait for a way that a change of the city has blocked, before the errand fails.
  Tick patience = 0;
  /// For `flee`: the point to flee from, and the distance to reach. `point` is the preferred end.
  Vec2 danger;
  float safe_distance = 0;

  THRONG_FIELDS(kind, what, place, point, leader, stay, hurries, is_shared, pose, patience, danger,
                safe_distance);
};

/// A bid for a person's legs from outside their mind.
struct ExternalClaim {
  enum class Kind : std::uint8_t { none, plan, order, reaction, takeover };

  Kind kind = Kind::none;
  /// For Kind::plan, the mind raises this to its blueprint's priority.
  float loudness = 0;

  THRONG_FIELDS(kind, loudness);
};

inline constexpr std::array<std::string_view, 5> claim_names{"nothing", "own plan", "order",
                                                             "reaction", "operator"};

/// The interface through which minds ask the crowd service to move people.
class Locomotion {
 public:
  virtual ExternalClaim claim_on(PersonId person) const = 0;
  /// Takes the legs, with a loudness above that of any external claim. If the errand has an end,
  /// `Minds::finish_errand` is called then.
  virtual void start_errand(PersonId person, const Errand& errand, float loudness) = 0;
  /// Changes the loudness of the current errand.
  virtual void set_loudness(PersonId person, float loudness) = 0;
  /// Takes effect at once, because the next errand starts from the pose.
  virtual void set_pose(PersonId person, agentlib::Pose pose) = 0;
  virtual void release(PersonId person) = 0;

 protected:
  ~Locomotion() = default;
};

}  // namespace throng::mind

// How a mind gets somewhere. The crowds find its routes, as they do for any plan.
#pragma once

#include <optional>
#include <string>

#include "agentlib/pose.h"
#include "base/position.h"

namespace throng::mind {

struct Errand {
  enum class Kind : std::uint8_t { stand, go, use, follow, flee, leave };

  Kind kind = Kind::stand;
  /// A place's kind or name; or an object's, or what it offers.
  std::string what;
  /// Either of these instead.
  PlaceId place;
  std::optional<Position> point;
  PersonId leader;
  /// At an object.
  std::optional<Tick> stay;
  bool hurries = false;
  /// They walk with any of their group who set out on the same from the same spot.
  bool is_shared = false;
  /// Once there.
  agentlib::Pose pose = agentlib::Pose::standing;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.what, self.place, self.point, self.leader, self.stay,
                    self.hurries, self.is_shared, self.pose);
  }
};

/// What wants somebody's legs from outside their mind.
struct Claim {
  enum class Kind : std::uint8_t { none, plan, order, reaction, takeover };

  Kind kind = Kind::none;
  /// A plan's is for the mind to say.
  float loudness = 0;

  static auto fields(auto& self) { return std::tie(self.kind, self.loudness); }
};

inline constexpr std::array<std::string_view, 5> claim_names{"nothing", "own plan", "order",
                                                             "reaction", "operator"};

/// The crowds, as minds see them.
class Legs {
 public:
  virtual Claim claim_on(PersonId person) const = 0;
  /// Takes their legs, with more loudness than any claim has. `Minds::note_outcome` follows an
  /// errand that has an end.
  virtual void send(PersonId person, const Errand& errand, float loudness) = 0;
  /// For the errand in hand.
  virtual void insist(PersonId person, float loudness) = 0;
  virtual void let_go(PersonId person) = 0;

 protected:
  ~Legs() = default;
};

}  // namespace throng::mind

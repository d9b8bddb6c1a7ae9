// How behaviours that pull different ways agree on one move and one look.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "base/time.h"

namespace throng::agentlib {

/// What a behaviour wants of one parameter of an action.
struct Liking {
  float value = 0;
  /// Its vote falls to zero this far to either side. It does not mind a side that is infinite.
  float below = infinity;
  float above = infinity;
  float weight = 1;

  /// For an action whose parameter is that much more than `value`.
  float vote_on(float excess) const {
    return excess == 0 ? 1 : std::max(1 - std::abs(excess) / (excess < 0 ? below : above), 0.0F);
  }

  static auto fields(auto& self) {
    return std::tie(self.value, self.below, self.above, self.weight);
  }
};

/// A move or a look.
struct Nominee {
  /// A share of their usual pace.
  float speed = 0;
  /// Degrees to the left of the way that they were about to take.
  float turn = 0;
  /// It leads into a wall, and so cannot win.
  bool is_barred = false;
  /// The votes for it, each times its voter's motivation.
  float score = 0;
};

/// A behaviour, in the terms of the nominees.
struct Voter {
  float motivation = 0;
  std::optional<Liking> speed;
  std::optional<Liking> turn;

  /// From 0 to 1: the mean of its parameters' votes, by their weights.
  float vote_on(const Nominee& nominee) const;
};

/// In one group of actions.
struct Election {
  std::vector<Voter> voters;
  std::vector<Nominee> nominees;

  /// Scores the nominees, and returns the best: of equals, the first.
  const Nominee& count();
};

/// A liking for a direction, in degrees to the left of something.
struct Bearing {
  enum class From : std::uint8_t { way, source, heading, east };

  From from = From::way;
  Liking liking;
  /// Unless zero, it wants to pass its source this far off instead, on whichever side is nearer.
  float clearance = 0;

  static auto fields(auto& self) { return std::tie(self.from, self.liking, self.clearance); }
};

struct Preferences {
  std::optional<Liking> speed;
  std::optional<Bearing> turn;
  std::optional<Bearing> look;

  static auto fields(auto& self) { return std::tie(self.speed, self.turn, self.look); }
};

/// What one behaviour wants until its mind next thinks.
struct Ballot {
  /// Its mind knows which that is.
  std::uint32_t behaviour = 0;
  float motivation = 0;
  Preferences prefers;
  Vec2 source;

  static auto fields(auto& self) {
    return std::tie(self.behaviour, self.motivation, self.prefers, self.source);
  }
};

/// A mind's hold on how somebody walks. The votes are counted at each review of their steps, on the
/// rank that has them, so the route's own wish is never stale.
struct Sway {
  /// A factor on their pace.
  float vigour = 1;
  /// The motivation of whatever has their legs, which votes for its route.
  float resolve = 0;
  std::vector<Ballot> ballots;

  // Steering keeps these.

  /// The direction and the share of their pace that the route wanted last.
  Vec2 way;
  float usual_speed = 0;
  /// The votes have kept them from getting on, and do not count until then.
  Tick overruled_until = 0;

  static auto fields(auto& self) {
    return std::tie(self.vigour, self.resolve, self.ballots, self.way, self.usual_speed,
                    self.overruled_until);
  }
};

/// The first voter and the first nominee are the route's. A voter follows for each ballot that has
/// a speed or a turn.
Election election_of_a_move(const Sway& sway, Vec2 position, Vec2 heading);
/// A voter and a nominee for each ballot that has a look.
Election election_of_a_look(const Sway& sway, Vec2 position, Vec2 heading);

/// The unit direction that many degrees to the left of another.
Vec2 turned(Vec2 direction, float degrees);

}  // namespace throng::agentlib

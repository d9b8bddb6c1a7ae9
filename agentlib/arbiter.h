#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "base/id.h"

namespace throng::agentlib {

/// Something that can want a person's body. Its owner knows what the number stands for.
struct Concern {
  enum class Owner : std::uint8_t { nobody, crowd };

  Owner owner = Owner::nobody;
  std::uint32_t number = 0;

  friend auto operator<=>(Concern, Concern) = default;
  static auto fields(auto& self) { return std::tie(self.owner, self.number); }
};

/// A concern as one person feels it.
struct Demon {
  Concern concern;
  /// From 0 to 1.
  float loudness = 0;

  static auto fields(auto& self) { return std::tie(self.concern, self.loudness); }
};

/// Decides who has each person's body: the loudest of their demons, and of equals the one that has
/// it already, or else the oldest. Somebody without demons goes about their routine, and costs
/// nothing here.
class Arbiter {
 public:
  /// Either concern can be nobody's, which means the routine.
  struct Handover {
    PersonId person;
    Concern from;
    Concern to;
  };

  /// Wakes a demon, or changes its loudness.
  void shout(PersonId person, Concern concern, float loudness);
  void hush(PersonId person, Concern concern);
  /// For somebody who has left the world.
  void forget(PersonId person);

  /// Makes what was shouted and hushed count. The handovers are in order of person.
  std::vector<Handover> resolve();

  Concern holder_of(PersonId person) const;
  /// Oldest first.
  std::span<const Demon> demons_of(PersonId person) const;

  static auto fields(auto& self) { return std::tie(self.contests_, self.stirred_); }

 private:
  struct Contest {
    std::vector<Demon> demons;
    Concern holder;

    static auto fields(auto& self) { return std::tie(self.demons, self.holder); }
  };

  std::map<PersonId, Contest> contests_;
  std::set<PersonId> stirred_;
};

}  // namespace throng::agentlib

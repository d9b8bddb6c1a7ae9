#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "base/id.h"

namespace throng::agentlib {

/// Something that can bid for a person's body. Only the owner knows what `number` identifies.
struct Concern {
  enum class Owner : std::uint8_t { nobody, crowd };

  Owner owner = Owner::nobody;
  std::uint32_t number = 0;

  friend auto operator<=>(Concern, Concern) = default;
  THRONG_FIELDS(owner, number);
};

/// One concern's bid for one person.
struct Demon {
  Concern concern;
  /// From 0 to 1.
  float loudness = 0;

  THRONG_FIELDS(concern, loudness);
};

/// Decides which concern controls each person's body. The loudest demon wins; a tie goes to the
/// current holder, or else to the oldest demon. A person without demons follows their routine and
/// has no entry here.
class Arbiter {
 public:
  /// A concern whose owner is `nobody` stands for the person's routine.
  struct Handover {
    PersonId person;
    Concern from;
    Concern to;
  };

  /// Adds a demon for the concern, or changes its loudness.
  void bid(PersonId person, Concern concern, float loudness);
  void withdraw(PersonId person, Concern concern);
  /// Drops all bids for a person who has left the world.
  void forget(PersonId person) {
    bids_.erase(person);
    dirty_.erase(person);
  }

  /// Applies the bids and withdrawals since the last call. Handovers are sorted by person.
  std::vector<Handover> resolve();

  Concern holder_of(PersonId person) const;
  /// The oldest demon comes first.
  std::span<const Demon> demons_of(PersonId person) const;

  /// The concern of each demon of each person.
  std::vector<Concern> concerns() const;

  /// Every id must be below `person_count`.
  void validate(std::size_t person_count) const;

  THRONG_FIELDS(bids_, dirty_);

 private:
  struct PersonBids {
    std::vector<Demon> demons;
    Concern holder;

    THRONG_FIELDS(demons, holder);
  };

  std::map<PersonId, PersonBids> bids_;
  std::set<PersonId> dirty_;
};

}  // namespace throng::agentlib

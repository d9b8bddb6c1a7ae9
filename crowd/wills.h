#pragma once

#include "crowd/pursuits.h"

namespace throng::crowd {

/// Carries out minds' errands. Each mind that walks has one pursuit, which is a demon in the
/// arbiter for as long as the mind wants its legs.
class Wills final : public mind::Legs {
 public:
  Wills(Stage& stage, Pursuits& pursuits) : stage_(stage), pursuits_(pursuits) {}

  mind::Claim claim_on(PersonId person) const override;
  void send(PersonId person, const mind::Errand& errand, float loudness) override;
  void insist(PersonId person, float loudness) override;
  void let_go(PersonId person) override;

  static auto fields(auto& self) { return std::tie(self.wills_); }

 private:
  struct Will {
    PartyId own;
    /// Their own or a companion's; none while their mind leaves their legs alone.
    PartyId pursued;
    float loudness = 0;
    /// Others of their group may come along.
    bool is_shared = false;

    static auto fields(auto& self) {
      return std::tie(self.own, self.pursued, self.loudness, self.is_shared);
    }
  };

  /// Whether they are in the building that it leads to.
  bool is_done_already(PersonId person, const mind::Errand& errand) const;
  /// That of a companion who is just setting out on the same; none if there is none.
  PartyId pursuit_to_join(PersonId person, const mind::Errand& errand) const;
  /// If others have come along on theirs, one of those takes it over.
  void leave_companions(PersonId person);

  Stage& stage_;
  Pursuits& pursuits_;
  Table<PersonId, Will> wills_;
};

}  // namespace throng::crowd

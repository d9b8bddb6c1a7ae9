#pragma once

#include "crowd/pursuits.h"

namespace throng::crowd {

/// Executes minds' errands. Each mind that walks has one plan run, which bids in the arbiter for as
/// long as the mind wants to move the body.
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
    /// The person's own run or a companion's. Invalid while the mind has no errand.
    PartyId pursued;
    float loudness = 0;
    /// Other members of the group may join the errand.
    bool is_shared = false;

    static auto fields(auto& self) {
      return std::tie(self.own, self.pursued, self.loudness, self.is_shared);
    }
  };

  /// Whether the person is inside the building that the errand leads to.
  bool is_done_already(PersonId person, const mind::Errand& errand) const;
  /// The run of a nearby companion who is just starting the same errand, or an invalid id.
  PartyId pursuit_to_join(PersonId person, const mind::Errand& errand) const;
  /// If companions have joined the person's run, one of them becomes its owner.
  void leave_companions(PersonId person);

  Stage& stage_;
  Pursuits& pursuits_;
  Table<PersonId, Will> wills_;
};

}  // namespace throng::crowd

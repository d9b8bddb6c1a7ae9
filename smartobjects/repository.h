#pragma once

#include "smartobjects/plans.h"
#include "smartobjects/promises.h"

namespace throng::smartobjects {

/// Finds the best object for a wish, from what objects offer, their usage criteria, the walk and
/// their free slots.
class Repository final : public agentlib::Usables {
 public:
  Repository(Inventory& inventory, Plans& plans, const Promises& promises)
      : inventory_(inventory), plans_(plans), promises_(promises) {}

  void check(const Wish& wish) const override;
  std::vector<Prospect> shortlist(const Wish& wish) const override;
  float cost_of(ObjectId object, const Wish& wish, float metres) const override;
  void book(ObjectId object, PartyId party, std::uint32_t people) override {
    plans_.book(object, party, people);
  }
  void use(ObjectId object, PersonId person, const std::string& behaviour,
           std::optional<Tick> stay) override;
  const std::string& name_of(ObjectId object) const override { return inventory_[object].name; }
  const std::string& kind_name_of(ObjectId object) const override {
    return inventory_.kind_of(object).name;
  }
  Position aside_of(ObjectId object) const override;

  /// The kinds that have that name, answer to it or offer it.
  std::vector<KindId> kinds_for(std::string_view word) const;
  /// Throws InputError for a word that is no object's name, no kind, and nothing that one offers.
  void require_known(std::string_view word) const;

 private:
  const Behaviour* behaviour_for(ObjectId id, agentlib::Physique physique,
                                 std::string_view name) const;
  Position approach_of(ObjectId id, Position from) const;

  Inventory& inventory_;
  Plans& plans_;
  const Promises& promises_;
};

}  // namespace throng::smartobjects

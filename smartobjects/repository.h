#pragma once

#include "smartobjects/plans.h"
#include "smartobjects/promises.h"

namespace throng::smartobjects {

/// Answers agentlib's queries about objects. It ranks objects by their offers, usage criteria,
/// walking distance and free slots.
class Repository final : public agentlib::Usables {
 public:
  Repository(Inventory& inventory, Plans& plans, const Promises& promises);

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
  Position aside_of(ObjectId id) const override;
  ObjectId find(std::string_view name) const override { return inventory_.find(name); }
  bool has_behaviours(ObjectId object) const override {
    return !inventory_.kind_of(object).behaviours.empty();
  }
  bool contains(ObjectId object) const override { return object.value < inventory_.ids().count; }
  std::vector<ObjectId> within(const std::string& what, Position at, float metres) const override;
  Position position_of(ObjectId object) const override { return inventory_[object].position; }
  Value value_of(ObjectId object, std::string_view field) const override;
  // These two are defined in trade.cpp.
  ObjectId find_seller(const std::string& name, Position at, float metres) const override;
  std::int64_t trade(ObjectId id, PersonId person, agentlib::Purse& purse,
                     const Deal& deal) override;

  // These three are defined in vehicles.cpp.
  ObjectId commission(std::string_view kind, Position at) override;
  void drive(ObjectId object, Position to) override;
  void set_variable(ObjectId object, std::string_view name, const Value& value) override;
  void count_use(ObjectId object, PersonId person) override {
    inventory_.count_use(object, person);
  }

  /// Call again after kinds have changed.
  void index_kinds();
  /// Returns the kinds that have `word` as their name, a synonym or an offer.
  std::vector<KindId> kinds_for(std::string_view word) const;
  /// Throws InputError unless `word` is an object's name, a kind, a synonym or an offer.
  void require_known(std::string_view word) const;

 private:
  const Behaviour* behaviour_for(ObjectId id, agentlib::Physique physique,
                                 std::string_view name) const;
  Position approach_of(ObjectId id, Position from) const;
  bool is_trading(ObjectId id) const;

  Inventory& inventory_;
  Plans& plans_;
  const Promises& promises_;
  /// Keyed by each folded name, synonym and offer.
  std::map<std::string, std::vector<KindId>> kinds_by_word_;
};

}  // namespace throng::smartobjects

#pragma once

#include "smartobjects/runtime/pending_objects.h"
#include "smartobjects/runtime/script_runner.h"

namespace throng::smartobjects {

/// Answers agentlib's queries about objects. It ranks objects by their offers, usage criteria,
/// walking distance and free slots.
class ObjectRepository final : public agentlib::ObjectQueries {
 public:
  ObjectRepository(ObjectStore& store, ScriptRunner& script_runner, const PendingObjects& pending)
      : store_(store), script_runner_(script_runner), pending_(pending) {}

  void check(const ObjectRequest& request) const override;
  std::vector<ObjectCandidate> best_candidates(const ObjectRequest& request) const override;
  float cost_of(ObjectId object, const ObjectRequest& request, float metres) const override;
  void book(ObjectId object, PartyId party, std::uint32_t people) override {
    script_runner_.plans().book(object, party, people);
  }
  void use(ObjectId object, PersonId person, const std::string& behaviour,
           std::optional<Tick> stay) override;
  const std::string& name_of(ObjectId object) const override { return store_[object].name; }
  const std::string& kind_name_of(ObjectId object) const override {
    return store_.kind_of(object).name;
  }
  Position exit_position_of(ObjectId id) const override;
  ObjectId find(std::string_view name) const override { return store_.find(name); }
  bool has_behaviours(ObjectId object) const override {
    return !store_.kind_of(object).behaviours.empty();
  }
  bool contains(ObjectId object) const override { return object.value < store_.ids().count; }
  std::vector<ObjectId> within(const std::string& what, Position at, float metres) const override {
    return store_.within(what, at, metres);
  }
  Position position_of(ObjectId object) const override { return store_[object].position; }
  Value value_of(ObjectId object, std::string_view field) const override;
  // These two are defined in trade.cpp.
  ObjectId find_seller(const std::string& name, Position at, float metres) const override;
  std::int64_t trade(ObjectId id, PersonId person, agentlib::Inventory& carried_goods,
                     const TradeRequest& trade_request) override;

  // These three are defined in vehicles.cpp.
  ObjectId add_vehicle_object(std::string_view kind, Position at) override;
  void move_object(ObjectId object, Position to) override;
  void set_variable(ObjectId object, std::string_view name, const Value& value) override;
  void record_use(ObjectId object, PersonId person) override { store_.count_use(object, person); }

  /// Throws InputError unless `word` is an object's name, a kind, a synonym or an offer.
  void require_known(std::string_view word) const;

 private:
  const Behaviour* behaviour_for(ObjectId id, agentlib::Physique physique,
                                 std::string_view name) const;
  Position approach_of(ObjectId id, Position from) const;
  bool is_trading(ObjectId id) const;

  ObjectStore& store_;
  ScriptRunner& script_runner_;
  const PendingObjects& pending_;
};

}  // namespace throng::smartobjects

#pragma once

#include "agentlib/interaction/object_queries.h"
#include "smartobjects/runtime/pending_objects.h"
#include "smartobjects/runtime/script_runner.h"

namespace throng::smartobjects {

/// Ranks objects by their offers, usage criteria, walking distance and free slots.
class ObjectRepository final : public agentlib::UsableObjects {
 public:
  ObjectRepository(ObjectStore& store, ScriptRunner& script_runner, const PendingObjects& pending)
      : store_(store), script_runner_(script_runner), pending_(pending) {}

  void check(const agentlib::ObjectRequest& request) const override;
  std::vector<agentlib::ObjectCandidate> best_candidates(
      const agentlib::ObjectRequest& request) const override;
  float cost_of(ObjectId object, const agentlib::ObjectRequest& request,
                float metres) const override;
  void book(ObjectId object, PartyId party, std::uint32_t people) override {
    script_runner_.plans().book(object, party, people);
  }
  void use(ObjectId object, PersonId person, const std::string& behaviour,
           std::optional<Tick> stay) override;
  Position exit_position_of(ObjectId id) const override;
  /// Throws InputError unless `word` is an object's name, a kind, a synonym or an offer.
  void require_known(std::string_view word) const;

 private:
  const Behaviour* behaviour_for(ObjectId id, agentlib::Physique physique,
                                 std::string_view name) const;
  Position approach_of(ObjectId id, Position from) const;

  ObjectStore& store_;
  ScriptRunner& script_runner_;
  const PendingObjects& pending_;
};

}  // namespace throng::smartobjects

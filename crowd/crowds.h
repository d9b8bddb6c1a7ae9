#pragma once

#include "base/sections.h"
#include "crowd/plans/incidents.h"
#include "crowd/plans/mind_locomotion.h"
#include "crowd/population/spawner.h"
#include "proto/run.pb.h"

namespace throng::proto {
class ReviseMinds;
}

namespace throng::crowd {

/// The crowd model: membership, plans, orders and reactions. It sends no messages itself, but
/// collects requests and events in an outbox.
class Crowds {
 public:
  Crowds(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::Population& population,
         agentlib::ObjectQueries& object_queries);
  Crowds(const Crowds&) = delete;
  Crowds& operator=(const Crowds&) = delete;

  // Set-up, in crowds_setup.cpp.

  /// Adds the people that a run starts with. Throws InputError, with the file and line, if the
  /// scenario asks for something impossible.
  void populate();
  /// Moves one set-up round's share of route requests to the outbox. Throws InputError if an
  /// earlier answer has shown that the scenario cannot be run.
  void request_initial_routes();

  // Orders, in crowds_orders.cpp.

  /// Throws InputError for an invalid order. `promised` names groups that are about to be created.
  void check(const proto::Order& order, std::span<const std::string> promised = {},
             bool are_minds_promised = false) const;
  /// Makes `check` accept these events, because rules or minds wait for them.
  void subscribe_to(const auto& events) {
    context_.subscribed_events.insert(events.begin(), events.end());
  }
  /// An invalid order changes nothing, and is reported in the outbox as failed.
  void execute(const proto::Order& order);

  // Reloading edited mind files, in crowds_revision.cpp.

  void check(const proto::ReviseMinds& revision) const;
  void execute(const proto::ReviseMinds& revision);

  /// Runs the crowd phase of a tick.
  void advance(std::span<const agentlib::Notice> notices);
  /// Runs the traffic phase, which follows the crowd phase.
  void advance_traffic();
  Outbox take_outbox() { return std::exchange(context_.outbox, {}); }

  /// The executor receives CITY's answers and edits.
  PlanExecutor& executor() { return executor_; }
  const PlanExecutor& executor() const { return executor_; }
  const Incidents& incidents() const { return incidents_; }
  const traffic::Traffic& traffic() const { return traffic_; }
  const mind::Minds& minds() const { return minds_; }
  bool is_taken_over(PersonId person) const { return taken_over_.contains(person); }
  const CrowdContext& context() const { return context_; }
  const Roster& roster() const { return context_.roster; }
  const TripCounts& trips() const { return executor_.trips(); }

  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(incidents_, pending_entries_, orders_done_, locomotion_, taken_over_);

 private:
  void subscribe_to_mind_events();
  void add_crowd(const proto::CrowdSpec& spec);
  void apply_crowd_instructions(const proto::CrowdSpec& spec, CrowdId id);
  void apply_instructions(const Subject& subject, const proto::Instructions& instructions);
  void add_errand_crowd();
  void check_schedule() const;
  // The next three functions are in crowds_residents.cpp.
  void add_residents();
  /// Adds the inhabitants of newly placed buildings.
  void add_inhabitants();
  /// Existing tenants are kept, and get the current mind and schedule of their role.
  void add_tenants(const agentlib::InhabitantRequest& inhabitant_request,
                   const city::PlacedBuilding& placed_building);

  void activate(std::span<const Spawner::SpawnedGroup> spawned);
  void activate(PersonId person);
  void admit_due_groups();
  void handle_traffic_events();
  /// Assigns each person whose highest bid has changed to that bid's plan run.
  void arbitrate();
  void reassign(PersonId person);
  /// The plan runs with that motive that are bidding for the person.
  std::vector<PartyId> plan_runs_of(PersonId person, Motive motive) const;

  void dispatch_order(const proto::Order& order);
  void guide(const Subject& subject, Plan plan);
  void guide_person(PersonId person, const Plan& plan);
  void guide_group(GroupId id, const Plan& plan);
  void take_over(const Subject& subject);
  float loudness_of_order(PersonId person) const {
    return is_taken_over(person) ? loudness::takeover : loudness::order;
  }
  void release(const Subject& subject);
  /// Passing no settings clears those of the subject.
  void set(const Subject& subject, const std::optional<BehaviourSettings>& settings);
  void set_for_everybody(const std::optional<BehaviourSettings>& settings);
  /// `changed` holds the settings that have changed. It is null when the person joins a group.
  void apply_settings(PersonId person, const BehaviourSettings* changed = nullptr);
  void start_own_plan(PersonId person);
  void apply_mind_settings(PersonId person, const BehaviourSettings* changed);
  void advance_minds();
  void withdraw_gave_up_bid(PersonId person);
  void add(const Subject& subject, const proto::Order::Intake& intake);
  void remove(const Subject& subject, std::uint32_t count);
  void split(GroupId id, std::uint32_t count, const std::string& name);
  void merge(GroupId id, GroupId into);
  void transfer(const std::vector<PersonId>& people, GroupId to);

  const proto::RunSpec& run_;
  traffic::Traffic traffic_;
  CrowdContext context_;
  PlanExecutor executor_{context_};
  MindLocomotion locomotion_{context_, executor_};
  mind::Minds minds_;
  Incidents incidents_{context_, executor_};

  std::set<std::pair<Tick, GroupId>> pending_entries_;
  std::set<PersonId> taken_over_;
  /// How many of the scenario's scheduled orders have run. They are sorted by time.
  std::uint32_t orders_done_ = 0;
};

}  // namespace throng::crowd

#pragma once

#include "agentlib/population.h"
#include "base/sections.h"
#include "crowd/garbage_collector.h"
#include "crowd/mind_files.h"
#include "crowd/orders/orders.h"
#include "crowd/plans/mind_locomotion.h"
#include "crowd/plans/shared_fields.h"

namespace throng::crowd {

/// The crowd model: membership, plans, orders and reactions. It sends no messages itself, but
/// collects requests and events in an outbox.
class Crowds {
 public:
  Crowds(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::Population& population,
         agentlib::ObjectQueries& objects);
  Crowds(const Crowds&) = delete;
  Crowds& operator=(const Crowds&) = delete;

  /// Adds the people that a run starts with. Throws InputError, with the file and line, if the
  /// scenario asks for something impossible.
  void populate();
  /// Moves one set-up round's share of route requests to the outbox. Throws InputError if an
  /// earlier answer has shown that the scenario cannot be run.
  void request_initial_routes();

  /// Throws InputError for an invalid order. `promised` names groups that are about to be created.
  void check(const proto::Order& order, std::span<const std::string> promised = {},
             bool are_minds_promised = false) const {
    check_order(order, {context_, {promised, are_minds_promised}});
  }
  /// Makes `check` accept these events, because rules or minds wait for them.
  void subscribe_to(const auto& events) {
    context_.subscribed_events.insert(events.begin(), events.end());
  }
  /// An invalid order changes nothing, and is reported in the outbox as failed.
  void execute(const proto::Order& order) {
    collector_.count_order();
    execute_order(order, order_targets_);
  }

  void check(const proto::ReviseMinds& revision) const { check_revision(revision, run_, context_); }
  void execute(const proto::ReviseMinds& revision);

  // The phases of a tick, in this order.
  void advance_plans(std::span<const agentlib::Notice> notices);
  void advance_minds() { minds_.advance(incidents_.active_events()); }
  void finish_plans();
  void advance_traffic() { traffic_.advance(); }
  void handle_traffic_events();
  /// Call between two ticks. Returns the people whom it has freed.
  std::vector<PersonId> collect_garbage() { return collector_.collect_if_due(); }

  /// Call after the edit has been applied to the atlas, or lifted.
  void on_city_change(const city::CityEdit& edit);

  Outbox take_outbox() { return std::exchange(context_.outbox, {}); }

  /// The executor receives CITY's answers and edits.
  PlanExecutor& executor() { return executor_; }
  const PlanExecutor& executor() const { return executor_; }
  const Incidents& incidents() const { return incidents_; }
  const traffic::Traffic& traffic() const { return traffic_; }
  const mind::Minds& minds() const { return minds_; }
  bool is_taken_over(PersonId person) const { return guidance_.is_taken_over(person); }
  const CrowdContext& context() const { return context_; }
  const Roster& roster() const { return context_.roster; }
  const TripCounts& trips() const { return executor_.trips(); }

  void save(StateWriter& state) const;
  void restore(StateReader& state);
  /// Call between two ticks.
  void validate() const;
  THRONG_FIELDS(shared_fields_, incidents_, orders_done_, locomotion_, collector_);

 private:
  void subscribe_to_mind_events();

  const proto::RunSpec& run_;
  traffic::Traffic traffic_;
  CrowdContext context_;
  PlanExecutor executor_{context_};
  SharedFields shared_fields_{context_, executor_};
  MindLocomotion locomotion_{context_, executor_};
  mind::Minds minds_;
  Incidents incidents_{context_, executor_};
  Guidance guidance_{context_, executor_};
  Membership membership_{context_, executor_, guidance_};
  OrderTargets order_targets_{context_, executor_, guidance_, membership_, incidents_};
  GarbageCollector collector_{order_targets_, locomotion_};
  /// How many of the scenario's scheduled orders have run. They are sorted by time.
  std::uint32_t orders_done_ = 0;
};

}  // namespace throng::crowd

#pragma once

#include <deque>
#include <functional>

#include "crowd/model/crowd_context.h"
#include "crowd/plans/plan_run.h"

namespace throng::crowd {

enum class RoutePurpose : std::uint8_t {
  trip_start,
  onward,
  /// The current route is blocked, so the trip fails without a new one.
  detour,
  /// The current route is kept if no new one is found.
  reroute,
  /// A route to the person's spot or leader.
  approach,
  /// A route for a member who returns to a party that is already at its goal.
  rejoin,
  confirmation,
  /// One route to each candidate object.
  choosing_object,
  /// A route for a member who waits for a way.
  resume,
  /// Another way for people in a queue, if there is one that is clearly quicker.
  leave_queue,
  /// A route to a goal that the front of the party has passed, and this member has not.
  catch_up,
};

/// A request to CITY, from when it is queued until it is answered.
struct CityRequest {
  PartyId party;
  std::uint16_t generation = 0;
  RoutePurpose purpose = RoutePurpose::trip_start;
  /// Set if the request is for one member only.
  PersonId person;
  ObjectId candidate;

  THRONG_FIELDS(party, generation, purpose, person, candidate);
};

/// Holds the requests for CITY until the budget lets them out, and matches answers to them by tag.
/// A request is dropped if its run has since got a new route or has been restarted or removed.
class RouteRequests {
 public:
  RouteRequests(const PlanRuns& runs, const agentlib::PopulationView& population,
                const traffic::Passengers& passengers, std::vector<Outbox::RouteRequest>& outbox)
      : runs_(runs.plan_runs), population_(population), passengers_(passengers), outbox_(outbox) {}

  void queue(PartyId id, RoutePurpose purpose, PersonId person = {}) {
    queued_.push_back({id, runs_[id].generation, purpose, person});
  }
  /// If so, people in queues keep their routes instead of rerouting.
  bool has_backlog() const { return queued_.size() >= max_backlog; }
  /// Sorts the queue by origin, because CITY answers neighbouring requests faster together.
  void sort();
  /// Passes queued requests to `dispatch`, which sends them, until the outbox has `budget` routes.
  void drain(std::size_t budget, const std::function<void(const CityRequest&)>& dispatch);
  void send(const CityRequest& request, city::RouteQuery query);
  /// Returns the tag under which `take` will find the request.
  std::uint64_t track(const CityRequest& request);
  /// Returns nothing if the request is unknown or out of date.
  std::optional<CityRequest> take(std::uint64_t tag);

  void validate() const;
  THRONG_FIELDS(queued_, in_flight_, last_tag_);

 private:
  static constexpr std::size_t max_backlog = 500;

  bool is_current(const CityRequest& request) const;
  const agentlib::Members& members_of(PartyId id) const { return population_.party(id).members; }

  const SparseTable<PartyId, PlanRun>& runs_;
  const agentlib::PopulationView& population_;
  const traffic::Passengers& passengers_;
  std::vector<Outbox::RouteRequest>& outbox_;

  std::deque<CityRequest> queued_;
  std::map<std::uint64_t, CityRequest> in_flight_;
  std::uint64_t last_tag_ = 0;
};

}  // namespace throng::crowd

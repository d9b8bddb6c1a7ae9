#pragma once

#include "agentlib/mind/minds.h"
#include "crowd/errands.h"
#include "crowd/roster.h"
#include "crowd/traffic/traffic.h"

namespace throng::crowd {

/// What the crowds have to say, gathered until somebody takes it.
struct Outbox {
  struct RouteRequest {
    std::uint64_t tag = 0;
    city::RouteQuery query;
    /// Somebody is likely to read the answer.
    bool is_ordered = false;
  };

  /// "Is this group in that place?"
  struct Confirmation {
    std::uint64_t tag = 0;
    std::string group;
    Position position;
    PlaceId place;
  };

  /// A journey has ended, or an order cannot be followed.
  struct Outcome {
    std::string who;
    std::string place;
    /// Empty on arrival.
    std::string failure;
    bool was_ordered = false;
  };

  /// Anything else that goes on record.
  struct Event {
    std::string type;
    std::string who;
    std::string what;
    std::string why;
  };

  std::vector<RouteRequest> routes;
  std::vector<Confirmation> confirmations;
  std::vector<Outcome> outcomes;
  std::vector<Event> events;
  std::vector<PersonId> set_out;
  /// Those whose trips have reached their goals.
  std::vector<PersonId> arrived;
  /// For each who has left the world of their own accord, where.
  std::vector<std::string> exits_taken;
};

/// What all parts of the crowd model work on.
struct Stage {
  const city::Atlas& atlas;
  agentlib::Population& population;
  agentlib::Usables& usables;
  mind::Minds& minds;
  traffic::Traffic& traffic;
  Seed seed = 0;
  Errands errands{atlas};
  /// The folded names of those that CITY has.
  std::set<std::string> profiles;
  /// The same for the events that rules wait for.
  std::set<std::string> heeded_events;
  Roster roster;
  Outbox outbox;

  Tick now() const { return population.tick(); }
  const agentlib::Person& person(PersonId id) const { return population.people()[id]; }
};

}  // namespace throng::crowd

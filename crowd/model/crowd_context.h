#pragma once

#include "agentlib/mind/minds.h"
#include "agentlib/presence_commands.h"
#include "base/log_event.h"
#include "city/model/routes/profile.h"
#include "crowd/model/errand_destinations.h"
#include "crowd/model/roster.h"
#include "crowd/traffic/traffic.h"

namespace throng::crowd {

/// The crowd model's requests and events, collected until the service takes them.
struct Outbox {
  struct RouteRequest {
    std::uint64_t tag = 0;
    city::RouteQuery query;
    /// The route is for an order, so a user is likely to read the answer.
    bool is_ordered = false;
  };

  /// Asks CITY whether a group is in a place.
  struct Confirmation {
    std::uint64_t tag = 0;
    std::string group;
    Position position;
    PlaceId place;
  };

  /// The end of a trip, or the failure of an order.
  struct Outcome {
    std::string who;
    std::string place;
    /// Empty if the trip arrived.
    std::string failure;
    bool was_ordered = false;
  };

  /// Asks CITY to say when one of the routes is possible. Without any, it ends the person's watch.
  struct Watch {
    PersonId person;
    std::vector<RouteRequest> routes;
  };

  /// The beginning or the end of a party's wait for a way.
  struct WaitReport {
    enum class Kind : std::uint8_t { begun, way_opened, dropped };

    Kind kind = Kind::begun;
    std::string who;
    std::string place;
    std::string why;
    bool was_ordered = false;
  };

  std::vector<RouteRequest> routes;
  std::vector<Watch> watches;
  std::vector<WaitReport> waits;
  std::vector<Confirmation> confirmations;
  std::vector<Outcome> outcomes;
  std::vector<LogEvent> events;
  std::vector<PersonId> departed;
  std::vector<PersonId> arrived;
  /// The name of the exit, once for each person whose plan has had them leave the world.
  std::vector<std::string> exits_taken;
};

/// The state and services that all parts of the crowd model share.
struct CrowdContext {
  const city::Atlas& atlas;
  const agentlib::PopulationView& population;
  // Plans hand out ids, parties and spots in order, so their commands cannot be buffered.
  agentlib::WalkCommands& walking;
  agentlib::PresenceCommands& presence;
  agentlib::Arbiter& arbiter;
  agentlib::Gatherings& gatherings;
  std::map<ObjectId, std::vector<PersonId>>& inhabitants_by_building;
  agentlib::Mailboxes& mailboxes;
  const agentlib::ObjectDirectory& objects;
  agentlib::UsableObjects& usable_objects;
  mind::Minds& minds;
  traffic::Traffic& traffic;
  Seed seed = 0;
  ErrandDestinations errand_destinations{atlas};
  city::Profiles profiles;
  /// The case-folded names of the events that rules or minds wait for.
  std::set<std::string> subscribed_events;
  Roster roster;
  Outbox outbox;

  Tick now() const { return population.tick(); }
  const agentlib::Person& person(PersonId id) const { return population.people()[id]; }
  /// The point in the user's own coordinates, for messages.
  std::string coordinates_of(Vec2 point) const {
    const city::Origin& origin = atlas.city().origin;
    return fmt::format("{:.1f}, {:.1f}", origin.x + point.x, origin.y + point.y);
  }
};

}  // namespace throng::crowd

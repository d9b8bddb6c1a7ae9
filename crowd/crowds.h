#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "agentlib/population.h"
#include "crowd/errands.h"
#include "crowd/group.h"

namespace throng::crowd {

/// What the crowds have to say, gathered until somebody takes it.
struct Outbox {
  struct RouteRequest {
    std::uint64_t tag = 0;
    city::RouteQuery query;
    bool is_ordered = false;
  };

  /// "Is this group in that place?"
  struct Confirmation {
    std::uint64_t tag = 0;
    std::string group;
    Position position;
    PlaceId place;
  };

  /// A journey has ended.
  struct Outcome {
    std::string who;
    std::string place;
    /// Empty on arrival.
    std::string failure;
    bool was_ordered = false;
  };

  std::vector<RouteRequest> routes;
  std::vector<Confirmation> confirmations;
  std::vector<Outcome> outcomes;
};

/// The crowds and their groups: who wants to go where, and how far each has got. It knows nothing
/// of messages. Questions for CITY go to the outbox, and the answers are handed in later with their
/// tags.
class Crowds {
 public:
  Crowds(const city::Atlas& atlas, agentlib::Population& population, Seed seed);

  // Setting up.

  CrowdId add_crowd(Crowd crowd) { return crowds_.add(std::move(crowd)); }
  /// Throws InputError if the name is taken. Add its people to the population, then start it.
  GroupId add_group(std::string name, CrowdId crowd);
  /// Sets a group about its crowd's business, entering the world at `due`.
  void start(GroupId id, Tick due);
  void start_errands(GroupId id, NetworkId network);
  /// Moves the questions that wait to the outbox, as many as a round of set-up may ask.
  void ask_for_first_routes();
  /// Why the scenario cannot be run; empty if it can.
  const std::string& refusal() const { return refusal_; }

  // Orders. Each throws InputError, having changed nothing, if it cannot be followed.

  void create_group(const std::string& name, std::uint32_t size, const std::string& place,
                    Tick tick);
  void order(const std::string& name, const std::string& goal);

  // CITY's answers.

  void take_route(std::uint64_t tag, city::RouteAnswer answer, Tick tick);
  void take_confirmation(std::uint64_t tag, bool is_inside, Tick tick);

  /// Has those whose routes cross that ground, or end at those doors, find new ones.
  void avoid(const city::Alteration& alteration);

  /// This service's phase of a tick.
  void advance(Tick tick, std::span<const agentlib::Notice> notices);
  Outbox take_outbox() { return std::exchange(outbox_, {}); }

  const Errands& errands() const { return errands_; }
  const Table<GroupId, Group>& groups() const { return groups_; }
  const Trips& trips() const { return trips_; }
  /// None if there is no such group.
  GroupId find(const std::string& name) const;
  std::string hint_for(const std::string& name) const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  /// A question for CITY, from when it is queued until it is answered.
  struct Question {
    GroupId group;
    std::uint32_t journey = 0;
    /// Set if it is for one member who has lost the way.
    PersonId person;
    /// The route that they are on has been spoilt, so without a new one the journey fails.
    bool is_detour = false;

    static auto fields(auto& self) {
      return std::tie(self.group, self.journey, self.person, self.is_detour);
    }
  };

  static auto fields(auto& self) {
    return std::tie(self.crowds_, self.groups_, self.trips_, self.agenda_, self.queued_,
                    self.asked_, self.last_tag_);
  }

  void set_out(GroupId id, PlaceId destination);
  void set_out_on_errand(GroupId id, NetworkId network, Tick tick);
  void ask_for_routes(std::size_t budget);
  std::uint64_t remember(const Question& question);
  /// Nothing if the tag is unknown, or the group has moved on to another journey.
  std::optional<Question> recall(std::uint64_t tag);
  void take_detour(const Question& question, city::RouteAnswer answer, Tick tick);
  /// Asks for a route for each member who is still walking and whom `needs_one` picks.
  void ask_for_each_walker(GroupId id, bool is_detour,
                           const std::function<bool(PersonId)>& needs_one);
  void ask_for_stragglers(GroupId id);
  void begin_walking(GroupId id);
  void keep_appointment(GroupId id, Tick tick);
  void note_arrival(PersonId person, Tick tick);
  void end_journey(GroupId id, std::string failure, Tick tick);
  const std::string& goal_of(const Group& group) const;

  const city::Atlas& atlas_;
  agentlib::Population& population_;
  Seed seed_;
  Errands errands_;

  Table<CrowdId, Crowd> crowds_;
  Table<GroupId, Group> groups_;
  Trips trips_;
  std::set<std::pair<Tick, GroupId>> agenda_;
  std::deque<Question> queued_;
  std::map<std::uint64_t, Question> asked_;
  std::uint64_t last_tag_ = 0;

  /// By folded name.
  std::unordered_map<std::string, GroupId> by_name_;
  Outbox outbox_;
  std::string refusal_;
  /// Set-up ends with the first tick.
  bool is_setting_up_ = true;
};

}  // namespace throng::crowd

#pragma once

#include "crowd/pursuits.h"

namespace throng::crowd {

/// Something that happens for a while, such as an alarm. Users call it an event.
struct Incident {
  /// The name is case-folded.
  std::string name;
  /// Unset if the incident is everywhere.
  std::optional<Vec2> centre;
  float radius = infinity;
  Tick ends = never;

  static auto fields(auto& self) {
    return std::tie(self.name, self.centre, self.radius, self.ends);
  }
};

/// Starts a reaction in each person whom an incident reaches, after that person's reaction delay.
class Incidents {
 public:
  Incidents(Stage& stage, Pursuits& pursuits) : stage_(stage), pursuits_(pursuits) {}

  /// If the incident is already active, this updates its area and its end.
  void start(const Incident& incident);
  /// Does nothing unless the incident is active.
  void end(const std::string& name);
  void advance();
  /// The names of the active incidents, sorted.
  std::vector<std::string> names() const;

  std::vector<mind::Happening> happenings() const;

  static auto fields(auto& self) { return std::tie(self.current_); }

 private:
  struct Response {
    PersonId person;
    PartyId pursuit;
    bool gives_up = false;

    static auto fields(auto& self) { return std::tie(self.person, self.pursuit, self.gives_up); }
  };

  struct Course {
    Incident incident;
    /// Indexed by person id.
    std::vector<std::uint8_t> has_noticed;
    std::set<std::pair<Tick, PersonId>> hesitating;
    /// Keyed by group and serialised plan: members who react alike share a plan run and a route.
    std::map<std::pair<GroupId, std::string>, PartyId> pursuits;
    std::vector<Response> responses;

    static auto fields(auto& self) {
      return std::tie(self.incident, self.has_noticed, self.hesitating, self.pursuits,
                      self.responses);
    }
  };

  std::optional<Reaction> reaction_of(PersonId person, const Incident& incident) const;
  void spread(Course& course);
  void react(PersonId person, Course& course);

  Stage& stage_;
  Pursuits& pursuits_;
  /// Keyed by name.
  std::map<std::string, Course> current_;
};

}  // namespace throng::crowd

#pragma once

#include "crowd/pursuits.h"

namespace throng::crowd {

/// Something that happens for a while, such as an alarm. Users call it an event.
struct Incident {
  /// Folded.
  std::string name;
  /// Unset for everywhere.
  std::optional<Vec2> centre;
  float radius = infinity;
  Tick ends = never;

  static auto fields(auto& self) {
    return std::tie(self.name, self.centre, self.radius, self.ends);
  }
};

/// Wakes a demon in each person whom an incident reaches, once their own delay is over.
class Incidents {
 public:
  Incidents(Stage& stage, Pursuits& pursuits) : stage_(stage), pursuits_(pursuits) {}

  /// For one that is on already, this changes where and how long.
  void start(const Incident& incident);
  /// Does nothing unless it is on.
  void end(const std::string& name);
  void advance();
  /// Of those that are on, in order.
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
    /// By person.
    std::vector<std::uint8_t> has_noticed;
    std::set<std::pair<Tick, PersonId>> hesitating;
    /// Members of a group who react alike share a pursuit, and so a route. The key has the plan.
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
  /// By name.
  std::map<std::string, Course> current_;
};

}  // namespace throng::crowd

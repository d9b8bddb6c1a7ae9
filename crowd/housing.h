#pragma once

#include "agentlib/physique.h"
#include "city/model/atlas.h"

namespace throng::crowd {

/// Those who share a home.
struct Household {
  struct Member {
    /// It is also the name of their blueprint.
    std::string_view role;
    agentlib::Physique physique = agentlib::Physique::adult;
    /// By the word that schedules use.
    std::vector<std::pair<std::string, PlaceId>> places;
  };

  PlaceId home;
  std::vector<Member> members;
};

/// Finds households their homes, and their members work and schools, among a city's compiled
/// places.
class Housing {
 public:
  /// Throws InputError if the city has no place that can be reached.
  Housing(const city::Atlas& atlas, std::uint32_t residents);

  /// Of at most that many people.
  Household draw(std::uint32_t most, Random& random) const;

 private:
  /// Places, each as likely as it has room.
  struct Lottery {
    std::vector<PlaceId> places;
    std::vector<double> totals;

    double room() const { return totals.empty() ? 0 : totals.back(); }
    PlaceId draw(Random& random) const;
  };

  void add_to(Lottery& lottery, auto&& is_wanted) const;
  bool can_walk(PlaceId from, PlaceId to) const;
  float metres(PlaceId from, PlaceId to) const;
  /// These two give none if there is none that can be reached.
  PlaceId work_for(PlaceId home, Random& random) const;
  PlaceId school_for(PlaceId home) const;

  const city::Atlas& atlas_;
  Lottery homes_;
  Lottery jobs_;
  Lottery schools_;
};

}  // namespace throng::crowd

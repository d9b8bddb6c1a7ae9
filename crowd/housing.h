#pragma once

#include "agentlib/physique.h"
#include "city/model/atlas.h"

namespace throng::crowd {

struct Household {
  struct Member {
    /// The role is also the name of the member's blueprint.
    std::string_view role;
    agentlib::Physique physique = agentlib::Physique::adult;
    /// Keyed by the word that schedules use: "home", "work" or "school".
    std::vector<std::pair<std::string, PlaceId>> places;
  };

  PlaceId home;
  std::vector<Member> members;
};

/// Assigns homes, workplaces and schools to households, among the compiled city's places.
class Housing {
 public:
  /// Throws InputError if the city has no place that can be reached.
  Housing(const city::Atlas& atlas, std::uint32_t residents);

  /// Draws a household of at most `most` people.
  Household draw(std::uint32_t most, Random& random) const;

 private:
  /// Draws places with a probability proportional to their capacity.
  struct Lottery {
    std::vector<PlaceId> places;
    std::vector<double> totals;

    double room() const { return totals.empty() ? 0 : totals.back(); }
    PlaceId draw(Random& random) const;
  };

  void add_to(Lottery& lottery, auto&& is_wanted) const;
  bool can_walk(PlaceId from, PlaceId to) const;
  float metres(PlaceId from, PlaceId to) const;
  /// These two return an invalid id if no such place can be reached.
  PlaceId work_for(PlaceId home, Random& random) const;
  PlaceId school_for(PlaceId home) const;

  const city::Atlas& atlas_;
  Lottery homes_;
  Lottery jobs_;
  Lottery schools_;
};

}  // namespace throng::crowd

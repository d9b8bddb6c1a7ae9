#pragma once

#include "agentlib/core/physique.h"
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
  struct PlacePool {
    std::vector<PlaceId> places;
    std::vector<double> cumulative_capacity;

    double capacity() const { return cumulative_capacity.empty() ? 0 : cumulative_capacity.back(); }
    PlaceId draw(Random& random) const;
  };

  void add_to(PlacePool& pool, auto&& is_wanted) const;
  /// Replaces `nearest`, a distance and its place, if `other` is nearer and can be walked to.
  void keep_nearer(std::pair<float, PlaceId>& nearest, PlaceId home, PlaceId other) const;
  /// These two return an invalid id if no such place can be reached.
  PlaceId work_for(PlaceId home, Random& random) const;
  PlaceId school_for(PlaceId home) const;

  const city::Atlas& atlas_;
  PlacePool homes_;
  PlacePool jobs_;
  PlacePool schools_;
};

}  // namespace throng::crowd

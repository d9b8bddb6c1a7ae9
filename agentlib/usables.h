#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agentlib/physique.h"
#include "base/id.h"
#include "base/position.h"

namespace throng::agentlib {

/// The objects of a city, as those see them who want to use one.
class Usables {
 public:
  struct Wish {
    /// An object's name or kind, or what it offers.
    std::string what;
    /// Empty for the first that it has for them.
    std::string behaviour;
    Position from;
    /// One for each of those who wish.
    std::vector<Physique> people;
  };

  struct Prospect {
    ObjectId object;
    /// Where a route to it ends.
    Position approach;
  };

  /// Throws InputError, with the near match, if no object could ever meet such a wish.
  virtual void check(const Wish& wish) const = 0;
  /// The few that look best from straight-line distances. Throws InputError if there is none.
  virtual std::vector<Prospect> shortlist(const Wish& wish) const = 0;
  /// What it costs just now, in seconds, if the walk is that long. Infinite if it will not do.
  virtual float cost_of(ObjectId object, const Wish& wish, float metres) const = 0;

  /// That many of a party are on their way. Zero takes it back.
  virtual void book(ObjectId object, PartyId party, std::uint32_t people) = 0;
  /// Has a plan of the object's take somebody over. Throws InputError if it has none for them.
  virtual void use(ObjectId object, PersonId person, const std::string& behaviour,
                   std::optional<Tick> stay) = 0;

  virtual const std::string& name_of(ObjectId object) const = 0;
  virtual const std::string& kind_name_of(ObjectId object) const = 0;
  /// Where those can stand who have had their turn.
  virtual Position aside_of(ObjectId object) const = 0;

 protected:
  ~Usables() = default;
};

}  // namespace throng::agentlib

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agentlib/physique.h"
#include "agentlib/script/value.h"
#include "base/id.h"
#include "base/position.h"

namespace throng::agentlib {

/// What somebody carries, by folded name.
using Purse = std::map<std::string, std::int64_t>;
inline const std::string money = "money";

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

  // For minds.

  /// None if nothing has that name.
  virtual ObjectId find(std::string_view name) const = 0;
  virtual bool contains(ObjectId object) const = 0;
  virtual bool has_behaviours(ObjectId object) const = 0;
  /// Those that work and have that name or kind or offer that, in order of id. With an empty word,
  /// all that work.
  virtual std::vector<ObjectId> within(const std::string& what, Position at,
                                       float metres) const = 0;
  virtual Position position_of(ObjectId object) const = 0;
  /// A setting, a variable or its state. Nil if it has none of that name.
  virtual script::Value value_of(ObjectId object, std::string_view field) const = 0;

  /// Goods that change hands between a person and a building.
  struct Deal {
    std::string goods;
    /// How many at most. It is negative for what the building gets.
    std::int64_t count = 0;
    bool is_paid = false;
  };
  /// The nearest building that is open and has some to sell; none if there is none.
  virtual ObjectId find_seller(const std::string& goods, Position at, float metres) const = 0;
  /// Moves as many as both sides have goods, money and room for, and returns how many that was:
  /// none unless the person is in the building and it is open. Throws InputError if it does not
  /// deal in those.
  virtual std::int64_t trade(ObjectId building, PersonId person, Purse& purse,
                             const Deal& deal) = 0;

  // For traffic, whose buses are objects.

  /// Adds one of that kind, which goes where it is told and is shown by whoever drives it.
  /// Returns none if there are as many objects as a run can have.
  virtual ObjectId commission(std::string_view kind, Position at) = 0;
  virtual void drive(ObjectId object, Position to) = 0;
  /// Does nothing unless it has that variable and can take that value.
  virtual void set_variable(ObjectId object, std::string_view name, const script::Value& value) = 0;
  /// Somebody has used it.
  virtual void count_use(ObjectId object, PersonId person) = 0;

  virtual const std::string& name_of(ObjectId object) const = 0;
  virtual const std::string& kind_name_of(ObjectId object) const = 0;
  /// Where those can stand who have had their turn.
  virtual Position aside_of(ObjectId object) const = 0;

 protected:
  ~Usables() = default;
};

}  // namespace throng::agentlib

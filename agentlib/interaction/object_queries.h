// The interfaces through which plans, minds and traffic find and use the city's objects.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agentlib/core/physique.h"
#include "agentlib/script/value.h"
#include "base/id.h"
#include "base/position.h"

namespace throng::agentlib {

/// The goods that a person carries, keyed by folded name.
using Inventory = std::map<std::string, std::int64_t>;
inline const std::string money = "money";

struct ObjectRequest {
  /// An object's name or kind, or what it offers.
  std::string what;
  /// If empty, the first of the object's behaviours that suits the people is used.
  std::string behaviour;
  Position from;
  /// The physique of each person who makes the request.
  std::vector<Physique> people;
};

struct ObjectCandidate {
  ObjectId object;
  /// The point at which a route to the object ends.
  Position approach;
};

/// Goods that change hands between a person and a building.
struct TradeRequest {
  std::string goods;
  /// The maximum quantity. It is negative for goods that go to the building.
  std::int64_t count = 0;
  bool is_paid = false;
};

/// Looks objects up, and reads their state.
class ObjectDirectory {
 public:
  /// Returns no id if no object has that name.
  virtual ObjectId find(std::string_view name) const = 0;
  virtual bool contains(ObjectId object) const = 0;
  virtual bool has_behaviours(ObjectId object) const = 0;
  /// The working objects in range whose name, kind or offer is `what`, sorted by id. An empty
  /// `what` matches every working object.
  virtual std::vector<ObjectId> within(const std::string& what, Position at,
                                       float metres) const = 0;
  virtual Position position_of(ObjectId object) const = 0;
  /// Reads a setting, a variable or the state. Returns nil if the object has no such field.
  virtual script::Value value_of(ObjectId object, std::string_view field) const = 0;
  virtual const std::string& name_of(ObjectId object) const = 0;
  virtual const std::string& kind_name_of(ObjectId object) const = 0;

 protected:
  ~ObjectDirectory() = default;
};

/// Chooses objects for plans, and hands people over to them.
class UsableObjects {
 public:
  /// Throws InputError, with a suggestion, if no object could ever satisfy the request.
  virtual void check(const ObjectRequest& request) const = 0;
  /// The few best objects by straight-line distance. Throws InputError if there are none.
  virtual std::vector<ObjectCandidate> best_candidates(const ObjectRequest& request) const = 0;
  /// The current cost in seconds after a walk of that length, or infinity if the object is unfit.
  virtual float cost_of(ObjectId object, const ObjectRequest& request, float metres) const = 0;

  /// Announces that `people` members of a party are on their way. Zero cancels the booking.
  virtual void book(ObjectId object, PartyId party, std::uint32_t people) = 0;
  /// Starts one of the object's plans on the person. Throws InputError if no plan suits them.
  virtual void use(ObjectId object, PersonId person, const std::string& behaviour,
                   std::optional<Tick> stay) = 0;
  /// A position where people can stand after using the object.
  virtual Position exit_position_of(ObjectId object) const = 0;

 protected:
  ~UsableObjects() = default;
};

/// Trade between minds and buildings. It conserves both goods and money.
class ObjectTrade {
 public:
  /// The nearest open building that has the goods for sale, or no id.
  virtual ObjectId find_seller(const std::string& goods, Position at, float metres) const = 0;
  /// Transfers as many items as goods, money and capacity allow, and returns the number. That is
  /// zero unless the person is inside the building and it is open. Throws InputError if the
  /// building does not deal in the goods.
  virtual std::int64_t trade(ObjectId building, PersonId person, Inventory& inventory,
                             const TradeRequest& trade_request) = 0;

 protected:
  ~ObjectTrade() = default;
};

/// Changes the objects that traffic controls: buses and traffic counters.
class TrafficObjects {
 public:
  /// Adds an object of that kind, which traffic moves and draws. Returns no id if the run already
  /// has the maximum number of objects.
  virtual ObjectId add_vehicle_object(std::string_view kind, Position at) = 0;
  virtual void move_object(ObjectId object, Position to) = 0;
  /// Does nothing unless the object has that variable and the value is valid for it.
  virtual void set_variable(ObjectId object, std::string_view name, const script::Value& value) = 0;
  /// Records that a person has used the object.
  virtual void record_use(ObjectId object, PersonId person) = 0;

 protected:
  ~TrafficObjects() = default;
};

/// All four interfaces, for the code that hands them out.
struct ObjectQueries {
  const ObjectDirectory& directory;
  UsableObjects& use;
  ObjectTrade& trade;
  TrafficObjects& traffic;
};

}  // namespace throng::agentlib

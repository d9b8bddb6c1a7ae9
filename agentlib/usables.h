#pragma once

#include <optional>
#include <string_view>

#include "base/id.h"
#include "base/position.h"

namespace throng::agentlib {

/// The objects of a city, as those see them who want to use one.
class Usables {
 public:
  struct Found {
    ObjectId object;
    Position position;
  };

  /// A record for the objects' phase of the tick.
  struct Use {
    ObjectId object;
    PersonId person;
  };

  /// The nearest in a straight line, of those with that name or kind. Throws InputError, with the
  /// near match, if the city has none.
  virtual Found nearest(std::string_view name_or_kind, Position from) const = 0;

 protected:
  ~Usables() = default;
};

}  // namespace throng::agentlib

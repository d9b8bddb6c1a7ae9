// The `[building]` table of an object file. docs/life.md explains each key.
#pragma once

#include "agentlib/interaction/inhabitant_request.h"
#include "city/model/placed_building.h"

namespace throng::smartobjects {

struct Building {
  /// An object that is placed together with the building.
  struct Fitting {
    std::string kind;
    /// Appended to the building's name. If empty, the fitting's kind is appended.
    std::string name;
    Vec2 at;
    float heading = 0;
    std::vector<std::pair<std::string, script::Value>> settings;
    /// Where the fitting is defined, as `file:line`.
    std::string source;
  };

  struct Goods {
    enum class Trade : std::uint8_t { keeps, sells, buys };

    /// In folded form.
    std::string name;
    Trade trade = Trade::keeps;
    /// Indices of the fields that hold the stock and, for traded goods, the unit price.
    std::uint32_t stock = 0;
    std::uint32_t price = 0;
    /// The building accepts goods only until its stock reaches this number.
    std::int64_t capacity = 0;
  };

  city::FloorPlan floor_plan;
  std::vector<Fitting> fittings;
  std::vector<agentlib::InhabitantSpec> inhabitants;
  /// The `file:line` of each entry of `inhabitants`.
  std::vector<std::string> inhabitant_sources;
  /// The first entry is the building's money.
  std::vector<Goods> goods;
};

}  // namespace throng::smartobjects

// What the `[building]` of an object's file says. docs/life.md explains each key.
#pragma once

#include "agentlib/tenancy.h"
#include "city/model/premises.h"

namespace throng::smartobjects {

struct Building {
  /// An object that comes with it.
  struct Fitting {
    std::string kind;
    /// After the building's own. Empty for its kind.
    std::string name;
    Vec2 at;
    float heading = 0;
    std::vector<std::pair<std::string, script::Value>> settings;
    /// Its file and line.
    std::string source;
  };

  struct Goods {
    enum class Trade : std::uint8_t { keeps, sells, buys };

    /// Folded.
    std::string name;
    Trade trade = Trade::keeps;
    /// The fields that hold how many it has and, if it trades them, what one costs.
    std::uint32_t stock = 0;
    std::uint32_t price = 0;
    /// It takes in no more than this.
    std::int64_t most = 0;
  };

  city::Premises premises;
  std::vector<Fitting> fittings;
  std::vector<agentlib::Inhabitants> inhabitants;
  /// The file and line of each of those.
  std::vector<std::string> sources_of_inhabitants;
  /// The first is its money.
  std::vector<Goods> goods;
};

}  // namespace throng::smartobjects

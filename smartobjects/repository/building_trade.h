#pragma once

#include "smartobjects/runtime/object_store.h"

namespace throng::smartobjects {

/// Keeps a building's stock, prices and money in the fields of its object.
class BuildingTrade final : public agentlib::ObjectTrade {
 public:
  explicit BuildingTrade(ObjectStore& store) : store_(store) {}

  ObjectId find_seller(const std::string& name, Position at, float metres) const override;
  std::int64_t trade(ObjectId id, PersonId person, agentlib::Inventory& carried,
                     const agentlib::TradeRequest& request) override;

 private:
  bool is_trading(ObjectId id) const;

  ObjectStore& store_;
};

}  // namespace throng::smartobjects

#include "smartobjects/repository/building_trade.h"

#include "smartobjects/runtime/building_queries.h"

namespace throng::smartobjects {
namespace {

using Goods = Building::Goods;

/// A script can store any value in the field, so it is clamped, and a non-number counts as zero.
std::int64_t to_count(const Value& value) {
  return value.number() == nullptr
             ? 0
             : static_cast<std::int64_t>(std::clamp(*value.number(), 0.0, 1e15));
}

const Goods* find_goods(const Kind& kind, const std::string& name) {
  if (!kind.building) return nullptr;
  const auto found = std::ranges::find(kind.building->goods, name, &Goods::name);
  return found == kind.building->goods.end() ? nullptr : &*found;
}

const Goods& require_goods(const agentlib::TradeRequest& trade_request, const Object& object,
                           const Kind& kind) {
  const Goods* goods = find_goods(kind, trade_request.goods);
  const bool sells = trade_request.count > 0;
  if (goods == nullptr)
    throw InputError("{} has no goods named {}", object.name, trade_request.goods);
  if (trade_request.is_paid && trade_request.count != 0 &&
      goods->trade != (sells ? Goods::Trade::sells : Goods::Trade::buys))
    throw InputError("{} does not {} {}", object.name, sells ? "sell" : "buy", trade_request.goods);
  return *goods;
}

}  // namespace

ObjectId BuildingTrade::find_seller(const std::string& name, Position at, float metres) const {
  std::pair<float, ObjectId> nearest{metres, {}};
  for (const KindId kind : store_.kinds.ids()) {
    const Goods* goods = find_goods(store_.kinds[kind], name);
    if (goods == nullptr || goods->trade != Goods::Trade::sells) continue;
    for (const auto& [x, id] : store_.of_kind(kind)) {
      const Object& object = store_[id];
      if (is_trading(id) && to_count(object.values[goods->stock]) > 0)
        nearest = std::min(nearest, {distance(object.position.point, at.point), id});
    }
  }
  return nearest.second;
}

bool BuildingTrade::is_trading(ObjectId id) const {
  return store_[id].is_working() && !is_closed(store_[id], store_.atlas) &&
         store_.kind_of(id).usage.is_open(store_.time_of_day());
}

std::int64_t BuildingTrade::trade(ObjectId id, PersonId person, agentlib::Inventory& carried_goods,
                                  const agentlib::TradeRequest& trade_request) {
  const Kind& kind = store_.kind_of(id);
  const Goods& goods = require_goods(trade_request, store_[id], kind);
  if (!is_inside(person, id, store_) || (trade_request.is_paid && !is_trading(id))) return 0;

  const Values& values = store_[id].values;
  const std::uint32_t money_field = kind.building->goods.front().stock;
  const std::int64_t stock = to_count(values[goods.stock]);
  const std::int64_t cash = to_count(values[money_field]);
  const std::int64_t price = trade_request.is_paid ? to_count(values[goods.price]) : 0;
  const bool sells = trade_request.count > 0;
  std::int64_t count =
      sells ? std::min(trade_request.count, stock)
            : std::min({-trade_request.count, carried_goods[goods.name], goods.capacity - stock});
  if (price > 0) count = std::min(count, (sells ? carried_goods[agentlib::money] : cash) / price);
  if (count <= 0) return 0;

  const std::int64_t gained = sells ? count : -count;
  Object& object = store_.edit(id);
  carried_goods[goods.name] += gained;
  object.values[goods.stock] = stock - gained;
  if (price > 0) {
    carried_goods[agentlib::money] -= gained * price;
    object.values[money_field] = cash + gained * price;
  }
  const char* verb =
      trade_request.is_paid ? (sells ? "bought" : "sold") : (sells ? "took" : "gave");
  store_.report("traded", agentlib::name_of(person), object.name,
                fmt::format("{} {} {}{}", verb, count, goods.name,
                            trade_request.is_paid ? fmt::format(" for {}", count * price) : ""));
  return count;
}

}  // namespace throng::smartobjects

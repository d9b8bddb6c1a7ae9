#include "smartobjects/repository/building_trade.h"

namespace throng::smartobjects {
namespace {

using Goods = Building::Goods;

/// A script can store any value in the field, so it is clamped, and a non-number counts as zero.
std::int64_t to_count(const Value& value) {
  if (value.number() == nullptr) return 0;
  return static_cast<std::int64_t>(std::clamp(*value.number(), 0.0, 1e15));
}

const Goods* find_goods(const Kind& kind, const std::string& name) {
  if (!kind.building) return nullptr;
  const auto found = std::ranges::find(kind.building->goods, name, &Goods::name);
  return found == kind.building->goods.end() ? nullptr : &*found;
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
  return store_[id].is_working() && !store_.is_closed(id) &&
         store_.kind_of(id).usage.is_open(store_.time_of_day());
}

std::int64_t BuildingTrade::trade(ObjectId id, PersonId person, agentlib::Inventory& carried,
                                  const agentlib::TradeRequest& request) {
  if (!store_.contains(id)) return 0;
  const Kind& kind = store_.kind_of(id);
  const std::string& name = store_[id].name;
  const Goods* found = find_goods(kind, request.goods);
  if (found == nullptr) throw InputError("{} has no goods named {}", name, request.goods);
  const Goods& goods = *found;
  const bool sells = request.count > 0;
  const Goods::Trade wanted = sells ? Goods::Trade::sells : Goods::Trade::buys;
  if (request.is_paid && request.count != 0 && goods.trade != wanted)
    throw InputError("{} does not {} {}", name, sells ? "sell" : "buy", request.goods);
  if (!store_.is_inside(person, id) || (request.is_paid && !is_trading(id))) return 0;

  const Values& values = store_[id].values;
  const std::uint32_t money_field = kind.building->goods.front().stock;
  const std::int64_t stock = to_count(values[goods.stock]);
  const std::int64_t cash = to_count(values[money_field]);
  const std::int64_t price = request.is_paid ? to_count(values[goods.price]) : 0;
  std::int64_t count =
      sells ? std::min(request.count, stock)
            : std::min({-request.count, carried[goods.name], goods.capacity - stock});
  if (price > 0) count = std::min(count, (sells ? carried[agentlib::money] : cash) / price);
  if (count <= 0) return 0;

  const std::int64_t gained = sells ? count : -count;
  Object& object = store_.edit(id);
  carried[goods.name] += gained;
  object.values[goods.stock] = stock - gained;
  if (price > 0) {
    carried[agentlib::money] -= gained * price;
    object.values[money_field] = cash + gained * price;
  }
  const char* verb = request.is_paid ? (sells ? "bought" : "sold") : (sells ? "took" : "gave");
  store_.report("traded", agentlib::name_of(person), object.name,
                fmt::format("{} {} {}{}", verb, count, goods.name,
                            request.is_paid ? fmt::format(" for {}", count * price) : ""));
  return count;
}

}  // namespace throng::smartobjects

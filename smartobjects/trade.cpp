// Trade between people and buildings. It conserves both goods and money.
#include "smartobjects/buildings.h"
#include "smartobjects/repository.h"

namespace throng::smartobjects {
namespace {

using Goods = Building::Goods;

/// A script can store any value in the field, so it is clamped, and a non-number counts as zero.
std::int64_t count_in(const Value& value) {
  return value.number() == nullptr
             ? 0
             : static_cast<std::int64_t>(std::clamp(*value.number(), 0.0, 1e15));
}

const Goods* goods_in(const Kind& kind, const std::string& name) {
  if (!kind.building) return nullptr;
  const auto found = std::ranges::find(kind.building->goods, name, &Goods::name);
  return found == kind.building->goods.end() ? nullptr : &*found;
}

const Goods& goods_for(const agentlib::Usables::Deal& deal, const Object& object,
                       const Kind& kind) {
  const Goods* goods = goods_in(kind, deal.goods);
  const bool sells = deal.count > 0;
  if (goods == nullptr) throw InputError("{} has no goods named {}", object.name, deal.goods);
  if (deal.is_paid && deal.count != 0 &&
      goods->trade != (sells ? Goods::Trade::sells : Goods::Trade::buys))
    throw InputError("{} does not {} {}", object.name, sells ? "sell" : "buy", deal.goods);
  return *goods;
}

}  // namespace

ObjectId Repository::find_seller(const std::string& name, Position at, float metres) const {
  std::pair<float, ObjectId> nearest{metres, {}};
  for (const KindId kind : inventory_.kinds.ids()) {
    const Goods* goods = goods_in(inventory_.kinds[kind], name);
    if (goods == nullptr || goods->trade != Goods::Trade::sells) continue;
    for (const auto& [east, id] : inventory_.of_kind(kind)) {
      const Object& object = inventory_[id];
      if (is_trading(id) && count_in(object.values[goods->stock]) > 0)
        nearest = std::min(nearest, {distance(object.position.point, at.point), id});
    }
  }
  return nearest.second;
}

bool Repository::is_trading(ObjectId id) const {
  return inventory_[id].works() && !is_closed(inventory_[id], inventory_.atlas) &&
         inventory_.kind_of(id).usage.is_open(inventory_.time_of_day());
}

std::int64_t Repository::trade(ObjectId id, PersonId person, agentlib::Purse& purse,
                               const Deal& deal) {
  const Kind& kind = inventory_.kind_of(id);
  const Goods& goods = goods_for(deal, inventory_[id], kind);
  if (!is_inside(person, id, inventory_) || (deal.is_paid && !is_trading(id))) return 0;

  const Values& values = inventory_[id].values;
  const std::uint32_t till = kind.building->goods.front().stock;
  const std::int64_t stock = count_in(values[goods.stock]);
  const std::int64_t cash = count_in(values[till]);
  const std::int64_t price = deal.is_paid ? count_in(values[goods.price]) : 0;
  const bool sells = deal.count > 0;
  std::int64_t count = sells ? std::min(deal.count, stock)
                             : std::min({-deal.count, purse[goods.name], goods.most - stock});
  if (price > 0) count = std::min(count, (sells ? purse[agentlib::money] : cash) / price);
  if (count <= 0) return 0;

  const std::int64_t gained = sells ? count : -count;
  Object& object = inventory_.edit(id);
  purse[goods.name] += gained;
  object.values[goods.stock] = stock - gained;
  if (price > 0) {
    purse[agentlib::money] -= gained * price;
    object.values[till] = cash + gained * price;
  }
  const char* verb = deal.is_paid ? (sells ? "bought" : "sold") : (sells ? "took" : "gave");
  inventory_.report("traded", agentlib::name_of(person), object.name,
                    fmt::format("{} {} {}{}", verb, count, goods.name,
                                deal.is_paid ? fmt::format(" for {}", count * price) : ""));
  return count;
}

}  // namespace throng::smartobjects

#include "smartobjects/repository.h"

namespace throng::smartobjects {
namespace {

constexpr float walking_speed = agentlib::model::mean_speed;

/// A lift cannot be chosen: its plan is only for people whose route leads through it.
bool can_be_chosen(const Behaviour& behaviour, const Kind& kind) {
  return !behaviour.is_on_the_way || !kind.joins_floors;
}

}  // namespace

Repository::Repository(Inventory& inventory, Plans& plans, const Promises& promises)
    : inventory_(inventory), plans_(plans), promises_(promises) {
  index_kinds();
}

void Repository::index_kinds() {
  kinds_by_word_.clear();
  for (const KindId id : inventory_.kinds.ids()) {
    const Kind& kind = inventory_.kinds[id];
    std::set<std::string> words{fold(kind.name)};
    std::ranges::for_each(kind.also, [&](const auto& other) { words.insert(fold(other)); });
    std::ranges::for_each(kind.offers, [&](const auto& offer) { words.insert(offer.first); });
    for (const std::string& word : words) {
      kinds_by_word_[word].push_back(id);
    }
  }
}

std::vector<KindId> Repository::kinds_for(std::string_view word) const {
  const auto found = kinds_by_word_.find(fold(word));
  return found == kinds_by_word_.end() ? std::vector<KindId>() : found->second;
}

std::vector<ObjectId> Repository::within(const std::string& what, Position at, float metres) const {
  std::vector<ObjectId> found;
  const auto consider = [&](ObjectId id) {
    const Object& object = inventory_[id];
    const bool is_near =
        object.position.level == at.level && distance(object.position.point, at.point) <= metres;
    if (object.works() && (is_near || metres == infinity)) found.push_back(id);
  };
  const auto consider_all_of = [&](KindId kind) {
    const auto& all = inventory_.of_kind(kind);
    for (auto next = all.lower_bound({at.point.x - metres, {0}});
         next != all.end() && next->first <= at.point.x + metres; ++next) {
      consider(next->second);
    }
  };
  if (what.empty()) {
    for (const KindId kind : inventory_.kinds.ids()) {
      consider_all_of(kind);
    }
  } else if (const ObjectId named = inventory_.find(what)) {
    consider(named);
  } else {
    std::ranges::for_each(kinds_for(what), consider_all_of);
  }
  std::ranges::sort(found);
  return found;
}

Value Repository::value_of(ObjectId object, std::string_view field) const {
  const auto index = index_of(inventory_.kind_of(object).fields, field);
  return index ? inventory_[object].values[*index] : Value();
}

void Repository::require_known(std::string_view word) const {
  if (inventory_.find(word) || promises_.kind_of(word) || !kinds_for(word).empty()) return;
  NearMatch match(word);
  for (const Kind& kind : inventory_.kinds) {
    match.consider(spaced(kind.name));
    std::ranges::for_each(kind.also, [&](const auto& other) { match.consider(other); });
    std::ranges::for_each(kind.offers, [&](const auto& offer) { match.consider(offer.first); });
  }
  for (const ObjectId id : inventory_.ids()) {
    if (!inventory_[id].is_removed) match.consider(inventory_[id].name);
  }
  throw InputError("no object has the name or kind \"{}\", or offers that{}", word, match.hint());
}

void Repository::check(const Wish& wish) const {
  require_known(wish.what);
  std::vector<KindId> kinds = kinds_for(wish.what);
  if (const ObjectId id = inventory_.find(wish.what)) kinds = {inventory_[id].kind};
  if (const KindId kind = promises_.kind_of(wish.what)) kinds = {kind};
  std::vector<std::string_view> names;
  for (const KindId id : kinds) {
    for (const Behaviour& behaviour : inventory_.kinds[id].behaviours) {
      if (can_be_chosen(behaviour, inventory_.kinds[id])) names.emplace_back(behaviour.name);
    }
  }
  if (names.empty()) {
    throw InputError("nobody can be sent to use \"{}\"{}", wish.what,
                     inventory_.kinds[kinds.front()].joins_floors
                         ? "; send them to another floor, and their route will take it"
                         : ", since it has no behaviour");
  }
  if (!wish.behaviour.empty() && std::ranges::count(names, fold(wish.behaviour), fold) == 0)
    refuse_name("behaviour", wish.behaviour, names);
}

const Behaviour* Repository::behaviour_for(ObjectId id, agentlib::Physique physique,
                                           std::string_view name) const {
  const Kind& kind = inventory_.kind_of(id);
  const Physiques& allowed = kind.usage.is_for;
  if (!kind.usage.is_open(inventory_.time_of_day()) ||
      (!allowed.empty() && std::ranges::count(allowed, physique) == 0))
    return nullptr;
  const Behaviour* behaviour = plans_.behaviour_for(id, physique, false, name);
  if (behaviour == nullptr) behaviour = plans_.behaviour_for(id, physique, true, name);
  return behaviour != nullptr && can_be_chosen(*behaviour, kind) ? behaviour : nullptr;
}

// An object suits a group if any member can use it. The other members wait.
float Repository::cost_of(ObjectId object, const Wish& wish, float metres) const {
  const auto users = std::ranges::count_if(wish.people, [&](agentlib::Physique physique) {
    return behaviour_for(object, physique, wish.behaviour) != nullptr;
  });
  if (users == 0) return infinity;
  const Kind& kind = inventory_.kind_of(object);
  float seconds = metres / walking_speed;
  if (kind.slots) {
    const auto slots = static_cast<float>(slot_count(inventory_[object], kind));
    if (slots == 0) return infinity;
    const float left_over = static_cast<float>(plans_.demand_for(object) + users) - slots;
    seconds += std::max(left_over, 0.0F) / slots * kind.usage.seconds;
  }
  // The added second makes quality count even when the walk and the wait are zero.
  const auto offer = kind.offers.find(fold(wish.what));
  return offer == kind.offers.end() ? seconds : (seconds + 1) / offer->second;
}

Position Repository::approach_of(ObjectId id, Position from) const {
  const Object& object = inventory_[id];
  const Kind& kind = inventory_.kind_of(id);

  const Position front{Stance(object, {}, is_behind(object, kind, from.point))
                           .to_city(kind.usage.approach.of(object.values))
                           .plan(),
                       object.position.level};
  return inventory_.atlas.has_standing_room(front) ? front : object.position;
}

std::vector<Repository::Prospect> Repository::shortlist(const Wish& wish) const {
  constexpr std::size_t most = 6;
  std::set<std::pair<float, ObjectId>> best;
  const Vec2 here = wish.from.point;
  // Returns false once the distance in x alone rules out this object and all beyond it.
  const auto consider = [&](const std::pair<float, ObjectId>& entry) {
    const float to_beat = best.size() < most ? infinity : best.rbegin()->first;
    if (std::abs(entry.first - here.x) / walking_speed > to_beat) return false;
    const float metres = distance(inventory_[entry.second].position.point, here);
    if (metres / walking_speed > to_beat) return true;
    if (const float cost = cost_of(entry.second, wish, metres); cost < infinity)
      best.emplace(cost, entry.second);
    if (best.size() > most) best.erase(std::prev(best.end()));
    return true;
  };
  if (const ObjectId named = inventory_.find(wish.what)) {
    consider({here.x, named});
  } else {
    for (const KindId kind : kinds_for(wish.what)) {
      const auto& all = inventory_.of_kind(kind);
      const auto middle = all.lower_bound({here.x, {0}});
      for (auto east = middle; east != all.end() && consider(*east);) {
        ++east;
      }
      for (auto west = middle; west != all.begin() && consider(*std::prev(west));) {
        --west;
      }
    }
  }
  if (best.empty()) throw InputError("there is no {} that can be used just now", wish.what);
  std::vector<Prospect> prospects;
  prospects.reserve(best.size());
  for (const auto& [cost, id] : best) {
    prospects.push_back({id, approach_of(id, wish.from)});
  }
  return prospects;
}

void Repository::use(ObjectId object, PersonId person, const std::string& behaviour,
                     std::optional<Tick> stay) {
  const agentlib::Person& who = inventory_.population.people()[person];
  if (inventory_[object].is_removed) throw InputError("it has been removed");
  if (!inventory_[object].works()) throw InputError("it is out of order");
  if (who.is_lent()) throw InputError("they are using something else");
  const Behaviour* chosen = behaviour_for(object, who.build.physique, behaviour);
  if (chosen == nullptr) throw InputError("it offers them nothing just now");
  plans_.lend(object, person, *chosen, false, stay);
}

Position Repository::aside_of(ObjectId id) const {
  const Object& object = inventory_[id];
  const Stance stance(object, {}, false);
  const Vector3 front = inventory_.kind_of(id).usage.approach.of(object.values);
  for (const Vector3 offset : {Vector3{1, -3}, {1, 3}, {0, -2.5F}, {0, 2.5F}, {2, 0}}) {
    const Position there{stance.to_city(front + offset).plan(), object.position.level};
    if (inventory_.atlas.has_standing_room(there) &&
        inventory_.atlas.walls(there.level).is_clear({stance.to_city(front).plan(), there.point}))
      return there;
  }
  return approach_of(id, {stance.to_city(front).plan()});
}

}  // namespace throng::smartobjects

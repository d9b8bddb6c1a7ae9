#include "smartobjects/repository/object_repository.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::smartobjects {
namespace {

constexpr float walking_speed = agentlib::model::mean_speed;

/// A lift cannot be chosen: its plan is only for people whose route leads through it.
bool can_be_chosen(const Behaviour& behaviour, const Kind& kind) {
  return !behaviour.is_on_the_way || !kind.joins_floors;
}

}  // namespace

void ObjectRepository::require_known(std::string_view word) const {
  if (store_.find(word) || pending_.kind_of(word) || !store_.kinds_for(word).empty()) return;
  NearMatch match(word);
  for (const Kind& kind : store_.kinds) {
    match.consider(underscores_to_spaces(kind.name));
    std::ranges::for_each(kind.synonyms, [&](const auto& other) { match.consider(other); });
    std::ranges::for_each(kind.offers, [&](const auto& offer) { match.consider(offer.first); });
  }
  for (const ObjectId id : store_.ids()) {
    if (!store_[id].is_removed) match.consider(store_[id].name);
  }
  throw InputError("no object has the name or kind \"{}\", or offers that{}", word, match.hint());
}

void ObjectRepository::check(const agentlib::ObjectRequest& request) const {
  require_known(request.what);
  std::vector<KindId> kinds = store_.kinds_for(request.what);
  if (const ObjectId id = store_.find(request.what)) kinds = {store_[id].kind};
  if (const KindId kind = pending_.kind_of(request.what)) kinds = {kind};
  std::vector<std::string_view> names;
  for (const KindId id : kinds) {
    for (const Behaviour& behaviour : store_.kinds[id].behaviours) {
      if (can_be_chosen(behaviour, store_.kinds[id])) names.emplace_back(behaviour.name);
    }
  }
  if (names.empty()) {
    throw InputError("nobody can be sent to use \"{}\"{}", request.what,
                     store_.kinds[kinds.front()].joins_floors
                         ? "; send them to another floor, and their route will take it"
                         : ", since it has no behaviour");
  }
  if (!request.behaviour.empty() && std::ranges::count(names, fold(request.behaviour), fold) == 0)
    throw_unknown_name("behaviour", request.behaviour, names);
}

const Behaviour* ObjectRepository::behaviour_for(ObjectId id, agentlib::Physique physique,
                                                 std::string_view name) const {
  const Kind& kind = store_.kind_of(id);
  const Physiques& allowed = kind.usage.allowed_physiques;
  if (!kind.usage.is_open(store_.time_of_day()) ||
      (!allowed.empty() && std::ranges::count(allowed, physique) == 0))
    return nullptr;
  const Behaviour* behaviour = store_.behaviour_for(id, physique, false, name);
  if (behaviour == nullptr) behaviour = store_.behaviour_for(id, physique, true, name);
  return behaviour != nullptr && can_be_chosen(*behaviour, kind) ? behaviour : nullptr;
}

// An object suits a group if any member can use it. The other members wait.
float ObjectRepository::cost_of(ObjectId object, const agentlib::ObjectRequest& request,
                                float metres) const {
  if (!store_.is_working(object)) return infinity;
  const auto users = std::ranges::count_if(request.people, [&](agentlib::Physique physique) {
    return behaviour_for(object, physique, request.behaviour) != nullptr;
  });
  if (users == 0) return infinity;
  const Kind& kind = store_.kind_of(object);
  float seconds = metres / walking_speed;
  if (kind.slots) {
    const auto slots = static_cast<float>(slot_count(store_[object], kind));
    if (slots == 0) return infinity;
    const float excess_demand =
        static_cast<float>(script_runner_.plans().demand_for(object) + users) - slots;
    seconds += std::max(excess_demand, 0.0F) / slots * kind.usage.seconds;
  }
  // The added second makes quality count even when the walk and the wait are zero.
  const auto offer = kind.offers.find(fold(request.what));
  return offer == kind.offers.end() ? seconds : (seconds + 1) / offer->second;
}

Position ObjectRepository::approach_of(ObjectId id, Position from) const {
  const Object& object = store_[id];
  const Kind& kind = store_.kind_of(id);
  const UserFrame frame(object, {}, is_behind(object, kind, from.point));
  const Vec2 point = frame.to_city(kind.usage.approach.evaluate(object.values)).xy();
  const Position front{point, object.position.level};
  return store_.atlas.has_standing_room(front) ? front : object.position;
}

std::vector<agentlib::ObjectCandidate> ObjectRepository::best_candidates(
    const agentlib::ObjectRequest& request) const {
  constexpr std::size_t max_candidates = 6;
  std::set<std::pair<float, ObjectId>> best;
  const Vec2 here = request.from.point;
  // Returns false once the distance in x alone rules out this object and all beyond it.
  const auto consider = [&](const std::pair<float, ObjectId>& entry) {
    const float to_beat = best.size() < max_candidates ? infinity : best.rbegin()->first;
    if (std::abs(entry.first - here.x) / walking_speed > to_beat) return false;
    const float metres = distance(store_[entry.second].position.point, here);
    if (metres / walking_speed > to_beat) return true;
    if (const float cost = cost_of(entry.second, request, metres); cost < infinity)
      best.emplace(cost, entry.second);
    if (best.size() > max_candidates) best.erase(std::prev(best.end()));
    return true;
  };
  if (const ObjectId named = store_.find(request.what)) {
    consider({here.x, named});
  } else {
    for (const KindId kind : store_.kinds_for(request.what)) {
      const auto& all = store_.of_kind(kind);
      const auto middle = all.lower_bound({here.x, {0}});
      for (auto east = middle; east != all.end() && consider(*east);) {
        ++east;
      }
      for (auto west = middle; west != all.begin() && consider(*std::prev(west));) {
        --west;
      }
    }
  }
  if (best.empty()) throw InputError("there is no {} that can be used just now", request.what);
  std::vector<agentlib::ObjectCandidate> candidates;
  candidates.reserve(best.size());
  for (const auto& [cost, id] : best) {
    candidates.push_back({id, approach_of(id, request.from)});
  }
  return candidates;
}

void ObjectRepository::use(ObjectId object, PersonId person, const std::string& behaviour,
                           std::optional<Tick> stay) {
  const agentlib::Person& who = store_.population.people()[person];
  if (!store_.is_present(object)) throw InputError("it has been removed");
  if (!store_[object].is_working()) throw InputError("it is out of order");
  if (who.is_on_task()) throw InputError("they are using something else");
  const Behaviour* chosen = behaviour_for(object, who.body_traits.physique, behaviour);
  if (chosen == nullptr) throw InputError("it offers them nothing just now");
  script_runner_.start_behaviour(object, person, *chosen, false, stay);
}

Position ObjectRepository::exit_position_of(ObjectId id) const {
  if (!store_.contains(id)) return {};
  const Object& object = store_[id];
  const UserFrame frame(object, {}, false);
  const Vector3 front = store_.kind_of(id).usage.approach.evaluate(object.values);
  for (const Vector3 offset : {Vector3{1, -3}, {1, 3}, {0, -2.5F}, {0, 2.5F}, {2, 0}}) {
    const Position there{frame.to_city(front + offset).xy(), object.position.level};
    if (store_.atlas.has_standing_room(there) &&
        store_.atlas.walls(there.level).is_clear({frame.to_city(front).xy(), there.point}))
      return there;
  }
  return approach_of(id, {frame.to_city(front).xy()});
}

}  // namespace throng::smartobjects

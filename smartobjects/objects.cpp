#include "smartobjects/objects.h"

#include "base/text.h"

namespace throng::smartobjects {
namespace {

/// A sensor looks this often, the doors taking turns.
constexpr Tick sensor_period = 3;

}  // namespace

Objects::Objects(const city::City& city, agentlib::Population& population)
    : city_(city), population_(population) {
  door_in_.resize(city.entrances.size());
  for (const EntranceId id : city.entrances.ids()) {
    if (!city.entrances[id].shop) continue;
    door_in_[id] = doors_.add({.entrance = id});
    add(fmt::format("door {} ({})", door_in_[id].value + 1,
                    city.places[city.entrances[id].shop].label()),
        "door", {city.entrances[id].doorstep});
    publish(doors_[door_in_[id]]);
  }
  for (const city::Prop& prop : city.props) {
    if (prop.role == city::Prop::Role::smart_object)
      add(prop.name.empty() ? prop.kind : prop.name, prop.kind, prop.position);
  }
}

void Objects::add(const std::string& name, const std::string& kind, Position stand) {
  const ObjectId id = names_.add(name);
  for (const std::string& word : std::set{fold(name), fold(kind)}) {
    called_[word].push_back({id, stand});
  }
}

Objects::Found Objects::nearest(std::string_view name_or_kind, Position from) const {
  const auto found = called_.find(fold(name_or_kind));
  if (found == called_.end()) {
    NearMatch match(name_or_kind);
    for (const auto& [word, objects] : called_) {
      match.consider(word);
    }
    throw InputError("no object has the name or kind \"{}\"{}", name_or_kind, match.hint());
  }
  const auto remoteness = [&](const Found& object) {
    return std::pair{object.position.level != from.level,
                     distance(object.position.point, from.point)};
  };
  return *std::min_element(
      found->second.begin(), found->second.end(),
      [&](const Found& a, const Found& b) { return remoteness(a) < remoteness(b); });
}

void Objects::publish(const AutomaticDoor& door) {
  std::set<EntranceId>& shut = population_.doorways().shut;
  if (door.lets_people_through()) {
    shut.erase(door.entrance);
  } else {
    shut.insert(door.entrance);
  }
}

std::vector<Objects::Use> Objects::advance(Tick tick) {
  const agentlib::Doorways& doorways = population_.doorways();
  std::vector<Use> uses = population_.uses();
  for (const Use& use : uses) {
    if (doors_.contains(use.object)) ++doors_[use.object].uses;
  }
  for (const auto& [entrance, person] : doorways.passed) {
    if (const ObjectId id = door_in_[entrance]) {
      ++doors_[id].uses;
      uses.push_back({id, person});
    }
  }
  std::set<EntranceId> wanted_from_inside;
  for (const auto& [entrance, person] : doorways.waiting_inside) {
    wanted_from_inside.insert(entrance);
  }

  const auto is_looking = [&](ObjectId id) { return (tick + id.value) % sensor_period == 0; };
  const auto sensor_of = [&](ObjectId id) {
    return agentlib::Circle{city_.entrances[doors_[id].entrance].doorstep,
                            AutomaticDoor::sensor_range};
  };
  const agentlib::People& people = population_.people();
  std::vector<agentlib::Circle> watched;
  for (const ObjectId id : doors_.ids()) {
    if (is_looking(id)) watched.push_back(sensor_of(id));
  }
  people.survey(watched);

  for (const ObjectId id : doors_.ids()) {
    AutomaticDoor& door = doors_[id];
    const bool sees_somebody =
        wanted_from_inside.contains(door.entrance) ||
        (is_looking(id) &&
         people.anybody_within(sensor_of(id), city_.sheets.at(ground_level).height));
    const bool let_people_through = door.lets_people_through();
    door.advance(sees_somebody);
    if (door.lets_people_through() != let_people_through) publish(door);
  }
  return uses;
}

void Objects::restore(ArchiveReader& archive) {
  archive.read(doors_);
  for (const AutomaticDoor& door : doors_) {
    publish(door);
  }
}

}  // namespace throng::smartobjects

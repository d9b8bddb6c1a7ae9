#include "smartobjects/runtime/object_store.h"

#include "agentlib/shards/agent_directory.h"
#include "base/place_names.h"
#include "base/stored_layout.h"
#include "proto/message.h"
#include "proto/run.pb.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::smartobjects {
namespace {

constexpr Section kind_revision_section{"kind revision"};
constexpr Section kind_layout_section{.name = "layout of objects", .is_hashed = false};
constexpr Section objects_section{"objects"};

std::array<std::string, 2> name_keys(const std::string& name) {
  return {fold(name), fold(name.substr(0, name.find(" (")))};
}

std::string layout_of(const Table<KindId, Kind>& kinds) {
  std::string layout;
  for (const Kind& kind : kinds) {
    layout +=
        kind.name + ": " + names_in(kind.fields, kind.parts, kind.commands, kind.ports, kind.rules);
  }
  return layout;
}

void validate_object(const Object& object, const Kind& kind) {
  THRONG_ASSERT(is_in_range(object.position.point) && !object.floors.empty());
  THRONG_ASSERT(
      std::ranges::equal(kind.fields, object.values, [](const Field& field, const Value& value) {
        return field.role != Field::Role::setting || field.initial.type_name() == value.type_name();
      }));
  for (const auto& [channel, animation] : object.animations) {
    const bool is_command = channel.kind == Channel::Kind::command;
    THRONG_ASSERT(channel.index == Channel::whole_object ||
                  channel.index < (is_command ? kind.commands.size() : kind.parts.size()));
  }
  const auto [rule, action, at] = object.sound;
  THRONG_ASSERT(at == never ||
                (rule < kind.rules.size() && action < kind.rules[rule].actions.size()));
}

}  // namespace

ObjectStore::ObjectStore(const proto::RunSpec& spec, const city::Atlas& city_atlas,
                         agentlib::PhaseAccess& people)
    : run(spec),
      atlas(city_atlas),
      population(people.view),
      commands(people.commands),
      mailboxes(people.mailboxes) {
  read_kinds();
  doors_.resize(atlas.city().entrances.size());
}

void ObjectStore::read_kinds() {
  kinds = {};
  kinds_by_word_.clear();
  for (Kind& kind : load_kinds(files())) {
    std::set<std::string> words{fold(kind.name)};
    std::ranges::for_each(kind.synonyms, [&](const auto& other) { words.insert(fold(other)); });
    std::ranges::for_each(kind.offers, [&](const auto& offer) { words.insert(offer.first); });
    const KindId id = kinds.add(std::move(kind));
    std::ranges::for_each(words, [&](const auto& word) { kinds_by_word_[word].push_back(id); });
  }
  by_kind_.resize(kinds.size());
}

void ObjectStore::reload_kinds(proto::RunSpec files) {
  revision_ = std::make_shared<const proto::RunSpec>(std::move(files));
  read_kinds();
  ++layout_version;
}

Tick ObjectStore::time_of_day() const {
  return (run.start() + now() % ticks_per_day) % ticks_per_day;
}

const std::string& ObjectStore::name_of(ObjectId id) const {
  static const std::string unknown = "a removed object";
  return contains(id) ? objects_[id].name : unknown;
}

const std::string& ObjectStore::kind_name_of(ObjectId id) const {
  static const std::string unknown;
  return contains(id) ? kind_of(id).name : unknown;
}

script::Account ObjectStore::account_of(ObjectId id) {
  Object& object = objects_[id];
  return {object.copy_size > 0 ? nullptr : &object.allowances,
          shared_by_kind_[object.kind].allowances, now()};
}

// Without this limit, a flood of messages would use up the instructions of its receiver.
bool ObjectStore::try_admit_message(ObjectId id) {
  constexpr script::TokenBucket::Rate rate{.burst = 10'000, .per_tick = 2000};
  return objects_[id].incoming_messages.try_take(1, rate, now());
}

void ObjectStore::require_room_for(std::size_t count) const {
  if (!has_room_for(count)) throw InputError("a run can have at most {} objects", max_objects);
}

void ObjectStore::admit_copy(Object& copy) {
  // An object without values, with its share of all indexes.
  constexpr std::size_t empty_size = 4 << 10;
  constexpr std::size_t max_size_of_copies = 64 << 20;
  // Copies that remove themselves stay within any size, but log events for ever.
  constexpr script::TokenBucket::Rate rate{.burst = 20'000, .per_tick = 50};
  std::size_t size = empty_size + copy.wires.size() * sizeof(Wire);
  for (const Value& value : copy.values) {
    // A table takes up to three times its `byte_size`.
    size += 3 * value.byte_size();
  }
  if (size_of_copies_[copy.kind] + size > max_size_of_copies)
    throw InputError("the copies of one kind can take at most {} MiB", max_size_of_copies >> 20);
  if (!shared_by_kind_[copy.kind].copies.try_take(1, rate, now()))
    throw InputError("its kind has been copied more often than its allowance");
  copy.copy_size = static_cast<std::uint32_t>(size);
}

ObjectId ObjectStore::add(Object object, std::string_view name_suffix) {
  require_room_for(1);
  if (object.name.empty() || find(object.name)) {
    const std::string word = !object.name.empty() ? object.name
                             : object.entrance    ? "door"
                                                  : underscores_to_spaces(kinds[object.kind].name);
    do {
      object.name = fmt::format("{} {}", word, ++name_counters_[word]);
    } while (find(object.name));
    if (!name_suffix.empty()) object.name += fmt::format(" ({})", name_suffix);
  }
  object.z = atlas.height_at(object.position);
  object.home = Vector3::at_height(object.position.point, object.z);
  object.home_heading = object.heading;
  size_of_copies_[object.kind] += object.copy_size;
  const ObjectId id = objects_.add(std::move(object));
  add_to_indexes(id);
  edit(id);
  ++layout_version;
  return id;
}

void ObjectStore::add_to_indexes(ObjectId id) {
  const Object& object = objects_[id];
  for (const std::string& name_key : name_keys(object.name)) {
    by_name_[name_key].insert(id);
  }
  by_kind_[object.kind].emplace(object.position.point.x, id);
  if (object.entrance) doors_[object.entrance] = id;
}

void ObjectStore::remove(ObjectId id) {
  Object& object = edit(id);
  object.is_removed = true;
  object.removed_at = now();
  removed_.insert(id);
  for (const std::string& name_key : name_keys(object.name)) {
    by_name_[name_key].erase(id);
    if (by_name_[name_key].empty()) by_name_.erase(name_key);
  }
  by_kind_[object.kind].erase({object.position.point.x, id});
  if (object.entrance) doors_[object.entrance] = {};
  ++layout_version;
}

void ObjectStore::erase(const std::set<ObjectId>& freed) {
  bool may_have_wires = false;
  for (const ObjectId id : freed) {
    may_have_wires = may_have_wires || !kind_of(id).ports.empty();
    const Object object = objects_.take(id);
    size_of_copies_[object.kind] -= object.copy_size;
    removed_.erase(id);
    changed_.erase(id);
  }
  if (!may_have_wires) return;
  for (const ObjectId id : ids()) {
    std::erase_if(objects_[id].wires, [&](const Wire& wire) { return !contains(wire.receiver); });
  }
}

void ObjectStore::relocate(ObjectId id, Vector3 to) {
  Object& object = edit(id);
  by_kind_[object.kind].erase({object.position.point.x, id});
  object.position.point = to.xy();
  object.z = to.z;
  by_kind_[object.kind].emplace(to.x, id);
}

KindId ObjectStore::kind_named(std::string_view name) const {
  NearMatch match(name);
  for (const KindId id : kinds.ids()) {
    if (fold(kinds[id].name) == fold(name)) return id;
    match.consider(kinds[id].name);
  }
  throw InputError("there is no kind of object named \"{}\"{}", name, match.hint());
}

ObjectId ObjectStore::find(std::string_view name) const {
  const auto found = by_name_.find(fold(name));
  return found == by_name_.end() ? ObjectId() : *found->second.begin();
}

ObjectId ObjectStore::object_named(std::string_view name) const {
  if (const ObjectId id = find(unquoted(name))) return id;
  NearMatch match(name);
  for (const auto& [name_key, named_ids] : by_name_) {
    const ObjectId id = *named_ids.begin();
    match.consider(objects_[id].name.substr(0, objects_[id].name.find(" (")));
  }
  throw InputError("there is no object named \"{}\"{}", name, match.hint());
}

const Behaviour* ObjectStore::behaviour_for(ObjectId id, std::optional<agentlib::Physique> physique,
                                            bool is_passing, std::string_view name) const {
  if (!objects_[id].is_working()) return nullptr;
  for (const Behaviour& behaviour : kind_of(id).behaviours) {
    const bool suits = !physique || behaviour.allowed_physiques.empty() ||
                       std::ranges::count(behaviour.allowed_physiques, *physique) > 0;
    if (suits && behaviour.is_on_the_way == is_passing &&
        behaviour.when.holds(objects_[id].values) &&
        (name.empty() || fold(name) == fold(behaviour.name)))
      return &behaviour;
  }
  return nullptr;
}

Value ObjectStore::describe(PersonId person, ObjectId id) const {
  const Vec2 local =
      UserFrame(objects_[id], {}, false).to_local(population.start_position_of(person).point);
  const auto physique = static_cast<std::size_t>(population.people()[person].body_traits.physique);
  Value description = Value::table();
  description.set("id", person.value);
  description.set("physique", agentlib::physiques.at(physique).name);
  description.set("x", local.x);
  description.set("y", local.y);
  return description;
}

bool ObjectStore::is_closed(ObjectId id) const {
  return atlas.overlay().has(city::CityEdit::Kind::closure, objects_[id].position);
}

bool ObjectStore::is_inside(PersonId person, ObjectId building) const {
  const Position at = population.position_of(person);
  return population.people()[person].presence == agentlib::Presence::outdoors &&
         at.level == objects_[building].position.level &&
         outline_of(objects_[building], kind_of(building)).contains(at.point);
}

std::size_t ObjectStore::count_staff(ObjectId building) const {
  const auto staff = population.inhabitants_by_building().find(building);
  if (staff == population.inhabitants_by_building().end()) return 0;
  return std::ranges::count_if(staff->second, [&](PersonId id) { return is_inside(id, building); });
}

std::vector<KindId> ObjectStore::kinds_for(std::string_view word) const {
  const auto found = kinds_by_word_.find(fold(word));
  return found == kinds_by_word_.end() ? std::vector<KindId>() : found->second;
}

std::vector<ObjectId> ObjectStore::within(const std::string& what, Position at,
                                          float metres) const {
  std::vector<ObjectId> found;
  const auto consider = [&](ObjectId id) {
    const Object& object = objects_[id];
    const bool is_near =
        object.position.level == at.level && distance(object.position.point, at.point) <= metres;
    if (object.is_working() && (is_near || metres == infinity)) found.push_back(id);
  };
  const auto consider_all_of = [&](KindId kind) {
    const auto& all = of_kind(kind);
    for (auto next = all.lower_bound({at.point.x - metres, {0}});
         next != all.end() && next->first <= at.point.x + metres; ++next) {
      consider(next->second);
    }
  };
  if (what.empty()) {
    for (const KindId kind : kinds.ids()) {
      consider_all_of(kind);
    }
  } else if (const ObjectId named = find(what)) {
    consider(named);
  } else {
    std::ranges::for_each(kinds_for(what), consider_all_of);
  }
  std::ranges::sort(found);
  return found;
}

Value ObjectStore::value_of(ObjectId id, std::string_view field) const {
  if (!contains(id)) return {};
  const auto index = index_of(kind_of(id).fields, field);
  return index ? objects_[id].values[*index] : Value();
}

Tick ObjectStore::animate(ObjectId id, Channel channel, Vector3 to, Tick ticks, Ease ease) {
  Object& object = edit(id);
  const Animation animation{channel_value(object, kind_of(id), channel, now()), to, now(), ticks,
                            ease};
  if (channel.floor == Channel::every_floor) {
    std::erase_if(object.animations, [&](const auto& entry) {
      return entry.first.kind == channel.kind && entry.first.index == channel.index;
    });
  }
  object.animations[channel] = animation;
  return animation.end();
}

Tick ObjectStore::command(ObjectId id, std::uint32_t command, float to, Level floor) {
  const Kind& kind = kind_of(id);
  const Channel channel{Channel::Kind::command, command, floor};
  float seconds = 0;
  for (const Command::Move& move : kind.commands[command].moves) {
    seconds = std::max(seconds, kind.actions[move.action].seconds);
  }
  const float fraction = std::abs(to - channel_value(objects_[id], kind, channel, now()).x);
  const auto ticks = static_cast<Tick>(std::ceil(fraction * seconds * ticks_per_second - 0.01F));
  animate(id, channel, {to}, ticks);
  return ticks;
}

void ObjectStore::say(ObjectId id, const std::string& text, Tick ticks) {
  edit(id).speech = script::truncate_speech(text);
  edit(id).speaks_until = now() + ticks;
}

void ObjectStore::report(std::string_view type, std::string who, std::string_view what,
                         std::string_view why) {
  outbox.events.push_back(
      {to_valid_utf8(type), std::move(who), to_valid_utf8(what), to_valid_utf8(why)});
}

void ObjectStore::report_dropped(ObjectId id, const Value& message, std::string_view why) {
  const std::string text = message.to_string();
  if (account_of(id).try_charge_event(text.size() + why.size()))
    report("dropped", objects_[id].name, text, why);
}

void ObjectStore::count_use(ObjectId id, PersonId person) {
  ++edit(id).uses;
  report("used", agentlib::name_of(person), objects_[id].name);
}

void ObjectStore::put_out_of_order(ObjectId id, const std::string& why) {
  edit(id).fault = to_valid_utf8(why.substr(why.rfind('/', why.find(": ")) + 1));
  report("error", objects_[id].name, "", why);
}

void ObjectStore::validate() const {
  objects_.validate();
  for (const ObjectId id : ids()) {
    const Object& object = objects_[id];
    validate_object(object, kind_of(id));
    THRONG_ASSERT(object.is_removed !=
                  of_kind(object.kind).contains({object.position.point.x, id}));
    THRONG_ASSERT(!object.entrance || object.is_removed != (door_in(object.entrance) == id));
    for (const auto& [port, receiver, receiver_port] : object.wires) {
      THRONG_ASSERT(port < kind_of(id).ports.size() &&
                    receiver_port < kind_of(receiver).ports.size());
    }
  }
}

void ObjectStore::save(StateWriter& state) const {
  state.write(kind_revision_section, revision_ ? revision_->SerializeAsString() : "");
  state.write(kind_layout_section, layout_of(kinds));
  state.write(objects_section, *this);
}

void ObjectStore::restore(StateReader& state) {
  if (const auto revision = state.read<std::string>(kind_revision_section); !revision.empty())
    reload_kinds(proto::parse<proto::RunSpec>(revision));
  require_layout(state, kind_layout_section, layout_of(kinds));
  state.read(objects_section, *this);
  // The objects' zones are published before the simulation as a whole is validated.
  try {
    objects_.validate();
    for (const ObjectId id : ids()) {
      size_of_copies_[objects_[id].kind] += objects_[id].copy_size;
      if (objects_[id].is_removed) {
        removed_.insert(id);
      } else {
        add_to_indexes(id);
      }
    }
    validate();
  } catch (const AssertionFailure&) {
    throw InputError("a stored object does not fit its kind or its city");
  }
}

}  // namespace throng::smartobjects

#include "smartobjects/inventory.h"

#include "base/place_names.h"
#include "proto/message.h"
#include "proto/run.pb.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::smartobjects {
namespace {

std::array<std::string, 2> spellings_of(const std::string& name) {
  return {fold(name), fold(name.substr(0, name.find(" (")))};
}

}  // namespace

Inventory::Inventory(const proto::RunSpec& spec, const city::Atlas& city_atlas,
                     agentlib::Population& people)
    : run(spec), atlas(city_atlas), population(people) {
  read_kinds();
  doors_.resize(atlas.city().entrances.size());
}

void Inventory::read_kinds() {
  kinds = {};
  for (Kind& kind : kinds_in(files())) {
    kinds.add(std::move(kind));
  }
  by_kind_.resize(kinds.size());
}

void Inventory::take_files(proto::RunSpec files) {
  revision_ = std::make_shared<const proto::RunSpec>(std::move(files));
  read_kinds();
  ++layout_version;
}

Tick Inventory::time_of_day() const {
  return (run.start() + now() % ticks_per_day) % ticks_per_day;
}

ObjectId Inventory::add(Object object, std::string_view whereabouts) {
  if (is_full()) throw InputError("a run can have at most {} objects", most_objects);
  if (object.name.empty() || find(object.name)) {
    const std::string word = !object.name.empty() ? object.name
                             : object.entrance    ? "door"
                                                  : spaced(kinds[object.kind].name);
    do {
      object.name = fmt::format("{} {}", word, ++named_after_[word]);
    } while (find(object.name));
    if (!whereabouts.empty()) object.name += fmt::format(" ({})", whereabouts);
  }
  object.z = atlas.height_at(object.position);
  object.home = Vector3::above(object.position.point, object.z);
  object.home_heading = object.heading;
  const ObjectId id = objects_.add(std::move(object));
  file(id);
  edit(id);
  ++layout_version;
  return id;
}

void Inventory::file(ObjectId id) {
  const Object& object = objects_[id];
  for (const std::string& spelling : spellings_of(object.name)) {
    by_name_[spelling].insert(id);
  }
  by_kind_[object.kind].emplace(object.position.point.x, id);
  if (object.entrance) doors_[object.entrance] = id;
}

void Inventory::remove(ObjectId id) {
  Object& object = edit(id);
  object.is_removed = true;
  for (const std::string& spelling : spellings_of(object.name)) {
    by_name_[spelling].erase(id);
    if (by_name_[spelling].empty()) by_name_.erase(spelling);
  }
  by_kind_[object.kind].erase({object.position.point.x, id});
  if (object.entrance) doors_[object.entrance] = {};
  ++layout_version;
}

void Inventory::relocate(ObjectId id, Vector3 to) {
  Object& object = edit(id);
  by_kind_[object.kind].erase({object.position.point.x, id});
  object.position.point = to.plan();
  object.z = to.z;
  by_kind_[object.kind].emplace(to.x, id);
}

KindId Inventory::kind_named(std::string_view name) const {
  NearMatch match(name);
  for (const KindId id : kinds.ids()) {
    if (fold(kinds[id].name) == fold(name)) return id;
    match.consider(kinds[id].name);
  }
  throw InputError("there is no kind of object named \"{}\"{}", name, match.hint());
}

ObjectId Inventory::find(std::string_view name) const {
  const auto found = by_name_.find(fold(name));
  return found == by_name_.end() ? ObjectId() : *found->second.begin();
}

ObjectId Inventory::object_named(std::string_view name) const {
  if (const ObjectId id = find(unquoted(name))) return id;
  NearMatch match(name);
  for (const auto& [spelling, bearers] : by_name_) {
    const ObjectId id = *bearers.begin();
    match.consider(objects_[id].name.substr(0, objects_[id].name.find(" (")));
  }
  throw InputError("there is no object named \"{}\"{}", name, match.hint());
}

Tick Inventory::animate(ObjectId id, Channel channel, Vector3 to, Tick ticks, Ease ease) {
  Object& object = edit(id);
  const Motion motion{value_of(object, kind_of(id), channel, now()), to, now(), ticks, ease};
  if (channel.floor == Channel::every_floor) {
    std::erase_if(object.motions, [&](const auto& entry) {
      return entry.first.kind == channel.kind && entry.first.index == channel.index;
    });
  }
  object.motions[channel] = motion;
  return motion.end();
}

Tick Inventory::command(ObjectId id, std::uint32_t command, float to, Level floor) {
  const Kind& kind = kind_of(id);
  const Channel channel{Channel::Kind::command, command, floor};
  float seconds = 0;
  for (const Command::Move& move : kind.commands[command].moves) {
    seconds = std::max(seconds, kind.actions[move.action].seconds);
  }
  const float share = std::abs(to - value_of(objects_[id], kind, channel, now()).x);
  const auto ticks = static_cast<Tick>(std::ceil(share * seconds * ticks_per_second - 0.01F));
  animate(id, channel, {to}, ticks);
  return ticks;
}

void Inventory::say(ObjectId id, const std::string& text, Tick ticks) {
  edit(id).speech = script::shortened(text);
  edit(id).speaks_until = now() + ticks;
}

void Inventory::report(std::string_view type, std::string who, std::string_view what,
                       std::string_view why) {
  outbox.events.push_back(
      {to_valid_utf8(type), std::move(who), to_valid_utf8(what), to_valid_utf8(why)});
}

void Inventory::count_use(ObjectId id, PersonId person) {
  ++edit(id).uses;
  report("used", agentlib::name_of(person), objects_[id].name);
}

void Inventory::put_out_of_order(ObjectId id, const std::string& why) {
  edit(id).fault = to_valid_utf8(why.substr(why.rfind('/', why.find(": ")) + 1));
  report("error", objects_[id].name, "", why);
}

void Inventory::save(ArchiveWriter& archive) const {
  archive.write(revision_ ? revision_->SerializeAsString() : "");
  archive.write(std::tie(objects_, named_after_));
}

void Inventory::restore(ArchiveReader& archive) {
  if (const auto revision = archive.next<std::string>(); !revision.empty())
    take_files(proto::parse<proto::RunSpec>(revision));
  auto state = std::tie(objects_, named_after_);
  archive.read(state);
  for (const ObjectId id : ids()) {
    const Object& object = objects_[id];
    if (!kinds.contains(object.kind) || object.values.size() != kind_of(id).fields.size() ||
        (object.entrance && !doors_.contains(object.entrance)) || object.floors.empty() ||
        !is_in_range(object.position.point))
      throw InputError("a stored object does not fit its kind or its city");
    if (!object.is_removed) file(id);
  }
}

}  // namespace throng::smartobjects

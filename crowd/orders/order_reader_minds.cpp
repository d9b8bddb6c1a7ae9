// OrderReader: the parts of an order that concern minds.

#include "base/name_lookup.h"
#include "crowd/orders/order_reader.h"

namespace throng::crowd {
namespace {

void require_attribute_among(std::span<const mind::Blueprint* const> blueprints,
                             const mind::Adjustment& adjustment, const mind::Library& library) {
  const auto has_it = [&](const mind::Blueprint* blueprint) {
    return blueprint->attribute_at[adjustment.attribute] != mind::no_index;
  };
  if (std::ranges::none_of(blueprints, has_it)) {
    throw InputError("a {}'s mind has no attribute {}",
                     underscores_to_spaces(blueprints.front()->name),
                     library.attributes()[adjustment.attribute].name);
  }
}

}  // namespace

mind::Adjustment OrderReader::adjustment(const proto::Adjustment& wire) const {
  using Aspect = mind::Adjustment::Aspect;
  constexpr float max_magnitude = 1e6;
  constexpr std::array setting_names{"plan",      "flock",      "avoid", "speed", "profile",
                                     "formation", "on_arrival", "stay",  "mind",  "think_every"};
  const std::span<const mind::AttributeKind> known = context_.minds.library().attributes();
  // The grammar reads any unknown setting as an attribute, so check for a misspelt setting.
  if (const std::string hint = did_you_mean(wire.attribute(), setting_names);
      !hint.empty() && !find_attribute(known, wire.attribute()))
    throw InputError("there is no setting or attribute named \"{}\"{}", wire.attribute(), hint);
  if (!proto::Adjustment::Aspect_IsValid(wire.aspect()))
    throw InputError("an attribute has no aspect {}", static_cast<int>(wire.aspect()));
  const mind::Adjustment read{require_attribute(known, wire.attribute()),
                              static_cast<Aspect>(wire.aspect()), wire.number(),
                              wire.is_relative()};
  const mind::AttributeKind& kind = known[read.attribute];
  const auto [low, high] = read.is_relative ? std::pair{-max_magnitude, max_magnitude}
                           : read.aspect <= Aspect::optimum ? std::pair{kind.least, kind.most}
                                                            : std::pair{0.0F, max_magnitude};
  if (!(read.number >= low && read.number <= high))
    throw InputError("that must be from {:g} to {:g} for {}, not {:g}", low, high, kind.name,
                     read.number);
  return read;
}

agentlib::Appointment OrderReader::appointment(const proto::Schedule::Appointment& wire) const {
  agentlib::Appointment read{.at = wire.at(),
                             .spread = wire.spread(),
                             .probability = wire.has_share() ? wire.share() : 1,
                             .places = {wire.go().begin(), wire.go().end()},
                             .object = wire.use(),
                             .duration = wire.has_lasts() ? wire.lasts() : never,
                             .is_together = wire.together(),
                             .sleeps = wire.sleep()};
  if (read.at >= ticks_per_day || read.spread > ticks_per_day / 2 || wire.lasts() > ticks_per_day ||
      !(read.probability >= 0 && read.probability <= 1) ||
      read.places.empty() == read.object.empty())
    throw InputError(
        "an appointment needs either go or use, times within a day, and a share up to 1");
  const std::vector<std::string_view> poses(agentlib::pose_names.begin(),
                                            agentlib::pose_names.begin() + 4);
  const auto pose =
      std::ranges::find(poses, wire.pose().empty() ? poses.front() : fold(wire.pose()));
  if (pose == poses.end()) throw_unknown_name("pose", wire.pose(), poses);
  read.pose = static_cast<agentlib::Pose>(pose - poses.begin());
  for (const std::string& name : read.places) {
    if (fold(name) != "home" && fold(name) != "work" && fold(name) != "school") place(name);
  }
  if (!read.object.empty() && !skips_name_checks_) context_.object_queries.check({read.object});
  return read;
}

void OrderReader::read_mind_settings(const proto::Settings& wire,
                                     BehaviourSettings& settings) const {
  constexpr int max_appointments = 100;
  if (wire.has_mind()) {
    settings.mind = fold(wire.mind()) == "none"
                        ? mind::BlueprintId()
                        : context_.minds.library().blueprint_named(wire.mind());
  }
  if (wire.has_think_every()) settings.think_every = wire.think_every();
  if (settings.think_every == 0U || wire.think_every() > ticks_per_day)
    throw InputError("think_every must be from 0.1 s to a day");
  if (wire.schedule().appointments_size() > max_appointments)
    throw InputError("a schedule can have at most {} entries", max_appointments);
  if (wire.has_schedule()) settings.schedule.emplace();
  for (const proto::Schedule::Appointment& entry : wire.schedule().appointments()) {
    settings.schedule->push_back(appointment(entry));
  }
  for (const proto::Adjustment& change : wire.attributes()) {
    if (change.is_relative()) throw InputError("a setting gives an attribute its very number");
    settings.attributes.push_back(adjustment(change));
  }
}

std::vector<const mind::Blueprint*> OrderReader::blueprints_of(const Subject& subject,
                                                               const std::string* given) const {
  const mind::Library& library = context_.minds.library();
  std::vector<const mind::Blueprint*> found;
  if (given != nullptr && fold(*given) != "none")
    found.push_back(&library.blueprints()[library.blueprint_named(*given)]);
  for (const PersonId person :
       given == nullptr ? context_.roster.people_of(subject) : std::vector<PersonId>()) {
    const mind::Mind* mind = context_.minds.find(person);
    if (mind != nullptr && std::ranges::count(found, &context_.minds.blueprint_of(*mind)) == 0)
      found.push_back(&context_.minds.blueprint_of(*mind));
  }
  if (found.empty())
    throw InputError("none of them has a mind; give them one first, by its blueprint's name");
  return found;
}

void OrderReader::check_minds(const Subject& subject, const proto::Settings& wire) const {
  if (wire.attributes().empty() && (!wire.has_think_every() || wire.has_schedule())) return;
  const auto blueprints = blueprints_of(subject, wire.has_mind() ? &wire.mind() : nullptr);
  for (const proto::Adjustment& change : wire.attributes()) {
    require_attribute_among(blueprints, adjustment(change), context_.minds.library());
  }
}

void OrderReader::check_mind_order(const proto::Order& order) const {
  if (order.has_adjust()) adjustment(order.adjust());
  if (order.has_tell() && (trim(order.tell().name()).empty() || order.tell().value().has_table() ||
                           !std::isfinite(order.tell().value().number())))
    throw InputError(
        "a message needs a name, and its value must be a number, a text, true or false");
  if (are_minds_promised_ || is_promised(order.who().group())) return;
  if (order.has_set()) return check_minds(subject(order.who()), order.set());
  const auto blueprints = blueprints_of(subject(order.who()), nullptr);
  if (order.has_adjust())
    require_attribute_among(blueprints, adjustment(order.adjust()), context_.minds.library());
}

}  // namespace throng::crowd

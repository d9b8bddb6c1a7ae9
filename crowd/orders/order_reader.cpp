#include "crowd/orders/order_reader.h"

#include <ranges>

#include "base/name_lookup.h"
#include "base/text.h"
#include "proto/limits.h"

namespace throng::crowd {
namespace {

namespace model = agentlib::model;
using proto::Order;
using proto::Who;

/// Also rejects NaN.
float checked_range(float value, float low, float high, std::string_view what) {
  if (!(value >= low && value <= high))
    throw InputError("{} must be from {:g} to {:g}, not {:g}", what, low, high, value);
  return value;
}

template <class Enum>
Enum checked_enum(int wire, bool is_valid) {
  if (!is_valid) throw InputError("the order has the unknown kind {}", wire);
  return static_cast<Enum>(wire);
}

}  // namespace

Tick checked_duration(std::uint32_t ticks) {
  if (ticks > proto::max_wait_ticks) throw InputError("a time in an order can be at most a year");
  return ticks;
}

bool OrderReader::is_promised(const std::string& name) const {
  return std::ranges::any_of(options.promised,
                             [&](const std::string& other) { return fold(other) == fold(name); });
}

GroupId OrderReader::group(const std::string& name) const {
  const GroupId id = context.roster.find_group(name);
  if (!id && is_promised(name)) return {};
  if (id && !context.roster.groups()[id].members.empty()) return id;
  if (!context.roster.is_taken(name))
    throw InputError("there is no group named {}{}", name, context.roster.hint_for_group(name));
  throw InputError("group {} has nobody left",
                   id ? context.roster.name_of(id) : context.roster.former_name(name));
}

Subject OrderReader::subject(const Who& who) const {
  const Roster& roster = context.roster;
  switch (who.who_case()) {
    case Who::kGroup: return {.group = group(who.group())};
    case Who::kName:
      if (!roster.is_taken(who.name()) && roster.find_crowd(who.name()))
        return {roster.find_crowd(who.name())};
      return {.group = group(who.name())};
    case Who::kCrowd: {
      if (const CrowdId id = roster.find_crowd(who.crowd())) return {id};
      NearMatch match(who.crowd());
      for (const Crowd& crowd : roster.crowds()) {
        match.consider(crowd.name);
      }
      throw InputError("there is no crowd named {}{}", who.crowd(), match.hint());
    }
    case Who::kPerson: {
      const PersonId id{who.person()};
      if (!context.population.people().contains(id))
        throw InputError("there is no person {}", id.value);
      if (context.person(id).presence == agentlib::Presence::gone)
        throw InputError("person {} has left", id.value);
      return {.group = context.person(id).group, .person = id};
    }
    case Who::kGroupId: {
      const GroupId id{who.group_id()};
      if (!roster.groups().contains(id) || roster.groups()[id].members.empty())
        throw InputError("nobody is in the group with the id {}", id.value);
      return {.group = id};
    }
    case Who::kEverybody: return {};
    case Who::WHO_NOT_SET: break;
  }
  throw InputError("the order does not say whom it is for");
}

PlaceId OrderReader::place(const std::string& name) const {
  if (name.empty()) return {};
  const std::span<const PlaceId> found = context.atlas.place_names().find(name);
  if (found.empty()) throw InputError("{}", context.atlas.place_names().explain_not_found(name));
  return found.front();
}

Position OrderReader::position(const proto::Spot& wire) const {
  const city::City& city = context.atlas.city();
  if (wire.has_point())
    return city.position_at(wire.point().x(), wire.point().y(), wire.point().level());
  if (wire.place().empty()) throw InputError("a spot needs a place or coordinates");
  return city.places[place(wire.place())].position;
}

std::optional<Position> OrderReader::point(const Order::Intake& intake) const {
  if (!intake.has_point()) return std::nullopt;
  const proto::Spot::Coordinates& wire = intake.point();
  const Position at = context.atlas.city().position_at(wire.x(), wire.y(), wire.level());
  if (!context.atlas.has_standing_room(at))
    throw InputError("there is no room to stand at {:g}, {:g}", wire.x(), wire.y());
  return at;
}

std::optional<agentlib::Physique> OrderReader::physique(const Order::Intake& intake) {
  if (intake.physique().empty()) return std::nullopt;
  const auto* found = std::ranges::find(agentlib::physiques, fold(intake.physique()),
                                        &agentlib::PhysiqueTraits::name);
  if (found == agentlib::physiques.end())
    throw InputError("there is no physique \"{}\"", intake.physique());
  return static_cast<agentlib::Physique>(found - agentlib::physiques.begin());
}

agentlib::Formation OrderReader::formation(const proto::Formation& wire) const {
  using Kind = agentlib::Formation::Kind;
  agentlib::Formation read{
      checked_enum<Kind>(wire.kind(), proto::Formation::Kind_IsValid(wire.kind()))};
  if (wire.has_spacing()) read.spacing = checked_range(wire.spacing(), 0.6F, 10, "the spacing");
  if (wire.has_facing()) {
    // Nobody has to walk to what they face, so a stage behind a barrier will do.
    const auto& places = context.atlas.city().places;
    const std::string name = fold(unquoted(wire.facing().place()));
    const bool is_unreachable =
        !name.empty() && context.atlas.place_names().find(wire.facing().place()).empty();
    const auto named =
        is_unreachable ? std::ranges::find(places, name,
                                           [](const city::Place& each) { return fold(each.name); })
                       : places.end();
    read.focus = named != places.end() ? named->position.point : position(wire.facing()).point;
  }
  if (read.kind == Kind::face && !read.focus)
    throw InputError("the formation \"face\" needs something to be facing");
  return read;
}

Action OrderReader::action(const proto::Action& wire) const {
  Action read{checked_enum<Action::Kind>(wire.kind(), proto::Action::Kind_IsValid(wire.kind()))};
  if (read.kind == Action::Kind::use) {
    read.name = unquoted(wire.name());
    read.behaviour = wire.behaviour();
    if (!options.skips_name_checks) context.usable_objects.check({read.name, read.behaviour});
  } else if (read.kind == Action::Kind::play) {
    const agentlib::Clips& clips = context.population.clips();
    NearMatch match(wire.name());
    for (const agentlib::ClipId id : clips.ids()) {
      if (fold(clips[id].name) == fold(unquoted(wire.name())))
        return {read.kind, clips[id].name, id};
      match.consider(clips[id].name);
    }
    throw InputError("the scenario has no clip named \"{}\"{}", unquoted(wire.name()),
                     match.hint());
  }
  return read;
}

Goal OrderReader::goal(const proto::Goal& wire) const {
  Goal read{.place = wire.at().place()};
  place(read.place);
  if (wire.at().has_point()) {
    read.point = position(wire.at());
    if (!context.atlas.city().is_walkable(*read.point))
      throw InputError("{:g}, {:g} is not on walkable ground", wire.at().point().x(),
                       wire.at().point().y());
  }
  if (wire.has_weight()) read.weight = checked_range(wire.weight(), 1e-6F, 1e9F, "a weight");
  if (wire.has_formation()) read.formation = formation(wire.formation());
  if (wire.has_action()) read.action = action(wire.action());
  if (wire.has_stay()) read.stay = checked_duration(wire.stay());
  if (!proto::Goal::Means_IsValid(wire.by())) throw InputError("there is no such means of travel");
  read.means = static_cast<Goal::Means>(wire.by());
  if (read.means == Goal::Means::bus && context.traffic.lines().ids().count == 0)
    throw InputError("no buses run in this city");
  return read;
}

Plan OrderReader::plan(const proto::Plan& wire) const {
  Plan read{.repeats = wire.repeats(), .speed_factor = wire.hurries() ? hurry_speed_factor : 1};
  if (std::cmp_greater(wire.goals_size(), proto::max_goals))
    throw InputError("a plan can have at most {} goals", proto::max_goals);
  for (const proto::Goal& each : wire.goals()) {
    read.goals.push_back(goal(each));
    read.kind = wire.chooses() ? Plan::Kind::choice : Plan::Kind::sequence;
  }
  if (!wire.has_follow()) return read;

  if (!read.goals.empty()) throw InputError("a plan has either goals or somebody to follow");
  if (wire.follow().has_everybody()) throw InputError("nobody can follow everybody");
  const Subject leader = subject(wire.follow());
  read.kind = Plan::Kind::follow;
  read.leader = leader.person;
  read.leading_group = leader.group;
  if (leader.crowd) {
    const std::vector<GroupId> groups = context.roster.groups_of(leader);
    if (groups.empty())
      throw InputError("crowd {} has nobody to follow", context.roster.crowds()[leader.crowd].name);
    read.leading_group = groups.front();
  }
  return read;
}

Plan OrderReader::plan(const Order::Velocity& wire) {
  const Vec2 velocity{wire.east(), wire.north()};
  checked_range(length(velocity), 0, model::fastest_speed, "the speed");
  return {.kind = Plan::Kind::steered, .velocity = velocity};
}

Reaction OrderReader::reaction(const proto::Reaction& wire) const {
  const auto shape = checked_enum<Delay::Shape>(wire.delay_shape(),
                                                proto::Reaction::Shape_IsValid(wire.delay_shape()));
  Reaction read{plan(wire.plan()),
                {shape, checked_duration(wire.delay()), checked_duration(wire.delay_spread())},
                wire.flees() ? loudness::escape : loudness::reaction,
                wire.gives_up()};
  if (wire.has_urgency())
    read.loudness = checked_range(wire.urgency(), loudness::min_reaction, 1, "the urgency");
  if (!wire.flees()) return read;
  read.flees = true;
  read.plan.speed_factor = hurry_speed_factor;
  if (read.plan.kind == Plan::Kind::stand) read.plan.goals.emplace_back();
  if (read.plan.goals.size() == 1 && read.plan.goals.front().has_no_location())
    read.plan.kind = Plan::Kind::escape;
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
  if (!read.object.empty() && !options.skips_name_checks)
    context.usable_objects.check({read.object});
  return read;
}

BehaviourSettings OrderReader::settings(const proto::Settings& wire) const {
  BehaviourSettings read;
  if (wire.has_plan()) read.plan = plan(wire.plan());
  if (wire.has_flock()) read.flocks = wire.flock();
  if (wire.has_avoid()) read.avoids = wire.avoid();
  if (wire.has_speed())
    read.speed =
        checked_range(wire.speed(), model::slowest_speed, model::fastest_speed, "the speed");
  if (wire.has_eagerness())
    read.eagerness = static_cast<std::uint8_t>(
        std::lround(100 * checked_range(wire.eagerness(), 0.0F, 1.0F, "the eagerness")));
  if (wire.has_profile()) read.profile = fold(wire.profile());
  if (read.profile && !context.profiles.contains(*read.profile))
    throw InputError("there is no profile named \"{}\"{}", wire.profile(),
                     did_you_mean(wire.profile(), std::views::keys(context.profiles)));
  if (wire.has_formation()) read.formation = formation(wire.formation());
  if (wire.has_on_arrival()) read.on_arrival = action(wire.on_arrival());
  if (wire.has_stay()) read.stay = checked_duration(wire.stay());
  constexpr int max_appointments = 100;
  if (wire.has_mind())
    read.mind = fold(wire.mind()) == "none" ? mind::BlueprintId()
                                            : context.minds.library().blueprint_named(wire.mind());
  if (wire.has_think_every()) read.think_every = wire.think_every();
  if (read.think_every == 0U || wire.think_every() > ticks_per_day)
    throw InputError("think_every must be from 0.1 s to a day");
  if (wire.schedule().appointments_size() > max_appointments)
    throw InputError("a schedule can have at most {} entries", max_appointments);
  if (wire.has_schedule()) read.schedule.emplace();
  for (const proto::Schedule::Appointment& entry : wire.schedule().appointments()) {
    read.schedule->push_back(appointment(entry));
  }
  for (const proto::Adjustment& change : wire.attributes()) {
    if (change.is_relative())
      throw InputError("a setting must give an attribute a value, not a change");
    read.attributes.push_back(adjustment(change));
  }
  for (const proto::Reaction& each : wire.reactions()) {
    if (trim(each.event()).empty()) throw InputError("a reaction needs the name of an event");
    read.reactions[fold(each.event())] = reaction(each);
  }
  return read;
}

Incident OrderReader::incident(const Order::Event& wire) const {
  Incident read{fold(wire.name())};
  if (read.name.empty()) throw InputError("an event needs a name");
  if (wire.has_at()) read.centre = position(wire.at()).point;
  if (wire.has_radius())
    read.radius = checked_range(wire.radius(), 0.1F, 2 * max_coordinate, "the radius");
  if (wire.has_radius() && !wire.has_at())
    throw InputError("an event with a radius needs a centre");
  if (!options.skips_name_checks) check_has_subscriber(read, wire.name());
  if (wire.lasts() > 0) read.ends = context.now() + checked_duration(wire.lasts());
  return read;
}

void OrderReader::check_has_subscriber(const Incident& incident,
                                       const std::string& spelling) const {
  std::set<std::string> subscribed = context.roster.events_reacted_to();
  subscribed.insert(context.subscribed_events.begin(), context.subscribed_events.end());
  if (subscribed.contains(incident.name) || is_promised(incident.name)) return;
  if (incident.name != "alarm") {
    subscribed.insert("alarm");
    throw InputError("nobody has a reaction to the event \"{}\", and no rule waits for it{}",
                     spelling, did_you_mean(spelling, subscribed));
  }
  if (!incident.centre && context.atlas.place_names().find("exit").empty())
    throw InputError("an alarm needs a centre to flee from, since no place is an exit");
}

mind::Adjustment OrderReader::adjustment(const proto::Adjustment& wire) const {
  using Aspect = mind::Adjustment::Aspect;
  constexpr float max_magnitude = 1e6;
  constexpr std::array setting_names{"plan",      "flock",      "avoid", "speed", "profile",
                                     "formation", "on_arrival", "stay",  "mind",  "think_every"};
  const std::span<const mind::AttributeKind> known = context.minds.library().attributes();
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

void OrderReader::require_minds(const Subject& whose, const std::string* given,
                                const std::vector<proto::Adjustment>& changes) const {
  const mind::Library& library = context.minds.library();
  std::vector<const mind::Blueprint*> found;
  if (given != nullptr && fold(*given) != "none")
    found.push_back(&library.blueprints()[library.blueprint_named(*given)]);
  for (const PersonId person :
       given == nullptr ? context.roster.people_of(whose) : std::vector<PersonId>()) {
    const mind::Mind* mind = context.minds.find(person);
    if (mind != nullptr && std::ranges::count(found, &context.minds.blueprint_of(*mind)) == 0)
      found.push_back(&context.minds.blueprint_of(*mind));
  }
  if (found.empty())
    throw InputError("none of them has a mind; give them one first, by its blueprint's name");
  for (const proto::Adjustment& change : changes) {
    const mind::Index attribute = adjustment(change).attribute;
    const auto has_it = [&](const auto* each) {
      return each->attribute_at[attribute] != mind::no_index;
    };
    if (std::ranges::none_of(found, has_it))
      throw InputError("a {}'s mind has no attribute {}",
                       underscores_to_spaces(found.front()->name),
                       library.attributes()[attribute].name);
  }
}

void OrderReader::check_mind_settings(const Subject& whose, const proto::Settings& wire) const {
  if (wire.attributes().empty() && (!wire.has_think_every() || wire.has_schedule())) return;
  require_minds(whose, wire.has_mind() ? &wire.mind() : nullptr,
                {wire.attributes().begin(), wire.attributes().end()});
}

}  // namespace throng::crowd

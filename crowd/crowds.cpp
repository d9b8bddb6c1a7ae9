#include "crowd/crowds.h"

#include "base/text.h"
#include "crowd/placement.h"

namespace throng::crowd {
namespace {

using agentlib::Presence;

/// More than this wait for a later tick, so that no order stalls the run.
constexpr std::size_t routes_per_tick = 400;
constexpr std::size_t routes_per_round_of_setup = 20'000;

/// With the second that the next route takes to come, an errand's stay is 8 to 12 s.
constexpr Tick shortest_stay = 7 * ticks_per_second;
constexpr Tick stay_spread = 4 * ticks_per_second;

/// A member this far from where the group's route starts needs one of their own.
constexpr float out_of_touch = 15;

}  // namespace

Crowds::Crowds(const city::Atlas& atlas, agentlib::Population& population, Seed seed)
    : atlas_(atlas), population_(population), seed_(seed), errands_(atlas.city()) {}

GroupId Crowds::add_group(std::string name, CrowdId crowd) {
  const GroupId id = GroupId::at(groups_.size());
  if (!name.empty() && !by_name_.emplace(fold(name), id).second) {
    throw InputError("there is a group named {} already", name);
  }
  population_.add_party();
  return groups_.add({.name = std::move(name), .crowd = crowd});
}

GroupId Crowds::find(const std::string& name) const {
  const auto found = by_name_.find(fold(name));
  return found == by_name_.end() ? GroupId{} : found->second;
}

std::string Crowds::hint_for(const std::string& name) const {
  constexpr std::size_t newest_considered = 10'000;
  NearMatch match(name);
  for (std::size_t back = 1; back <= std::min(newest_considered, groups_.size()); ++back) {
    const std::string& other = groups_[GroupId::at(groups_.size() - back)].name;
    if (!other.empty()) match.consider(other);
  }
  return match.hint();
}

void Crowds::start(GroupId id, Tick due) {
  Group& group = groups_[id];
  group.due = due;
  if (!goal_of(group).empty()) return set_out(id, {});
  group.phase = Phase::expected;
  agenda_.emplace(due, id);
}

void Crowds::start_errands(GroupId id, NetworkId network) {
  set_out_on_errand(id, network, 0);
}

void Crowds::ask_for_first_routes() {
  ask_for_routes(routes_per_round_of_setup);
}

void Crowds::create_group(const std::string& name, std::uint32_t size, const std::string& place,
                          Tick tick) {
  const std::span<const PlaceId> places = atlas_.place_names().find(place);
  if (places.empty()) throw InputError("{}", atlas_.place_names().explain_absence(place));
  const GroupId id = add_group(name, {});

  const Vec2 meeting_point = atlas_.meeting_point(places.front()).point;
  const city::Place& where = atlas_.city().places[places.front()];
  const bool is_at_a_door = static_cast<bool>(where.accesses.front().entrance);
  std::vector<Vec2> spots{meeting_point};
  const auto is_suitable = [&](Vec2 spot) {
    if (is_at_a_door) return distance(spot, meeting_point) > arms_length * 0.8F;
    return spots.size() > 1 || where.shape.contains(spot);
  };
  Placement placement(atlas_, population_, where.position.level,
                      Random(seed_, id.value, tick, "new group"));
  for (std::uint32_t member = 0; member < size; ++member) {
    const auto spot = placement.beside(spots, 1.5F * arms_length, is_suitable);
    const Vec2 fallback = spots[placement.random().below(spots.size())];
    const PersonId person = population_.add_person(id, draw_speed(placement.random()),
                                                   {spot.value_or(fallback), where.position.level});
    if (!spot) continue;
    population_.place(person);
    spots.push_back(*spot);
  }
  population_.admit(id);  // Those for whom there is no room yet.
  population_.commit();
}

void Crowds::order(const std::string& name, const std::string& goal) {
  const GroupId id = find(name);
  if (!id) throw InputError("there is no group named {}{}", name, hint_for(name));
  if (population_.party(id).members.empty()) throw InputError("group {} has left", name);
  if (goal.empty()) throw InputError("an order needs a goal");
  Group& group = groups_[id];
  agenda_.erase({group.due, id});
  group.due = 0;
  group.order = goal;
  population_.halt(id);
  set_out(id, {});
}

const std::string& Crowds::goal_of(const Group& group) const {
  return group.order.empty() ? crowds_[group.crowd].goal : group.order;
}

void Crowds::set_out(GroupId id, PlaceId destination) {
  Group& group = groups_[id];
  group.phase = Phase::routing;
  group.destination = destination;
  queued_.push_back({id, ++group.journey, {}});
}

void Crowds::set_out_on_errand(GroupId id, NetworkId network, Tick tick) {
  Random random(seed_, id.value, tick, "errand");
  const Vec2 from = population_.departure_of(population_.party(id).members.front()).point;
  set_out(id, errands_.choose(from, network, groups_[id].destination, random));
}

void Crowds::ask_for_routes(std::size_t budget) {
  for (; !queued_.empty() && outbox_.routes.size() < budget; queued_.pop_front()) {
    const Question& question = queued_.front();
    const Group& group = groups_[question.group];
    const std::vector<PersonId>& members = population_.party(question.group).members;
    if (question.journey != group.journey || members.empty()) continue;
    const Position from =
        population_.departure_of(question.person ? question.person : members.front());
    // On a detour, another place of the same kind may have become the nearest.
    const bool may_choose =
        !group.destination || (question.is_detour && !question.person && !goal_of(group).empty());
    const city::RouteQuery query{from, may_choose ? PlaceId{} : group.destination,
                                 may_choose ? goal_of(group) : "",
                                 group.crowd ? crowds_[group.crowd].profile : ""};
    outbox_.routes.push_back({remember(question), query, !group.order.empty()});
  }
}

std::uint64_t Crowds::remember(const Question& question) {
  asked_[++last_tag_] = question;
  return last_tag_;
}

std::optional<Crowds::Question> Crowds::recall(std::uint64_t tag) {
  const auto entry = asked_.extract(tag);
  if (!entry || entry.mapped().journey != groups_[entry.mapped().group].journey)
    return std::nullopt;
  return entry.mapped();
}

void Crowds::take_route(std::uint64_t tag, city::RouteAnswer answer, Tick tick) {
  const auto question = recall(tag);
  if (!question) return;
  if (question->is_detour) return take_detour(*question, std::move(answer), tick);
  if (question->person) {
    // Somebody for whom there is no new route goes on with the old one, and asks again later.
    const bool is_walking =
        population_.people()[question->person].activity == agentlib::Activity::walking;
    if (is_walking && !answer.route.empty())
      population_.redirect(question->person, std::move(answer.route), tick);
    return;
  }

  const GroupId id = question->group;
  Group& group = groups_[id];
  if (answer.route.empty()) {
    const Crowd* crowd = group.crowd ? &crowds_[group.crowd] : nullptr;
    if (is_setting_up_ && crowd != nullptr && !crowd->runs_errands && refusal_.empty()) {
      refusal_ = fmt::format("{}: crowd \"{}\" cannot reach its goal: {}", crowd->source,
                             crowd->name, answer.failure);
    }
    trips_.started += population_.party(id).members.size();
    trips_.failed += population_.party(id).members.size();
    return end_journey(id, std::move(answer.failure), tick);
  }

  group.destination = answer.route.place;
  population_.send(id, std::move(answer.route), tick);
  if (group.due > tick) {
    group.phase = Phase::expected;
    agenda_.emplace(group.due, id);
  } else {
    begin_walking(id);
  }
}

void Crowds::begin_walking(GroupId id) {
  Group& group = groups_[id];
  const agentlib::Party& party = population_.party(id);
  group.phase = Phase::walking;
  group.still_walking = static_cast<std::uint32_t>(party.members.size());
  trips_.started += party.members.size();
  population_.admit(id);
  ask_for_stragglers(id);
}

void Crowds::ask_for_each_walker(GroupId id, bool is_detour,
                                 const std::function<bool(PersonId)>& needs_one) {
  for (const PersonId member : population_.party(id).members) {
    const bool is_walking = population_.people()[member].activity == agentlib::Activity::walking;
    if (is_walking && needs_one(member))
      queued_.push_back({id, groups_[id].journey, member, is_detour});
  }
}

void Crowds::ask_for_stragglers(GroupId id) {
  const city::Waypoint& start = population_.party(id).route.waypoints.front();
  ask_for_each_walker(id, false, [&](PersonId member) {
    const Position at = population_.departure_of(member);
    return at.level != start.level || distance(at.point, start.point) > out_of_touch;
  });
}

void Crowds::advance(Tick tick, std::span<const agentlib::Notice> notices) {
  is_setting_up_ = false;
  for (const agentlib::Notice& notice : notices) {
    const GroupId id = population_.people()[notice.person].group;
    if (notice.progress == agentlib::Progress::arrived) {
      note_arrival(notice.person, tick);
    } else {
      queued_.push_back({id, groups_[id].journey, notice.person});
    }
  }
  while (!agenda_.empty() && agenda_.begin()->first <= tick) {
    keep_appointment(agenda_.extract(agenda_.begin()).value().second, tick);
  }
  ask_for_routes(routes_per_tick);
}

void Crowds::keep_appointment(GroupId id, Tick tick) {
  Group& group = groups_[id];
  if (group.phase == Phase::resting) {
    set_out_on_errand(id, atlas_.city().places[group.destination].accesses.front().network, tick);
  } else if (group.destination) {
    begin_walking(id);
  } else {
    group.phase = Phase::resting;
    population_.admit(id);
  }
}

void Crowds::note_arrival(PersonId person, Tick tick) {
  const GroupId id = population_.people()[person].group;
  Group& group = groups_[id];
  ++trips_.arrived;
  const bool is_last = --group.still_walking == 0;
  if (!group.order.empty()) {
    if (!is_last) return;
    group.phase = Phase::confirming;
    outbox_.confirmations.push_back({remember({id, group.journey, {}}), group.name,
                                     population_.position_of(person), group.destination});
    return;
  }
  if (is_last) end_journey(id, "", tick);
  if (crowds_[group.crowd].leaves_on_arrival) population_.dismiss(person);
}

void Crowds::take_confirmation(std::uint64_t tag, bool is_inside, Tick tick) {
  if (const auto question = recall(tag)) {
    end_journey(question->group, is_inside ? "" : "the route ended outside the place", tick);
  }
}

void Crowds::end_journey(GroupId id, std::string failure, Tick tick) {
  Group& group = groups_[id];
  group.phase = Phase::resting;
  const PersonId first = population_.party(id).members.front();
  outbox_.outcomes.push_back({group.name.empty() ? agentlib::name_of(first) : group.name,
                              group.destination ? atlas_.city().places[group.destination].label()
                                                : std::string(unquoted(goal_of(group))),
                              std::move(failure), !group.order.empty()});
  if (group.order.empty() && crowds_[group.crowd].runs_errands) {
    group.due = tick + shortest_stay + Random(seed_, id.value, tick, "stay").below(stay_spread);
    agenda_.emplace(group.due, id);
  }
}

void Crowds::save(ArchiveWriter& archive) const {
  archive.write(fields(*this));
}

void Crowds::restore(ArchiveReader& archive) {
  auto state = fields(*this);
  archive.read(state);
  is_setting_up_ = false;
  for (const GroupId id : groups_.ids()) {
    if (!groups_[id].name.empty()) by_name_.emplace(fold(groups_[id].name), id);
  }
}

}  // namespace throng::crowd

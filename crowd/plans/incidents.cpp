#include "crowd/plans/incidents.h"

#include <ranges>

#include "agentlib/steering/flock.h"

namespace throng::crowd {
namespace {

using agentlib::Presence;

/// Rounds to the nearest of eight compass directions.
Vec2 compass_direction(Vec2 direction) {
  constexpr float sector_edge_sine = 0.3827F;
  const auto step = [](float part) {
    return std::abs(part) < sector_edge_sine ? 0 : std::copysign(1.0F, part);
  };
  return {step(unit(direction).x), step(unit(direction).y)};
}

}  // namespace

void Incidents::start(const Incident& incident) {
  if (!active_.contains(incident.name))
    context_.outbox.events.push_back({"started", "crowds", incident.name, ""});
  ActiveIncident& active = active_[incident.name];
  active.incident = incident;
  notify_people_in_range(active);
}

void Incidents::end(const std::string& name) {
  const auto entry = active_.extract(name);
  if (!entry) return;
  context_.outbox.events.push_back({"ended", "crowds", entry.key(), ""});
  agentlib::Arbiter& arbiter = context_.arbiter;
  for (const auto& [person, plan_run, gives_up] : entry.mapped().responses) {
    if (!gives_up || context_.person(person).presence == Presence::gone) {
      arbiter.withdraw(person, concern_of(plan_run));
      continue;
    }
    // The reaction goes on outbidding the person's own plans, but yields to any new order.
    const std::span<const agentlib::Demon> bids = arbiter.demons_of(person);
    for (const agentlib::Demon& demon : std::vector(bids.begin(), bids.end())) {
      const bool is_an_order = demon.concern.owner == agentlib::Concern::Owner::crowd &&
                               executor_[{demon.concern.number}].motive == Motive::order;
      if (is_an_order || demon.loudness == loudness::gave_up)
        arbiter.withdraw(person, demon.concern);
    }
    arbiter.bid(person, concern_of(plan_run), loudness::gave_up);
  }
}

void Incidents::advance() {
  const Tick now = context_.now();
  for (auto next = active_.begin(); next != active_.end();) {
    ActiveIncident& active = (next++)->second;
    if (now >= active.incident.ends) {
      end(std::string(active.incident.name));
      continue;
    }
    if (now % ticks_per_second == 0) notify_people_in_range(active);
    while (!active.pending_reactions.empty() && active.pending_reactions.begin()->first <= now) {
      react(active.pending_reactions.extract(active.pending_reactions.begin()).value().second,
            active);
    }
  }
}

void Incidents::forget(std::span<const PersonId> people) {
  const auto has_left = [&](PersonId id) { return std::ranges::binary_search(people, id); };
  for (auto& [name, active] : active_) {
    std::erase_if(active.noticed_by, has_left);
    std::erase_if(active.pending_reactions, [&](const auto& due) { return has_left(due.second); });
    std::erase_if(active.responses, [&](const Response& each) { return has_left(each.person); });
    std::erase_if(active.plan_runs, [&](const auto& entry) {
      return context_.roster.groups()[entry.first.first].members.empty();
    });
  }
}

void Incidents::list_runs(std::vector<PartyId>& runs) const {
  for (const auto& [name, active] : active_) {
    std::ranges::copy(std::views::values(active.plan_runs), std::back_inserter(runs));
    std::ranges::transform(active.responses, std::back_inserter(runs), &Response::plan_run);
  }
}

std::vector<std::string> Incidents::names() const {
  const auto keys = std::views::keys(active_);
  return {keys.begin(), keys.end()};
}

std::vector<mind::ActiveEvent> Incidents::active_events() const {
  std::vector<mind::ActiveEvent> all;
  all.reserve(active_.size());
  for (const auto& [name, active] : active_) {
    all.push_back({name, active.incident.centre, active.incident.radius});
  }
  return all;
}

std::optional<Reaction> Incidents::reaction_of(PersonId person, const Incident& incident) const {
  if (const Reaction* own =
          context_.roster.reaction_to(incident.name, context_.person(person).group, person))
    return *own;
  if (incident.name != "alarm" || context_.minds.senses(person, incident.name)) return std::nullopt;
  // The default reaction to an alarm is to leave by an exit, or else to flee.
  Plan plan{.kind = Plan::Kind::escape, .goals = {Goal{}}, .speed_factor = hurry_speed_factor};
  if (!context_.atlas.place_names().find("exit").empty()) {
    plan.kind = Plan::Kind::sequence;
    plan.goals.front() = {.place = "exit", .action = Action{Action::Kind::leave}};
  }
  const Delay delay{Delay::Shape::lognormal, 5 * ticks_per_second, 3 * ticks_per_second};
  return Reaction{.plan = plan, .delay = delay, .loudness = loudness::escape, .flees = true};
}

void Incidents::notify_people_in_range(ActiveIncident& active) {
  const Incident& incident = active.incident;
  const agentlib::AgentDirectory& people = context_.population.people();
  std::vector<PersonId>& noticed = active.noticed_by;
  std::vector<PersonId> reached;
  std::ranges::set_difference(people.present_within(incident.centre, incident.radius), noticed,
                              std::back_inserter(reached));
  const auto added = noticed.insert(noticed.end(), reached.begin(), reached.end());
  std::ranges::inplace_merge(noticed, added);
  people.fetch(reached);
  for (const PersonId id : reached) {
    context_.minds.wake(id);
    Random random(context_.seed, id.value, context_.now(), "reaction time");
    if (const auto reaction = reaction_of(id, incident))
      active.pending_reactions.emplace(context_.now() + reaction->delay.draw(random), id);
  }
}

void Incidents::react(PersonId person, ActiveIncident& active) {
  constexpr float escape_margin = 10;
  constexpr float default_safe_distance = 100;
  const Incident& incident = active.incident;
  if (context_.person(person).presence == Presence::gone) return;
  auto reaction = reaction_of(person, incident);
  if (!reaction) return;
  const GroupId group = context_.person(person).group;
  Plan& plan = reaction->plan;
  const bool is_escape = plan.kind == Plan::Kind::escape;
  // An incident without a centre cannot be escaped.
  if (is_escape && !incident.centre) return;
  if (incident.centre && (is_escape || reaction->flees)) {
    plan.danger = *incident.centre;
    plan.safe_distance =
        incident.radius < infinity ? incident.radius + escape_margin : default_safe_distance;
    // A large group splits by direction, so that nobody runs past the danger to join the others.
    if (is_escape && context_.roster.groups()[group].members.size() > agentlib::max_flock_size)
      plan.escape_direction =
          compass_direction(context_.population.position_of(person).point - plan.danger);
  }

  PartyId& plan_run = active.plan_runs[{group, executor_.intern(plan)}];
  if (!plan_run) plan_run = executor_.add(group, {}, Motive::reaction, plan);
  context_.arbiter.bid(person, concern_of(plan_run), reaction->loudness);
  // Wake the mind even if it keeps control of the body, as it does when the bids tie.
  context_.minds.wake(person);
  active.responses.push_back({person, plan_run, reaction->gives_up});
}

void Incidents::validate() const {
  for (const auto& [name, active] : active_) {
    const std::vector<PersonId>& noticed = active.noticed_by;
    THRONG_ASSERT(name == active.incident.name && std::ranges::is_sorted(noticed));
    THRONG_ASSERT(noticed.empty() || context_.population.people().contains(noticed.back()));
    for (const auto& [due, person] : active.pending_reactions) {
      THRONG_ASSERT(std::ranges::binary_search(noticed, person));
    }
    for (const auto& [key, id] : active.plan_runs) {
      THRONG_ASSERT(key == std::pair(executor_[id].group, executor_[id].plan));
    }
    for (const auto& [person, id, gives_up] : active.responses) {
      THRONG_ASSERT(std::ranges::binary_search(noticed, person) &&
                    executor_[id].motive == Motive::reaction);
    }
  }
}

}  // namespace throng::crowd

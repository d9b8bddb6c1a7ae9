#include "crowd/incidents.h"

#include "agentlib/flock.h"

namespace throng::crowd {
namespace {

using agentlib::Presence;

/// The default reaction to an `alarm`.
Reaction stock_flight(const city::Atlas& atlas) {
  Plan plan{.kind = Plan::Kind::escape, .goals = {Goal{}}, .haste = hurry};
  if (!atlas.place_names().find("exit").empty()) {
    plan.kind = Plan::Kind::sequence;
    plan.goals.front() = {.place = "exit", .action = Action{Action::Kind::leave}};
  }
  return {plan,
          {Delay::Shape::lognormal, 5 * ticks_per_second, 3 * ticks_per_second},
          loudness::flight};
}

/// Rounds to the nearest of eight compass directions.
Vec2 compass_point(Vec2 direction) {
  constexpr float sine_of_a_sixteenth = 0.3827F;
  const auto step = [](float part) {
    return std::abs(part) < sine_of_a_sixteenth ? 0 : std::copysign(1.0F, part);
  };
  return {step(unit(direction).x), step(unit(direction).y)};
}

}  // namespace

void Incidents::start(const Incident& incident) {
  if (!current_.contains(incident.name))
    stage_.outbox.events.push_back({"started", "crowds", incident.name, ""});
  Course& course = current_[incident.name];
  course.incident = incident;
  spread(course);
}

void Incidents::end(const std::string& name) {
  const auto entry = current_.extract(name);
  if (!entry) return;
  stage_.outbox.events.push_back({"ended", "crowds", entry.key(), ""});
  agentlib::Arbiter& arbiter = stage_.population.arbiter();
  for (const auto& [person, pursuit, gives_up] : entry.mapped().responses) {
    if (!gives_up || stage_.person(person).presence == Presence::gone) {
      arbiter.hush(person, concern_of(pursuit));
      continue;
    }
    // The reaction goes on outbidding the person's own plans, but yields to any new order.
    const std::span<const agentlib::Demon> awake = arbiter.demons_of(person);
    for (const agentlib::Demon& demon : std::vector(awake.begin(), awake.end())) {
      const bool is_an_order = demon.concern.owner == agentlib::Concern::Owner::crowd &&
                               pursuits_[{demon.concern.number}].motive == Motive::order;
      if (is_an_order || demon.loudness == loudness::resignation)
        arbiter.hush(person, demon.concern);
    }
    arbiter.shout(person, concern_of(pursuit), loudness::resignation);
  }
}

void Incidents::advance() {
  const Tick now = stage_.now();
  for (auto next = current_.begin(); next != current_.end();) {
    Course& course = (next++)->second;
    if (now >= course.incident.ends) {
      end(std::string(course.incident.name));
      continue;
    }
    if (now % ticks_per_second == 0) spread(course);
    while (!course.hesitating.empty() && course.hesitating.begin()->first <= now) {
      react(course.hesitating.extract(course.hesitating.begin()).value().second, course);
    }
  }
}

std::vector<std::string> Incidents::names() const {
  std::vector<std::string> all;
  all.reserve(current_.size());
  for (const auto& [name, course] : current_) {
    all.push_back(name);
  }
  return all;
}

std::vector<mind::Happening> Incidents::happenings() const {
  std::vector<mind::Happening> all;
  all.reserve(current_.size());
  for (const auto& [name, course] : current_) {
    all.push_back({name, course.incident.centre, course.incident.radius});
  }
  return all;
}

std::optional<Reaction> Incidents::reaction_of(PersonId person, const Incident& incident) const {
  if (const Reaction* own =
          stage_.roster.reaction_to(incident.name, stage_.person(person).group, person))
    return *own;
  if (incident.name != "alarm" || stage_.minds.senses(person, incident.name)) return std::nullopt;
  return stock_flight(stage_.atlas);
}

void Incidents::spread(Course& course) {
  const Incident& incident = course.incident;
  const agentlib::People& people = stage_.population.people();
  course.has_noticed.resize(people.size());
  std::vector<PersonId> reached = people.present_within(incident.centre, incident.radius);
  std::erase_if(reached, [&](PersonId id) { return course.has_noticed[id.value] != 0; });
  people.fetch(reached);
  for (const PersonId id : reached) {
    course.has_noticed[id.value] = 1;
    stage_.minds.nudge(id);
    Random random(stage_.seed, id.value, stage_.now(), "reaction time");
    if (const auto reaction = reaction_of(id, incident))
      course.hesitating.emplace(stage_.now() + reaction->delay.draw(random), id);
  }
}

void Incidents::react(PersonId person, Course& course) {
  constexpr float beyond_the_radius = 10;
  constexpr float far_enough = 100;
  const Incident& incident = course.incident;
  auto reaction = reaction_of(person, incident);
  if (!reaction || stage_.person(person).presence == Presence::gone) return;
  const GroupId group = stage_.person(person).group;
  Plan& plan = reaction->plan;
  if (plan.kind == Plan::Kind::escape) {
    // An incident without a centre cannot be escaped.
    if (!incident.centre) return;
    plan.danger = *incident.centre;
    plan.safe_distance =
        incident.radius < infinity ? incident.radius + beyond_the_radius : far_enough;
    // A large group splits by direction, so that nobody runs past the danger to join the others.
    if (stage_.roster.groups()[group].members.size() > agentlib::largest_flock)
      plan.way_out = compass_point(stage_.population.position_of(person).point - plan.danger);
  }

  PartyId& pursuit = course.pursuits[{group, to_bytes(plan)}];
  if (!pursuit) pursuit = pursuits_.add(group, {}, Motive::reaction, plan);
  stage_.population.arbiter().shout(person, concern_of(pursuit), reaction->loudness);
  // Wake the mind even if it keeps control of the body, as it does when the bids tie.
  stage_.minds.nudge(person);
  course.responses.push_back({person, pursuit, reaction->gives_up});
}

}  // namespace throng::crowd

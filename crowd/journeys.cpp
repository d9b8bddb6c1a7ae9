// PlanExecutor: requesting routes, and rerouting when the way is blocked or congested.

#include "agentlib/barrier.h"
#include "agentlib/flock.h"
#include "base/text.h"
#include "crowd/pursuits.h"

namespace throng::crowd {
namespace {

/// With this many requests waiting, people in queues keep their routes instead of rerouting.
constexpr std::size_t backlog = 500;

}  // namespace

void Pursuits::ask(PartyId id, Purpose purpose, PersonId person) {
  queued_.push_back({id, pursuits_[id].journey, purpose, person});
}

void Pursuits::ask_for_better_way(PersonId person) {
  if (queued_.size() >= backlog) return;
  const PartyId id = stage_.person(person).party;
  const agentlib::Members& members = members_of(id);
  const bool is_for_all =
      members.size() == 1 || is_in_a_flock(stage_.person(person), stage_.population.party(id));
  if (!is_for_all) return ask(id, Purpose::better_way, person);
  // Only the first member of a flock reroutes it.
  if (person == members.front()) ask(id, Purpose::better_way);
}

city::RouteQuery Pursuits::query_for(const Question& question) const {
  const PartyId id = question.party;
  const Pursuit& pursuit = pursuits_[id];
  const agentlib::Party& party = stage_.population.party(id);
  const PersonId asker = question.person ? question.person : party.members.front();
  const std::string* profile = stage_.roster.setting(&Conduct::profile, pursuit.group,
                                                     question.person ? asker : pursuit.owner);
  const auto takes_steps = [&](PersonId member) { return stage_.person(member).takes_steps(); };
  // If one member of a group needs a step-free route, all get one, including those who join later.
  const agentlib::Members& group = stage_.roster.groups()[pursuit.group].members;
  const bool is_alone =
      pursuit.owner || (question.person && !is_in_a_flock(stage_.person(asker), party));
  city::RouteQuery query{
      .from = stage_.population.departure_of(asker),
      .profile = profile != nullptr ? *profile : "",
      .is_step_free = !takes_steps(asker) ||
                      (!is_alone && !std::all_of(group.begin(), group.end(), takes_steps))};

  if (!stage_.atlas.annexes().empty()) query.visitor = kinds_of_visitor(asker);

  if (question.purpose == Purpose::approach) {
    query.point = party.leader() && pursuit.phase == Phase::trailing
                      ? stage_.population.departure_of(party.leader())
                      : stage_.person(asker).spot();
  } else if (question.purpose == Purpose::onward) {
    const Goal& next = plan_of(id).goals[pursuit.next_step];
    query.from = {party.route.waypoints.back().point, party.route.waypoints.back().level};
    query.goal = next.place;
    query.point = next.point;
  } else if (pursuit.ride()) {
    query.point = stage_.traffic.lines()[pursuit.ride()->from].waiting;
  } else if (pursuit.object()) {
    query.point = pursuit.point();
  } else {
    // Another place of the same kind may be nearer by now, unless the person must meet the others.
    const bool may_choose = question.purpose != Purpose::rejoining &&
                            (!question.person || !is_in_a_flock(stage_.person(asker), party));
    query.goal = may_choose || !pursuit.destination ? goal_of(id).place : "";
    if (query.goal.empty()) query.place = pursuit.destination;
    if (query.goal.empty() && !query.place) query.point = pursuit.point();
    query.settles_for_near = plan_of(id).kind == Plan::Kind::escape;
  }
  return query;
}

std::vector<std::string> Pursuits::kinds_of_visitor(PersonId person) const {
  const agentlib::Person& who = stage_.person(person);
  std::vector<std::string> kinds{
      std::string(agentlib::physiques.at(static_cast<std::size_t>(who.build.physique)).name)};
  if (const std::string* sort = stage_.roster.sort_of(person)) kinds.push_back(fold(*sort));
  if (const CrowdId crowd = stage_.roster.groups()[who.group].crowd)
    kinds.push_back(fold(stage_.roster.crowds()[crowd].name));
  return kinds;
}

bool Pursuits::is_current(const Question& question) const {
  if (question.journey != pursuits_[question.party].journey || members_of(question.party).empty())
    return false;
  if (!question.person) return true;
  const agentlib::Person& person = stage_.person(question.person);
  return person.party == question.party && person.presence != agentlib::Presence::gone;
}

void Pursuits::sort_questions() {
  constexpr float square_size = 32;
  constexpr int bits = 11;
  std::vector<std::pair<std::uint32_t, Question>> keyed;
  keyed.reserve(queued_.size());
  for (; !queued_.empty(); queued_.pop_front()) {
    const Question& question = queued_.front();
    if (!is_current(question)) continue;
    const Vec2 square =
        stage_.population.departure_of(members_of(question.party).front()).point / square_size;
    const int column = floor_to_int(square.x) + (1 << bits) / 2;
    const int row = floor_to_int(square.y) + (1 << bits) / 2;
    // Interleave the bits of column and row, which gives a Z-order curve.
    std::uint32_t key = 0;
    for (int bit = 0; bit < bits; ++bit) {
      key |= (column >> bit & 1) << 2 * bit | (row >> bit & 1) << (2 * bit + 1);
    }
    keyed.emplace_back(key, question);
  }
  std::ranges::stable_sort(keyed, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [key, question] : keyed) {
    queued_.push_back(question);
  }
}

void Pursuits::ask_for_routes(std::size_t budget) {
  std::vector<Question> put_off;
  for (; !queued_.empty() && stage_.outbox.routes.size() < budget; queued_.pop_front()) {
    const Question& question = queued_.front();
    if (!is_current(question)) continue;
    // A walking route cannot start inside a bus.
    if (stage_.traffic.passengers().is_aboard(
            question.person ? question.person : members_of(question.party).front())) {
      put_off.push_back(question);
      continue;
    }
    if (question.purpose == Purpose::prospecting) {
      ask_about_prospects(Question(question));
      continue;
    }
    const Pursuit& pursuit = pursuits_[question.party];
    if (question.purpose == Purpose::onward && !is_passed_through(question.party)) continue;
    // When an order goes to a whole crowd, no user reads the individual routes.
    const bool is_ordered = pursuit.motive == Motive::order &&
                            question.purpose == Purpose::setting_out &&
                            queued_.size() + stage_.outbox.routes.size() < backlog / 10;
    stage_.outbox.routes.push_back({remember(question), query_for(question), is_ordered});
  }
  queued_.insert(queued_.end(), put_off.begin(), put_off.end());
}

std::uint64_t Pursuits::remember(const Question& question) {
  asked_[++last_tag_] = question;
  return last_tag_;
}

std::optional<Pursuits::Question> Pursuits::recall(std::uint64_t tag) {
  const auto entry = asked_.extract(tag);
  if (!entry || !is_current(entry.mapped())) return std::nullopt;
  return entry.mapped();
}

void Pursuits::take_route(std::uint64_t tag, city::RouteAnswer answer) {
  const auto question = recall(tag);
  if (!question) return;
  if (question->person) return take_own_route(*question, std::move(answer));
  if (question->prospect) return take_prospect(*question, std::move(answer));
  const PartyId id = question->party;
  const agentlib::Members& members = members_of(id);
  const auto are_all_walking = [&] {
    return std::all_of(members.begin(), members.end(),
                       [&](PersonId member) { return is_walking(member); });
  };

  if (question->purpose == Purpose::setting_out) {
    set_out(id, std::move(answer));
  } else if (pursuits_[id].phase != Phase::walking) {
    return;
  } else if (question->purpose == Purpose::onward) {
    if (would_ride_on(id, answer.route)) return;
    // Without an onward route the party stops at this goal, and the next trip reports why.
    pursuits_[id].set(&Particulars::onward, std::move(answer.route));
    if (!pursuits_[id].particulars->onward.empty() && !are_all_walking()) pass_on(id);
  } else if (are_all_walking()) {
    if (question->purpose == Purpose::detour || !answer.route.empty())
      take_detour(id, std::move(answer));
  } else {
    // Some members have arrived, so the others keep that destination and are routed singly.
    for (const PersonId member : members) {
      if (is_walking(member)) ask(id, question->purpose, member);
    }
  }
}

void Pursuits::set_out(PartyId id, city::RouteAnswer answer) {
  Pursuit& pursuit = pursuits_[id];
  if (!pursuit.ride() && choose_a_ride(id, answer.route)) return;
  if (answer.route.empty())
    return pursuit.ride() ? do_without_the_ride(id)
                          : fail_to_set_out(id, std::move(answer.failure));
  adopt(id, answer.route);
  if (std::exchange(pursuit.trip.is_counted, true)) return;
  std::ranges::for_each(members_of(id), [&](PersonId member) { count_start(member); });
}

void Pursuits::fail_to_set_out(PartyId id, std::string why) {
  if (!pursuits_[id].trip.is_counted) trips_.started += members_of(id).size();
  trips_.failed += members_of(id).size();
  fail(id, std::move(why));
}

void Pursuits::take_own_route(const Question& question, city::RouteAnswer answer) {
  using agentlib::Activity;
  const PersonId person = question.person;
  const Activity activity = stage_.person(person).activity;
  const bool is_wanted = question.purpose == Purpose::approach
                             ? activity == Activity::settling || activity == Activity::trailing
                             : is_walking(person) != (question.purpose == Purpose::rejoining);
  if (!is_wanted) return;
  if (answer.route.empty()) {
    if (question.purpose == Purpose::detour) {
      take_detour(question.party, std::move(answer));
    } else if (question.purpose == Purpose::rejoining) {
      ++trips_.started;
      ++trips_.failed;
      stage_.outbox.outcomes.push_back(
          {agentlib::name_of(person), goal_label(question.party), std::move(answer.failure)});
    }
  } else if (question.purpose == Purpose::rejoining) {
    stage_.population.set_goes_in(person, enters(goal_of(question.party, person)));
    stage_.population.set_off(person, answer.route);
    count_start(person);
  } else {
    stage_.population.redirect(person, answer.route);
    // The person's own route may end at another place of the same kind.
    Pursuit& pursuit = pursuits_[question.party];
    if (answer.route.place && pursuit.destination && members_of(question.party).size() == 1)
      pursuit.destination = answer.route.place;
  }
}

void Pursuits::take_detour(PartyId id, city::RouteAnswer answer) {
  if (!answer.route.empty()) return adopt(id, answer.route);
  if (pursuits_[id].ride()) return do_without_the_ride(id);
  for (const PersonId member : members_of(id)) {
    if (!is_walking(member)) continue;
    if (stage_.roster.groups()[stage_.person(member).group].is_expected()) ++trips_.started;
    ++trips_.failed;
  }
  fail(id, std::move(answer.failure));
}

void Pursuits::adopt(PartyId id, const city::Route& route) {
  Pursuit& pursuit = pursuits_[id];
  ++pursuit.journey;
  pursuit.phase = Phase::walking;
  stage_.population.set_route(id, route);
  prepare_arrival(id);
  for (const PersonId member : members_of(id)) {
    put_on_route(id, member);
  }
}

void Pursuits::prepare_arrival(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  const city::PackedRoute& route = stage_.population.party(id).route;
  if (!pursuit.ride()) pursuit.destination = route.place;
  pursuit.set(&Particulars::onward, {});
  const bool is_passing = is_passed_through(id);
  pursuit.set(&Particulars::gathering,
              is_passing ? agentlib::GatheringId{} : gathering_for(id, goal_of(id), route));
  stage_.population.set_gathering(id, pursuit.gathering());
  // From this distance the object's plan takes over, and leads people to the end of any queue.
  constexpr float in_reach_of_an_object = 4;
  stage_.population.set_near_enough(id, pursuit.object() ? in_reach_of_an_object : 0);
  if (is_passing) ask(id, Purpose::onward);
}

void Pursuits::put_on_route(PartyId id, PersonId person) {
  stage_.population.set_goes_in(person, enters(goal_of(id, person)));
  if (!stage_.population.set_off(person)) ask(id, Purpose::better_way, person);
}

void Pursuits::count_start(PersonId person) {
  if (stage_.roster.groups()[stage_.person(person).group].is_expected()) return;
  ++trips_.started;
  stage_.outbox.set_out.push_back(person);
}

void Pursuits::note_entry(PersonId person) {
  if (!is_walking(person)) return;
  ++trips_.started;
  stage_.outbox.set_out.push_back(person);
}

// The first member to reach a pass-through goal switches the whole party to the next goal. The
// others still pass the first goal, because the route is only extended.
void Pursuits::pass_on(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  stage_.outbox.events.push_back({"passed", name_of(id), goal_label(id), ""});
  stage_.population.extend_route(id, pursuit.particulars->onward);
  ++pursuit.journey;
  pursuit.step = pursuit.next_step;
  pursuit.has_ridden = false;
  pursuit.next_step = draw_step(id, pursuit.step);
  pursuit.set(&Particulars::point, goal_of(id).point);
  prepare_arrival(id);
  for (const PersonId member : members_of(id)) {
    stage_.population.set_goes_in(member, enters(goal_of(id, member)));
  }
}

void Pursuits::fail(PartyId id, std::string why) {
  constexpr Tick before_trying_on = 10 * ticks_per_second;
  Pursuit& pursuit = pursuits_[id];
  const Plan& plan = plan_of(id);
  const CrowdId crowd = stage_.roster.groups()[pursuit.group].crowd;
  if (is_setting_up_ && crowd && plan.kind != Plan::Kind::errands && refusal_.empty()) {
    refusal_ =
        fmt::format("{}: crowd \"{}\" cannot reach its goal: {}",
                    stage_.roster.crowds()[crowd].source, stage_.roster.crowds()[crowd].name, why);
  }
  stage_.outbox.outcomes.push_back(
      {name_of(id), goal_label(id), std::move(why), pursuit.motive == Motive::order});
  set_aside(id);
  for (const PersonId member : members_of(id)) {
    if (stage_.person(member).activity != agentlib::Activity::holding)
      stage_.population.halt(member);
  }
  tell_minds(id, false);
  const bool has_more =
      plan.kind == Plan::Kind::follow ? bool(leader_of(id)) : pursuit.next_step < plan.goals.size();
  if (!has_more) return;
  pursuit.phase = Phase::balked;
  schedule(id, before_trying_on);
}

void Pursuits::avoid(const city::Alteration& alteration) {
  const agentlib::Barrier barrier(alteration);
  const std::vector<PersonId> barred = stage_.population.people().barred_by(alteration);
  const auto is_affected = [&](PersonId id) { return std::ranges::binary_search(barred, id); };
  for (const PartyId id : pursuits_.ids()) {
    const agentlib::Party& party = stage_.population.party(id);
    const city::Route& onward = pursuits_[id].particulars->onward;
    if (pursuits_[id].phase != Phase::walking) {
      for (const PersonId member : party.members) {
        if (is_affected(member)) ask(id, Purpose::better_way, member);
      }
    } else if (std::any_of(party.members.begin(), party.members.end(), is_affected)) {
      ask(id, Purpose::detour);
    } else if (!onward.empty() && barrier.spoils(city::pack(onward), 1)) {
      pursuits_[id].set(&Particulars::onward, {});
      ask(id, Purpose::onward);
    }
  }
}

}  // namespace throng::crowd

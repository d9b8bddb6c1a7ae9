// Crowds: creating the people of a scenario.

#include "base/text.h"
#include "crowd/crowds.h"
#include "crowd/order_reader.h"
#include "proto/geometry.h"

namespace throng::crowd {
namespace {

/// Runs `work`, and prefixes the message of any InputError with `where`.
void at_source(const std::string& where, auto&& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", where, error.what());
  }
}

std::string source_of(const proto::CrowdSpec& spec, const std::string& line) {
  return fmt::format("{}: crowd \"{}\"", line, spec.name());
}

Recipe recipe_of(const proto::CrowdSpec& spec, const city::Atlas& atlas) {
  Recipe recipe{.area = proto::from_wire(spec.area()), .level = static_cast<Level>(spec.level())};
  for (const proto::Point& point : spec.positions()) {
    const Vec2 position = recipe.positions.emplace_back(proto::from_wire(point));
    const city::City& city = atlas.city();
    if (!city.is_walkable({position, recipe.level}) ||
        atlas.walls(recipe.level).clearance(position) < 0.001F) {
      throw InputError("position {}, at ({:.2f}, {:.2f}), is not inside the walkable area",
                       recipe.positions.size(), city.origin.x + position.x,
                       city.origin.y + position.y);
    }
  }
  std::copy_n(spec.mix().begin(), std::min<std::size_t>(spec.mix_size(), recipe.mix.size()),
              recipe.mix.begin());
  if (spec.has_speed()) recipe.mean_speed = spec.speed();
  if (spec.has_speed_spread()) recipe.speed_spread = spec.speed_spread();
  if (!spec.group_sizes().empty())
    recipe.group_sizes.assign(spec.group_sizes().begin(), spec.group_sizes().end());
  return recipe;
}

Arrivals arrivals_of(const proto::CrowdSpec& spec) {
  if (spec.rate() > 0) return Arrivals::evenly(0, spec.people() / spec.rate() * ticks_per_second);
  std::vector<Arrivals::Knot> knots;
  for (const proto::CrowdSpec::Knot& knot : spec.arrivals()) {
    knots.push_back({double(knot.at()), knot.rate()});
  }
  return knots.empty() ? Arrivals() : Arrivals(std::move(knots));
}

/// Most people walk alone, and one group in five is a pair.
Recipe passers_by() {
  Recipe recipe{
      .mix = {0.76F, 0.1F, 0.14F, 0}, .group_sizes = {}, .children_are_accompanied = true};
  for (const auto& [size, in_fifty] : {std::pair{1U, 36}, {2, 10}, {3, 3}, {4, 1}}) {
    recipe.group_sizes.insert(recipe.group_sizes.end(), in_fifty, size);
  }
  return recipe;
}

}  // namespace

void Crowds::populate() {
  // Create all people before applying instructions, which may name a leader in any crowd.
  for (const proto::CrowdSpec& spec : run_.crowds()) {
    at_source(source_of(spec, spec.source()), [&] { add_crowd(spec); });
  }
  if (run_.people() > 0) at_source("--people", [&] { add_errand_runners(); });
  if (run_.residents() > 0) at_source("--residents", [&] { add_residents(); });
  add_inhabitants();
  stage_.population.commit();
  for (int index = 0; index < run_.crowds_size(); ++index) {
    instruct_crowd(run_.crowds(index), CrowdId::at(index));
  }
  arbitrate();
  pursuits_.sort_questions();
  check_schedule();
  traffic_.populate();
  hear_from_traffic();
}

void Crowds::add_crowd(const proto::CrowdSpec& spec) {
  Roster& roster = stage_.roster;
  const CrowdId id = roster.add_crowd({spec.name(), spec.source(), recipe_of(spec, stage_.atlas)});
  welcome(Recruiter(stage_).add_to_crowd(id, spec.people(), {}, arrivals_of(spec), true));
  const std::vector<GroupId>& groups = roster.crowds()[id].groups;
  for (const proto::CrowdSpec::Part& part : spec.groups()) {
    if (part.number() > groups.size())
      throw InputError("it has no group number {}, only {}", part.number(), groups.size());
    if (!part.name().empty()) roster.rename(groups[part.number() - 1], part.name());
  }
}

void Crowds::instruct_crowd(const proto::CrowdSpec& spec, CrowdId id) {
  at_source(source_of(spec, spec.source()), [&] { instruct({id}, spec.instructions()); });
  const std::vector<GroupId>& groups = stage_.roster.crowds()[id].groups;
  for (const proto::CrowdSpec::Part& part : spec.groups()) {
    at_source(source_of(spec, part.source()),
              [&] { instruct({.group = groups[part.number() - 1]}, part.instructions()); });
  }
  const PersonId first = stage_.roster.groups()[groups.front()].members.front();
  for (const proto::CrowdSpec::Part& part : spec.members()) {
    const PersonId person{first.value + part.number() - 1};
    at_source(source_of(spec, part.source()), [&] {
      instruct({.group = stage_.person(person).group, .person = person}, part.instructions());
    });
  }
}

void Crowds::instruct(const Subject& subject, const proto::Instructions& instructions) {
  const OrderReader read(stage_);
  read.check_minds(subject, instructions.settings());
  set(subject, read.conduct(instructions.settings()));
  if (instructions.has_guidance()) guide(subject, read.plan(instructions.guidance()));
  if (instructions.is_autonomous()) release(subject);
}

void Crowds::add_errand_runners() {
  const Plan errands{.kind = Plan::Kind::errands, .goals = {Goal{}}, .repeats = true};
  const CrowdId id =
      stage_.roster.add_crowd({.name = "people", .recipe = passers_by(), .conduct = {errands}});
  welcome(Recruiter(stage_).add_to_crowd(id, run_.people(), {}, {}, true));
}

void Crowds::check_schedule() const {
  std::vector<std::string> promised;
  std::set<std::string> started;
  bool gives_minds = false;
  for (const proto::ScheduledOrder& scheduled : run_.orders()) {
    const proto::Order& order = scheduled.order();
    at_source(scheduled.source(), [&] { check(order, promised, gives_minds); });
    gives_minds = gives_minds || order.set().has_mind() || order.has_add();
    if (order.has_start_event()) started.insert(fold(order.start_event().name()));
    if (order.has_create()) promised.push_back(order.who().group());
    if (order.has_split()) promised.push_back(order.split().new_group());
  }
  // The console may start any other event, but a near match of a scheduled event is a typo.
  for (const proto::CrowdSpec& spec : run_.crowds()) {
    for (const proto::Reaction& reaction : spec.instructions().settings().reactions()) {
      const std::string hint = did_you_mean(reaction.event(), started);
      if (!hint.empty() && !started.contains(fold(reaction.event())))
        throw InputError("{}: there is no event \"{}\"{}", source_of(spec, spec.source()),
                         reaction.event(), hint);
    }
  }
}

void Crowds::ask_for_first_routes() {
  constexpr std::size_t routes_per_round = 8000;
  if (!pursuits_.refusal().empty()) throw InputError("{}", pursuits_.refusal());
  pursuits_.ask_for_routes(routes_per_round);
}

}  // namespace throng::crowd

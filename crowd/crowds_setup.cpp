// Crowds: creating the people of a scenario.

#include "base/text.h"
#include "crowd/crowds.h"
#include "crowd/orders/order_reader.h"
#include "proto/geometry.h"

namespace throng::crowd {
namespace {

/// Runs `work`, and prefixes the message of any InputError with `where`.
void with_error_location(const std::string& where, auto&& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", where, error.what());
  }
}

std::string source_of(const proto::CrowdSpec& spec, const std::string& line) {
  return fmt::format("{}: crowd \"{}\"", line, spec.name());
}

SpawnSpec spawn_spec_of(const proto::CrowdSpec& spec, const city::Atlas& atlas) {
  SpawnSpec spawn_spec{.area = proto::from_wire(spec.area()),
                       .level = static_cast<Level>(spec.level())};
  for (const proto::Point& point : spec.positions()) {
    const Vec2 position = spawn_spec.positions.emplace_back(proto::from_wire(point));
    const city::City& city = atlas.city();
    if (!city.is_walkable({position, spawn_spec.level}) ||
        atlas.walls(spawn_spec.level).clearance(position) < 0.001F) {
      throw InputError("position {}, at ({:.2f}, {:.2f}), is not inside the walkable area",
                       spawn_spec.positions.size(), city.origin.x + position.x,
                       city.origin.y + position.y);
    }
  }
  std::copy_n(spec.mix().begin(), std::min<std::size_t>(spec.mix_size(), spawn_spec.mix.size()),
              spawn_spec.mix.begin());
  if (spec.has_speed()) spawn_spec.mean_speed = spec.speed();
  if (spec.has_speed_spread()) spawn_spec.speed_spread = spec.speed_spread();
  if (!spec.group_sizes().empty())
    spawn_spec.group_sizes.assign(spec.group_sizes().begin(), spec.group_sizes().end());
  return spawn_spec;
}

Arrivals arrivals_of(const proto::CrowdSpec& spec) {
  if (spec.rate() > 0) return Arrivals::evenly(0, spec.people() / spec.rate() * ticks_per_second);
  std::vector<Arrivals::RatePoint> points;
  for (const proto::CrowdSpec::Knot& point : spec.arrivals()) {
    points.push_back({double(point.at()), point.rate()});
  }
  return points.empty() ? Arrivals() : Arrivals(std::move(points));
}

/// Most people walk alone, and one group in five is a pair.
SpawnSpec errand_spawn_spec() {
  SpawnSpec spawn_spec{
      .mix = {0.76F, 0.1F, 0.14F, 0}, .group_sizes = {}, .children_are_accompanied = true};
  for (const auto& [size, weight] : {std::pair{1U, 36}, {2, 10}, {3, 3}, {4, 1}}) {
    spawn_spec.group_sizes.insert(spawn_spec.group_sizes.end(), weight, size);
  }
  return spawn_spec;
}

}  // namespace

void Crowds::populate() {
  // Create all people before applying instructions, which may name a leader in any crowd.
  for (const proto::CrowdSpec& spec : run_.crowds()) {
    with_error_location(source_of(spec, spec.source()), [&] { add_crowd(spec); });
  }
  if (run_.people() > 0) with_error_location("--people", [&] { add_errand_crowd(); });
  if (run_.residents() > 0) with_error_location("--residents", [&] { add_residents(); });
  add_inhabitants();
  context_.population.commit();
  for (int index = 0; index < run_.crowds_size(); ++index) {
    apply_crowd_instructions(run_.crowds(index), CrowdId::at(index));
  }
  arbitrate();
  executor_.sort_requests();
  check_schedule();
  traffic_.populate();
  handle_traffic_events();
}

void Crowds::add_crowd(const proto::CrowdSpec& spec) {
  Roster& roster = context_.roster;
  const CrowdId id =
      roster.add_crowd({spec.name(), spec.source(), spawn_spec_of(spec, context_.atlas)});
  activate(Spawner(context_).add_to_crowd(id, spec.people(), {}, arrivals_of(spec), true));
  const std::vector<GroupId>& groups = roster.crowds()[id].groups;
  for (const proto::CrowdSpec::Part& part : spec.groups()) {
    if (part.number() > groups.size())
      throw InputError("it has no group number {}, only {}", part.number(), groups.size());
    if (!part.name().empty()) roster.rename(groups[part.number() - 1], part.name());
  }
}

void Crowds::apply_crowd_instructions(const proto::CrowdSpec& spec, CrowdId id) {
  with_error_location(source_of(spec, spec.source()),
                      [&] { apply_instructions({id}, spec.instructions()); });
  const std::vector<GroupId>& groups = context_.roster.crowds()[id].groups;
  for (const proto::CrowdSpec::Part& part : spec.groups()) {
    with_error_location(source_of(spec, part.source()), [&] {
      apply_instructions({.group = groups[part.number() - 1]}, part.instructions());
    });
  }
  const PersonId first = context_.roster.groups()[groups.front()].members.front();
  for (const proto::CrowdSpec::Part& part : spec.members()) {
    const PersonId person{first.value + part.number() - 1};
    with_error_location(source_of(spec, part.source()), [&] {
      apply_instructions({.group = context_.person(person).group, .person = person},
                         part.instructions());
    });
  }
}

void Crowds::apply_instructions(const Subject& subject, const proto::Instructions& instructions) {
  const OrderReader read(context_);
  read.check_minds(subject, instructions.settings());
  set(subject, read.settings(instructions.settings()));
  if (instructions.has_guidance()) guide(subject, read.plan(instructions.guidance()));
  if (instructions.is_autonomous()) release(subject);
}

void Crowds::add_errand_crowd() {
  const Plan errands{.kind = Plan::Kind::errands, .goals = {Goal{}}, .repeats = true};
  const CrowdId id = context_.roster.add_crowd(
      {.name = "people", .spawn_spec = errand_spawn_spec(), .settings = {errands}});
  activate(Spawner(context_).add_to_crowd(id, run_.people(), {}, {}, true));
}

void Crowds::check_schedule() const {
  std::vector<std::string> promised;
  std::set<std::string> started;
  bool gives_minds = false;
  for (const proto::ScheduledOrder& scheduled : run_.orders()) {
    const proto::Order& order = scheduled.order();
    with_error_location(scheduled.source(), [&] { check(order, promised, gives_minds); });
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

void Crowds::request_initial_routes() {
  constexpr std::size_t routes_per_round = 8000;
  if (!executor_.set_up_error().empty()) throw InputError("{}", executor_.set_up_error());
  executor_.send_route_requests(routes_per_round);
}

}  // namespace throng::crowd

#include "crowd/orders/scenario_setup.h"

#include "base/text.h"
#include "crowd/population/capacity.h"
#include "crowd/population/residents.h"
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
        atlas.walls(spawn_spec.level).clearance(position) < 0.001F)
      throw InputError("position {}, at ({:.2f}, {:.2f}), is not inside the walkable area",
                       spawn_spec.positions.size(), city.origin.x + position.x,
                       city.origin.y + position.y);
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

void add_crowd(const proto::CrowdSpec& spec, const OrderTargets& to) {
  Roster& roster = to.context.roster;
  const CrowdId id =
      roster.add_crowd({spec.name(), spec.source(), spawn_spec_of(spec, to.context.atlas)});
  const Arrivals arrivals = arrivals_of(spec);
  require_room(spec.people(), roster.crowds()[id].spawn_spec, {}, arrivals.duration(),
               to.context.atlas.city());
  to.membership.activate(Spawner(to.context).add_to_crowd(id, spec.people(), {}, arrivals, true));
  const std::vector<GroupId>& groups = roster.crowds()[id].groups;
  for (const proto::CrowdSpec::Part& part : spec.groups()) {
    if (part.number() > groups.size())
      throw InputError("it has no group number {}, only {}", part.number(), groups.size());
    if (!part.name().empty()) roster.rename(groups[part.number() - 1], part.name());
  }
}

/// Most people walk alone, and one group in five is a pair.
void add_errand_crowd(std::uint32_t count, const OrderTargets& to) {
  require_unused_ids(count, to.context);
  SpawnSpec spawn_spec{
      .mix = {0.76F, 0.1F, 0.14F, 0}, .group_sizes = {}, .children_are_accompanied = true};
  for (const auto& [size, weight] : {std::pair{1U, 36}, {2, 10}, {3, 3}, {4, 1}}) {
    spawn_spec.group_sizes.insert(spawn_spec.group_sizes.end(), weight, size);
  }
  const Plan errands{.kind = Plan::Kind::errands, .goals = {Goal{}}, .repeats = true};
  const CrowdId id = to.context.roster.add_crowd(
      {.name = "people", .spawn_spec = spawn_spec, .settings = {errands}});
  to.membership.activate(Spawner(to.context).add_to_crowd(id, count, {}, {}, true));
}

void apply_instructions(const proto::CrowdSpec& spec, CrowdId id, const OrderTargets& to) {
  const OrderReader read{to.context};
  const auto instruct = [&](const Subject& subject, const auto& part) {
    const proto::Instructions& wire = part.instructions();
    with_error_location(source_of(spec, part.source()), [&] {
      read.check_mind_settings(subject, wire.settings());
      to.guidance.change_settings(subject, read.settings(wire.settings()));
      if (wire.has_guidance()) to.guidance.guide(subject, read.plan(wire.guidance()));
      if (wire.is_autonomous()) to.guidance.release(subject);
    });
  };
  instruct({id}, spec);
  const std::vector<GroupId>& groups = to.context.roster.crowds()[id].groups;
  for (const proto::CrowdSpec::Part& part : spec.groups()) {
    instruct({.group = groups[part.number() - 1]}, part);
  }
  const PersonId first = to.context.roster.groups()[groups.front()].members.front();
  for (const proto::CrowdSpec::Part& part : spec.members()) {
    const PersonId person{first.value + part.number() - 1};
    instruct({.group = to.context.person(person).group, .person = person}, part);
  }
}

void check_schedule(const proto::RunSpec& run, const CrowdContext& context) {
  std::vector<std::string> promised;
  std::set<std::string> started;
  bool gives_minds = false;
  for (const proto::ScheduledOrder& scheduled : run.orders()) {
    const proto::Order& order = scheduled.order();
    const OrderReader read{context, {promised, gives_minds}};
    with_error_location(scheduled.source(), [&] { check_order(order, read); });
    gives_minds = gives_minds || order.set().has_mind() || order.has_add();
    if (order.has_start_event()) started.insert(fold(order.start_event().name()));
    if (order.has_create()) promised.push_back(order.who().group());
    if (order.has_split()) promised.push_back(order.split().new_group());
  }
  // The console may start any other event, but a near match of a scheduled event is a typo.
  for (const proto::CrowdSpec& spec : run.crowds()) {
    for (const proto::Reaction& reaction : spec.instructions().settings().reactions()) {
      const std::string hint = did_you_mean(reaction.event(), started);
      if (!hint.empty() && !started.contains(fold(reaction.event())))
        throw InputError("{}: there is no event \"{}\"{}", source_of(spec, spec.source()),
                         reaction.event(), hint);
    }
  }
}

}  // namespace

void set_up_scenario(const proto::RunSpec& run, const OrderTargets& targets) {
  CrowdContext& context = targets.context;
  // Create all people before applying instructions, which may name a leader in any crowd.
  for (const proto::CrowdSpec& spec : run.crowds()) {
    with_error_location(source_of(spec, spec.source()), [&] { add_crowd(spec, targets); });
  }
  if (run.people() > 0)
    with_error_location("--people", [&] { add_errand_crowd(run.people(), targets); });
  if (run.residents() > 0)
    with_error_location("--residents",
                        [&] { add_residents(run.residents(), context, targets.membership); });
  add_inhabitants(context, targets.membership);
  context.presence.commit();
  for (int index = 0; index < run.crowds_size(); ++index) {
    apply_instructions(run.crowds(index), CrowdId::at(index), targets);
  }
  targets.guidance.arbitrate();
  targets.executor.sort_requests();
  check_schedule(run, context);
}

}  // namespace throng::crowd

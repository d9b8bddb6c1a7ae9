#include "crowd/service/whereabouts.h"

#include "base/text.h"
#include "crowd/orders/order_reader.h"
#include "crowd/service/mind_describer.h"
#include "proto/geometry.h"

namespace throng::crowd {
namespace {

void add_joints(const agentlib::Clip& clip, Tick since_start, proto::Whereabouts& wire) {
  for (std::size_t channel = agentlib::Clip::step_channel + 1; channel < clip.keys.size();
       ++channel) {
    if (clip.keys.at(channel).empty()) continue;
    const agentlib::Clip::Value angles = clip.sample(channel, since_start);
    proto::Whereabouts::Joint& joint = *wire.add_joints();
    joint.set_name(std::string(agentlib::Clip::channels.at(channel)));
    joint.set_pitch(angles[0]);
    joint.set_yaw(angles[1]);
    joint.set_roll(angles[2]);
  }
}

/// Empty if the person is making progress.
std::string reason_to_wait(PersonId id, const Crowds& crowds) {
  constexpr float min_moving_speed = 0.15F;
  const CrowdContext& context = crowds.context();
  const agentlib::Person& person = context.person(id);
  const PlanRun& plan_run = crowds.executor()[person.party];
  const std::optional<agentlib::Body> body = context.population.people().body_of(id);
  if (person.presence == agentlib::Presence::expected) return "has not come yet";
  if (body && length(body->velocity) > min_moving_speed) return "";
  if (person.is_on_task())
    return person.task()->step.is_queueing
               ? "queues for " + context.objects.name_of(person.task()->object)
               : "";
  if (person.held_by) return "waits at " + context.objects.name_of(person.held_by);
  const bool is_setting_off = context.population.is_walking(id) &&
                              context.now() < person.progress_tracker.since + ticks_per_second;
  if (is_setting_off) return "";
  if (person.activity == agentlib::Activity::walking ||
      person.activity == agentlib::Activity::settling)
    return context.population.explain_standstill(id);

  const std::string how_long =
      plan_run.cold->due == never
          ? ""
          : fmt::format("{:.0f} s", seconds_of(plan_run.cold->due - context.now()));
  switch (plan_run.phase) {
    case Phase::routing: return "is working out the way";
    case Phase::failed: return fmt::format("found no way, and goes on in {}", how_long);
    case Phase::following: return "keeps near the leader";
    case Phase::walking: return "waits for the others to arrive";
    case Phase::confirming:
    case Phase::gathering: return "waits for the others, or for a turn";
    case Phase::staying:
      return how_long.empty() ? "has arrived, and stays" : fmt::format("stays {} longer", how_long);
    case Phase::riding:
      return "waits for the bus at " + context.traffic.lines()[plan_run.ride()->from].name;
    case Phase::idle: break;
  }
  if (plan_run.motive == Motive::mind) return "";
  return plan_run.motive == Motive::order ? "waits for an order" : "has nowhere to go";
}

}  // namespace

proto::GroupList list_groups(const proto::ListGroups& request, const Roster& roster) {
  constexpr int max_listed = 20;
  proto::GroupList list;
  const auto add = [&](GroupId id) {
    list.add_names(roster.name_of(id));
    list.add_sizes(static_cast<std::uint32_t>(roster.groups()[id].members.size()));
  };
  const GroupId exact = roster.find_group(request.name());
  if (exact && !roster.groups()[exact].members.empty()) add(exact);
  const std::string wanted = fold(request.name());
  std::uint32_t matches = 0;
  for (const GroupId id : roster.groups().ids()) {
    if (list.names_size() == max_listed && !request.with_total()) break;
    const std::string name = roster.groups()[id].members.empty() ? "" : roster.name_of(id);
    if (name.empty() || fold(name).find(wanted) == std::string::npos) continue;
    ++matches;
    if (id != exact && list.names_size() < max_listed) add(id);
  }
  if (request.with_total()) list.set_total(matches);
  return list;
}

proto::Whereabouts whereabouts_of(const proto::Who& who, const Crowds& crowds) {
  const CrowdContext& context = crowds.context();
  proto::Whereabouts wire;
  wire.set_tick(context.now());
  std::vector<PersonId> people;
  try {
    people = context.roster.people_of(OrderReader(context).subject(who));
    if (people.empty()) throw InputError("nobody is left of them");
  } catch (const InputError& error) {
    wire.set_absence(error.what());
    return wire;
  }

  const PersonId id = people.front();
  const agentlib::Person& person = context.person(id);
  wire.set_person(id.value);
  wire.set_physique(std::string(
      agentlib::physiques.at(static_cast<std::size_t>(person.body_traits.physique)).name));
  wire.set_group(context.roster.name_of(person.group));
  wire.set_size(static_cast<std::uint32_t>(people.size()));
  proto::to_wire(context.population.position_of(id), *wire.mutable_position());
  proto::to_wire(context.population.start_position_of(id), *wire.mutable_departure());
  const Phase phase = crowds.executor()[person.party].phase;
  std::string_view doing = agentlib::pose_names.at(static_cast<std::size_t>(person.pose()));
  if (context.population.is_walking(id) || person.activity == agentlib::Activity::walking)
    doing = "walking";
  if (person.is_on_task()) {
    const agentlib::TaskStep& step = person.task()->step;
    doing = step.is_carried ? "riding" : step.is_queueing ? "queueing" : "using";
    wire.set_object(context.objects.name_of(person.task()->object));
  } else if (person.held_by) {
    doing = "waiting";
    wire.set_object(context.objects.name_of(person.held_by));
  }
  if (person.presence == agentlib::Presence::indoors && phase != Phase::walking) doing = "inside";
  if (person.presence == agentlib::Presence::expected) doing = "expected";
  wire.set_doing(std::string(doing));
  wire.set_group_id(person.group.value);
  if (const CrowdId crowd = context.roster.groups()[person.group].crowd)
    wire.set_crowd(context.roster.crowds()[crowd].name);
  if (phase != Phase::idle) wire.set_goal(crowds.executor().view(person.party).goal_label());
  wire.set_waiting(reason_to_wait(id, crowds));
  constexpr std::array controls{"autonomous", "guided", "reacting", "autonomous"};
  wire.set_control(crowds.is_taken_over(id) ? "taken over"
                                            : controls.at(static_cast<std::size_t>(
                                                  crowds.executor()[person.party].motive)));
  if (context.minds.find(id) != nullptr) *wire.mutable_mind() = describe_mind(id, context);
  if (person.pose() == agentlib::Pose::playing)
    add_joints(context.population.clips()[person.stance().clip],
               context.now() - person.stance().since, wire);
  return wire;
}

}  // namespace throng::crowd

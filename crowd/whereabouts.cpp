#include "crowd/whereabouts.h"

#include "crowd/mind_report.h"
#include "crowd/order_reader.h"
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
  constexpr float crawl = 0.15F;
  const Stage& stage = crowds.stage();
  const agentlib::Person& person = stage.person(id);
  const Pursuit& pursuit = crowds.pursuits()[person.party];
  const std::optional<agentlib::Body> body = stage.population.people().body_of(id);
  if (person.presence == agentlib::Presence::expected) return "has not come yet";
  if (body && length(body->velocity) > crawl) return "";
  if (person.is_lent())
    return person.task()->step.is_queueing
               ? "queues for " + stage.usables.name_of(person.task()->object)
               : "";
  if (person.held_by) return "waits at " + stage.usables.name_of(person.held_by);
  const bool is_setting_off =
      stage.population.is_walking(id) && stage.now() < person.headway.since + ticks_per_second;
  if (is_setting_off) return "";
  if (person.activity == agentlib::Activity::walking ||
      person.activity == agentlib::Activity::settling)
    return stage.population.explain_standstill(id);

  const std::string how_long =
      pursuit.particulars->due == never
          ? ""
          : fmt::format("{:.0f} s", seconds_of(pursuit.particulars->due - stage.now()));
  switch (pursuit.phase) {
    case Phase::routing: return "is working out the way";
    case Phase::balked: return fmt::format("found no way, and goes on in {}", how_long);
    case Phase::trailing: return "keeps near the leader";
    case Phase::walking: return "waits for the others to arrive";
    case Phase::confirming:
    case Phase::gathering: return "waits for the others, or for a turn";
    case Phase::staying:
      return how_long.empty() ? "has arrived, and stays" : fmt::format("stays {} longer", how_long);
    case Phase::riding:
      return "waits for the bus at " + stage.traffic.lines()[pursuit.ride()->from].name;
    case Phase::idle: break;
  }
  if (pursuit.motive == Motive::mind) return "";
  return pursuit.motive == Motive::order ? "waits for an order" : "has nowhere to go";
}

}  // namespace

proto::GroupList groups_called(const proto::ListGroups& request, const Roster& roster) {
  constexpr int most_listed = 20;
  proto::GroupList list;
  const auto add = [&](GroupId id) {
    list.add_names(roster.name_of(id));
    list.add_sizes(static_cast<std::uint32_t>(roster.groups()[id].members.size()));
  };
  const GroupId exact = roster.find_group(request.name());
  if (exact && !roster.groups()[exact].members.empty()) add(exact);
  const std::vector<GroupId> found =
      roster.groups_with_in_name(request.name(), request.with_total() ? SIZE_MAX : most_listed);
  for (const GroupId id : found) {
    if (id != exact && list.names_size() < most_listed) add(id);
  }
  if (request.with_total()) list.set_total(static_cast<std::uint32_t>(found.size()));
  return list;
}

proto::Whereabouts whereabouts_of(const proto::Who& who, const Crowds& crowds) {
  const Stage& stage = crowds.stage();
  proto::Whereabouts wire;
  wire.set_tick(stage.now());
  std::vector<PersonId> people;
  try {
    people = stage.roster.people_of(OrderReader(stage).subject(who));
    if (people.empty()) throw InputError("nobody is left of them");
  } catch (const InputError& error) {
    wire.set_absence(error.what());
    return wire;
  }

  const PersonId id = people.front();
  const agentlib::Person& person = stage.person(id);
  wire.set_person(id.value);
  wire.set_physique(
      std::string(agentlib::physiques.at(static_cast<std::size_t>(person.build.physique)).name));
  wire.set_group(stage.roster.name_of(person.group));
  wire.set_size(static_cast<std::uint32_t>(people.size()));
  proto::to_wire(stage.population.position_of(id), *wire.mutable_position());
  proto::to_wire(stage.population.departure_of(id), *wire.mutable_departure());
  const Phase phase = crowds.pursuits()[person.party].phase;
  std::string_view doing = agentlib::pose_names.at(static_cast<std::size_t>(person.pose()));
  if (stage.population.is_walking(id) || person.activity == agentlib::Activity::walking)
    doing = "walking";
  if (person.is_lent()) {
    const agentlib::Step& step = person.task()->step;
    doing = step.is_carried ? "riding" : step.is_queueing ? "queueing" : "using";
    wire.set_object(stage.usables.name_of(person.task()->object));
  } else if (person.held_by) {
    doing = "waiting";
    wire.set_object(stage.usables.name_of(person.held_by));
  }
  if (person.presence == agentlib::Presence::indoors && phase != Phase::walking) doing = "inside";
  if (person.presence == agentlib::Presence::expected) doing = "expected";
  wire.set_doing(std::string(doing));
  wire.set_group_id(person.group.value);
  if (const CrowdId crowd = stage.roster.groups()[person.group].crowd)
    wire.set_crowd(stage.roster.crowds()[crowd].name);
  if (phase != Phase::idle) wire.set_goal(crowds.pursuits().goal_label(person.party));
  wire.set_waiting(reason_to_wait(id, crowds));
  constexpr std::array controls{"autonomous", "guided", "reacting", "autonomous"};
  wire.set_control(crowds.is_taken_over(id) ? "taken over"
                                            : controls.at(static_cast<std::size_t>(
                                                  crowds.pursuits()[person.party].motive)));
  if (stage.minds.find(id) != nullptr) *wire.mutable_mind() = report_on_mind(id, stage);
  if (person.pose() == agentlib::Pose::playing)
    add_joints(stage.population.clips()[person.stance().clip], stage.now() - person.stance().since,
               wire);
  return wire;
}

}  // namespace throng::crowd

#include "crowd/whereabouts.h"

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

}  // namespace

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
  wire.set_group(stage.roster.groups()[person.group].name);
  wire.set_size(static_cast<std::uint32_t>(people.size()));
  proto::to_wire(stage.population.position_of(id), *wire.mutable_position());
  const Phase phase = crowds.pursuits()[person.party].phase;
  std::string_view doing = agentlib::pose_names.at(static_cast<std::size_t>(person.pose()));
  if (stage.population.is_walking(id) || person.activity == agentlib::Activity::walking)
    doing = "walking";
  if (person.presence == agentlib::Presence::indoors && phase != Phase::walking) doing = "inside";
  if (person.presence == agentlib::Presence::expected) doing = "expected";
  wire.set_doing(std::string(doing));
  constexpr std::array controls{"autonomous", "guided", "reacting"};
  wire.set_control(controls.at(static_cast<std::size_t>(crowds.pursuits()[person.party].motive)));
  if (person.pose() == agentlib::Pose::playing)
    add_joints(stage.population.clips()[person.stance.clip], stage.now() - person.stance.since,
               wire);
  return wire;
}

}  // namespace throng::crowd

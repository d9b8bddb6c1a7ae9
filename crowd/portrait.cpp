#include "crowd/portrait.h"

#include <numbers>

#include "agentlib/gaze.h"
#include "proto/frame_source.h"

namespace throng::crowd {
namespace {

using agentlib::Bodies;
using agentlib::Slot;
using proto::Frame;

std::int32_t rounded(float value, double scale) {
  return static_cast<std::int32_t>(std::lrint(double{value} * scale));
}

std::int32_t degrees_from(Vec2 from, Vec2 to) {
  if (from == Vec2{} || to == Vec2{}) return 0;
  return rounded(std::atan2(cross(from, to), dot(from, to)), 180 / std::numbers::pi);
}

/// Fills in the frame's thinning, and returns those who are to be in it, in order of id.
std::vector<PersonId> choose_people(const Bodies& bodies, const proto::Watch& watch, Frame& frame) {
  const Box foreground = watch.has_foreground() ? proto::from_wire(watch.foreground()) : Box();
  std::vector<PersonId> people;
  std::vector<PersonId> background;
  bodies.for_each_in(proto::region_of(watch), [&](Slot slot) {
    (foreground.contains(bodies.position_at(slot)) ? people : background)
        .push_back(bodies.id_at(slot));
  });
  frame.set_thinning(proto::thinning_for(background.size(), watch.most_people()));
  std::ranges::copy_if(
      background, std::back_inserter(people),
      [mask = frame.thinning() - 1](PersonId id) { return (id.value & mask) == 0; });
  for (const std::uint32_t id : watch.people()) {
    if (bodies.contains({id})) people.push_back({id});
  }
  std::sort(people.begin(), people.end());
  people.erase(std::unique(people.begin(), people.end()), people.end());
  return people;
}

void add_posture(PersonId id, const Stage& stage, Frame& frame) {
  const agentlib::Stance& stance = stage.person(id).stance;
  const agentlib::Clip& clip = stage.population.clips()[stance.clip];
  Frame::Posture& posture = *frame.add_postures();
  posture.set_person(id.value);
  for (std::size_t channel = agentlib::Clip::step_channel + 1; channel < clip.keys.size();
       ++channel) {
    const agentlib::Clip::Value angles = clip.sample(channel, stage.now() - stance.since);
    posture.mutable_angles()->Add(angles.begin(), angles.end());
  }
}

void add_person(PersonId id, const Crowds& crowds, Frame& frame) {
  const agentlib::Population& population = crowds.stage().population;
  const agentlib::Person& person = population.people()[id];
  const agentlib::Body body = population.bodies().at(population.bodies().slot_of(id));
  frame.add_x(rounded(body.position.x, 1000));
  frame.add_y(rounded(body.position.y, 1000));
  frame.add_z(rounded(body.z, 1000));
  frame.add_levels(body.level);
  frame.add_velocity_x(rounded(body.velocity.x, 100));
  frame.add_velocity_y(rounded(body.velocity.y, 100));
  frame.add_headings(degrees_from({1, 0}, body.heading));
  constexpr std::int32_t widest_gaze = 80;
  frame.add_gazes(std::clamp(degrees_from(body.heading, agentlib::gaze_of(id, population)),
                             -widest_gaze, widest_gaze));
  frame.add_states(population.is_walking(id)                   ? Frame::WALKING
                   : person.pose() == agentlib::Pose::reaching ? Frame::USING
                                                               : Frame::WAITING);
  static_assert(Frame::Pose_ARRAYSIZE == agentlib::pose_names.size());
  static_assert(Frame::Physique_ARRAYSIZE == agentlib::physiques.size());
  frame.add_poses(static_cast<Frame::Pose>(person.pose()));
  frame.add_physiques(static_cast<Frame::Physique>(person.build.physique));
  frame.add_goals(static_cast<std::int32_t>(crowds.pursuits()[person.party].destination.value));
  if (person.pose() == agentlib::Pose::playing) add_posture(id, crowds.stage(), frame);
}

void add_route(PersonId id, const Stage& stage, Frame& frame) {
  const agentlib::Person& person = stage.person(id);
  const city::Route& route = route_of(person, stage.population.party(person.party));
  Frame::Route& wire = *frame.add_routes();
  wire.set_person(id.value);
  for (std::size_t leg = person.leg; leg < route.waypoints.size(); ++leg) {
    const city::Waypoint& turn = route.waypoints[leg];
    for (const float number :
         {turn.point.x, turn.point.y, stage.atlas.height_at({turn.point, turn.level})}) {
      wire.add_points(number);
    }
  }
}

void add_routes(std::vector<PersonId> people, const proto::Watch& watch, const Stage& stage,
                Frame& frame) {
  std::erase_if(people, [&](PersonId id) {
    return stage.person(id).activity != agentlib::Activity::walking;
  });
  const std::set<std::uint32_t> listed(watch.people().begin(), watch.people().end());
  const auto others = std::partition(people.begin(), people.end(),
                                     [&](PersonId id) { return listed.contains(id.value); });
  const auto end = others + std::min<std::ptrdiff_t>(watch.most_routes(), people.end() - others);
  const Box foreground = proto::from_wire(watch.foreground());
  const Vec2 middle = foreground.empty() ? Vec2{} : foreground.centre();
  const Bodies& bodies = stage.population.bodies();
  std::ranges::nth_element(others, end, people.end(), {}, [&](PersonId id) {
    return distance_squared(bodies.position_at(bodies.slot_of(id)), middle);
  });
  std::sort(people.begin(), end);
  std::for_each(people.begin(), end, [&](PersonId id) { add_route(id, stage, frame); });
}

}  // namespace

Frame portray(const Crowds& crowds, const proto::Watch& watch) {
  const Stage& stage = crowds.stage();
  Frame frame;
  frame.set_tick(stage.now());
  const std::vector<PersonId> people = choose_people(stage.population.bodies(), watch, frame);
  std::uint32_t last_id = 0;
  std::uint32_t last_group = 0;
  for (const PersonId id : people) {
    const std::uint32_t group = stage.person(id).group.value;
    frame.add_id_steps(id.value - std::exchange(last_id, id.value));
    frame.add_group_steps(static_cast<std::int32_t>(group - std::exchange(last_group, group)));
    add_person(id, crowds, frame);
  }
  if (watch.most_routes() > 0 || !watch.people().empty()) add_routes(people, watch, stage, frame);
  return frame;
}

}  // namespace throng::crowd

#include "crowd/service/frame_builder.h"

#include <numbers>

#include "base/geometry_3d.h"
#include "proto/service/frame_source.h"

namespace throng::crowd {
namespace {

using agentlib::RenderState;
using proto::Frame;

std::int32_t rounded(float value, double scale) {
  return static_cast<std::int32_t>(std::lrint(double{value} * scale));
}

std::int32_t degrees_from(Vec2 from, Vec2 to) {
  if (from == Vec2{} || to == Vec2{}) return 0;
  return rounded(std::atan2(cross(from, to), dot(from, to)), 180 / std::numbers::pi);
}

void add_posture(PersonId id, const CrowdContext& context, Frame& frame) {
  const agentlib::Stance& stance = context.person(id).stance();
  const agentlib::Clip& clip = context.population.clips()[stance.clip];
  Frame::Posture& posture = *frame.add_postures();
  posture.set_person(id.value);
  for (std::size_t channel = agentlib::Clip::step_channel + 1; channel < clip.keys.size();
       ++channel) {
    const agentlib::Clip::Value angles = clip.sample(channel, context.now() - stance.since);
    posture.mutable_angles()->Add(angles.begin(), angles.end());
  }
}

Frame::State state_of(const RenderState& person) {
  if (person.object_use == agentlib::ObjectUse::riding) return Frame::RIDING;
  if (person.object_use == agentlib::ObjectUse::using_it) return Frame::USING;
  return person.is_walking ? Frame::WALKING : Frame::WAITING;
}

void add_person(const RenderState& person, const Crowds& crowds, Frame& frame) {
  frame.add_x(rounded(person.position.point.x, 1000));
  frame.add_y(rounded(person.position.point.y, 1000));
  frame.add_z(rounded(person.z, 1000));
  frame.add_levels(person.position.level);
  frame.add_velocity_x(rounded(person.velocity.x, 100));
  frame.add_velocity_y(rounded(person.velocity.y, 100));
  frame.add_headings(degrees_from({1, 0}, person.heading));
  constexpr std::int32_t max_gaze_degrees = 80;
  frame.add_gazes(
      std::clamp(degrees_from(person.heading, person.gaze), -max_gaze_degrees, max_gaze_degrees));
  frame.add_states(state_of(person));
  static_assert(Frame::Pose_ARRAYSIZE == agentlib::pose_names.size());
  static_assert(Frame::Physique_ARRAYSIZE == agentlib::physiques.size());
  frame.add_poses(static_cast<Frame::Pose>(person.pose));
  frame.add_physiques(static_cast<Frame::Physique>(person.physique));
  frame.add_goals(static_cast<std::int32_t>(crowds.executor()[person.party].destination.value));
  if (person.pose == agentlib::Pose::playing) add_posture(person.id, crowds.context(), frame);
  if (!person.arm) return;
  const agentlib::Arm& arm = *person.arm;
  static_assert(Frame::Reach::Hand_ARRAYSIZE == agentlib::grip_names.size());
  Frame::Reach& reach = *frame.add_reaches();
  reach.set_person(person.id.value);
  reach.set_is_left(arm.is_left);
  reach.set_hand(static_cast<Frame::Reach::Hand>(arm.grip));
  reach.set_share(arm.blend_weight);
  reach.add_angles(arm.lean);
  reach.mutable_angles()->Add(arm.shoulder.begin(), arm.shoulder.end());
  reach.add_angles(arm.elbow);
}

void add_vehicles(const CrowdContext& context, const Box& region, Frame& frame) {
  const traffic::Streets& streets = context.traffic.streets();
  for (const traffic::VehicleId id : streets.active()) {
    const traffic::Vehicle& vehicle = streets[id];
    const traffic::Footprint footprint = streets.footprint_at(vehicle, vehicle.offset);
    if (!region.overlaps(footprint.hull.bounds())) continue;
    const traffic::Buses::Bus* bus =
        vehicle.type().follows_timetable ? context.traffic.buses().find(id) : nullptr;
    Frame::Vehicle& wire = *frame.add_vehicles();
    wire.set_number(vehicle.number);
    wire.set_kind(static_cast<Frame::Vehicle::Kind>(vehicle.kind.value));
    wire.set_x(rounded(footprint.hull.centre.x, 1000));
    wire.set_y(rounded(footprint.hull.centre.y, 1000));
    wire.set_z(rounded(footprint.z, 1000));
    wire.set_heading(rounded(degrees_of(footprint.hull.axis), 100));
    wire.set_speed(rounded(vehicle.speed, 100));
    wire.set_length(rounded(2 * footprint.hull.half_size.x, 100));
    wire.set_level(streets.level_of(vehicle));
    wire.set_state(bus != nullptr && bus->has_doors_open() ? Frame::Vehicle::CALLING
                   : vehicle.is_braking                    ? Frame::Vehicle::BRAKING
                                                           : Frame::Vehicle::DRIVING);
    if (bus == nullptr) continue;
    wire.set_object(bus->object.value);
    wire.set_name(context.objects.name_of(bus->object));
    wire.set_line(context.traffic.lines()[bus->trip.line].name);
  }
}

void add_routes(std::vector<RenderState> people, const proto::Watch& watch,
                const CrowdContext& context, Frame& frame) {
  std::erase_if(people, [](const RenderState& person) {
    return person.activity != agentlib::Activity::walking;
  });
  const std::set<std::uint32_t> listed(watch.people().begin(), watch.people().end());
  const auto others = std::partition(people.begin(), people.end(), [&](const RenderState& person) {
    return listed.contains(person.id.value);
  });
  const auto end = others + std::min<std::ptrdiff_t>(watch.most_routes(), people.end() - others);
  const Box foreground = proto::from_wire(watch.foreground());
  const Vec2 middle = foreground.empty() ? Vec2{} : foreground.centre();
  std::ranges::nth_element(others, end, people.end(), {}, [&](const RenderState& person) {
    return distance_squared(person.position.point, middle);
  });
  std::vector<PersonId> chosen;
  std::ranges::transform(people.begin(), end, std::back_inserter(chosen), &RenderState::id);
  std::sort(chosen.begin(), chosen.end());
  context.population.people().fetch(chosen);
  for (const PersonId id : chosen) {
    Frame::Route& wire = *frame.add_routes();
    wire.set_person(id.value);
    for (const Position turn : context.population.way_ahead_of(id)) {
      wire.add_points(turn.point.x);
      wire.add_points(turn.point.y);
      wire.add_points(context.atlas.height_at(turn));
    }
  }
}

void add_balloons(std::span<const RenderState> people, Vec2 middle, const CrowdContext& context,
                  Frame& frame) {
  constexpr std::size_t max_balloons = 200;
  std::vector<std::pair<float, PersonId>> with_minds;
  for (const RenderState& person : people) {
    if (context.minds.find(person.id) != nullptr)
      with_minds.emplace_back(distance_squared(person.position.point, middle), person.id);
  }
  const std::span nearest = std::span(with_minds).first(std::min(with_minds.size(), max_balloons));
  std::ranges::partial_sort(with_minds, with_minds.begin() + std::ssize(nearest));
  for (const auto& [apart, id] : nearest) {
    const mind::Mind& mind = *context.minds.find(id);
    const bool speaks = context.now() < mind.speaks_until;
    const std::string_view text = speaks ? mind.speech : context.minds.thought_of(mind);
    if (text.empty()) continue;
    Frame::Balloon& balloon = *frame.add_balloons();
    balloon.set_person(id.value);
    balloon.set_text(std::string(text));
    balloon.set_is_speech(speaks);
  }
}

}  // namespace

Frame build_frame(const Crowds& crowds, const proto::Watch& watch) {
  const CrowdContext& context = crowds.context();
  Frame frame;
  frame.set_tick(context.now());
  agentlib::ViewFilter view{proto::region_of(watch),
                            watch.has_foreground() ? proto::from_wire(watch.foreground()) : Box()};
  for (const std::uint32_t id : watch.people()) {
    view.people.push_back({id});
  }
  if (watch.most_people() > 0)
    view.thinning = proto::thinning_factor(context.population.people().count_background(view),
                                           watch.most_people());
  frame.set_thinning(view.thinning);
  std::vector<RenderState> people =
      context.population.people().render_states_in(view, context.now());
  std::uint32_t last_id = 0;
  std::uint32_t last_group = 0;
  for (const RenderState& person : people) {
    const std::uint32_t group = person.group.value;
    frame.add_id_steps(person.id.value - std::exchange(last_id, person.id.value));
    frame.add_group_steps(static_cast<std::int32_t>(group - std::exchange(last_group, group)));
    add_person(person, crowds, frame);
  }
  add_vehicles(context, view.region, frame);
  if (watch.has_foreground() && !context.minds.empty())
    add_balloons(people, view.foreground.centre(), context, frame);
  if (watch.most_routes() > 0 || !watch.people().empty())
    add_routes(std::move(people), watch, context, frame);
  return frame;
}

}  // namespace throng::crowd

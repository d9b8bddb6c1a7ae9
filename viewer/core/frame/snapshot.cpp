#include "viewer/core/frame/snapshot.h"

#include "base/error.h"
#include "city/model/vehicle_types.h"

namespace throng::viewer {
namespace {

using proto::Frame;

static_assert(pose_names.size() == Frame::Pose_ARRAYSIZE);
static_assert(physique_names.size() == Frame::Physique_ARRAYSIZE);

/// The stride of Fixtures::vehicle_models: how many states each kind of vehicle has a model for.
/// Recordings do not store this number, so it is part of their format and must never change.
constexpr int models_per_vehicle_kind = 3;
static_assert(Frame::Vehicle::State_ARRAYSIZE == models_per_vehicle_kind,
              "the models of a new vehicle state need a field of their own in proto::Fixtures");

float scaled(std::int32_t number, float unit) {
  return static_cast<float>(number) * unit;
}

std::vector<PersonSnapshot> decode_people(const Frame& frame) {
  const int count = frame.id_steps_size();
  for (const int size : {frame.group_steps_size(), frame.x_size(), frame.y_size(), frame.z_size(),
                         frame.velocity_x_size(), frame.velocity_y_size(), frame.headings_size(),
                         frame.gazes_size(), frame.states_size(), frame.poses_size(),
                         frame.physiques_size(), frame.goals_size(), frame.levels_size()}) {
    if (size != count) throw InputError("the frame for tick {} is damaged", frame.tick());
  }
  std::vector<PersonSnapshot> people(count);
  std::uint32_t id = 0;
  std::uint32_t group = 0;
  for (int i = 0; i < count; ++i) {
    // A later release may send unknown poses and physiques, which get the defaults.
    const int pose = Frame::Pose_IsValid(frame.poses(i)) ? frame.poses(i) : 0;
    const int physique = Frame::Physique_IsValid(frame.physiques(i)) ? frame.physiques(i) : 0;
    people[i] = {
        .id = {id += frame.id_steps(i)},
        .group = {group += frame.group_steps(i)},
        .goal = {static_cast<std::uint32_t>(frame.goals(i))},
        .feet = {scaled(frame.x(i), 1e-3F), scaled(frame.y(i), 1e-3F), scaled(frame.z(i), 1e-3F)},
        .level = static_cast<Level>(frame.levels(i)),
        .velocity = {scaled(frame.velocity_x(i), 1e-2F), scaled(frame.velocity_y(i), 1e-2F)},
        .heading = scaled(frame.headings(i), degree),
        .gaze = scaled(frame.gazes(i), degree),
        .wants_to_walk = frame.states(i) == Frame::WALKING,
        .pose = static_cast<Pose>(pose),
        .physique = static_cast<Physique>(physique)};
  }
  return people;
}

std::vector<Vec3> decode_triples(const google::protobuf::RepeatedField<float>& numbers) {
  std::vector<Vec3> triples;
  for (int i = 0; i + 2 < numbers.size(); i += 3) {
    triples.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
  }
  return triples;
}

Snapshot::MovedObject decode_moved_object(const Frame::MovedObject& wire) {
  Snapshot::MovedObject object{
      .state = wire.state(), .speech = wire.speech(), .action = wire.action()};
  if (wire.has_transform()) object.transform = decode_transform(wire.transform());
  if (wire.has_rule()) object.rule = wire.rule();
  for (int index = 0; index < std::min(wire.changed_size(), wire.parts_size()); ++index) {
    object.parts[wire.changed(index)] = decode_part_state(wire.parts(index));
  }
  return object;
}

Vehicle decode_vehicle(const Frame::Vehicle& wire) {
  // A later release may send unknown kinds and states, which get the defaults.
  const std::uint32_t kind = city::known_vehicle_kind(wire.kind()).value;
  const int state = wire.state() >= 0 && wire.state() < models_per_vehicle_kind ? wire.state() : 0;
  return {wire.number(), kind * models_per_vehicle_kind + state,
          Vec3(scaled(wire.x(), 1), scaled(wire.y(), 1), scaled(wire.z(), 1)) / 1000,
          scaled(wire.heading(), degree) / 100,
          wire.has_object() ? ObjectId{wire.object()} : ObjectId()};
}

Reach decode_reach(const Frame::Reach& wire) {
  const auto angle = [&](int index) {
    return index < wire.angles_size() ? wire.angles(index) * degree : 0;
  };
  return {wire.is_left(), static_cast<Reach::Hand>(wire.hand()), wire.share(),
          angle(0),       {angle(1), angle(2), angle(3)},        angle(4)};
}

}  // namespace

Snapshot decode_frame(const Frame& frame) {
  Snapshot snapshot{frame.tick(), decode_people(frame), std::max(frame.thinning(), 1U)};
  for (const Frame::Balloon& wire : frame.balloons()) {
    snapshot.balloons[{wire.person()}] = wire;
  }
  for (const Frame::Posture& wire : frame.postures()) {
    const std::vector<Vec3> angles = decode_triples(wire.angles());
    Posture& posture = snapshot.postures[{wire.person()}];
    for (std::size_t joint = 0; joint < std::min(posture.size(), angles.size()); ++joint) {
      posture.at(joint) = angles[joint] * degree;
    }
  }
  for (const Frame::Route& route : frame.routes()) {
    snapshot.routes[{route.person()}] = decode_triples(route.points());
  }
  for (const Frame::MovedObject& wire : frame.objects()) {
    snapshot.moved[{wire.id()}] = decode_moved_object(wire);
  }
  for (const Frame::Reach& wire : frame.reaches()) {
    snapshot.reaches[{wire.person()}] = decode_reach(wire);
  }
  snapshot.messages.assign(frame.parcels().begin(), frame.parcels().end());
  snapshot.sounds.assign(frame.sounds().begin(), frame.sounds().end());
  for (const Frame::Vehicle& wire : frame.vehicles()) {
    const Vehicle& vehicle = snapshot.vehicles.emplace_back(decode_vehicle(wire));
    if (vehicle.object)
      snapshot.moved[vehicle.object].transform = {vehicle.position, {vehicle.heading, osg::Z_AXIS}};
  }
  return snapshot;
}

Reach PlaybackState::reach_of(PersonId id) const {
  const Reach from = before->reaches.contains(id) ? before->reaches.at(id) : Reach();
  const Reach to = after->reaches.contains(id) ? after->reaches.at(id) : Reach();
  Reach now = from.fraction > 0 ? from : to;
  now.fraction = std::lerp(from.fraction, to.is_left == now.is_left ? to.fraction : 0, fraction());
  if (from.fraction == 0 || to.fraction == 0 || from.is_left != to.is_left) return now;
  now.lean = std::lerp(from.lean, to.lean, fraction());
  now.shoulder += (to.shoulder - from.shoulder) * fraction();
  now.elbow = std::lerp(from.elbow, to.elbow, fraction());
  return now;
}

std::vector<Vehicle> PlaybackState::vehicles() const {
  const auto [nearer, farther, weight] = by_nearness();
  std::vector<Vehicle> all = nearer.vehicles;
  for (Vehicle& vehicle : all) {
    const Vehicle* other = find_sorted(farther.vehicles, &Vehicle::number, vehicle.number);
    if (other == nullptr) continue;
    vehicle.position += (other->position - vehicle.position) * weight;
    vehicle.heading = lerp_angle(vehicle.heading, other->heading, weight);
  }
  return all;
}

float PlaybackState::fraction() const {
  constexpr Tick max_interpolation_gap = 5 * ticks_per_second;
  if (after->tick <= before->tick || after->tick - before->tick > max_interpolation_gap) return 0;
  return static_cast<float>((tick - before->tick) / (after->tick - before->tick));
}

}  // namespace throng::viewer

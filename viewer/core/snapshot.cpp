#include "viewer/core/snapshot.h"

#include "base/error.h"
#include "proto/frames.pb.h"
#include "proto/geometry.h"

namespace throng::viewer {
namespace {

using proto::Frame;

static_assert(pose_names.size() == Frame::Pose_ARRAYSIZE);
static_assert(physique_names.size() == Frame::Physique_ARRAYSIZE);

Placement placement_in(const proto::Transform& wire) {
  return {{wire.x(), wire.y(), wire.z()}, wire.heading() * degree};
}

std::vector<Figure> people_in(const Frame& frame) {
  const int count = frame.id_steps_size();
  for (const int size : {frame.group_steps_size(), frame.x_size(), frame.y_size(), frame.z_size(),
                         frame.velocity_x_size(), frame.velocity_y_size(), frame.headings_size(),
                         frame.gazes_size(), frame.states_size(), frame.poses_size(),
                         frame.physiques_size(), frame.goals_size(), frame.levels_size()}) {
    if (size != count) throw InputError("the frame for tick {} is damaged", frame.tick());
  }
  const auto scaled = [](std::int32_t number, float unit) {
    return static_cast<float>(number) * unit;
  };
  std::vector<Figure> people(count);
  std::uint32_t id = 0;
  std::uint32_t group = 0;
  for (int i = 0; i < count; ++i) {
    // A later release may know more poses and physiques.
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

std::vector<Vec3> triples_in(const google::protobuf::RepeatedField<float>& numbers) {
  std::vector<Vec3> triples;
  for (int i = 0; i + 2 < numbers.size(); i += 3) {
    triples.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
  }
  return triples;
}

}  // namespace

const Figure* Snapshot::find(PersonId id) const {
  const auto found = std::ranges::lower_bound(people, id, {}, &Figure::id);
  return found != people.end() && found->id == id ? &*found : nullptr;
}

Placement Snapshot::placement_of(ObjectId object, std::size_t part) const {
  const auto found = moved.find(object);
  return found != moved.end() && part < found->second.parts.size()
             ? found->second.parts[part]
             : fixtures->objects.at(object).parts[part].at_rest;
}

Snapshot read_frame(const Frame& frame) {
  Snapshot snapshot{frame.tick(), people_in(frame), std::max(frame.thinning(), 1U)};
  for (const Frame::Posture& wire : frame.postures()) {
    const std::vector<Vec3> angles = triples_in(wire.angles());
    Posture& posture = snapshot.postures[{wire.person()}];
    for (std::size_t joint = 0; joint < std::min(posture.size(), angles.size()); ++joint) {
      posture.at(joint) = angles[joint] * degree;
    }
  }
  for (const Frame::Route& route : frame.routes()) {
    snapshot.routes[{route.person()}] = triples_in(route.points());
  }
  for (const Frame::MovedObject& wire : frame.objects()) {
    Snapshot::MovedObject& object = snapshot.moved[{wire.id()}];
    object.state = wire.state();
    std::ranges::transform(wire.parts(), std::back_inserter(object.parts), placement_in);
  }
  return snapshot;
}

std::shared_ptr<const Fixtures> read_fixtures(const proto::Fixtures& wire) {
  auto fixtures = std::make_shared<Fixtures>();
  for (const proto::Fixtures::Object& source : wire.objects()) {
    Fixtures::Object object{source.name(), source.kind(), source.state_at_rest(),
                            proto::position_of(source.position())};
    for (const proto::Fixtures::Part& part : source.parts()) {
      object.parts.push_back({placement_in(part.at_rest()),
                              {part.length(), part.width(), part.height()},
                              part.colour()});
    }
    fixtures->objects[{source.id()}] = std::move(object);
  }
  for (const proto::Change& change : wire.changes()) {
    fixtures->alterations.push_back(
        {static_cast<city::Alteration::Kind>(change.kind()),
         change.name(),
         {{static_cast<Level>(change.level()), proto::from_wire(change.area())}}});
  }
  return fixtures;
}

float Moment::share() const {
  constexpr Tick longest_glide = 5 * ticks_per_second;
  if (after->tick <= before->tick || after->tick - before->tick > longest_glide) return 0;
  return static_cast<float>((tick - before->tick) / (after->tick - before->tick));
}

}  // namespace throng::viewer

#include "smartobjects/appearance.h"

#include <numbers>

#include "proto/geometry.h"

namespace throng::smartobjects {
namespace {

constexpr float leaf_length = 0.8F;
constexpr float leaf_height = 2.2F;
constexpr float leaf_thickness = 0.06F;
constexpr std::uint32_t glass = 0x8fb8c9;
constexpr std::array<float, 2> leaf_sides{-1, 1};

/// The two leaves run on the outside of the wall.
proto::Transform leaf_of(const AutomaticDoor& door, float side, const city::City& city) {
  constexpr float off_the_wall = 0.1F;
  const city::Entrance& entrance = city.entrances[door.entrance];
  const Vec2 along =
      city.solids[entrance.building].shape.edge_nearest_to(entrance.door).direction();
  const float opening = static_cast<float>(door.travel) / AutomaticDoor::ticks_to_slide;
  const Vec2 middle = entrance.door + right_of(along) * off_the_wall +
                      along * (side * leaf_length * (0.5F + opening));
  proto::Transform transform;
  transform.set_x(middle.x);
  transform.set_y(middle.y);
  transform.set_z(city.sheets.at(ground_level).height + leaf_height / 2);
  transform.set_heading(std::atan2(along.y, along.x) * 180 / std::numbers::pi_v<float>);
  return transform;
}

}  // namespace

void add_objects_at_rest(const Objects& objects, proto::Fixtures& fixtures) {
  for (const ObjectId id : objects.doors().ids()) {
    const AutomaticDoor closed{.entrance = objects.doors()[id].entrance};
    proto::Fixtures::Object& object = *fixtures.add_objects();
    object.set_name(objects.name_of(id));
    object.set_id(id.value);
    object.set_kind("automatic_door");
    object.set_state_at_rest(std::string(closed.state()));
    proto::to_wire(objects.position_of(id), *object.mutable_position());
    for (const float side : leaf_sides) {
      proto::Fixtures::Part& part = *object.add_parts();
      *part.mutable_at_rest() = leaf_of(closed, side, objects.city());
      part.set_length(leaf_length - leaf_thickness / 2);
      part.set_width(leaf_thickness);
      part.set_height(leaf_height);
      part.set_colour(glass);
    }
  }
  for (const city::Prop& prop : objects.city().props) {
    if (prop.role != city::Prop::Role::smart_object) continue;
    const ObjectId id = ObjectId::at(fixtures.objects_size());
    proto::Fixtures::Object& object = *fixtures.add_objects();
    object.set_name(objects.name_of(id));
    object.set_id(id.value);
    object.set_kind(prop.kind);
    proto::to_wire(prop.position, *object.mutable_position());
  }
}

void add_moved_objects(const Objects& objects, const Box& region, proto::Frame& frame) {
  for (const ObjectId id : objects.doors().ids()) {
    const AutomaticDoor& door = objects.doors()[id];
    if (door.is_at_rest() || !region.contains(objects.position_of(id))) continue;
    proto::Frame::MovedObject& object = *frame.add_objects();
    object.set_id(id.value);
    object.set_state(std::string(door.state()));
    for (const float side : leaf_sides) {
      *object.add_parts() = leaf_of(door, side, objects.city());
    }
  }
}

}  // namespace throng::smartobjects

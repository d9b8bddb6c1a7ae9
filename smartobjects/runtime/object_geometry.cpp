#include "smartobjects/runtime/object_geometry.h"

namespace throng::smartobjects {
namespace {

using agentlib::Zone;

const Animation* animation_of(const Object& object, Channel channel) {
  auto found = object.animations.find(channel);
  if (found == object.animations.end())
    found = object.animations.find({channel.kind, channel.index});
  return found == object.animations.end() ? nullptr : &found->second;
}

/// `fraction` of the extent's size is the zone's half size.
Zone zone_of(const Object& object, Zone::Kind kind, const Extent& extent, float fraction = 0.5F) {
  constexpr float max_half_size = 250;
  const Transform transform = transform_of(object);
  const Vec2 half = extent.size.evaluate(object.values).xy() * (fraction * transform.scale);
  return {kind,
          {transform(extent.at.evaluate(object.values)).xy(), object.position.level},
          direction_of(object.heading),
          Box{{}, {max_half_size, max_half_size}}.nearest_to(half)};
}

}  // namespace

Vector3 Animation::at(Tick tick) const {
  if (tick >= end()) return to;
  const float fraction =
      static_cast<float>(tick - std::min(tick, start)) / static_cast<float>(ticks);
  const std::array fractions{smoothstep(fraction), square(fraction), 1 - square(1 - fraction),
                             fraction};
  return from + (to - from) * fractions.at(static_cast<std::size_t>(ease));
}

Transform transform_of(const Object& object, Tick tick) {
  const auto current = [&](Channel::Kind kind, Vector3 fallback) {
    const Animation* animation = animation_of(object, {kind});
    return animation != nullptr ? animation->at(tick) : fallback;
  };
  return {current(Channel::Kind::translation, object.home),
          Rotation::of_degrees(current(Channel::Kind::rotation, {0, 0, object.home_heading})),
          current(Channel::Kind::scale, {1}).x};
}

Vector3 channel_value(const Object& object, const Kind& kind, Channel channel, Tick tick) {
  if (const Animation* animation = animation_of(object, channel)) return animation->at(tick);
  // The channel has never been animated.
  const bool is_whole = channel.index == Channel::whole_object;
  switch (channel.kind) {
    case Channel::Kind::translation: return is_whole ? object.home : Vector3{};
    case Channel::Kind::rotation: return {0, 0, is_whole ? object.home_heading : 0};
    case Channel::Kind::scale: return {1};
    case Channel::Kind::colour: {
      const Part& part = kind.parts[channel.index];
      const bool is_tint = part.shape == Part::Shape::mesh || !part.texture.empty();
      return part.colour.value_or(is_tint ? Vector3{1, 1, 1} : Vector3{0.6F, 0.62F, 0.65F});
    }
    default: return {};
  }
}

Transform transform_of_part(const Object& object, const Kind& kind, std::uint32_t index,
                            const Floor& floor, Tick tick) {
  const Part& part = kind.parts[index];
  const Level level = part.is_on_each_floor ? floor.level : Channel::every_floor;
  const auto current = [&](Channel::Kind channel, std::uint32_t which) {
    return channel_value(object, kind, {channel, which, level}, tick);
  };
  Transform moved{current(Channel::Kind::translation, index),
                  Rotation::of_degrees(current(Channel::Kind::rotation, index)),
                  current(Channel::Kind::scale, index).x};
  for (std::uint32_t command = 0; command < kind.commands.size(); ++command) {
    for (const Command::Move& move : kind.commands[command].moves) {
      if (move.part != index) continue;
      const Action& action = kind.actions[move.action];
      const float fraction = current(Channel::Kind::command, command).x;
      moved = moved * Transform{action.slide.evaluate(object.values) * fraction,
                                Rotation::of_degrees(action.turn * fraction)};
    }
  }
  const Transform outer = part.parent ? transform_of_part(object, kind, *part.parent, floor, tick)
                                      : Transform{{0, 0, part.is_on_each_floor ? floor.height : 0}};
  return outer * Transform{part.at.evaluate(object.values), Rotation::of_degrees(part.turn)} *
         moved;
}

UserFrame::UserFrame(const Object& object, const Floor& floor, bool is_behind)
    : transform_(transform_of(object)), side_(is_behind ? -1 : 1) {
  transform_.origin.z += floor.height;
  transform_.rotation = Rotation::of_degrees({0, 0, object.heading});
}

Vector3 UserFrame::to_city(Vector3 local) const {
  return transform_({local.x * side_, local.y, local.z});
}

Vec2 UserFrame::to_local(Vec2 point) const {
  const Vector3 local = transform_.to_local(Vector3::at_height(point, 0));
  return {local.x * side_, local.y};
}

Vec2 UserFrame::direction(float degrees) const {
  const Vec2 local = direction_of(degrees);
  return unit(transform_.rotation({local.x * side_, local.y, 0}).xy());
}

bool is_behind(const Object& object, const Kind& kind, Vec2 point) {
  return kind.is_two_sided && !object.entrance &&
         dot(point - object.position.point, direction_of(object.heading)) < 0;
}

std::uint32_t slot_count(const Object& object, const Kind& kind) {
  return kind.slots ? std::max(floor_to_int(kind.slots->count.evaluate(object.values) + 0.01F), 0)
                    : 0;
}

Vector3 slot_point(const Object& object, const Kind& kind, std::uint32_t slot) {
  const Vector3 area = kind.slots->area.evaluate(object.values);
  const auto count = static_cast<float>(std::max(slot_count(object, kind), slot + 1));
  const float ideal_columns = area.x > 0 ? std::sqrt(count * std::abs(area.y) / area.x) : count;
  const float rows = std::ceil(count / std::clamp(std::ceil(ideal_columns), 1.0F, count));
  const float columns = std::ceil(count / rows);
  const float row = std::floor(static_cast<float>(slot) / columns);
  const float column = static_cast<float>(slot) - row * columns;
  return kind.slots->at.evaluate(object.values) +
         Vector3{area.x * ((row + 0.5F) / rows - 0.5F),
                 area.y * ((column + 0.5F) / columns - 0.5F)};
}

std::vector<Zone> zones_of(const Object& object, const Kind& kind) {
  std::vector<Zone> zones;
  if (kind.sensor) zones.push_back(zone_of(object, Zone::Kind::sensor, *kind.sensor, 1));
  // A door in an entrance needs no other zone: the wall is solid, and the entrance can be shut.
  if (object.entrance) return zones;
  if (kind.barrier) zones.push_back(barrier_of(object, kind));
  if (kind.joins_floors) {
    for (const Floor& floor : object.floors) {
      zones.emplace_back(zone_of(object, Zone::Kind::link, {})).centre.level = floor.level;
    }
  } else {
    for (const Extent& extent : kind.footprint) {
      zones.push_back(zone_of(object, Zone::Kind::solid, extent));
    }
  }
  return zones;
}

Zone barrier_of(const Object& object, const Kind& kind) {
  constexpr float max_headway = 86'400;
  Zone zone = zone_of(object, Zone::Kind::barrier, *kind.barrier);
  zone.wanted_until = object.admission.wanted_until;
  if (kind.headway)
    zone.flow =
        1 / std::clamp(kind.headway->evaluate(object.values), seconds_per_tick, max_headway);
  return zone;
}

city::Footprint footprint_of(const Object& object, const Kind& kind) {
  constexpr float min_half_size = 0.005F;
  city::Footprint footprint{.origin = transform_of(object).origin.xy(),
                            .front = direction_of(object.heading),
                            .is_open_at_front = kind.joins_floors};
  if (object.is_removed || object.entrance || object.is_vehicle) return footprint;
  std::ranges::transform(object.floors, std::back_inserter(footprint.levels), &Floor::level);
  for (const Extent& extent : kind.footprint) {
    const Zone zone = zone_of(object, Zone::Kind::solid, extent);
    const Vec2 centre = -zone.to_local(footprint.origin);
    if (std::min(zone.half_size.x, zone.half_size.y) >= min_half_size &&
        is_in_range(zone.centre.point))
      footprint.boxes.push_back({centre - zone.half_size, centre + zone.half_size});
  }
  return footprint;
}

Shape outline_of(const Object& building, const Kind& kind) {
  return city::shape_in_city(kind.building->floor_plan.extent, building.position.point,
                             direction_of(building.heading));
}

}  // namespace throng::smartobjects

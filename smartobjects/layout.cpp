#include "smartobjects/layout.h"

namespace throng::smartobjects {
namespace {

const Motion* motion_of(const Object& object, Channel channel) {
  auto found = object.motions.find(channel);
  if (found == object.motions.end()) found = object.motions.find({channel.kind, channel.index});
  return found == object.motions.end() ? nullptr : &found->second;
}

}  // namespace

Vector3 Motion::at(Tick tick) const {
  if (tick >= end()) return to;
  const float share = static_cast<float>(tick - std::min(tick, start)) / static_cast<float>(ticks);
  const std::array shares{eased(share), square(share), 1 - square(1 - share), share};
  return from + (to - from) * shares.at(static_cast<std::size_t>(ease));
}

Mount mount_of(const Object& object, Tick tick) {
  const auto now = [&](Channel::Kind kind, Vector3 usual) {
    const Motion* motion = motion_of(object, {kind});
    return motion != nullptr ? motion->at(tick) : usual;
  };
  return {now(Channel::Kind::shift, object.home),
          Rotation::of_degrees(now(Channel::Kind::turn, {0, 0, object.home_heading})),
          now(Channel::Kind::scale, {1}).x};
}

Vector3 rest_of(const Object& object, const Kind& kind, Channel channel) {
  const bool is_whole = channel.index == Channel::whole_object;
  switch (channel.kind) {
    case Channel::Kind::shift: return is_whole ? object.home : Vector3{};
    case Channel::Kind::turn: return {0, 0, is_whole ? object.home_heading : 0};
    case Channel::Kind::scale: return {1};
    case Channel::Kind::colour: {
      const Part& part = kind.parts[channel.index];
      const bool is_tint = part.shape == Part::Shape::mesh || !part.texture.empty();
      return part.colour.value_or(is_tint ? Vector3{1, 1, 1} : Vector3{0.6F, 0.62F, 0.65F});
    }
    case Channel::Kind::command:
    case Channel::Kind::scroll: break;
  }
  return {};
}

Vector3 value_of(const Object& object, const Kind& kind, Channel channel, Tick tick) {
  const Motion* motion = motion_of(object, channel);
  return motion != nullptr ? motion->at(tick) : rest_of(object, kind, channel);
}

Mount mount_of_part(const Object& object, const Kind& kind, std::uint32_t index, const Floor& floor,
                    Tick tick) {
  const Part& part = kind.parts[index];
  const Level level = part.is_on_each_floor ? floor.level : Channel::every_floor;
  const auto now = [&](Channel::Kind channel, std::uint32_t which) {
    return value_of(object, kind, {channel, which, level}, tick);
  };
  Mount moved{now(Channel::Kind::shift, index),
              Rotation::of_degrees(now(Channel::Kind::turn, index)),
              now(Channel::Kind::scale, index).x};
  for (std::uint32_t command = 0; command < kind.commands.size(); ++command) {
    for (const Command::Move& move : kind.commands[command].moves) {
      if (move.part != index) continue;
      const Action& action = kind.actions[move.action];
      const float share = now(Channel::Kind::command, command).x;
      moved = moved * Mount{action.slide.of(object.values) * share,
                            Rotation::of_degrees(action.turn * share)};
    }
  }
  const Mount outer = part.parent ? mount_of_part(object, kind, *part.parent, floor, tick)
                                  : Mount{{0, 0, part.is_on_each_floor ? floor.height : 0}};
  return outer * Mount{part.at.of(object.values), Rotation::of_degrees(part.turn)} * moved;
}

Stance::Stance(const Object& object, const Floor& floor, bool is_behind)
    : mount_(mount_of(object)), side_(is_behind ? -1 : 1) {
  mount_.origin.z += floor.height;
  mount_.rotation = Rotation::of_degrees({0, 0, object.heading});
}

Vector3 Stance::to_city(Vector3 own) const {
  return mount_({own.x * side_, own.y, own.z});
}

Vec2 Stance::to_own(Vec2 point) const {
  const Vector3 own = mount_.to_own(Vector3::above(point, 0));
  return {own.x * side_, own.y};
}

Vec2 Stance::direction(float degrees) const {
  const Vec2 own = direction_of(degrees);
  return unit(mount_.rotation({own.x * side_, own.y, 0}).plan());
}

bool is_behind(const Object& object, const Kind& kind, Vec2 point) {
  return kind.is_two_sided && !object.entrance &&
         dot(point - object.position.point, direction_of(object.heading)) < 0;
}

std::uint32_t slot_count(const Object& object, const Kind& kind) {
  return kind.slots ? std::max(floor_to_int(kind.slots->count.of(object.values) + 0.01F), 0) : 0;
}

Vector3 slot_point(const Object& object, const Kind& kind, std::uint32_t slot) {
  const Vector3 area = kind.slots->area.of(object.values);
  const auto count = static_cast<float>(std::max(slot_count(object, kind), slot + 1));
  const float squarest = area.x > 0 ? std::sqrt(count * std::abs(area.y) / area.x) : count;
  const float rows = std::ceil(count / std::clamp(std::ceil(squarest), 1.0F, count));
  const float columns = std::ceil(count / rows);
  const float row = std::floor(static_cast<float>(slot) / columns);
  const float column = static_cast<float>(slot) - row * columns;
  return kind.slots->at.of(object.values) + Vector3{area.x * ((row + 0.5F) / rows - 0.5F),
                                                    area.y * ((column + 0.5F) / columns - 0.5F)};
}

std::vector<agentlib::Zone> zones_of(const Object& object, const Kind& kind) {
  using agentlib::Zone;
  constexpr float largest_half = 250;
  const Mount mount = mount_of(object);
  const Vec2 axis = direction_of(object.heading);
  std::vector<Zone> zones;
  const auto add = [&](Zone::Kind sort, const Extent& extent, float share, Level level) {
    const Vec2 half = extent.size.of(object.values).plan() * (share * mount.scale);
    zones.push_back({sort,
                     {mount(extent.at.of(object.values)).plan(), level},
                     axis,
                     Box{{}, {largest_half, largest_half}}.nearest_to(half)});
  };
  if (kind.sensor) add(Zone::Kind::sensor, *kind.sensor, 1, object.position.level);
  // A door in an entrance needs no other zone: the wall is solid, and the entrance can be shut.
  if (object.entrance) return zones;
  if (kind.barrier) add(Zone::Kind::barrier, *kind.barrier, 0.5F, object.position.level);
  for (const Floor& floor : object.floors) {
    if (kind.footprint) add(Zone::Kind::solid, *kind.footprint, 0.5F, floor.level);
    if (kind.joins_floors) add(Zone::Kind::link, {}, 0, floor.level);
  }
  return zones;
}

}  // namespace throng::smartobjects

#include "agentlib/flock.h"

namespace throng::agentlib {
namespace {

constexpr float shoulder_to_shoulder = 0.75F;
constexpr float row_to_row = 1.0F;
constexpr int most_abreast = 4;

/// A member's offset, in the frame of the person's course.
struct Mate {
  PersonId id;
  float ahead = 0;
  float right = 0;
};

/// How many can walk abreast with half a metre left free. In a dense crowd it is single file.
int room_abreast(const Body& body, Vec2 course, float pace, const city::Atlas& atlas) {
  constexpr float left_free = 0.5F;
  constexpr float looked_aside = 3;
  if (body.speed < pace / 2) return 1;
  const city::WallGrid& walls = atlas.walls(body.level);
  const float width = walls.free_distance(body.position, right_of(course), looked_aside) +
                      walls.free_distance(body.position, left_of(course), looked_aside);
  return std::clamp(floor_to_int((width - left_free) / shoulder_to_shoulder + 0.1F), 1,
                    most_abreast);
}

/// The member's target offset from the flock's centre. Order is kept, so nobody has to overtake.
Mate place_in(std::span<Mate> mates, PersonId id, int abreast) {
  const auto count = static_cast<int>(mates.size());
  const int rows = (count + abreast - 1) / abreast;
  const int per_row = (count + rows - 1) / rows;
  std::sort(mates.begin(), mates.end(), [](const Mate& a, const Mate& b) {
    return std::tie(b.ahead, a.id) < std::tie(a.ahead, b.id);
  });
  const auto me =
      std::find_if(mates.begin(), mates.end(), [&](const Mate& mate) { return mate.id == id; });
  const int row = static_cast<int>(me - mates.begin()) / per_row;
  const int first = row * per_row;
  const std::span<const Mate> beside = mates.subspan(first, std::min(per_row, count - first));
  const auto on_my_left = std::count_if(beside.begin(), beside.end(), [&](const Mate& mate) {
    return std::tie(mate.right, mate.id) < std::tie(me->right, me->id);
  });
  return {id, (static_cast<float>(rows - 1) / 2 - static_cast<float>(row)) * row_to_row,
          (static_cast<float>(on_my_left) - static_cast<float>(beside.size() - 1) / 2) *
              shoulder_to_shoulder};
}

}  // namespace

float span_of(const Party& party) {
  return 5 + static_cast<float>(party.members.size()) * row_to_row / 2;
}

Stride keep_together(const Body& body, const Party& party, Stride own, const Surroundings& around) {
  constexpr float look_ahead = 3;
  constexpr float pace_per_metre = 0.2F;
  const Vec2 course = unit(own.aim - body.position);
  std::array<Mate, largest_flock> all;
  std::size_t count = 0;
  Vec2 to_middle;
  for (const PersonId id : party.members) {
    const std::optional<Vec2> position = around.position_of(id);
    if (!position || party.is_loner(id)) continue;
    const Vec2 offset = *position - body.position;
    own.is_parted = own.is_parted || length(offset) > span_of(party);
    all[count++] = {id, dot(offset, course), dot(offset, right_of(course))};
    to_middle += offset;
  }
  if (count < 2) return own;
  to_middle = to_middle / static_cast<float>(count);

  const Mate place = place_in(std::span(all).first(count), body.id,
                              room_abreast(body, course, own.pace, around.atlas));
  const float behind = dot(to_middle, course) + place.ahead;
  own.pace = std::min(own.pace * std::clamp(1 + pace_per_metre * behind, 0.6F, 1.2F),
                      model::fastest_speed);
  if (own.is_parted || distance(own.aim, body.position) < look_ahead) return own;

  // The flock's direction runs from its centre to the aim.
  const Vec2 way = unit(own.aim - (body.position + to_middle));
  const float astray = std::clamp(dot(to_middle, right_of(way)) + place.right, -1.5F, 1.5F);
  const Vec2 aim = body.position + way * look_ahead + right_of(way) * astray;
  if (dot(way, course) > 0.8F &&
      around.atlas.walls(body.level).is_clear({body.position, aim}, model::wall_distance))
    own.aim = aim;
  return own;
}

}  // namespace throng::agentlib

#include "agentlib/steering/flock.h"

#include "agentlib/steering/approach.h"
#include "agentlib/steering/zone_steering.h"

namespace throng::agentlib {
namespace {

constexpr float abreast_spacing = 0.75F;
constexpr float row_spacing = 1.0F;
constexpr int max_abreast = 4;

/// A member's offset, in the frame of the person's course.
struct MemberOffset {
  PersonId id;
  float ahead = 0;
  float right = 0;
};

/// How many can walk abreast with half a metre left free. In a dense crowd it is single file.
int count_abreast(const Body& body, Vec2 course, float desired_speed, const city::Atlas& atlas) {
  constexpr float free_width = 0.5F;
  constexpr float side_probe_length = 3;
  if (body.speed < desired_speed / 2) return 1;
  const city::WallGrid& walls = atlas.walls(body.level);
  const float width = walls.free_distance(body.position, right_of(course), side_probe_length) +
                      walls.free_distance(body.position, left_of(course), side_probe_length);
  return std::clamp(floor_to_int((width - free_width) / abreast_spacing + 0.1F), 1, max_abreast);
}

/// The member's target offset from the flock's centre. Order is kept, so nobody has to overtake.
MemberOffset target_offset(std::span<MemberOffset> members, PersonId id, int abreast) {
  const auto count = static_cast<int>(members.size());
  const int rows = (count + abreast - 1) / abreast;
  const int per_row = (count + rows - 1) / rows;
  std::sort(members.begin(), members.end(), [](const MemberOffset& a, const MemberOffset& b) {
    return std::tie(b.ahead, a.id) < std::tie(a.ahead, b.id);
  });
  const auto me = std::ranges::find(members, id, &MemberOffset::id);
  const int row = static_cast<int>(me - members.begin()) / per_row;
  const int first = row * per_row;
  const std::span beside = members.subspan(first, std::min(per_row, count - first));
  const auto on_my_left = std::ranges::count_if(beside, [&](const MemberOffset& member) {
    return std::tie(member.right, member.id) < std::tie(me->right, me->id);
  });
  return {id, (static_cast<float>(rows - 1) / 2 - static_cast<float>(row)) * row_spacing,
          (static_cast<float>(on_my_left) - static_cast<float>(beside.size() - 1) / 2) *
              abreast_spacing};
}

struct SteeringTarget {
  Vec2 aim;
  float desired_speed = 0;
  /// Whether some companion is too far ahead or behind.
  bool is_separated = false;
};

SteeringTarget keep_together(const Body& body, const Party& party, SteeringTarget own,
                             const SteeringContext& context) {
  constexpr float look_ahead = 3;
  constexpr float speed_gain_per_metre = 0.2F;
  const Vec2 course = unit(own.aim - body.position);
  std::array<MemberOffset, max_flock_size> all;
  std::size_t count = 0;
  Vec2 to_middle;
  for (const PersonId id : party.members) {
    const std::optional<Vec2> position = context.position_of(id);
    if (!position || party.is_non_flocking(id)) continue;
    const Vec2 offset = *position - body.position;
    own.is_separated = own.is_separated || length(offset) > separation_distance(party);
    all[count++] = {id, dot(offset, course), dot(offset, right_of(course))};
    to_middle += offset;
  }
  if (count < 2) return own;
  to_middle = to_middle / static_cast<float>(count);

  const int abreast = count_abreast(body, course, own.desired_speed, context.atlas);
  const MemberOffset place = target_offset(std::span(all).first(count), body.id, abreast);
  const float behind = dot(to_middle, course) + place.ahead;
  const float factor = std::clamp(1 + speed_gain_per_metre * behind, 0.6F, 1.2F);
  own.desired_speed = std::min(own.desired_speed * factor, model::fastest_speed);
  if (own.is_separated || distance(own.aim, body.position) < look_ahead) return own;

  // The flock's direction runs from its centre to the aim.
  const Vec2 direction = unit(own.aim - (body.position + to_middle));
  const float lateral_error =
      std::clamp(dot(to_middle, right_of(direction)) + place.right, -1.5F, 1.5F);
  const Vec2 aim = body.position + direction * look_ahead + right_of(direction) * lateral_error;
  if (dot(direction, course) > 0.8F &&
      context.atlas.walls(body.level).is_clear({body.position, aim}, model::wall_distance))
    own.aim = aim;
  return own;
}

}  // namespace

float separation_distance(const Party& party) {
  return 5 + static_cast<float>(party.members.size()) * row_spacing / 2;
}

void keep_with_flock(Person& person, const Body& body, const SteeringContext& context,
                     Steering& steering) {
  constexpr float noticeable_speed_change = 0.06F;
  const Party& party = context.parties[person.party];
  if (!is_flocking(person, party) || !is_under_way(person, steering)) return;
  if (context.tick < person.waits_until && !is_in_barrier_zone(body, context.zones)) {
    // Waiting for a companion is not being stuck.
    person.progress_tracker = {body.position, context.tick};
    person.progress_at = context.tick;
    steering = {
        .aim = body.position, .ticks = max_steering_interval, .progress = Progress::separated};
    return;
  }
  const float usual_speed = steering.desired_speed;
  const SteeringTarget target = keep_together(body, party, {steering.aim, usual_speed}, context);
  steering.desired_speed = target.desired_speed;
  redirect(steering, body, target.aim);
  if (std::abs(target.desired_speed - usual_speed) >= noticeable_speed_change * usual_speed)
    steering.ticks = std::min(steering.ticks, max_steering_interval);
  // Nobody waits in a crowd, which is also where fields are used.
  if (target.is_separated && !is_held_up(body, steering.desired_speed) && !person.field() &&
      steering.progress == Progress::in_progress)
    steering.progress = Progress::separated;
}

}  // namespace throng::agentlib

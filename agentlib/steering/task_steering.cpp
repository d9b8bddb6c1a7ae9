#include "agentlib/steering/task_steering.h"

#include "agentlib/steering/local_path.h"
#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {
namespace {

/// Turns by at most about 30 degrees, which is the limit for one tick.
Vec2 turned_towards(Vec2 heading, Vec2 wanted) {
  constexpr float turn_step = 0.58F;
  heading = unit(heading);
  if (heading == Vec2{} || dot(heading, wanted) > 0.86F) return wanted;
  return unit(heading + left_of(heading) * (cross(heading, wanted) >= 0 ? turn_step : -turn_step));
}

/// Picks the hand that will be nearer at the spot. For a central target, picks the nearer one now.
bool is_left_hand_nearer(const TaskStep& step, const Body& body) {
  constexpr float off_centre = 0.03F;
  const Vec2 target = step.reach->target.xy();
  const float left = cross(step.facing, target - step.spot);
  if (std::abs(left) > off_centre) return left > 0;
  return cross(unit(body.heading), target - body.position) > off_centre;
}

class TaskSteering {
 public:
  TaskSteering(Person& person, const Body& body, const SteeringContext& context)
      : person_(person), body_(body), context_(context) {}

  Steering decide() {
    constexpr float on_spot_distance = 0.1F;
    constexpr float arrival_distance = 0.35F;
    constexpr Tick max_queue_wait = 600 * ticks_per_second;
    if (!step_.is_queueing || now_ < task_.progress_at + max_queue_wait)
      person_.progress_tracker = {body_.position, now_};
    if (step_.is_carried) return {.aim = body_.position, .ticks = never};
    const float separation = distance(body_.position, step_.spot);
    if (separation < arrival_distance + step_length / 2) start_reach();
    if (task_.is_at_spot && separation > arrival_distance) {
      task_.best_distance = infinity;
      task_.is_at_spot = false;
    }
    if (task_.is_at_spot || separation < on_spot_distance) return stay();
    Steering steering = approach(separation);
    if (step_.facing == Vec2{} && separation < arrival_distance)
      report(steering, Progress::task_done);
    return steering;
  }

 private:
  void report(Steering& steering, Progress progress) {
    if (!std::exchange(step_.is_awaited, false)) return;
    steering.progress = progress;
    if (task_.arm && task_.arm->until == never) task_.arm->until = now_ + task_.arm->hold;
  }

  /// Starts the reach during the final step, once the arm has finished any earlier gesture.
  void start_reach() {
    if (!step_.reach || (task_.arm && !task_.arm->is_over_at(now_))) return;
    step_.reach->is_left = is_left_hand_nearer(step_, body_);
    step_.reach->since = now_;
    task_.arm = std::exchange(step_.reach, std::nullopt);
  }

  /// The footprint of the task's own object, if its walls keep the person from the spot.
  const Zone* footprint_over_spot() const {
    const Zone* found = nullptr;
    context_.zones.for_each_at({step_.spot, body_.level}, [&](ObjectId id, const Zone& zone) {
      if (id == task_.object && zone.kind == Zone::Kind::solid &&
          zone.distance_to(step_.spot) < model::wall_distance)
        found = &zone;
    });
    return found;
  }

  /// Where to step into a footprint: at the free side nearest to the spot, by choice the front.
  Vec2 entry_to(const Zone& footprint) const {
    constexpr float offset = 0.3F;
    constexpr float preference = 0.1F;
    const Vec2 spot = footprint.to_local(step_.spot);
    const Vec2 far = footprint.half_size + Vec2{offset, offset};
    const std::array entries{Vec2{far.x, spot.y}, Vec2{spot.x, far.y}, Vec2{spot.x, -far.y},
                             Vec2{-far.x, spot.y}};
    return footprint.from_local(std::ranges::min(entries, {}, [&](Vec2 entry) {
      return std::pair{
          !context_.atlas.has_standing_room({footprint.from_local(entry), body_.level}),
          distance(entry, spot) - (entry == entries.front() ? preference : 0)};
    }));
  }

  /// Sets the aim, and returns the length of the way to the spot.
  float aim_along_way(Steering& steering) const {
    constexpr float entry_half_width = 0.25F;
    constexpr float rounding = 0.01F;
    const Zone* footprint = footprint_over_spot();
    const Segment last{footprint != nullptr ? entry_to(*footprint) : step_.spot, step_.spot};
    const float gap = footprint != nullptr ? footprint->distance_to(body_.position) : infinity;
    if (gap == 0 || (gap < step_length && last.distance_to(body_.position) < entry_half_width)) {
      steering.aim = step_.spot;
      // Walls do not block from inside, and any other wall that is nearer must still hold.
      steering.ignores_walls = gap > 0 && walls_.clearance(body_.position) > gap - rounding;
      return distance(body_.position, step_.spot);
    }
    const LocalPath path = find_local_path(walls_, {body_.position, last.from});
    steering.aim = path.aim;
    return path.length + last.length();
  }

  Steering approach(float separation) {
    constexpr Tick timeout = 12 * ticks_per_second;
    constexpr float slow_down_distance = 1.5F;
    constexpr float braking_seconds = 0.4F;
    Steering steering{.desired_speed = person_.free_speed()};
    const float remaining = aim_along_way(steering);
    if (remaining < task_.best_distance - step_length / 4) {
      task_.best_distance = remaining;
      task_.progress_at = now_;
    }
    if (now_ > task_.progress_at + timeout) {
      step_ = {
          .spot = body_.position, .is_awaited = step_.is_awaited, .is_queueing = step_.is_queueing};
      report(steering, Progress::task_failed);
    }
    if (step_.facing != Vec2{} || !step_.is_awaited)
      steering.desired_speed =
          std::min(steering.desired_speed, separation / braking_seconds + model::shuffle_speed);
    // Avoidance is reduced because people who stand beyond the spot are not in the way.
    if (separation < slow_down_distance)
      steering.avoidance_weight = separation / slow_down_distance / 2;
    // From a standstill the person turns first, or they would walk off in an arc.
    const Vec2 course = unit(steering.aim - body_.position);
    if (separation < slow_down_distance && dot(unit(body_.heading), course) < 0.5F &&
        body_.speed < 0.5F) {
      steering.facing = turned_towards(body_.heading, course);
      steering.desired_speed = model::shuffle_speed;
    }
    return steering;
  }

  Steering stay() {
    constexpr Tick idle_interval = 10;
    task_.is_at_spot = true;
    Steering steering{.aim = body_.position};
    if (step_.facing != Vec2{}) steering.facing = turned_towards(body_.heading, step_.facing);
    const bool is_hand_late = step_.reach || (task_.arm && now_ < task_.arm->since + Reach::ticks);
    if (steering.facing != step_.facing || is_hand_late) return steering;
    steering.ticks = idle_interval;
    report(steering, Progress::task_done);
    return steering;
  }

  Person& person_;
  Task& task_ = *person_.edit_cold().task;
  TaskStep& step_ = task_.step;
  const Body& body_;
  const SteeringContext& context_;
  const city::WallGrid& walls_ = context_.atlas.walls(body_.level);
  Tick now_ = context_.tick;
};

}  // namespace

Steering steer_task(Person& person, const Body& body, const SteeringContext& context) {
  return TaskSteering(person, body, context).decide();
}

}  // namespace throng::agentlib

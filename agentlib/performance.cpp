#include "agentlib/performance.h"

#include "agentlib/route_review.h"

namespace throng::agentlib {
namespace {

/// Turns by at most about 30 degrees, which is the limit for one tick.
Vec2 turned_towards(Vec2 heading, Vec2 wanted) {
  constexpr float stride = 0.58F;
  heading = unit(heading);
  if (heading == Vec2{} || dot(heading, wanted) > 0.86F) return wanted;
  return unit(heading + left_of(heading) * (cross(heading, wanted) >= 0 ? stride : -stride));
}

/// Picks the hand that will be nearer at the spot. For a central target, picks the nearer one now.
bool is_left_hand_nearer(const Step& step, const Body& body) {
  constexpr float off_centre = 0.03F;
  const Vec2 target = step.reach->target.plan();
  const float left = cross(step.facing, target - step.spot);
  return std::abs(left) > off_centre
             ? left > 0
             : cross(unit(body.heading), target - body.position) > off_centre;
}

class Performer {
 public:
  Performer(Person& person, const Body& body, const Surroundings& around)
      : person_(person),
        task_(*person.amend().task),
        step_(task_.step),
        body_(body),
        now_(around.tick) {}

  Steering decide() {
    constexpr float on_the_spot = 0.1F;
    constexpr float near_enough = 0.35F;
    constexpr Tick any_fair_wait = 600 * ticks_per_second;
    if (!step_.is_queueing || now_ < task_.progress_at + any_fair_wait)
      person_.headway = {body_.position, now_};
    if (step_.is_carried) return {.aim = body_.position, .ticks = never};
    const float apart = distance(body_.position, step_.spot);
    if (apart < near_enough + a_pace / 2) raise_hand();
    if (task_.is_there && apart > near_enough) {
      task_.best_distance = infinity;
      task_.is_there = false;
    }
    if (task_.is_there || apart < on_the_spot) return stay();
    Steering steering = approach(apart);
    if (step_.facing == Vec2{} && apart < near_enough) report(steering, Progress::task_done);
    return steering;
  }

 private:
  void report(Steering& steering, Progress progress) {
    if (!std::exchange(step_.is_awaited, false)) return;
    steering.progress = progress;
    if (task_.arm && task_.arm->until == never) task_.arm->until = now_ + task_.arm->hold;
  }

  /// Starts the reach during the final step, once the arm has finished any earlier gesture.
  void raise_hand() {
    if (!step_.reach || (task_.arm && !task_.arm->is_over_at(now_))) return;
    step_.reach->is_left = is_left_hand_nearer(step_, body_);
    step_.reach->since = now_;
    task_.arm = std::exchange(step_.reach, std::nullopt);
  }

  Steering approach(float apart) {
    constexpr Tick patience = 12 * ticks_per_second;
    constexpr float close = 1.5F;
    constexpr float braking_seconds = 0.4F;
    if (apart < task_.best_distance - a_pace / 4) {
      task_.best_distance = apart;
      task_.progress_at = now_;
    }
    Steering steering{.aim = step_.spot, .pace = person_.free_speed()};
    if (now_ > task_.progress_at + patience) {
      step_ = {
          .spot = body_.position, .is_awaited = step_.is_awaited, .is_queueing = step_.is_queueing};
      report(steering, Progress::task_failed);
    }
    if (step_.facing != Vec2{} || !step_.is_awaited)
      steering.pace = std::min(steering.pace, apart / braking_seconds + model::shuffle_speed);
    // Avoidance is reduced because people who stand beyond the spot are not in the way.
    if (apart < close) steering.wariness = apart / close / 2;
    // From a standstill the person turns first, or they would walk off in an arc.
    const Vec2 course = unit(step_.spot - body_.position);
    if (apart < close && dot(unit(body_.heading), course) < 0.5F && body_.speed < 0.5F) {
      steering.facing = turned_towards(body_.heading, course);
      steering.pace = model::shuffle_speed;
    }
    return steering;
  }

  Steering stay() {
    constexpr Tick at_ease = 10;
    task_.is_there = true;
    Steering steering{.aim = body_.position};
    if (step_.facing != Vec2{}) steering.facing = turned_towards(body_.heading, step_.facing);
    const bool is_hand_late = step_.reach || (task_.arm && now_ < task_.arm->since + Reach::ticks);
    if (steering.facing != step_.facing || is_hand_late) return steering;
    steering.ticks = at_ease;
    report(steering, Progress::task_done);
    return steering;
  }

  Person& person_;
  Task& task_;
  Step& step_;
  const Body& body_;
  Tick now_;
};

}  // namespace

Steering perform(Person& person, const Body& body, const Surroundings& around) {
  return Performer(person, body, around).decide();
}

}  // namespace throng::agentlib

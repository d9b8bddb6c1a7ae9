#include "agentlib/steering/steering.h"

#include "agentlib/steering/bias_steering.h"
#include "agentlib/steering/route_follower.h"
#include "agentlib/steering/task_steering.h"
#include "agentlib/steering/traffic_avoidance.h"
#include "agentlib/steering/zone_steering.h"

namespace throng::agentlib {
namespace {

constexpr Tick max_steering_interval = 10;
/// The update interval near something that changes how a person walks.
constexpr Tick short_steering_interval = 3;

/// One steering update of one person.
class PersonSteering {
 public:
  PersonSteering(Person& person, const Body& body, const SteeringContext& context)
      : person_(person), body_(body), context_(context) {}

  Steering decide() {
    if (!person_.detour()) return steer_normally();
    std::optional<Steering> steering = follow_detour(person_, body_, context_);
    if (steering) track_progress(*steering);
    if (!steering) steering = steer_normally();
    steering->ignores_walls = person_.detour().has_value();
    return *steering;
  }

 private:
  Steering steer_normally() {
    if (person_.task() && !person_.is_on_task() && person_.task()->arm->is_over_at(now_))
      person_.edit_cold().task = {};
    Steering steering =
        person_.is_on_task() ? steer_task(person_, body_, context_) : steer_activity();
    if (person_.steering_bias() && !person_.is_on_task())
      apply_steering_bias(person_, body_, context_, steering);
    if (person_.task()) steering.ticks = std::min(steering.ticks, max_steering_interval);
    if (person_.held_by || context_.zones.may_reach(body_.position))
      obey_zones(person_, body_, context_, steering);
    if (steering.desired_speed > 0) slow_on_stairs(steering);
    if (!person_.walk_options.avoids) steering.avoidance_weight = 0;
    track_progress(steering);
    return steering;
  }

  Steering steer_activity() {
    switch (person_.activity) {
      case Activity::walking: return follow_route();
      case Activity::settling: return settle();
      case Activity::holding: return hold();
      case Activity::following: return follow_leader();
      case Activity::steered: return follow_velocity();
      case Activity::standing: break;
    }
    return {.aim = body_.position, .ticks = never};
  }

  /// Schedules the next update before the aim can be reached.
  Steering walk(Vec2 aim, float desired_speed, float max_ticks = max_steering_interval) const {
    const float ticks =
        (distance(body_.position, aim) - turning_distance / 2) / (desired_speed * seconds_per_tick);
    return {aim, desired_speed, static_cast<Tick>(std::clamp<float>(ticks, 1, max_ticks))};
  }

  Steering walk_along(const RouteFollower& follower, Vec2 aim, float desired_speed,
                      float max_ticks = max_steering_interval) const {
    Steering steering = walk(aim, desired_speed, max_ticks);
    if (follower.level() != body_.level) steering.level = follower.level();
    if (steering.level || follower.is_near_level_change()) steering.ticks = 1;
    return steering;
  }

  /// Whether the person may request a route now. If so, further requests are blocked for `pause`.
  bool may_request_route(Tick pause) {
    if (now_ < person_.next_route_request_at) return false;
    person_.next_route_request_at = now_ + pause;
    return true;
  }

  // Following a route.

  Steering follow_route() {
    const city::PackedRoute& route = route_of(person_, party_);
    RouteFollower follower(person_, route, body_, context_);
    SteeringTarget target{follower.choose_aim(), desired_speed_of(person_, party_)};
    if (follower.level() != body_.level)
      return walk_along(follower, target.aim, target.desired_speed);

    if ((is_on_wrong_level(route) || is_link_missing(route)) &&
        may_request_route(3 * ticks_per_second))
      return {.aim = body_.position, .progress = Progress::lost};
    if (route.entrance && person_.enters_building) {
      if (is_at_end(follower, route)) return {.aim = target.aim, .progress = Progress::at_door};
    } else if (is_in_place(route) || is_in_arrival_radius() ||
               is_in_arrival_distance(follower, route) ||
               (!is_to_open_place(route) && is_at_end(follower, route))) {
      return arrive(route);
    }

    if (is_flocking(person_, party_)) target = keep_together(body_, party_, target, context_);
    if (now_ < person_.waits_until && !is_in_barrier_zone(body_, context_.zones))
      return wait_for_companion();
    target.aim = keep_side(person_, body_, target, context_);
    Steering steering = walk_along(follower, target.aim, target.desired_speed,
                                   steering_interval(follower, target.desired_speed));
    const bool is_blocked = body_.speed < target.desired_speed / 2;
    if (follower.has_stalled() && !is_blocked) {
      steering.progress = Progress::lost;
    } else if (is_blocked && wants_another_route()) {
      steering.progress = Progress::queueing;
    } else if (target.is_separated && !is_blocked) {
      steering.progress = Progress::separated;
    }
    return steering;
  }

  /// In ticks. A person who walks freely, level with any companions and far from the goal, needs no
  /// more updates per metre than the fastest walkers get.
  float steering_interval(const RouteFollower& follower, float desired_speed) const {
    constexpr float goal_distance = 20;
    const float usual_speed = desired_speed_of(person_, party_);
    const bool nears_the_end = person_.leg + 2 >= route_of(person_, party_).waypoints.size() &&
                               follower.distance_to_gate() < goal_distance;
    const bool is_walking_freely = body_.speed > 0.7F * desired_speed &&
                                   std::abs(desired_speed - usual_speed) < 0.06F * usual_speed &&
                                   now_ >= person_.keeps_side_until && !nears_the_end;
    return max_steering_interval *
           (is_walking_freely ? std::min(model::fastest_speed / desired_speed, 2.0F) : 1);
  }

  /// This happens to a person who received the route while in a lift.
  bool is_on_wrong_level(const city::PackedRoute& route) const {
    constexpr float storey_height = 2;
    const Level level = route.waypoints[person_.leg].level;
    return level != body_.level &&
           std::abs(atlas_.height_at({body_.position, level}) - body_.z) > storey_height;
  }

  bool is_link_missing(const city::PackedRoute& route) const {
    const city::Waypoint next = route.waypoints[person_.leg];
    return next.is_shaft && !context_.zones.has_link({next.point, next.level},
                                                     route.waypoints[person_.leg + 1].level);
  }

  static bool is_to_open_place(const city::PackedRoute& route) {
    return route.place && !route.entrance;
  }

  bool is_in_place(const city::PackedRoute& route) const {
    // A route ends just inside its place, so the last two legs are the only ones that enter it.
    return is_to_open_place(route) && person_.leg + 2 >= route.waypoints.size() &&
           atlas_.city().places[route.place].contains({body_.position, body_.level});
  }

  bool is_at_end(const RouteFollower& follower, const city::PackedRoute& route) const {
    return follower.is_on_last_leg() && body_.level == route.waypoints.back().level &&
           follower.distance_to_gate() < step_length &&
           follower.can_see(route.waypoints.back().point);
  }

  bool is_in_arrival_distance(const RouteFollower& follower, const city::PackedRoute& route) const {
    if (party_.arrival_distance == 0) return false;
    const city::Waypoint end = route.waypoints.back();
    return end.level == body_.level &&
           distance(end.point, body_.position) < party_.arrival_distance &&
           follower.can_see(end.point);
  }

  bool is_in_arrival_radius() const {
    if (!party_.gathering) return false;
    const auto [anchor, radius] = context_.arrival_radii[party_.gathering];
    return anchor.level == body_.level && distance(anchor.point, body_.position) < radius &&
           walls_.is_clear({body_.position, anchor.point});
  }

  /// Fires at random moments, so that the people in a queue do not all reroute at once.
  bool wants_another_route() {
    constexpr Tick long_wait = 6 * ticks_per_second;
    constexpr Tick pause = 20 * ticks_per_second;
    if (now_ < person_.progress_tracker.since + long_wait || now_ < person_.next_route_request_at)
      return false;
    Random random(context_.seed, body_.id.value, now_, "second thoughts");
    return random.below(8) == 0 && may_request_route(pause + random.below(pause));
  }

  /// Resets the progress timers, since waiting for a companion is not being stuck.
  Steering wait_for_companion() {
    person_.progress_tracker = {body_.position, now_};
    person_.progress_at = now_;
    return {.aim = body_.position, .ticks = max_steering_interval, .progress = Progress::separated};
  }

  /// Picks a spot a few steps on, to leave room for those behind. A gathering may override it.
  Steering arrive(const city::PackedRoute& route) {
    constexpr int attempts = 8;
    constexpr float max_spot_distance = 3;
    Random random(context_.seed, body_.id.value, now_, "spot to stand on");
    person_.edit_cold().spot = {body_.position, body_.level};
    for (int attempt = 0; attempt < attempts && is_to_open_place(route); ++attempt) {
      const Vec2 spot = random.near(body_.position + unit(body_.heading) * max_spot_distance / 2,
                                    max_spot_distance / 2);
      if (atlas_.city().places[route.place].shape.contains(spot) &&
          can_go_straight_to({spot, body_.level}, model::wall_distance)) {
        person_.edit_cold().spot.point = spot;
        break;
      }
    }
    person_.activity = Activity::settling;
    person_.edit_cold().stance = {};
    person_.next_route_request_at = now_;
    person_.best_distance = infinity;
    person_.progress_at = now_;
    return {.aim = body_.aim, .desired_speed = body_.desired_speed, .progress = Progress::arrived};
  }

  // Walking to a nearby point.

  bool can_go_straight_to(Position target, float margin = corner_margin) const {
    constexpr float max_straight_distance = 120;
    const Segment line{body_.position, target.point};
    return target.level == body_.level && line.length() < max_straight_distance &&
           walls_.is_clear(line, margin) &&
           (person_.can_use_stairs() || !atlas_.crosses_steps(line, body_.level));
  }

  /// Reaches a hidden target by the individual route, and requests a new route if that is stale.
  Steering follow_own_route_to(Position target, float desired_speed) {
    constexpr Tick pause = 3 * ticks_per_second;
    const city::PackedRoute& route = person_.own_route();
    Steering steering{.aim = body_.position, .ticks = short_steering_interval};
    bool is_stale = route.empty();
    if (!route.empty()) {
      RouteFollower follower(person_, route, body_, context_);
      const Vec2 aim = follower.choose_aim();
      const bool is_done = is_at_end(follower, route);
      if (!is_done) steering = walk_along(follower, aim, desired_speed);
      is_stale = is_done || follower.has_stalled() ||
                 distance(route.waypoints.back().point, target.point) >
                     distance(body_.position, target.point) / 3;
    } else if (distance(body_.aim, body_.position) > step_length) {
      steering = walk(body_.aim, desired_speed);  // To the last known target position.
    }
    if (is_stale && may_request_route(pause)) steering.progress = Progress::lost;
    return steering;
  }

  /// Walks straight to the point, slowing down so as to stop on it.
  Steering step_to(Vec2 point, float desired_speed) const {
    constexpr float slow_down_distance = 1.5F;
    constexpr float braking_seconds = 0.4F;
    const float separation = distance(point, body_.position);
    Steering steering =
        walk(point, std::min(desired_speed, separation / braking_seconds + model::shuffle_speed));
    // Avoidance is reduced because people who stand beyond the point are not in the way.
    if (separation < slow_down_distance)
      steering.avoidance_weight = separation / slow_down_distance / 2;
    return steering;
  }

  Steering settle() {
    constexpr float on_spot_distance = 0.12F;
    constexpr Tick timeout = 20 * ticks_per_second;
    const float desired_speed =
        std::min(person_.free_speed() * party_.speed_factor, model::fastest_speed);
    const bool gives_up = person_.own_route().empty() && now_ > person_.progress_at + timeout;
    if (gives_up) person_.edit_cold().spot = {body_.position, body_.level};
    if (!gives_up && !can_go_straight_to(person_.spot()))
      return follow_own_route_to(person_.spot(), desired_speed);
    person_.drop_own_route();

    const float separation = distance(body_.position, person_.spot().point);
    if (separation < person_.best_distance - step_length / 2) {
      person_.best_distance = separation;
      person_.progress_at = now_;
    }
    if (separation > on_spot_distance) {
      Steering steering = step_to(person_.spot().point, desired_speed);
      if (person_.gathering() && body_.speed < steering.desired_speed / 2 &&
          may_request_route(short_steering_interval))
        steering.progress = Progress::spot_blocked;
      return steering;
    }

    person_.activity = Activity::holding;
    if (person_.stance().since == never) person_.edit_cold().stance.since = now_;
    if (person_.stance().facing == Vec2{}) person_.edit_cold().stance.facing = unit(body_.heading);
    return keep_stance();
  }

  Steering keep_stance() const {
    const Tick ticks = person_.stance().clip ? 1 : 2 * max_steering_interval;
    return {.aim = body_.position, .ticks = ticks, .facing = person_.stance().facing};
  }

  Steering hold() {
    constexpr float max_displacement = 0.35F;
    if (person_.stance().clip) return play_clip();
    if (distance(body_.position, person_.spot().point) < max_displacement) return keep_stance();
    person_.activity = Activity::settling;
    person_.best_distance = infinity;
    person_.progress_at = now_;
    return settle();
  }

  /// A clip's steps go through the walking model, so walls and people limit them.
  Steering play_clip() const {
    constexpr float position_tolerance = 0.02F;
    const Stance& stance = person_.stance();
    const Clip::Value step =
        context_.clips[stance.clip].sample(Clip::step_channel, now_ + 1 - stance.since);
    const Vec2 offset = person_.spot().point + stance.facing * step[0] +
                        left_of(stance.facing) * step[1] - body_.position;
    if (length(offset) < position_tolerance) return keep_stance();
    return {.aim = body_.position + offset,
            .desired_speed = std::min(length(offset) * ticks_per_second / 2, model::fastest_speed),
            .avoidance_weight = 0,
            .facing = unit(offset)};
  }

  Steering follow_leader() {
    constexpr float catch_up_factor = 1.3F;
    const std::optional<Body> seen = context_.body_of(party_.leader());
    if (party_.leader() == body_.id || !seen) return rest();
    const Body& leader = *seen;
    const Position target{leader.position, leader.level};
    const float desired_speed = std::min(
        person_.free_speed() * party_.speed_factor * catch_up_factor, model::fastest_speed);
    if (!can_go_straight_to(target)) return follow_own_route_to(target, desired_speed);
    person_.drop_own_route();

    const Vec2 to_leader = leader.position - body_.position;
    if (const Vec2 aside = out_of_the_way_of(leader); aside != Vec2{})
      return {body_.position + aside, desired_speed, short_steering_interval};

    // Followers fill a half disc behind the leader, whose radius grows as the root of their count.
    const auto index = std::ranges::lower_bound(party_.members, body_.id) - party_.members.begin();
    const float gap = length(to_leader) - (1.3F + 0.6F * std::sqrt(static_cast<float>(index)));
    const bool is_receding = dot(leader.velocity, unit(to_leader)) > model::slowest_speed;
    if (gap < 0.1F || (!is_receding && is_behind_standing_member(to_leader)))
      return rest(unit(to_leader));
    return {leader.position, std::min(desired_speed, length(leader.velocity) * 0.6F + gap),
            short_steering_interval};
  }

  /// The direction in which to get out of the leader's path, or zero if the person is not in it.
  Vec2 out_of_the_way_of(const Body& leader) const {
    constexpr float lane_length = 2.5F;
    constexpr float lane_half_width = 0.7F;
    const Vec2 course = leader.desired_speed > 0 ? unit(leader.aim - leader.position) : Vec2{};
    const Vec2 offset = body_.position - leader.position;
    const float left = cross(course, offset);
    if (dot(course, offset) <= 0 || length(offset) > lane_length ||
        std::abs(left) > lane_half_width)
      return {};
    return left > 0 ? left_of(course) : right_of(course);
  }

  /// Followers stop behind standing party members, which leaves the leader room to get out.
  bool is_behind_standing_member(Vec2 to_leader) const {
    constexpr float probe_radius = 0.6F;
    const Bodies& bodies = context_.bodies;
    const Vec2 ahead = body_.position + unit(to_leader) * probe_radius;
    return bodies.any_within(ahead, body_.z, probe_radius, [&](Slot slot) {
      const PersonId other = bodies.id_at(slot);
      return other != body_.id && bodies.is_standing(slot) && party_.has(other) &&
             distance(bodies.position_at(slot), body_.position + to_leader) < length(to_leader);
    });
  }

  /// Stands still on purpose, so the time does not count as being stuck.
  Steering rest(Vec2 facing = {}) {
    person_.progress_tracker = {body_.position, now_};
    return {.aim = body_.position, .ticks = short_steering_interval, .facing = facing};
  }

  Steering follow_velocity() {
    constexpr float probe_length = 0.7F;
    const Vec2 direction = unit(party_.velocity());
    const Segment ahead{body_.position, body_.position + direction * probe_length};
    if (direction == Vec2{} ||
        (!person_.can_use_stairs() && atlas_.crosses_steps(ahead, body_.level)))
      return rest();
    person_.progress_tracker = {body_.position, now_};
    Steering steering{body_.position + direction * 10,
                      std::min(length(party_.velocity()), model::fastest_speed), 1};
    if (walls_.is_clear(ahead)) return steering;
    for (const Level level : atlas_.levels_joined_near({body_.position, body_.level})) {
      if (can_step_onto(level, body_, atlas_) && atlas_.walls(level).is_clear(ahead))
        steering.level = level;
    }
    return steering;
  }

  // Modifiers that apply to every activity.

  void slow_on_stairs(Steering& steering) const {
    const Position at{body_.position, body_.level};
    if (!atlas_.is_near_steps(at)) return;
    steering.ticks = std::min(steering.ticks, short_steering_interval);
    if (!atlas_.is_on_steps(at)) return;
    const Vec2 ahead = body_.position + unit(steering.aim - body_.position) * (step_length / 2);
    const bool is_descending = atlas_.height_at({ahead, body_.level}) < atlas_.height_at(at);
    steering.desired_speed *=
        is_descending ? model::downstairs_speed_factor : model::upstairs_speed_factor;
  }

  void track_progress(Steering& steering) {
    constexpr float min_progress = 1.5F;
    ProgressTracker& tracker = person_.progress_tracker;
    const bool is_stationary =
        person_.activity == Activity::standing || person_.activity == Activity::holding;
    // Being pushed backwards does not count as progress.
    const Vec2 moved = body_.position - tracker.origin;
    const bool has_advanced =
        length(moved) > min_progress && dot(moved, steering.aim - body_.position) >= 0;
    if (is_stationary || has_advanced) {
      tracker = {body_.position, now_};
    } else if (!tracker.is_reported && now_ >= tracker.since + time_until_stuck &&
               steering.progress != Progress::arrived) {
      tracker.is_reported = true;
      steering.progress = Progress::stuck;
    }
  }

  Person& person_;
  const Body& body_;
  const SteeringContext& context_;
  const city::Atlas& atlas_ = context_.atlas;
  const Party& party_ = context_.parties[person_.party];
  const city::WallGrid& walls_ = atlas_.walls(body_.level);
  Tick now_ = context_.tick;
};

}  // namespace

Steering steer(Person& person, const Body& body, const SteeringContext& context) {
  const Steering steering = PersonSteering(person, body, context).decide();
  person.trim_cold_data();
  return steering;
}

}  // namespace throng::agentlib

#include "agentlib/steering/walk_steering.h"

#include "agentlib/fields/travel_field.h"
#include "agentlib/steering/approach.h"
#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {
namespace {

bool is_to_open_place(const city::PackedRoute& route) {
  return route.place && !route.entrance;
}

class WalkSteering {
 public:
  WalkSteering(Person& person, const Body& body, const SteeringContext& context)
      : person_(person), body_(body), context_(context) {}

  Steering decide() {
    if (person_.field()) {
      if (std::optional<Steering> steering = follow_field(route_of(person_, party_)))
        return *steering;
    }
    return follow_route(route_of(person_, party_));
  }

 private:
  // Following a field.

  /// Returns nothing once the person has left the field for their route.
  std::optional<Steering> follow_field(const city::PackedRoute& route) {
    constexpr float look_ahead = 0.5F;
    const auto found = context_.fields.find(person_.field());
    const TravelField* field = found == context_.fields.end() ? nullptr : found->second.get();
    const auto here =
        field != nullptr ? field->sample(position_, field->region_of(body_.id)) : std::nullopt;
    if (!here) return rejoin(route);
    if (!ends_indoors(route) && has_arrived(route)) return arrive(route);
    if (is_stalled_alone()) {
      person_.progress_tracker = {body_.position, now_};
      return give_up_field();
    }

    const auto ahead =
        field->sample({body_.position + here->direction * look_ahead, body_.level}, here->region)
            .value_or(TravelField::Sample{.direction = -here->direction});
    if (here->direction == Vec2{} ||
        (ahead.direction == Vec2{} && sees_within({ahead.centre, body_.level}, infinity))) {
      finish_field(route, *ahead.target, ahead.centre);
      return std::nullopt;
    }

    const float straightness = dot(here->direction, ahead.direction);
    // A distant aim lets companions walk abreast, and a near one is safer in a bend.
    const float aim_distance = straightness > 0.98F ? 3.5F : 2;
    Steering steering{body_.position + here->direction * aim_distance, desired_speed_,
                      straightness > 0.98F || body_.speed < desired_speed_ / 4 ? 4U : 2U};
    if (const std::optional<Level> level = here->next_level ? here->next_level : ahead.next_level) {
      const auto there = field->sample({body_.position, *level}, here->region);
      if (there && !there->next_level && can_step_onto(*level, body_, atlas_))
        steering.level = level;
      steering.ticks = 1;
    }
    person_.progress_at = person_.progress_tracker.since;
    return steering;
  }

  /// A field may lead to another side of the goal than the route did, or to another of its kind.
  void finish_field(const city::PackedRoute& route, const TravelField::Target& target,
                    Vec2 reached) {
    leave_field();
    if (!target.place || person_.leg + 1 < route.waypoints.size()) return;
    const Vec2 end = target.entrance ? target.position.point : reached;
    person_.edit_cold().own_route = city::pack(
        {{{body_.position, body_.level}, {end, body_.level}}, target.place, target.entrance});
    person_.leg = 1;
  }

  /// For a person whom the field no longer reaches.
  std::optional<Steering> rejoin(const city::PackedRoute& route) {
    const std::optional<std::uint32_t> leg = leg_to_join(route, position_, atlas_);
    if (!leg) return give_up_field();
    leave_field();
    person_.leg = *leg;
    return std::nullopt;
  }

  bool is_stalled_alone() const {
    constexpr Tick timeout = 12 * ticks_per_second;
    constexpr float alone_within = 1.5F;
    return now_ > person_.progress_tracker.since + timeout && !person_.held_by &&
           !context_.bodies.any_within(body_.position, body_.z, alone_within, [&](Slot slot) {
             return context_.bodies.id_at(slot) != body_.id;
           });
  }

  Steering give_up_field() {
    leave_field();
    return {.aim = body_.position, .ticks = max_steering_interval, .progress = Progress::lost};
  }

  void leave_field() {
    person_.edit_cold().field = {};
    person_.best_distance = infinity;
    person_.progress_at = now_;
  }

  // Following a route.

  Steering follow_route(const city::PackedRoute& route) {
    RouteFollower follower(person_, route, body_, context_);
    const Vec2 aim = follower.choose_aim();
    if (follower.level() != body_.level) return follower.walk(aim, desired_speed_);

    if ((is_on_wrong_level(route) || is_link_missing(route)) &&
        may_request_route(person_, now_, 3 * ticks_per_second))
      return {.aim = body_.position, .progress = Progress::lost};
    if (ends_indoors(route)) {
      if (follower.is_at_end()) return {.aim = aim, .progress = Progress::at_door};
    } else if (has_arrived(route) || (!is_to_open_place(route) && follower.is_at_end())) {
      return arrive(route);
    }

    Steering steering = follower.walk(aim, desired_speed_, steering_interval(follower, route));
    const bool is_blocked = is_held_up(body_, desired_speed_);
    // A crowd can push people round a corner, from where they no longer see their route.
    if (follower.has_stalled() && (!is_blocked || !follower.can_see(aim))) {
      steering.progress = Progress::lost;
    } else if (is_blocked && wants_another_route()) {
      steering.progress = Progress::queueing;
    }
    return steering;
  }

  /// In ticks. A person who walks freely and far from the goal needs no more updates per metre than
  /// the fastest walkers get.
  float steering_interval(const RouteFollower& follower, const city::PackedRoute& route) const {
    constexpr float goal_distance = 20;
    const bool nears_the_end =
        person_.leg + 2 >= route.waypoints.size() && follower.distance_to_gate() < goal_distance;
    const bool is_walking_freely = body_.speed > 0.7F * desired_speed_ && !nears_the_end;
    return max_steering_interval *
           (is_walking_freely ? std::min(model::fastest_speed / desired_speed_, 2.0F) : 1);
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

  /// Fires at random moments, so that the people in a queue do not all reroute at once.
  bool wants_another_route() {
    constexpr Tick long_wait = 10 * ticks_per_second;
    constexpr Tick pause = 20 * ticks_per_second;
    if (now_ < person_.progress_tracker.since + long_wait || now_ < person_.next_route_request_at)
      return false;
    Random random(context_.seed, body_.id.value, now_, "second thoughts");
    return random.below(8) == 0 && may_request_route(person_, now_, pause + random.below(pause));
  }

  // Arriving.

  bool ends_indoors(const city::PackedRoute& route) const {
    return route.entrance && person_.enters_building;
  }

  bool has_arrived(const city::PackedRoute& route) const {
    return is_in_place(route) || is_in_arrival_radius() || is_in_arrival_distance(route);
  }

  bool is_in_place(const city::PackedRoute& route) const {
    // A route ends just inside its place, so the last two legs are the only ones that enter it.
    return is_to_open_place(route) && person_.leg + 2 >= route.waypoints.size() &&
           atlas_.city().places[route.place].contains({body_.position, body_.level});
  }

  bool sees_within(Position target, float radius) const {
    return target.level == body_.level && distance(target.point, body_.position) < radius &&
           atlas_.walls(body_.level).is_clear({body_.position, target.point});
  }

  bool is_in_arrival_distance(const city::PackedRoute& route) const {
    if (party_.arrival_distance == 0) return false;
    const city::Waypoint end = route.waypoints.back();
    return sees_within({end.point, end.level}, party_.arrival_distance);
  }

  bool is_in_arrival_radius() const {
    if (!party_.gathering) return false;
    const auto [anchor, radius] = context_.arrival_radii[party_.gathering];
    return sees_within(anchor, radius);
  }

  /// Picks a spot a few steps on, to leave room for those behind. A gathering may override it.
  Steering arrive(const city::PackedRoute& route) {
    constexpr int attempts = 8;
    constexpr float max_spot_distance = 3;
    Random random(context_.seed, body_.id.value, now_, "spot to stand on");
    PersonColdData& cold = person_.edit_cold();
    cold.spot = {body_.position, body_.level};
    for (int attempt = 0; attempt < attempts && is_to_open_place(route); ++attempt) {
      const Vec2 spot = random.near(body_.position + unit(body_.heading) * max_spot_distance / 2,
                                    max_spot_distance / 2);
      if (atlas_.city().places[route.place].shape.contains(spot) &&
          can_go_straight_to(person_, body_, {spot, body_.level}, atlas_, model::wall_distance)) {
        cold.spot.point = spot;
        break;
      }
    }
    cold.stance = {};
    cold.field = {};
    person_.activity = Activity::settling;
    person_.next_route_request_at = now_;
    person_.best_distance = infinity;
    person_.progress_at = now_;
    return {.aim = body_.aim, .desired_speed = body_.desired_speed, .progress = Progress::arrived};
  }

  Person& person_;
  const Body& body_;
  const SteeringContext& context_;
  const city::Atlas& atlas_ = context_.atlas;
  const Party& party_ = context_.parties[person_.party];
  Position position_{body_.position, body_.level};
  float desired_speed_ = desired_speed_of(person_, party_);
  Tick now_ = context_.tick;
};

}  // namespace

Steering steer_walking(Person& person, const Body& body, const SteeringContext& context) {
  Steering steering = WalkSteering(person, body, context).decide();
  // At full speed, a person who has overshot a narrow door would overshoot it again and again.
  constexpr float turning_speed = 0.5F;
  if (steering.desired_speed > turning_speed && body.speed > turning_speed / 2 &&
      dot(body.heading, steering.aim - body.position) < 0) {
    steering.desired_speed = turning_speed;
    steering.ticks = std::min(steering.ticks, short_steering_interval);
  }
  return steering;
}

}  // namespace throng::agentlib

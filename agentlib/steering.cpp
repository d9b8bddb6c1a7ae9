#include "agentlib/steering.h"

#include "agentlib/flock.h"
#include "agentlib/keeping_side.h"
#include "agentlib/performance.h"
#include "agentlib/route_review.h"
#include "agentlib/sway_review.h"
#include "agentlib/traffic_review.h"
#include "agentlib/zone_review.h"

namespace throng::agentlib {
namespace {

constexpr Tick longest_between_reviews = 10;
/// The update interval near something that changes how a person walks.
constexpr Tick alert = 3;

/// One steering update of one person.
class Walker {
 public:
  Walker(Person& person, const Body& body, const Surroundings& around)
      : person_(person),
        party_(around.parties[person.party]),
        body_(body),
        around_(around),
        walls_(around.atlas.walls(body.level)),
        now_(around.tick) {}

  Steering decide() {
    if (!person_.detour()) return choose();
    std::optional<Steering> steering = follow_detour(person_, body_, around_);
    if (steering) note_headway(*steering);
    if (!steering) steering = choose();
    steering->ignores_walls = person_.detour().has_value();
    return *steering;
  }

 private:
  Steering choose() {
    if (person_.task() && !person_.is_lent() && person_.task()->arm->is_over_at(now_))
      person_.amend().task = {};
    Steering steering = person_.is_lent() ? perform(person_, body_, around_) : act();
    if (person_.sway() && !person_.is_lent()) mind_sway(person_, body_, around_, steering);
    if (person_.task()) steering.ticks = std::min(steering.ticks, longest_between_reviews);
    if (person_.held_by || around_.zones.may_reach(body_.position))
      mind_zones(person_, body_, around_, steering);
    if (steering.pace > 0) mind_steps(steering);
    if (!person_.manner.avoids) steering.wariness = 0;
    note_headway(steering);
    return steering;
  }

  Steering act() {
    switch (person_.activity) {
      case Activity::walking: return follow_route();
      case Activity::settling: return settle();
      case Activity::holding: return hold();
      case Activity::trailing: return trail();
      case Activity::steered: return obey();
      case Activity::standing: break;
    }
    return stand(never);
  }

  Steering stand(Tick ticks) const { return {.aim = body_.position, .ticks = ticks}; }

  /// Schedules the next update before the aim can be reached.
  Steering walk(Vec2 aim, float pace, float longest = longest_between_reviews) const {
    const float ticks =
        (distance(body_.position, aim) - turning_distance / 2) / (pace * seconds_per_tick);
    return {aim, pace, static_cast<Tick>(std::clamp<float>(ticks, 1, longest))};
  }

  Steering walk_along(const RouteReview& review, Vec2 aim, float pace,
                      float longest = longest_between_reviews) const {
    Steering steering = walk(aim, pace, longest);
    if (review.level() != body_.level) steering.level = review.level();
    if (steering.level || review.is_nearing_a_joint()) steering.ticks = 1;
    return steering;
  }

  /// Whether the person may request a route now. If so, further requests are blocked for `pause`.
  bool may_ask(Tick pause) {
    if (now_ < person_.asks_at) return false;
    person_.asks_at = now_ + pause;
    return true;
  }

  // Following a route.

  Steering follow_route() {
    const city::PackedRoute& route = route_of(person_, party_);
    RouteReview review(person_, route, body_, around_);
    Stride stride{review.choose_aim(), pace_of(person_, party_)};
    if (review.level() != body_.level) return walk_along(review, stride.aim, stride.pace);

    if ((is_off_its_level(route) || has_lost_its_lift(route)) && may_ask(3 * ticks_per_second))
      return {.aim = body_.position, .progress = Progress::lost};
    if (route.entrance && person_.goes_in) {
      if (is_at_end(review, route)) return {.aim = stride.aim, .progress = Progress::at_door};
    } else if (is_in_place(route) || is_at_fringe() || is_near_enough(review, route) ||
               (!is_to_open_place(route) && is_at_end(review, route))) {
      return arrive(route);
    }

    if (is_in_a_flock(person_, party_)) stride = keep_together(body_, party_, stride, around_);
    if (now_ < person_.waits_until && !is_in_a_gateway(body_, around_.zones))
      return wait_for_companion();
    stride.aim = keep_side(person_, body_, stride, around_);
    Steering steering =
        walk_along(review, stride.aim, stride.pace, attention_span(review, stride.pace));
    const bool is_hemmed_in = body_.speed < stride.pace / 2;
    if (review.has_stalled() && !is_hemmed_in) {
      steering.progress = Progress::lost;
    } else if (is_hemmed_in && has_second_thoughts()) {
      steering.progress = Progress::queueing;
    } else if (stride.is_parted && !is_hemmed_in) {
      steering.progress = Progress::parted;
    }
    return steering;
  }

  /// In ticks. A person who walks freely, level with any companions and far from the goal, needs no
  /// more updates per metre than the fastest walkers get.
  float attention_span(const RouteReview& review, float pace) const {
    constexpr float far_off = 20;
    const float usual_pace = pace_of(person_, party_);
    const bool nears_the_end = person_.leg + 2 >= route_of(person_, party_).waypoints.size() &&
                               review.distance_to_gate() < far_off;
    const bool is_carefree = body_.speed > 0.7F * pace &&
                             std::abs(pace - usual_pace) < 0.06F * usual_pace &&
                             now_ >= person_.keeps_side_until && !nears_the_end;
    return longest_between_reviews *
           (is_carefree ? std::min(model::fastest_speed / pace, 2.0F) : 1);
  }

  /// This happens to a person who received the route while in a lift.
  bool is_off_its_level(const city::PackedRoute& route) const {
    constexpr float a_storey = 2;
    const Level level = route.waypoints[person_.leg].level;
    return level != body_.level &&
           std::abs(around_.atlas.height_at({body_.position, level}) - body_.z) > a_storey;
  }

  bool has_lost_its_lift(const city::PackedRoute& route) const {
    const city::Waypoint next = route.waypoints[person_.leg];
    return next.is_link && !around_.zones.has_link({next.point, next.level},
                                                   route.waypoints[person_.leg + 1].level);
  }

  static bool is_to_open_place(const city::PackedRoute& route) {
    return route.place && !route.entrance;
  }

  bool is_in_place(const city::PackedRoute& route) const {
    // A route ends just inside its place, so the last two legs are the only ones that enter it.
    return is_to_open_place(route) && person_.leg + 2 >= route.waypoints.size() &&
           around_.atlas.city().places[route.place].holds({body_.position, body_.level});
  }

  bool is_at_end(const RouteReview& review, const city::PackedRoute& route) const {
    return review.is_on_last_leg() && body_.level == route.waypoints.back().level &&
           review.distance_to_gate() < a_pace && review.can_see(route.waypoints.back().point);
  }

  bool is_near_enough(const RouteReview& review, const city::PackedRoute& route) const {
    if (party_.near_enough == 0) return false;
    const city::Waypoint end = route.waypoints.back();
    return end.level == body_.level && distance(end.point, body_.position) < party_.near_enough &&
           review.can_see(end.point);
  }

  bool is_at_fringe() const {
    if (!party_.gathering) return false;
    const auto [anchor, reach] = around_.fringes[party_.gathering];
    return anchor.level == body_.level && distance(anchor.point, body_.position) < reach &&
           walls_.is_clear({body_.position, anchor.point});
  }

  /// Fires at random moments, so that the people in a queue do not all reroute at once.
  bool has_second_thoughts() {
    constexpr Tick long_wait = 6 * ticks_per_second;
    constexpr Tick pause = 20 * ticks_per_second;
    if (now_ < person_.headway.since + long_wait || now_ < person_.asks_at) return false;
    Random random(around_.seed, body_.id.value, now_, "second thoughts");
    return random.below(8) == 0 && may_ask(pause + random.below(pause));
  }

  /// Resets the progress timers, since waiting for a companion is not being stuck.
  Steering wait_for_companion() {
    person_.headway = {body_.position, now_};
    person_.progress_at = now_;
    Steering steering = stand(longest_between_reviews);
    steering.progress = Progress::parted;
    return steering;
  }

  /// Picks a spot a few steps on, to leave room for those behind. A gathering may override it.
  Steering arrive(const city::PackedRoute& route) {
    constexpr int attempts = 8;
    constexpr float stroll = 3;
    Random random(around_.seed, body_.id.value, now_, "spot to stand on");
    person_.amend().spot = {body_.position, body_.level};
    for (int attempt = 0; attempt < attempts && is_to_open_place(route); ++attempt) {
      const Vec2 spot = random.near(body_.position + unit(body_.heading) * stroll / 2, stroll / 2);
      if (around_.atlas.city().places[route.place].shape.contains(spot) &&
          can_go_straight_to({spot, body_.level}, model::wall_distance)) {
        person_.amend().spot.point = spot;
        break;
      }
    }
    person_.activity = Activity::settling;
    person_.amend().stance = {};
    person_.asks_at = now_;
    person_.best_distance = infinity;
    person_.progress_at = now_;
    return {.aim = body_.aim, .pace = body_.pace, .progress = Progress::arrived};
  }

  // Walking to a nearby point.

  bool can_go_straight_to(Position target, float margin = corner_margin) const {
    constexpr float farthest = 120;
    const Segment line{body_.position, target.point};
    return target.level == body_.level && line.length() < farthest &&
           walls_.is_clear(line, margin) &&
           (person_.takes_steps() || !around_.atlas.crosses_steps(line, body_.level));
  }

  /// Reaches a hidden target by the individual route, and requests a new route if that is stale.
  Steering go_round_to(Position target, float pace) {
    constexpr Tick pause = 3 * ticks_per_second;
    const city::PackedRoute& route = person_.own_route();
    Steering steering = stand(alert);
    bool is_stale = route.empty();
    if (!route.empty()) {
      RouteReview review(person_, route, body_, around_);
      const Vec2 aim = review.choose_aim();
      const bool is_done = is_at_end(review, route);
      if (!is_done) steering = walk_along(review, aim, pace);
      is_stale = is_done || review.has_stalled() ||
                 distance(route.waypoints.back().point, target.point) >
                     distance(body_.position, target.point) / 3;
    } else if (distance(body_.aim, body_.position) > a_pace) {
      steering = walk(body_.aim, pace);  // To the last known target position.
    }
    if (is_stale && may_ask(pause)) steering.progress = Progress::lost;
    return steering;
  }

  /// Walks straight to the point, slowing down so as to stop on it.
  Steering step_to(Vec2 point, float pace) const {
    constexpr float close = 1.5F;
    constexpr float braking_seconds = 0.4F;
    const float apart = distance(point, body_.position);
    Steering steering = walk(point, std::min(pace, apart / braking_seconds + model::shuffle_speed));
    // Avoidance is reduced because people who stand beyond the point are not in the way.
    if (apart < close) steering.wariness = apart / close / 2;
    return steering;
  }

  Steering settle() {
    constexpr float on_the_spot = 0.12F;
    constexpr Tick patience = 20 * ticks_per_second;
    const float pace = std::min(person_.free_speed() * party_.haste, model::fastest_speed);
    const bool gives_up = person_.own_route().empty() && now_ > person_.progress_at + patience;
    if (gives_up) person_.amend().spot = {body_.position, body_.level};
    if (!gives_up && !can_go_straight_to(person_.spot())) return go_round_to(person_.spot(), pace);
    person_.drop_own_route();

    const float apart = distance(body_.position, person_.spot().point);
    if (apart < person_.best_distance - a_pace / 2) {
      person_.best_distance = apart;
      person_.progress_at = now_;
    }
    if (apart > on_the_spot) {
      Steering steering = step_to(person_.spot().point, pace);
      if (person_.gathering() && body_.speed < steering.pace / 2 && may_ask(alert))
        steering.progress = Progress::impeded;
      return steering;
    }

    person_.activity = Activity::holding;
    if (person_.stance().since == never) person_.amend().stance.since = now_;
    if (person_.stance().facing == Vec2{}) person_.amend().stance.facing = unit(body_.heading);
    return keep_stance();
  }

  Steering keep_stance() const {
    Steering steering = stand(person_.stance().clip ? 1 : 2 * longest_between_reviews);
    steering.facing = person_.stance().facing;
    return steering;
  }

  Steering hold() {
    constexpr float jostled = 0.35F;
    if (person_.stance().clip) return dance();
    if (distance(body_.position, person_.spot().point) < jostled) return keep_stance();
    person_.activity = Activity::settling;
    person_.best_distance = infinity;
    person_.progress_at = now_;
    return settle();
  }

  /// A clip's steps go through the walking model, so walls and people limit them.
  Steering dance() const {
    constexpr float in_step = 0.02F;
    const Stance& stance = person_.stance();
    const Clip::Value step =
        around_.clips[stance.clip].sample(Clip::step_channel, now_ + 1 - stance.since);
    const Vec2 offset = person_.spot().point + stance.facing * step[0] +
                        left_of(stance.facing) * step[1] - body_.position;
    if (length(offset) < in_step) return keep_stance();
    return {.aim = body_.position + offset,
            .pace = std::min(length(offset) * ticks_per_second / 2, model::fastest_speed),
            .wariness = 0,
            .facing = unit(offset)};
  }

  Steering trail() {
    constexpr float catching_up = 1.3F;
    const std::optional<Body> seen = around_.body_of(party_.leader());
    if (party_.leader() == body_.id || !seen) return rest(alert);
    const Body& leader = *seen;
    const Position target{leader.position, leader.level};
    const float pace =
        std::min(person_.free_speed() * party_.haste * catching_up, model::fastest_speed);
    if (!can_go_straight_to(target)) return go_round_to(target, pace);
    person_.drop_own_route();

    const Vec2 to_leader = leader.position - body_.position;
    if (const Vec2 aside = out_of_the_way_of(leader); aside != Vec2{})
      return {body_.position + aside, pace, alert};

    // Followers fill a half disc behind the leader, whose radius grows as the root of their count.
    const auto rank = std::lower_bound(party_.members.begin(), party_.members.end(), body_.id) -
                      party_.members.begin();
    const float gap = length(to_leader) - (1.3F + 0.6F * std::sqrt(static_cast<float>(rank)));
    const bool is_receding = dot(leader.velocity, unit(to_leader)) > model::slowest_speed;
    if (gap < 0.1F || (!is_receding && has_met_the_others(to_leader))) {
      Steering steering = rest(alert);
      steering.facing = unit(to_leader);
      return steering;
    }
    return {leader.position, std::min(pace, length(leader.velocity) * 0.6F + gap), alert};
  }

  /// The direction in which to get out of the leader's path, or zero if the person is not in it.
  Vec2 out_of_the_way_of(const Body& leader) const {
    constexpr float lane_length = 2.5F;
    constexpr float lane_half_width = 0.7F;
    const Vec2 course = leader.pace > 0 ? unit(leader.aim - leader.position) : Vec2{};
    const Vec2 offset = body_.position - leader.position;
    const float left = cross(course, offset);
    if (dot(course, offset) <= 0 || length(offset) > lane_length ||
        std::abs(left) > lane_half_width)
      return {};
    return left > 0 ? left_of(course) : right_of(course);
  }

  /// Followers stop behind standing party members, which leaves the leader room to get out.
  bool has_met_the_others(Vec2 to_leader) const {
    constexpr float elbow_room = 0.6F;
    bool has_met = false;
    around_.bodies.for_each_within(
        body_.position + unit(to_leader) * elbow_room, body_.z, elbow_room, [&](Slot slot) {
          const PersonId other = around_.bodies.id_at(slot);
          has_met = has_met || (other != body_.id && around_.bodies.columns().pace[slot] == 0 &&
                                party_.has(other) &&
                                distance(around_.bodies.position_at(slot),
                                         body_.position + to_leader) < length(to_leader));
        });
    return has_met;
  }

  /// Stands still on purpose, so the time does not count as being stuck.
  Steering rest(Tick ticks) {
    person_.headway = {body_.position, now_};
    return stand(ticks);
  }

  Steering obey() {
    constexpr float feeler = 0.7F;
    const Vec2 direction = unit(party_.drive());
    const Segment ahead{body_.position, body_.position + direction * feeler};
    if (direction == Vec2{} ||
        (!person_.takes_steps() && around_.atlas.crosses_steps(ahead, body_.level)))
      return rest(alert);
    person_.headway = {body_.position, now_};
    Steering steering{body_.position + direction * 10,
                      std::min(length(party_.drive()), model::fastest_speed), 1};
    if (walls_.is_clear(ahead)) return steering;
    for (const Level level : around_.atlas.levels_joined_near({body_.position, body_.level})) {
      if (can_step_onto(level, body_, around_.atlas) && around_.atlas.walls(level).is_clear(ahead))
        steering.level = level;
    }
    return steering;
  }

  // Modifiers that apply to every activity.

  void mind_steps(Steering& steering) const {
    const Position at{body_.position, body_.level};
    if (!around_.atlas.is_near_steps(at)) return;
    steering.ticks = std::min(steering.ticks, alert);
    if (!around_.atlas.is_on_steps(at)) return;
    const Vec2 ahead = body_.position + unit(steering.aim - body_.position) * (a_pace / 2);
    const bool is_descending =
        around_.atlas.height_at({ahead, body_.level}) < around_.atlas.height_at(at);
    steering.pace *= is_descending ? model::pace_downstairs : model::pace_upstairs;
  }

  void note_headway(Steering& steering) {
    constexpr float a_few_steps = 1.5F;
    Headway& headway = person_.headway;
    const bool is_content =
        person_.activity == Activity::standing || person_.activity == Activity::holding;
    // Being pushed backwards does not count as progress.
    const Vec2 moved = body_.position - headway.mark;
    const bool has_got_on =
        length(moved) > a_few_steps && dot(moved, steering.aim - body_.position) >= 0;
    if (is_content || has_got_on) {
      headway = {body_.position, now_};
    } else if (!headway.is_reported && now_ >= headway.since + time_until_stuck &&
               steering.progress != Progress::arrived) {
      headway.is_reported = true;
      steering.progress = Progress::stuck;
    }
  }

  Person& person_;
  const Party& party_;
  const Body& body_;
  const Surroundings& around_;
  const city::WallGrid& walls_;
  Tick now_;
};

}  // namespace

Steering steer(Person& person, const Body& body, const Surroundings& around) {
  const Steering steering = Walker(person, body, around).decide();
  person.tidy();
  return steering;
}

}  // namespace throng::agentlib

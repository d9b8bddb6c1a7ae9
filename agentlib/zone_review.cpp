#include "agentlib/zone_review.h"

#include "agentlib/route_review.h"

namespace throng::agentlib {
namespace {

/// The longest interval between steering updates while a zone deflects or stops a person.
constexpr Tick watchful = 3;

/// Returns zero for a point inside the zone.
float distance_to(const Zone& zone, Vec2 point) {
  const Vec2 own = zone.to_own(point);
  return distance(zone.own_box().nearest_to(own), own);
}

class ZoneReview {
 public:
  ZoneReview(Person& person, const Body& body, const Surroundings& around, Steering& steering)
      : person_(person),
        body_(body),
        around_(around),
        steering_(steering),
        was_held_by_(std::exchange(person.held_by, {})) {}

  void review() {
    const bool goes_own_way = steering_.pace > 0 && !person_.is_lent();
    around_.zones.for_each_at({body_.position, body_.level}, [&](ObjectId id, const Zone& zone) {
      if (zone.kind == Zone::Kind::sensor) return pass_sensor(id, zone);
      if (steering_.pace == 0 || distance_to(zone, body_.position) > zone.range()) return;
      if (zone.kind == Zone::Kind::solid) return go_round(zone);
      if (!goes_own_way) return;
      zone.kind == Zone::Kind::link ? come_to_link(id, zone) : come_to_barrier(id, zone);
    });
    if (hold_ != nullptr && !is_on_threshold_) hold();
  }

 private:
  void review_within(float metres) {
    if (steering_.pace == 0) return;
    const float ticks = std::clamp<float>(metres / (steering_.pace * seconds_per_tick), 1, 100);
    steering_.ticks = std::min(steering_.ticks, static_cast<Tick>(ticks));
  }

  void pass_sensor(ObjectId id, const Zone& zone) {
    if (!zone.is_active) return;
    const float gap = distance(body_.position, zone.centre.point) - zone.half.x;
    if (gap >= 0) return review_within(gap + a_pace / 2);
    // Only one sensor is reported at a time, so update again soon if the person is within two.
    if (steering_.sensed_by) steering_.ticks = 1;
    steering_.sensed_by = id;
  }

  void go_round(const Zone& zone) {
    constexpr float elbow_room = 0.35F;
    constexpr float foresight = 3;
    const Vec2 here = zone.to_own(body_.position);
    const Vec2 aim = zone.to_own(steering_.aim);
    const Box box =
        zone.own_box().grown(std::min(elbow_room, 0.9F * distance_to(zone, body_.position)));
    const Vec2 course = unit(aim - here);
    if (box.contains(here) || box.contains(aim) ||
        !clip({here, here + course * std::min(distance(here, aim), foresight)}, box))
      return;
    // The left and right tangents to the box, each as its cosine to the course and its corner.
    std::array<std::pair<float, Vec2>, 2> grazes{{{infinity, {}}, {infinity, {}}}};
    for (const Vec2 corner :
         {box.low, box.high, Vec2{box.low.x, box.high.y}, Vec2{box.high.x, box.low.y}}) {
      const float cosine = dot(course, unit(corner - here));
      auto& graze = grazes.at(cross(course, corner - here) > 0 ? 0 : 1);
      if (cosine < graze.first) graze = {cosine, corner};
    }
    if (grazes[0].first < grazes[1].first) std::swap(grazes[0], grazes[1]);
    for (const auto& [cosine, corner] : grazes) {
      const Vec2 point = zone.from_own(corner);
      if (cosine == infinity || !around_.atlas.has_standing_room({point, body_.level}) ||
          !around_.atlas.walls(body_.level).is_clear({body_.position, point}))
        continue;
      steering_.aim = point + unit(point - body_.position);
      steering_.ticks = std::min(steering_.ticks, watchful);
      return;
    }
  }

  /// Visits the legs of the route that start within that many metres, until `visit` returns true.
  bool any_leg_within(float metres, auto&& visit) const {
    const city::PackedRoute& route = route_in_use(person_, around_.parties[person_.party]);
    Vec2 from = body_.position;
    for (std::uint32_t leg = person_.leg; leg < route.waypoints.size() && metres > 0; ++leg) {
      const city::Waypoint to = route.waypoints[leg];
      if (to.level != body_.level) break;
      if (visit(leg, to, Segment{from, to.point}, metres)) return true;
      metres -= distance(std::exchange(from, to.point), to.point);
    }
    return false;
  }

  void come_to_link(ObjectId id, const Zone& zone) {
    const city::PackedRoute& route = route_in_use(person_, around_.parties[person_.party]);
    any_leg_within(zone.range(), [&](std::uint32_t leg, const city::Waypoint& to,
                                     const Segment& line, float left) {
      if (!to.is_link || !zone.is_link_at(to.point) ||
          !around_.zones.serves(id, route.waypoints[leg + 1].level))
        return false;
      review_within(line.length() - left);
      if (line.length() > left) return true;
      person_.leg = leg;
      stop(id, zone);
      return true;
    });
  }

  bool leads_through(const Zone& zone) const {
    const Segment middle{zone.from_own({0, zone.half.y}), zone.from_own({0, -zone.half.y})};
    const auto crosses = [&](const Segment& line, float left) {
      return line.crossing(middle).value_or(infinity) * line.length() <= left;
    };
    const float metres = zone.range() + length(zone.half) + a_pace;
    // A person who has strayed from the route will return to it, so test the route's leg too.
    const city::PackedRoute& route = route_in_use(person_, around_.parties[person_.party]);
    if (person_.leg > 0 && person_.leg < route.waypoints.size() &&
        route.waypoints[person_.leg].level == body_.level) {
      const Segment leg = route.leg_to(person_.leg);
      const bool is_still_before = zone.to_own(body_.position).x * zone.to_own(leg.from).x > 0;
      if (is_still_before && crosses({leg.nearest_to(body_.position), leg.to}, metres)) return true;
    }
    return crosses({body_.position, steering_.aim}, metres) ||
           any_leg_within(metres, [&](std::uint32_t, const city::Waypoint&, const Segment& line,
                                      float left) { return crosses(line, left); });
  }

  void come_to_barrier(ObjectId id, const Zone& zone) {
    constexpr float past_the_edge = 0.3F;
    const float gap = distance_to(zone, body_.position);
    const float depth = zone.half.x - std::abs(zone.to_own(body_.position).x);
    // A person who is well inside a barrier carries on, and does not stop there for the next one.
    if (gap == 0 && depth > past_the_edge && id != was_held_by_) {
      is_on_threshold_ = true;
    } else if (gap < hold_gap_ && leads_through(zone)) {
      review_within(gap);
      if (zone.is_active) std::tie(hold_id_, hold_, hold_gap_) = std::tuple{id, &zone, gap};
    }
  }

  /// People at the back must stop too, or they would push those in front over the line.
  bool is_behind_somebody() const {
    constexpr float close = 0.45F;
    if (body_.speed > steering_.pace / 3) return false;
    const Vec2 ahead = body_.position + unit(steering_.aim - body_.position) * (close + 0.1F);
    return around_.bodies.any_within(ahead, body_.z, close, [&](Slot slot) {
      return around_.bodies.id_at(slot) != body_.id && around_.bodies.columns().pace[slot] == 0;
    });
  }

  void hold() {
    constexpr float short_of_it = 0.4F;
    constexpr float within_call = 2.5F;
    const Zone& zone = *hold_;
    const Vec2 own = zone.to_own(body_.position);
    const Vec2 back = zone.axis * (own.x > 0 ? 1.0F : -1.0F);
    if (hold_gap_ < short_of_it || is_behind_somebody()) {
      stop(hold_id_, zone);
      if (hold_gap_ > within_call && !zone.has_queue) steering_.held_up_by = {};
      if (hold_gap_ > 0) return;
      steering_.aim = body_.position + back;
      steering_.pace = person_.free_speed() / 2;
      return;
    }
    steering_.pace = std::min(steering_.pace, 0.3F + 1.5F * hold_gap_);
    review_within(hold_gap_ - short_of_it);
    if (zone.lends && hold_gap_ < within_call) steering_.held_up_by = hold_id_;
  }

  void stop(ObjectId id, const Zone& zone) {
    constexpr Tick any_fair_wait = 180 * ticks_per_second;
    steering_ = {.aim = body_.position, .ticks = watchful, .sensed_by = steering_.sensed_by};
    if (zone.lends) steering_.held_up_by = id;
    person_.held_by = id;
    person_.progress_at = around_.tick;
    if (around_.tick < zone.active_since + any_fair_wait)
      person_.headway = {body_.position, around_.tick};
  }

  Person& person_;
  const Body& body_;
  const Surroundings& around_;
  Steering& steering_;
  ObjectId was_held_by_;
  bool is_on_threshold_ = false;
  /// The nearest active barrier across the person's path.
  const Zone* hold_ = nullptr;
  ObjectId hold_id_;
  float hold_gap_ = infinity;
};

}  // namespace

void mind_zones(Person& person, const Body& body, const Surroundings& around, Steering& steering) {
  ZoneReview(person, body, around, steering).review();
}

bool is_in_a_gateway(const Body& body, const Zones& zones) {
  constexpr float a_step_beyond = 1;
  bool is_in = false;
  zones.for_each_at({body.position, body.level}, [&](ObjectId, const Zone& zone) {
    const Vec2 own = zone.to_own(body.position);
    is_in = is_in || (zone.kind == Zone::Kind::barrier && std::abs(own.y) < zone.half.y &&
                      std::abs(own.x) < zone.half.x + a_step_beyond);
  });
  return is_in;
}

}  // namespace throng::agentlib

#include "agentlib/steering/zone_steering.h"

#include "agentlib/fields/travel_field.h"
#include "agentlib/steering/gate_steering.h"
#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {
namespace {

/// The longest interval between steering updates while a zone stops a person.
constexpr Tick zone_steering_interval = 3;
/// Enough to have a course, and too little to get anywhere.
constexpr float waiting_speed = 0.001F;

class ZoneSteering {
 public:
  ZoneSteering(Person& person, const Body& body, const SteeringContext& context, Steering& steering)
      : person_(person), body_(body), context_(context), steering_(steering) {}

  void apply() {
    const bool goes_own_way = steering_.desired_speed > 0 && !person_.is_on_task();
    context_.zones.for_each_at({body_.position, body_.level}, [&](ObjectId id, const Zone& zone) {
      if (zone.kind == Zone::Kind::sensor) return pass_sensor(id, zone);
      // A task may have ended while it let the person into a footprint.
      if (zone.kind == Zone::Kind::solid) {
        steering_.ignores_walls = steering_.ignores_walls.value_or(false);
        return;
      }
      if (person_.is_on_task() && person_.task()->object == id) return keep_off_shut_door(zone);
      if (!goes_own_way || zone.distance_to(body_.position) > zone.range()) return;
      zone.kind == Zone::Kind::link ? approach_link(id, zone) : approach_barrier(id, zone);
    });
    if (barrier_ != nullptr && !is_inside_barrier_) stop_at_barrier();
  }

 private:
  void steer_again_within(float metres) {
    if (steering_.desired_speed == 0) return;
    const float ticks =
        std::clamp<float>(metres / (steering_.desired_speed * seconds_per_tick), 1, 100);
    steering_.ticks = std::min(steering_.ticks, static_cast<Tick>(ticks));
  }

  void pass_sensor(ObjectId id, const Zone& zone) {
    if (!zone.is_active) return;
    const float gap = distance(body_.position, zone.centre.point) - zone.half_size.x;
    if (gap >= 0) return steer_again_within(gap + step_length / 2);
    // Only one sensor is reported at a time, so update again soon if the person is within two.
    if (steering_.sensed_by) steering_.ticks = 1;
    steering_.sensed_by = id;
  }

  /// Somebody who goes round a crowd to reach a door's handle must not go through the door.
  void keep_off_shut_door(const Zone& zone) {
    constexpr float margin = 0.25F;
    const Vec2 spot = person_.task()->step.spot;
    if (zone.kind != Zone::Kind::barrier || !zone.is_active || zone.flow > 0 ||
        zone.distance_to(body_.position) > margin || zone.distance_to(spot) <= margin)
      return;
    step_back_from(zone, spot);
  }

  /// Heads for the side on which `point` lies. One who turned while walking would cross the line.
  void step_back_from(const Zone& barrier, Vec2 point) {
    steering_.facing = barrier.to_local(point).x > 0 ? barrier.axis : -barrier.axis;
    steering_.aim = body_.position + steering_.facing;
    steering_.desired_speed = making_way_speed;
    steering_.avoidance_weight = 0;
  }

  /// Visits the legs of the route that start within that many metres, until `visit` returns true.
  bool any_leg_within(float metres, auto&& visit) const {
    Vec2 from = body_.position;
    for (std::uint32_t leg = person_.leg; leg < route_.waypoints.size() && metres > 0; ++leg) {
      const city::Waypoint to = route_.waypoints[leg];
      if (to.level != body_.level) break;
      if (visit(leg, Segment{from, to.point}, metres)) return true;
      metres -= distance(std::exchange(from, to.point), to.point);
    }
    return false;
  }

  /// Whether the person's field leads over the line within that many metres.
  bool field_crosses(const Segment& line, float metres) const {
    constexpr float stride = 0.3F;
    // Tracing a field is slow, so from afar a person counts only if they head straight for the
    // line.
    constexpr float traced_distance = 1.5F;
    if (line.distance_to(body_.position) > traced_distance) {
      const Segment ray{body_.position,
                        body_.position + unit(steering_.aim - body_.position) * metres};
      const std::optional<float> share = ray.intersection(line);
      return share && context_.atlas.walls(body_.level).is_clear({ray.from, ray.at(*share)});
    }
    metres = 2 * traced_distance;
    const auto field = context_.fields.find(person_.field());
    if (field == context_.fields.end()) return false;
    const std::uint32_t region = field->second->region_of(body_.id);
    for (Vec2 point = body_.position; line.distance_to(point) < metres; metres -= stride) {
      const auto sample = field->second->sample({point, body_.level}, region);
      if (!sample) break;
      const Segment step{point, point + sample->direction * stride};
      if (step.intersection(line)) return true;
      point = step.to;
    }
    return false;
  }

  void approach_link(ObjectId id, const Zone& zone) {
    if (person_.field()) return;
    any_leg_within(zone.range(), [&](std::uint32_t leg, const Segment& line, float left) {
      if (!route_.waypoints[leg].is_shaft || !zone.is_link_at(line.to) ||
          !context_.zones.serves(id, route_.waypoints[leg + 1].level))
        return false;
      steer_again_within(line.length() - left);
      if (line.length() > left) return true;
      person_.leg = leg;
      stop(id, zone);
      return true;
    });
  }

  bool leads_through(const Zone& zone) const {
    const Segment middle{zone.from_local({0, zone.half_size.y}),
                         zone.from_local({0, -zone.half_size.y})};
    const auto crosses = [&](const Segment& line, float left) {
      return line.intersection(middle).value_or(infinity) * line.length() <= left;
    };
    const float metres = zone.range() + length(zone.half_size) + step_length;
    if (crosses({body_.position, steering_.aim}, metres)) return true;
    if (person_.field()) return zone.is_active && field_crosses(middle, metres);
    // A person who has strayed from the route will return to it, so test the route's leg too.
    if (person_.leg > 0 && person_.leg < route_.waypoints.size() &&
        route_.waypoints[person_.leg].level == body_.level) {
      const Segment leg = route_.leg_to(person_.leg);
      const bool is_still_before = zone.to_local(body_.position).x * zone.to_local(leg.from).x > 0;
      if (is_still_before && crosses({leg.nearest_to(body_.position), leg.to}, metres)) return true;
    }
    const auto leg_crosses = [&](auto, Segment line, float left) { return crosses(line, left); };
    return any_leg_within(metres, leg_crosses);
  }

  void approach_barrier(ObjectId id, const Zone& zone) {
    constexpr float entry_depth = 0.3F;
    const float gap = zone.distance_to(body_.position);
    const float depth = zone.half_size.x - std::abs(zone.to_local(body_.position).x);
    // A person who is well inside a barrier carries on, and does not stop there for the next one.
    if (gap == 0 && depth > entry_depth && id != was_held_by_ && zone.flow == 0) {
      is_inside_barrier_ = true;
    } else if (gap < barrier_gap_ && leads_through(zone)) {
      steer_again_within(gap);
      if (zone.is_active)
        std::tie(barrier_id_, barrier_, barrier_gap_) = std::tuple{id, &zone, gap};
    }
  }

  /// People at the back must stop too, or they would push those in front over the line.
  bool is_behind_somebody() const {
    constexpr float close = 0.45F;
    if (body_.speed > steering_.desired_speed / 3) return false;
    const Vec2 ahead = body_.position + unit(steering_.aim - body_.position) * (close + 0.1F);
    return context_.bodies.any_within(ahead, body_.z, close, [&](Slot slot) {
      return context_.bodies.id_at(slot) != body_.id &&
             context_.bodies.columns().desired_speed[slot] <= waiting_speed;
    });
  }

  void stop_at_barrier() {
    constexpr float stop_distance = 0.4F;
    if (barrier_->flow > 0) return wait_at_gate();
    hold_back(barrier_gap_ < stop_distance);
  }

  // Those who wait keep their course, so that the others join them as they would any crowd, rather
  // than walk round them.
  void wait_at_gate() {
    const GateApproach approach(barrier_id_, *barrier_, body_, context_);
    barrier_id_ = approach.id();
    barrier_ = &approach.gate();
    barrier_gap_ = barrier_->distance_to(body_.position);
    if (const std::optional<Vec2> direct = approach.aim()) {
      steering_.aim = *direct;
      steering_.ticks = std::min(steering_.ticks, zone_steering_interval);
    }
    const Vec2 aim = steering_.aim;
    hold_back(approach.is_at_front());
    if (steering_.desired_speed == 0) {
      const Vec2 aside = approach.way_aside();
      steering_.aim = aside == Vec2{} ? aim : body_.position + aside;
      steering_.desired_speed = aside == Vec2{} ? waiting_speed : making_way_speed;
    }
    // The gate chooses among those whom it hears of in the tick when it is free.
    if (steering_.held_up_by) steering_.ticks = 1;
  }

  void hold_back(bool is_at_front) {
    constexpr float braking_distance = 0.4F;
    constexpr float notify_distance = 2.5F;
    const Zone& zone = *barrier_;
    if (is_at_front || is_behind_somebody()) {
      stop(barrier_id_, zone);
      if (barrier_gap_ > notify_distance && !zone.has_queue) steering_.held_up_by = {};
      if (barrier_gap_ == 0) step_back_from(zone, body_.position);
      return;
    }
    steering_.desired_speed = std::min(steering_.desired_speed, 0.3F + 1.5F * barrier_gap_);
    steer_again_within(barrier_gap_ - braking_distance);
    if (zone.has_plan && barrier_gap_ < notify_distance) steering_.held_up_by = barrier_id_;
  }

  void stop(ObjectId id, const Zone& zone) {
    constexpr Tick max_barrier_wait = 180 * ticks_per_second;
    steering_ = {
        .aim = body_.position, .ticks = zone_steering_interval, .sensed_by = steering_.sensed_by};
    if (zone.has_plan) steering_.held_up_by = id;
    person_.held_by = id;
    person_.progress_at = context_.tick;
    const Tick headway = zone.flow > 0 ? static_cast<Tick>(ticks_per_second / zone.flow) : 0;
    if (context_.tick < zone.active_since + headway + max_barrier_wait)
      person_.progress_tracker = {body_.position, context_.tick};
  }

  Person& person_;
  const Body& body_;
  const SteeringContext& context_;
  Steering& steering_;
  const city::PackedRoute& route_ = route_in_use(person_, context_.parties[person_.party]);
  ObjectId was_held_by_ = std::exchange(person_.held_by, {});
  bool is_inside_barrier_ = false;
  /// The nearest active barrier across the person's path.
  const Zone* barrier_ = nullptr;
  ObjectId barrier_id_;
  float barrier_gap_ = infinity;
};

}  // namespace

void obey_zones(Person& person, const Body& body, const SteeringContext& context,
                Steering& steering) {
  ZoneSteering(person, body, context, steering).apply();
}

bool is_in_barrier_zone(const Body& body, const Zones& zones) {
  constexpr float exit_margin = 1;
  // The crowd before a gate is much wider than its lane.
  constexpr float gate_margin = 3;
  bool is_in = false;
  zones.for_each_at({body.position, body.level}, [&](ObjectId, const Zone& zone) {
    if (zone.kind != Zone::Kind::barrier) return;
    const Vec2 margin = zone.flow > 0 ? Vec2{gate_margin, gate_margin} : Vec2{exit_margin, 0};
    const Vec2 reach = zone.half_size + margin;
    is_in = is_in || Box{-reach, reach}.contains(zone.to_local(body.position));
  });
  return is_in;
}

}  // namespace throng::agentlib

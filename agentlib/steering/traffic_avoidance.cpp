#include "agentlib/steering/traffic_avoidance.h"

#include "agentlib/motion/wall_avoidance.h"

namespace throng::agentlib {
namespace {

/// People keep this far from a vehicle's path, which is more than the margin that drivers need.
constexpr float vehicle_path_margin = 0.5F;

class TrafficAvoidance {
 public:
  TrafficAvoidance(Person& person, const Body& body, std::span<const Hazard> hazards,
                   std::span<const std::uint32_t> near, const SteeringContext& context)
      : person_(person), body_(body), hazards_(hazards), near_(near), context_(context) {}

  std::optional<Steering> decide() {
    const std::optional<Steering> steering = first_response();
    if ((steering ? steering->desired_speed : body_.desired_speed) != 0) return steering;
    // Nobody may wait in front of a vehicle.
    if (crossed_path_ != nullptr) return steering ? step_out_of(*crossed_path_) : steering;
    const std::optional<Steering> back = make_room();
    return back ? back : steering;
  }

 private:
  std::optional<Steering> first_response() {
    for (const auto& [kind, respond] :
         {std::pair{Hazard::Kind::path, &TrafficAvoidance::leave_path},
          {Hazard::Kind::crossing, &TrafficAvoidance::wait_at_kerb},
          {Hazard::Kind::path, &TrafficAvoidance::keep_off_path},
          {Hazard::Kind::vehicle, &TrafficAvoidance::go_round_vehicle}}) {
      for (const std::uint32_t index : near_) {
        if (hazards_[index].kind != kind) continue;
        if (auto steering = (this->*respond)(hazards_[index])) return steering;
      }
    }
    return std::nullopt;
  }

  /// Steps back, so that people who wait beside a vehicle do not trap the person who blocks it.
  std::optional<Steering> make_room() const {
    constexpr float search_radius = 1.3F;
    constexpr float max_creep_speed = 0.3F;
    for (const std::uint32_t index : near_) {
      const Hazard& path = hazards_[index];
      if (path.kind != Hazard::Kind::path || path.speed > max_creep_speed) continue;
      const auto is_trapped = [&](Slot slot) {
        const Vec2 other = context_.bodies.position_at(slot);
        return other != here_ && path.area.grown(0.3F).contains(other) &&
               !is_vehicle_on({here_, other});
      };
      if (!context_.bodies.any_within(here_, body_.z, search_radius, is_trapped)) continue;
      const Vec2 away =
          path.area.to_local(here_).y > 0 ? left_of(path.area.axis) : right_of(path.area.axis);
      return Steering{.aim = here_ + away * 2, .desired_speed = person_.free_speed() / 2};
    }
    return std::nullopt;
  }

  /// The aim is kept, so that drivers can see where the person wants to go.
  Steering wait() const { return {.aim = body_.aim}; }

  bool leads_into(const OrientedBox& area, float metres) const {
    return course_ != Vec2{} &&
           area.intersects({here_, here_ + course_ * std::min(metres, distance(here_, body_.aim))});
  }

  bool is_vehicle_on(const Segment& line) const {
    return std::ranges::any_of(near_, [&](std::uint32_t index) {
      return hazards_[index].kind == Hazard::Kind::vehicle && hazards_[index].area.intersects(line);
    });
  }

  std::optional<Steering> leave_path(const Hazard& path) {
    constexpr float edge_margin = 0.2F;
    const OrientedBox area = path.area.grown(vehicle_path_margin);
    if (!area.contains(here_)) return std::nullopt;
    const Vec2 local = area.to_local(here_);
    const Vec2 course = area.direction_to_local(course_);
    const bool is_in_the_way = std::abs(local.y) < area.half_size.y - edge_margin;
    const bool goes_across = std::abs(course.y) > 0.5F && !area.contains(body_.aim) &&
                             (is_in_the_way || course.y * local.y > 0);
    const bool is_advancing = context_.tick < person_.progress_tracker.since + 8 * ticks_per_second;
    if (goes_across && is_advancing && !is_vehicle_on({here_, here_ + course_ * 2})) {
      crossed_path_ = &path;
      return std::nullopt;
    }
    return step_out_of(path);
  }

  /// A gap between a vehicle and a kerb can be wide enough for a line of sight but not for a body.
  bool is_wedged() const {
    constexpr Tick timeout = 10 * ticks_per_second;
    return !person_.detour() && context_.tick > person_.progress_tracker.since + timeout &&
           length(body_.velocity) < body_.speed / 4;
  }

  Steering step_out_of(const Hazard& path) {
    return {.aim = here_ + way_out_of(path) * 2, .desired_speed = person_.free_speed()};
  }

  /// The shortest open way out. With no room on either side, the person walks ahead of a moving
  /// vehicle, or steps onto the roadway if the vehicle has stopped.
  Vec2 way_out_of(const Hazard& path) {
    const OrientedBox area = path.area.grown(vehicle_path_margin);
    const Vec2 local = area.to_local(here_);
    const Vec2 course = area.direction_to_local(course_);
    // Turning takes a few steps. If the side were chosen by position alone, a person near the
    // middle would drift across it while turning, and turn back and forth for ever.
    constexpr float turning_room = 0.4F;
    const float drift = area.direction_to_local(unit(body_.heading)).y * turning_room;
    const float near_side = local.y + drift < 0 ? -1 : 1;
    const float onward = course.x < 0 ? -1 : 1;
    for (const float side : {near_side, -near_side}) {
      // A body at this distance is clear of the vehicle, shoulders included.
      const float across = std::max(area.half_size.y - side * local.y, 0.0F) + 0.1F;
      for (const float along : {course.x / 2, onward, -onward, 3.0F, -3.0F}) {
        const Segment line{here_, area.from_local(local + Vec2{along, side} * across)};
        if (is_vehicle_on(line)) continue;
        if (is_wedged()) {
          if (!can_walk(line)) continue;
          person_.edit_cold().detour = Line{here_, line.to};
          person_.progress_tracker = {here_, context_.tick};
        }
        if (person_.detour() || context_.atlas.walls(body_.level).is_clear(line))
          return line.direction();
      }
    }
    const Vec2 aside = area.from_local({local.x, near_side * (area.half_size.y + 0.5F)});
    if (path.speed == 0 && !person_.detour() && can_walk({here_, aside}))
      person_.edit_cold().detour = Line{here_, aside};
    return area.axis;
  }

  std::optional<Steering> wait_at_kerb(const Hazard& crossing) {
    constexpr float stop_distance = 0.45F;
    constexpr float entry_depth = 0.3F;
    const OrientedBox area{crossing.area.centre, crossing.area.axis,
                           crossing.area.half_size + Vec2{0, 1}};
    const Vec2 local = area.to_local(here_);
    const float gap = std::abs(local.x) - area.half_size.x;
    const float inwards = area.direction_to_local(course_).x * (local.x > 0 ? -1.0F : 1.0F);
    // The aim of somebody on a field is never where they stop.
    const bool stops_short =
        !person_.field() && std::abs(area.to_local(body_.aim).x - local.x) < gap + 1;
    if (crossed_path_ != nullptr || person_.detour() || gap < -entry_depth || inwards < 0.4F ||
        stops_short || !leads_into(area, Hazard::range))
      return std::nullopt;
    // People at the back must stop too, or they would push those in front over the line.
    if (gap < stop_distance || body_.speed < body_.desired_speed / 8) return wait();
    return std::nullopt;
  }

  std::optional<Steering> keep_off_path(const Hazard& path) {
    constexpr float max_crawl_speed = 1;
    const OrientedBox area = path.area.grown(vehicle_path_margin);
    if (area.contains(here_) || (crossed_path_ != nullptr && path.speed < max_crawl_speed))
      return std::nullopt;
    const Vec2 local = area.to_local(here_);
    // Stepping round somebody can carry a person into the path, whatever their course.
    constexpr float last_step = 0.25F;
    if (body_.desired_speed > 0 && path.speed >= max_crawl_speed &&
        std::abs(local.y) >= area.half_size.y &&
        area.contains(here_ + unit(body_.heading) * last_step))
      return wait();
    if (!leads_into(area, vehicle_path_margin)) return std::nullopt;
    const Vec2 course = area.direction_to_local(course_);
    if (std::abs(local.y) < area.half_size.y) return std::nullopt;
    if (std::abs(course.x) < 0.85F) return wait();
    return Steering{.aim = here_ + area.axis * (course.x > 0 ? 2.0F : -2.0F),
                    .desired_speed = body_.desired_speed};
  }

  std::optional<Steering> go_round_vehicle(const Hazard& vehicle) {
    constexpr Tick detour_interval = 5;
    const float margin = std::min(0.3F, vehicle.area.distance_to(here_) / 2);
    if (person_.detour() || !leads_into(vehicle.area.grown(margin), 1)) return std::nullopt;
    if (vehicle.speed > 0 && dot(course_, vehicle.area.axis) > 0.7F) return std::nullopt;
    if (vehicle.has_stopped && (context_.tick + body_.id.value) % detour_interval == 0)
      plan_detour(vehicle.area);
    return wait();
  }

  bool is_free_of_vehicles(Vec2 point) const {
    return std::ranges::none_of(hazards_, [&](const Hazard& hazard) {
      return hazard.kind != Hazard::Kind::crossing && hazard.area.grown(0.3F).contains(point) &&
             std::abs(hazard.z - body_.z) < Hazard::max_height_difference;
    });
  }

  /// A crossing is narrower than a car is long, so a detour may lead over the roadway.
  bool can_walk(const Segment& line) const {
    const city::Atlas& atlas = context_.atlas;
    bool is_open = is_free_of_vehicles(line.to);
    if (!is_open || (atlas.has_standing_room({line.from, body_.level}) &&
                     atlas.walls(body_.level).is_clear(line)))
      return is_open;
    for_each_sample(line, 0.5F, [&](Vec2 point) {
      const Position at{point, body_.level};
      is_open = is_open && !atlas.overlay().has(city::CityEdit::Kind::obstacle, at) &&
                (may_use(city::TravelMode::car, atlas.city().areas[atlas.area_at(at)].kind) ||
                 atlas.city().is_walkable(at));
    });
    return is_open;
  }

  /// The first free point on the person's course beyond the vehicle.
  std::optional<Vec2> point_beyond(const OrientedBox& clearance) const {
    constexpr float max_distance = 20;
    bool has_met_it = false;
    for (float metres = 0; metres < max_distance; metres += 0.3F) {
      const Vec2 point = here_ + course_ * metres;
      has_met_it = has_met_it || clearance.contains(point);
      if (has_met_it && !clearance.contains(point) && is_free_of_vehicles(point) &&
          context_.atlas.has_standing_room({point, body_.level}))
        return point;
    }
    return std::nullopt;
  }

  void plan_detour(const OrientedBox& vehicle) {
    const OrientedBox clearance = vehicle.grown(0.55F);
    const std::optional<Vec2> end = point_beyond(clearance);
    if (!end || (vehicle.contains(body_.aim) && person_.activity != Activity::walking)) return;
    float shortest = infinity;
    for (const float side : {1.0F, -1.0F}) {
      Line way{here_};
      for (const Vec2 sign : {Vec2{1, 1}, Vec2{-1, 1}, Vec2{-1, -1}, Vec2{1, -1}}) {
        const Vec2 corner =
            clearance.from_local({clearance.half_size.x * sign.x, clearance.half_size.y * sign.y});
        if (cross(course_, corner - here_) * side > 0) way.push_back(corner);
      }
      const Vec2 middle = vehicle.centre;
      // Sort the corners in the order in which they are passed.
      std::sort(way.begin() + 1, way.end(), [&](Vec2 a, Vec2 b) {
        return dot(unit(a - middle), here_ - middle) > dot(unit(b - middle), here_ - middle);
      });
      way.push_back(*end);
      const auto is_blocked = [&](Vec2 from, Vec2 to) {
        return vehicle.intersects({from, to}) || !can_walk({from, to});
      };
      if (length(way) >= shortest || std::ranges::adjacent_find(way, is_blocked) != way.end())
        continue;
      shortest = length(way);
      person_.edit_cold().detour = Line(way.rbegin(), way.rend() - 1);
    }
  }

  Person& person_;
  const Body& body_;
  std::span<const Hazard> hazards_;
  std::span<const std::uint32_t> near_;
  const SteeringContext& context_;
  Vec2 here_ = body_.position;
  /// Zero for a person who is standing.
  Vec2 course_ = body_.desired_speed > 0 ? unit(body_.aim - here_) : Vec2{};
  /// Set if the person is crossing in front of a vehicle, and so should not stop.
  const Hazard* crossed_path_ = nullptr;
};

}  // namespace

std::optional<Steering> avoid_traffic(Person& person, const Body& body,
                                      std::span<const Hazard> hazards,
                                      std::span<const std::uint32_t> near,
                                      const SteeringContext& context) {
  if (person.is_carried()) return std::nullopt;
  return TrafficAvoidance(person, body, hazards, near, context).decide();
}

std::optional<Steering> follow_detour(Person& person, const Body& body,
                                      const SteeringContext& context) {
  constexpr float corner_radius = 0.4F;
  constexpr Tick timeout = 10 * ticks_per_second;
  Line& way = *person.edit_cold().detour;
  const bool is_held_up = context.tick > person.progress_tracker.since + timeout;
  if (way.size() > 1 && distance(way.back(), body.position) < corner_radius) way.pop_back();
  const bool is_done = is_held_up || (way.size() == 1 && distance(way.back(), body.position) < 1);
  if (person.is_carried() ||
      (is_done && context.atlas.has_standing_room({body.position, body.level}))) {
    person.edit_cold().detour = {};
    return std::nullopt;
  }
  person.progress_at = context.tick;
  return Steering{.aim = way.back(), .desired_speed = person.free_speed()};
}

bool keeps_clear_of(const OrientedBox& vehicle, Vec2 from, Vec2 step) {
  constexpr float rounding = 0.002F;
  // Without this floor, a body that a wall presses on the vehicle would creep in with every tick.
  constexpr float min_clearance = Hazard::body_clearance - 0.02F;
  const float required_clearance = std::min(vehicle.distance_to(from), Hazard::body_clearance);
  return vehicle.distance_to(from + step) >=
         std::max(required_clearance - rounding, std::min(required_clearance, min_clearance));
}

Vec2 step_clear_of(const OrientedBox& vehicle, Vec2 from, Vec2 step, const city::WallGrid* walls) {
  const float required_clearance = std::min(vehicle.distance_to(from), Hazard::body_clearance);
  if (vehicle.distance_to(from + step) >= required_clearance) return step;
  const Vec2 away = unit(from - vehicle.nearest_to(from));
  step += away * (required_clearance - vehicle.distance_to(from) - dot(step, away));
  if (walls != nullptr) step = slide_along_walls(walls->near(from), from, step);
  return keeps_clear_of(vehicle, from, step) ? step : Vec2{};
}

}  // namespace throng::agentlib

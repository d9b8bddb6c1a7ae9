#include "crowd/measure/gauges.h"

#include "agentlib/shards/agent_directory.h"
#include "base/crowd_pressure.h"
#include "proto/gauge.h"
#include "proto/limits.h"

namespace throng::crowd {
namespace {

constexpr Section gauges_section{.name = "gauges", .is_hashed = false};

const agentlib::Body* find_body(std::span<const agentlib::Body> bodies, PersonId id) {
  const auto found = std::ranges::lower_bound(bodies, id, {}, &agentlib::Body::id);
  return found != bodies.end() && found->id == id ? &*found : nullptr;
}

}  // namespace

Gauges::Gauges(const proto::RunSpec& run, const city::Origin& origin,
               const agentlib::PopulationView& population)
    : origin_(origin), population_(population), permanent_(run.gauges().size()) {
  for (const proto::Gauge& gauge : run.gauges()) {
    counters_.push_back(counter_for(gauge));
  }
}

Gauges::Counter Gauges::counter_for(const proto::Gauge& gauge) const {
  proto::check_gauge(gauge);
  Ring ring;
  for (int index = 0; index < gauge.points_size(); index += 2) {
    const double x = gauge.points(index) - origin_.x;
    const double y = gauge.points(index + 1) - origin_.y;
    if (!(std::abs(x) <= max_coordinate && std::abs(y) <= max_coordinate))
      throw InputError("gauge \"{}\" lies outside the city", gauge.name());
    ring.push_back({static_cast<float>(x), static_cast<float>(y)});
  }
  if (signed_area(ring) < 0 && ring.size() > 2) std::ranges::reverse(ring);
  Counter counter{
      gauge.SerializeAsString(), gauge.name(), static_cast<Level>(gauge.level()), {{ring}}};
  counter.totals.since = population_.tick();
  counter.last_bodies = bodies_at(counter);
  return counter;
}

std::vector<agentlib::Body> Gauges::bodies_at(const Counter& counter) const {
  constexpr float step_margin = 1;
  std::vector<agentlib::Body> bodies =
      population_.people().bodies_in(counter.shape.bounds().grown(step_margin));
  std::erase_if(bodies, [&](const agentlib::Body& body) {
    return body.level != counter.level ||
           (!counter.is_line() && !counter.shape.contains(body.position));
  });
  return bodies;
}

void Gauges::update() {
  if (counters_.size() > permanent_) drop_unread();
  for (Counter& counter : counters_) {
    std::vector<agentlib::Body> now = bodies_at(counter);
    if (counter.is_line()) {
      count_crossings(counter, now);
    } else {
      const auto was_inside = [&](PersonId id) {
        return find_body(counter.last_bodies, id) != nullptr;
      };
      const std::size_t stayed = std::ranges::count_if(now, was_inside, &agentlib::Body::id);
      counter.totals.presence += now.size();
      counter.totals.forward += now.size() - stayed;
      counter.totals.backward += counter.last_bodies.size() - stayed;
    }
    counter.last_bodies = std::move(now);
  }
}

void Gauges::drop_unread() {
  const auto cutoff = std::chrono::steady_clock::now() - std::chrono::minutes(1);
  const auto is_unread = [&](const Counter& counter) { return counter.read_at < cutoff; };
  const auto first = counters_.begin() + static_cast<std::ptrdiff_t>(permanent_);
  counters_.erase(std::remove_if(first, counters_.end(), is_unread), counters_.end());
}

void Gauges::count_crossings(Counter& counter, std::span<const agentlib::Body> now) {
  const Segment line = counter.line();
  const auto is_left = [&](Vec2 point) {
    return cross(line.to - line.from, point - line.from) > 0;
  };
  for (const agentlib::Body& body : now) {
    const agentlib::Body* before = find_body(counter.last_bodies, body.id);
    if (before == nullptr || is_left(before->position) == is_left(body.position)) continue;
    // Only side tests decide whether the line was crossed, so rounding counts nobody twice.
    const Vec2 step = body.position - before->position;
    if ((cross(step, line.from - body.position) > 0) == (cross(step, line.to - body.position) > 0))
      continue;
    ++(is_left(before->position) ? counter.totals.forward : counter.totals.backward);
    counter.totals.crossing_speeds +=
        static_cast<std::uint64_t>(std::lround(1000 * length(step) / seconds_per_tick));
  }
}

proto::GaugeReadings Gauges::read_permanent() const {
  proto::GaugeReadings answer;
  answer.set_tick(population_.tick());
  for (const Counter& counter : std::span(counters_).first(permanent_)) {
    describe(counter, *answer.add_readings());
  }
  return answer;
}

proto::GaugeReadings Gauges::read(const proto::ReadGauges& request) {
  proto::GaugeReadings answer = read_permanent();
  drop_unread();
  for (const proto::Gauge& gauge : request.gauges()) {
    auto counter = std::ranges::find(counters_, gauge.SerializeAsString(), &Counter::key);
    if (counter == counters_.end() && counters_.size() >= permanent_ + proto::max_gauges)
      throw InputError("monitors can have at most {} gauges between them", proto::max_gauges);
    if (counter == counters_.end()) counter = counters_.insert(counter, counter_for(gauge));
    counter->read_at = std::chrono::steady_clock::now();
    describe(*counter, *answer.add_readings());
  }
  return answer;
}

float Gauges::highest_pressure_in(const Counter& counter) const {
  if (counter.last_bodies.empty()) return 0;
  // Those outside the area also press on those in it.
  const std::vector<agentlib::Body> bodies =
      population_.people().bodies_in(counter.shape.bounds().grown(pressure_reach));
  std::vector<MovingPoint> points;
  points.reserve(bodies.size());
  for (const agentlib::Body& body : bodies) {
    points.push_back({body.position, body.z, body.velocity});
  }
  const std::vector<std::optional<float>> pressures = crowd_pressures(points);
  float highest = 0;
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    const float pressure = pressures[index].value_or(0);
    if (pressure > highest && find_body(counter.last_bodies, bodies[index].id) != nullptr)
      highest = pressure;
  }
  return highest;
}

void Gauges::describe(const Counter& counter, proto::GaugeReadings::Reading& reading) const {
  reading.set_name(counter.name);
  reading.set_is_line(counter.is_line());
  reading.set_size(counter.is_line() ? counter.line().length() : counter.shape.area());
  reading.set_since(counter.totals.since);
  reading.set_forward(counter.totals.forward);
  reading.set_backward(counter.totals.backward);
  reading.set_crossing_speeds(counter.totals.crossing_speeds);
  reading.set_presence(counter.totals.presence);
  if (counter.is_line()) return;
  reading.set_pressure(highest_pressure_in(counter));
  if (counter.last_bodies.empty()) return;
  double speeds = 0;
  for (const agentlib::Body& body : counter.last_bodies) {
    speeds += length(body.velocity);
  }
  reading.set_people(static_cast<std::uint32_t>(counter.last_bodies.size()));
  reading.set_speed(static_cast<float>(speeds / reading.people()));
}

void Gauges::save(StateWriter& state) const {
  std::vector<Totals> totals;
  for (const Counter& counter : std::span(counters_).first(permanent_)) {
    totals.push_back(counter.totals);
  }
  state.write(gauges_section, totals);
}

void Gauges::restore(StateReader& state) {
  const auto totals = state.read<std::vector<Totals>>(gauges_section);
  if (totals.size() != counters_.size()) throw InputError("the stored gauges are not the run's");
  for (std::size_t index = 0; index < totals.size(); ++index) {
    counters_[index].totals = totals[index];
    counters_[index].last_bodies = bodies_at(counters_[index]);
  }
}

}  // namespace throng::crowd

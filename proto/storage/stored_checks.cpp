#include "proto/storage/stored_checks.h"

#include <algorithm>

#include "base/error.h"
#include "base/time.h"
#include "proto/geometry.h"
#include "proto/limits.h"

namespace throng::proto {
namespace {

/// Also refuses a NaN.
void require_between(const auto& value, double low, double high, std::string_view what) {
  const auto number = static_cast<double>(value);
  if (!(number >= low && number <= high))
    throw InputError("is damaged: {} cannot be {:g}", what, number);
}

void check_points(const google::protobuf::RepeatedPtrField<Point>& points) {
  for (const Point& point : points) {
    for (const float coordinate : {point.x(), point.y()}) {
      require_between(coordinate, -2 * max_coordinate, 2 * max_coordinate, "a coordinate");
    }
  }
}

void check_polygons(const Polygons& polygons) {
  for (const Polygons::Ring& ring : polygons.rings()) {
    require_between(ring.points_size(), 3, INT32_MAX, "the number of a polygon's corners");
    check_points(ring.points());
  }
}

void check_clock_speed(double speed) {
  if (speed != 0) require_between(speed, min_clock_speed, max_clock_speed, "the clock's speed");
}

void check_crowd(const CrowdSpec& crowd) {
  constexpr double max_rate = 1e6;
  constexpr double max_share = 1e9;
  constexpr double max_walking_speed = 100;
  check_polygons(crowd.area());
  check_points(crowd.positions());
  const double listed = crowd.positions_size();
  require_between(crowd.people(), std::max(listed, 1.0), listed > 0 ? listed : max_people,
                  "the size of a crowd");
  if (crowd.rate() != 0) require_between(crowd.rate(), 1 / (2 * max_rate), max_rate, "a rate");
  if (crowd.has_speed()) require_between(crowd.speed(), 0.01, max_walking_speed, "a speed");
  require_between(crowd.speed_spread(), 0, 1, "a spread of speeds");
  for (const std::uint32_t size : crowd.group_sizes()) {
    require_between(size, 1, max_group_size, "the size of a group");
  }
  for (const float share : crowd.mix()) {
    require_between(share, 0, max_share, "a share");
  }
  double earliest = 0;
  double highest_rate = 0;
  for (const CrowdSpec::Knot& knot : crowd.arrivals()) {
    require_between(knot.at(), earliest, never, "a time of arrival");
    require_between(knot.rate(), 0, max_rate, "a rate");
    earliest = knot.at() + 1.0;
    highest_rate = std::max(highest_rate, knot.rate());
  }
  if (!crowd.arrivals().empty() && (crowd.arrivals_size() == 1 || highest_rate == 0))
    throw InputError("is damaged: a crowd never arrives");
  for (const auto* parts : {&crowd.groups(), &crowd.members()}) {
    for (const CrowdSpec::Part& part : *parts) {
      require_between(part.number(), 1, crowd.people(), "the number of a part of a crowd");
    }
  }
}

void check_options(const RunSpec& spec) {
  constexpr double max_threads = 256;
  constexpr double max_town_size = 100;
  constexpr double max_origin = 1e12;
  require_between(spec.people(), 0, max_people, "the number of people");
  require_between(spec.residents(), 0, max_people, "the number of residents");
  require_between(spec.start(), 0, ticks_per_day, "the start");
  require_between(spec.duration(), 0, max_run_ticks, "the duration");
  require_between(spec.record(), 0, ticks_per_second, "the rate of recording");
  require_between(spec.threads(), 0, max_threads, "the number of threads");
  check_clock_speed(spec.speed());
  if (spec.has_town_size()) require_between(spec.town_size(), 3, max_town_size, "the town's size");
  for (const double coordinate : {spec.origin().x(), spec.origin().y()}) {
    require_between(coordinate, -max_origin, max_origin, "the origin");
  }
}

}  // namespace

void check_stored(const RunSpec& spec) {
  constexpr double max_clip_value = 3600;
  check_options(spec);
  check_polygons(spec.walkable());
  for (const PlaceSpec& place : spec.places()) {
    check_polygons(place.area());
  }
  std::ranges::for_each(spec.crowds(), check_crowd);
  for (const ProfileSpec& profile : spec.profiles()) {
    for (const ProfileSpec::Weight& weight : profile.weights()) {
      if (weight.weight() != infinity) require_between(weight.weight(), 0.09, 100, "a weight");
    }
  }
  for (const ClipSpec& clip : spec.clips()) {
    for (const ClipSpec::Key& key : clip.keys()) {
      for (const float value : {key.seconds(), key.x(), key.y(), key.z()}) {
        require_between(value, -max_clip_value, max_clip_value, "a value in a clip");
      }
    }
  }
}

void check_stored(const JournalEntry& entry) {
  require_between(entry.tick(), 0, max_run_ticks, "a tick");
  check_clock_speed(entry.pace().speed());
}

}  // namespace throng::proto

#include "city/import/gtfs/timetable_reader.h"

#include <algorithm>

#include "base/archive.h"
#include "base/error.h"
#include "base/text.h"
#include "city/import/gtfs/shapes.h"

namespace throng::city {
namespace {

std::uint64_t day_bits_of(const ServiceDays& service, Date start) {
  std::uint64_t bits = 0;
  for (int day = -Timetable::days_before; day < Timetable::days_covered; ++day) {
    if (service.includes(start + std::chrono::days(day)))
      bits |= std::uint64_t{1} << (day + Timetable::days_before);
  }
  return bits;
}

/// Sorts trips into patterns.
class TimetableBuilder {
 public:
  TimetableBuilder(const Feed& feed, const FeedTrips& all, bool wants_shapes)
      : feed_(feed), all_(all) {
    std::set<std::string, std::less<>> wanted;
    for (const FeedTrip& trip : all.trips) {
      if (wants_shapes && !trip.shape.empty()) wanted.insert(trip.shape);
    }
    shapes_ = read_shapes(feed, wanted);
    std::set<Timetable::Omission> omissions = all.omissions;
    for (const FeedTrip& trip : all.trips) {
      if (feed.has("shapes.txt") && wanted.contains(trip.shape) && !shapes_.contains(trip.shape))
        omissions.insert({trip.name, fmt::format("shapes.txt does not have its shape \"{}\"",
                                                 to_valid_utf8(trip.shape))});
    }
    timetable_.omissions.assign(omissions.begin(), omissions.end());
  }

  Timetable build(Date start) && {
    std::vector<std::uint64_t> bits;
    bits.reserve(all_.services.size());
    for (const ServiceDays& service : all_.services) {
      bits.push_back(day_bits_of(service, start));
    }
    for (const FeedTrip& trip : all_.trips) {
      if (bits[trip.service] != 0) add(trip, bits[trip.service]);
    }
    for (Timetable::Pattern& pattern : timetable_.patterns) {
      std::ranges::stable_sort(pattern.departures, {}, &Timetable::Departure::start);
    }
    return std::move(timetable_);
  }

 private:
  void add(const FeedTrip& trip, std::uint64_t days) {
    const std::size_t number = pattern_number_of(trip);
    Timetable::Pattern& pattern = timetable_.patterns[number];
    std::vector<std::int32_t> timing;
    std::vector<std::int32_t> dwells;
    for (const FeedTrip::Call& call : trip.calls) {
      timing.push_back(call.departure);
      dwells.push_back(call.departure - call.arrival);
    }
    const auto [entry, is_new] = timing_numbers_.try_emplace(
        {number, timing, dwells}, static_cast<std::uint32_t>(pattern.timings.size()));
    if (is_new) {
      pattern.timings.push_back(std::move(timing));
      pattern.dwells.push_back(std::move(dwells));
    }
    for (const std::int32_t start : trip.starts) {
      pattern.departures.push_back({start, entry->second, days});
    }
  }

  std::size_t pattern_number_of(const FeedTrip& trip) {
    Timetable::Pattern pattern{trip.name};
    for (const FeedTrip::Call& call : trip.calls) {
      const auto [entry, is_new] =
          stop_numbers_.try_emplace(call.stop, static_cast<std::uint32_t>(timetable_.stops.size()));
      if (is_new) timetable_.stops.push_back(all_.stops[call.stop]);
      pattern.calls.push_back(entry->second);
      pattern.rules.push_back(call.rules);
    }
    const auto [known, is_new] = by_shape_id_.try_emplace({to_bytes(pattern), trip.shape});
    if (!is_new) return known->second;
    // Some feeds give each trip its own copy of one shape.
    pattern.shapes = shapes_of(trip);
    const auto [same, is_first] =
        by_shape_.try_emplace(to_bytes(pattern), timetable_.patterns.size());
    if (is_first) timetable_.patterns.push_back(std::move(pattern));
    return known->second = same->second;
  }

  std::vector<std::vector<LonLat>> shapes_of(const FeedTrip& trip) const try {
    const auto shape = shapes_.find(trip.shape);
    if (shape == shapes_.end()) return {};
    std::vector<ShapePoint> stops;
    stops.reserve(trip.calls.size());
    for (const FeedTrip::Call& call : trip.calls) {
      stops.push_back({all_.stops[call.stop].lon_lat, call.travelled});
    }
    const auto is_off_map = [&](std::size_t call) {
      return all_.stops[trip.calls[call].stop].reach == ServiceArea::Reach::off_the_map;
    };
    std::vector<std::vector<LonLat>> legs = cut_at_stops(shape->second, stops);
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
      if (is_off_map(leg) && is_off_map(leg + 1)) legs[leg] = {};
    }
    return legs;
  } catch (const InputError& error) {
    throw InputError("{}: shape \"{}\" {}", feed_.source_of("shapes.txt"),
                     to_valid_utf8(trip.shape), error.what());
  }

  const Feed& feed_;
  const FeedTrips& all_;
  std::map<std::string, std::vector<ShapePoint>> shapes_;
  std::map<std::uint32_t, std::uint32_t> stop_numbers_;
  /// The patterns' numbers, by their bytes before and after the shape is filled in.
  std::map<std::pair<std::string, std::string>, std::size_t> by_shape_id_;
  std::map<std::string, std::size_t> by_shape_;
  std::map<std::tuple<std::size_t, std::vector<std::int32_t>, std::vector<std::int32_t>>,
           std::uint32_t>
      timing_numbers_;
  Timetable timetable_;
};

}  // namespace

DatedTimetable read_timetable(const Path& path, const ServiceArea* area, const RunHours& hours) {
  const Feed feed(path);
  const FeedTrips all = read_trips(feed, area);
  StartDate start;
  try {
    start = settle_start_date(all, hours);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
  return {start, TimetableBuilder(feed, all, area != nullptr).build(start.date)};
}

}  // namespace throng::city

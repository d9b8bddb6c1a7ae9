#pragma once

#include "city/import/gtfs/service_area.h"
#include "city/import/gtfs/service_days.h"
#include "city/model/timetable.h"

namespace throng::city {

struct FeedStop : Timetable::Stop {
  ServiceArea::Reach reach = ServiceArea::Reach::beside_a_way;
};

struct FeedTrip {
  struct Call {
    std::uint32_t sequence = 0;
    /// The line in stop_times.txt.
    std::uint32_t line = 0;
    std::uint32_t stop = 0;
    /// In seconds from the trip's start.
    std::int32_t arrival = 0;
    std::int32_t departure = 0;
    std::optional<float> travelled;
    Timetable::CallRules rules;
  };

  std::string id;
  /// The line's name, with the destination if the feed has one.
  std::string name;
  std::string shape;
  /// An index into FeedTrips::services.
  std::size_t service = 0;
  /// There are at least two.
  std::vector<Call> calls;
  /// When the trip reaches its first stop, in seconds from the service day's midnight. It has
  /// several starts if it is in frequencies.txt.
  std::vector<std::int32_t> starts;
};

/// The scheduled trips of a feed that call at two or more stops of a map, on whatever date.
struct FeedTrips {
  std::vector<FeedStop> stops;
  std::vector<ServiceDays> services;
  std::vector<FeedTrip> trips;
  std::set<Timetable::Omission> omissions;
};

/// Without an area, every stop counts as on the map. Throws InputError if the feed is invalid, and
/// if it has no such trip, unless that is because all its trips are on demand.
FeedTrips read_trips(const Feed& feed, const ServiceArea* area);

}  // namespace throng::city

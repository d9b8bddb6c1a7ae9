#include "city/import/gtfs/feed_trips.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "base/time.h"
#include "city/import/gtfs/shapes.h"

namespace throng::city {
namespace {

constexpr std::int32_t untimed = -1;
constexpr std::size_t max_calls = 50'000'000;
constexpr std::size_t max_departures = 2'000'000;

/// Accepts buses, trolleybuses and coaches, by both the basic and the extended route types.
bool is_simulated(int route_type) {
  const int family = route_type / 100;
  return route_type == 3 || route_type == 11 || family == 2 || family == 7 || family == 8;
}

/// A call that has an area instead of a stop, or a window instead of a time (GTFS-Flex). The last
/// column is from the drafts of that extension, which some agencies still publish.
bool is_on_demand(const FeedRow& row) {
  return std::ranges::any_of(
      std::array{"location_id", "location_group_id", "start_pickup_drop_off_window",
                 "start_pickup_dropoff_window"},
      [&](std::string_view column) { return !row[column].empty(); });
}

/// Parses `H:MM:SS` or `H:MM` as seconds. The hours can exceed 24.
std::int32_t seconds_in(std::string_view text) {
  if (text.empty()) return untimed;
  if (const auto seconds = parse_clock_seconds(text, 24 * (Timetable::days_before + 1)))
    return static_cast<std::int32_t>(*seconds);
  throw InputError("\"{}\" is not a time from 00:00:00 to 71:59:59", to_valid_utf8(text));
}

auto& row_named_by(const FeedRow& row, const char* column, auto& rows) {
  const auto found = rows.find(std::string(row.require(column)));
  if (found == rows.end())
    throw InputError("the feed has no {} \"{}\"", column, to_valid_utf8(row[column]));
  return found->second;
}

/// Reads stop_times.txt twice, so that a national feed needs memory for the map's calls alone.
class TripReader {
 public:
  TripReader(const Feed& feed, const ServiceArea* area) : feed_(feed), area_(area) {}

  FeedTrips read() && {
    // A feed that is wholly on demand need not have stops.
    if (feed_.has("stops.txt") || !feed_.has("locations.geojson")) read_stops();
    survey_calls();
    read_routes();
    read_trip_rows();
    read_calls();
    std::ranges::for_each(all_.trips, [&](FeedTrip& trip) { put_in_order(trip); });
    if (feed_.has("frequencies.txt")) read_frequencies();
    std::erase_if(all_.trips, [](const FeedTrip& trip) { return trip.calls.size() < 2; });
    std::ranges::for_each(all_.trips, [&](FeedTrip& trip) { set_times(trip); });
    list_on_demand_trips();
    if (all_.trips.empty() && (has_scheduled_trips_ || on_demand_.empty()))
      throw InputError("{}: {}", feed_.path().string(), why_no_trips());
    return std::move(all_);
  }

 private:
  using Call = FeedTrip::Call;
  using Reach = ServiceArea::Reach;

  struct Route {
    std::string name;
    int type = 0;
  };

  /// What the first reading of stop_times.txt finds out about a trip.
  struct Survey {
    std::uint32_t calls_on_map = 0;
    bool is_on_demand = false;
  };

  void read_stops() {
    std::vector<std::pair<std::string, std::string>> inheriting;
    feed_.read("stops.txt", [&](const FeedRow& row) {
      const std::string id(row.require("stop_id"));
      // Parts of a station need not have coordinates.
      if (row["stop_lat"].empty() && row["stop_lon"].empty() && !row["parent_station"].empty()) {
        inheriting.emplace_back(id, row["parent_station"]);
        return;
      }
      if (row.option("location_type", 9, 0) > 2 && row["stop_lat"].empty()) return;
      const std::uint32_t number =
          stop_numbers_.emplace(id, static_cast<std::uint32_t>(all_.stops.size())).first->second;
      FeedStop& stop = all_.stops.emplace_back();
      stop.name = to_valid_utf8(row["stop_name"].empty() ? id : row["stop_name"]);
      stop.lon_lat = {row.number("stop_lon", -180, 180), row.number("stop_lat", -90, 90)};
      if (length(offset_between(all_.stops[number].lon_lat, stop.lon_lat)) > 1)
        throw InputError("the stop_id \"{}\" is in two places", to_valid_utf8(id));
      if (area_ != nullptr) stop.reach = area_->reach_of(stop.lon_lat);
    });
    for (const auto& [id, parent] : inheriting) {
      if (stop_numbers_.contains(parent)) stop_numbers_.emplace(id, stop_numbers_.at(parent));
    }
  }

  void survey_calls() {
    bool is_empty = true;
    feed_.read("stop_times.txt", [&](const FeedRow& row) {
      is_empty = false;
      if (is_on_demand(row)) {
        surveys_[std::string(row.require("trip_id"))].is_on_demand = true;
        return;
      }
      // An unknown stop may be meant to lie on the map. It is an error once its trip is kept.
      const auto stop = stop_numbers_.find(std::string(row.require("stop_id")));
      if (stop == stop_numbers_.end() || all_.stops[stop->second].reach != Reach::off_the_map)
        ++surveys_[std::string(row.require("trip_id"))].calls_on_map;
    });
    if (is_empty) throw InputError("{}: has no rows", feed_.source_of("stop_times.txt"));
  }

  void read_routes() {
    feed_.read("routes.txt", [&](const FeedRow& row) {
      Route& route = routes_[std::string(row.require("route_id"))];
      route.type = static_cast<int>(row.number("route_type", 0, 9999));
      for (const char* column : {"route_id", "route_long_name", "route_short_name"}) {
        if (!row[column].empty()) route.name = to_valid_utf8(row[column]);
      }
    });
  }

  void read_trip_rows() {
    const std::map<std::string, ServiceDays> calendars = read_calendars(feed_);
    std::map<std::string, std::size_t> service_numbers;
    feed_.read("trips.txt", [&](const FeedRow& row) {
      const Route& route = row_named_by(row, "route_id", routes_);
      const std::string id(row.require("trip_id"));
      const auto [number, is_new] = trip_numbers_.try_emplace(id);
      if (!is_new) throw InputError("the trip_id \"{}\" is there twice", to_valid_utf8(id));
      const auto found = surveys_.find(id);
      const Survey survey = found != surveys_.end() ? found->second : Survey();
      if (survey.is_on_demand) on_demand_[route.name].push_back(to_valid_utf8(id));
      has_scheduled_trips_ |= is_simulated(route.type) && !survey.is_on_demand;
      if (survey.calls_on_map < 2) return;
      types_on_map_.insert(route.type);
      if (!is_simulated(route.type)) return;
      const auto [service, is_first_use] =
          service_numbers.try_emplace(std::string(row.require("service_id")), all_.services.size());
      const auto calendar = calendars.find(service->first);
      const bool is_listed = calendar != calendars.end();
      if (is_first_use) all_.services.push_back(is_listed ? calendar->second : ServiceDays());
      if (!is_listed)
        all_.omissions.insert({route.name, fmt::format("no calendar has its service_id \"{}\"",
                                                       to_valid_utf8(service->first))});
      const std::string sign = to_valid_utf8(row["trip_headsign"]);
      number->second = all_.trips.size();
      all_.trips.push_back({to_valid_utf8(id),
                            sign.empty() ? route.name : route.name + " to " + sign,
                            std::string(row["shape_id"]), service->second});
    });
  }

  /// Returns null for a trip that is not kept.
  FeedTrip* trip_of(const FeedRow& row) {
    const std::optional<std::size_t> number = row_named_by(row, "trip_id", trip_numbers_);
    return number ? &all_.trips[*number] : nullptr;
  }

  void read_calls() {
    std::size_t count = 0;
    feed_.read("stop_times.txt", [&](const FeedRow& row) {
      FeedTrip* trip = trip_of(row);
      if (trip == nullptr || is_on_demand(row)) return;
      if (++count > max_calls) throw InputError("at most {} calls of buses are read", max_calls);
      const std::int32_t arrival = seconds_in(row["arrival_time"]);
      const std::int32_t departure = seconds_in(row["departure_time"]);
      const bool is_timed = std::max(arrival, departure) != untimed;
      // The types 2 and 3 only ask the passenger to tell the agency or the driver.
      trip->calls.push_back({static_cast<std::uint32_t>(row.number("stop_sequence", 0, UINT32_MAX)),
                             static_cast<std::uint32_t>(row.line),
                             row_named_by(row, "stop_id", stop_numbers_),
                             arrival == untimed ? departure : arrival,
                             departure == untimed ? arrival : departure,
                             distance_travelled_in(row),
                             {.picks_up = row.option("pickup_type", 3, 0) != 1,
                              .drops_off = row.option("drop_off_type", 3, 0) != 1,
                              .is_timepoint = row.option("timepoint", 1, 1) == 1 && is_timed}});
    });
  }

  void put_in_order(FeedTrip& trip) const {
    const auto fail = [&](const Call& call, std::string_view why) {
      throw InputError("{}:{}: trip \"{}\" {}", feed_.source_of("stop_times.txt"), call.line,
                       trip.id, why);
    };
    std::vector<Call>& calls = trip.calls;
    std::ranges::stable_sort(calls, {}, &Call::sequence);
    if (const auto twice = std::ranges::adjacent_find(calls, {}, &Call::sequence);
        twice != calls.end())
      fail(twice[1], fmt::format("has the stop_sequence {} twice", twice->sequence));
    std::int32_t latest = 0;
    for (const Call& call : calls) {
      if (call.arrival == untimed) continue;
      if (call.arrival < latest || call.departure < call.arrival)
        fail(call, "goes back in time; after midnight, hours go on from 24");
      latest = call.departure;
    }
    if (calls.empty()) return;
    const Call& end = calls.front().arrival == untimed ? calls.front() : calls.back();
    if (end.arrival != untimed) return;
    const auto survey = surveys_.find(trip.id);
    if (survey == surveys_.end() || !survey->second.is_on_demand)
      fail(end, "needs a time at its first and its last stop");
    calls.clear();
  }

  // Headways that are not exact (`exact_times` 0) are what a driver aims at, so both kinds run
  // alike.
  void read_frequencies() {
    feed_.read("frequencies.txt", [&](const FeedRow& row) {
      FeedTrip* trip = trip_of(row);
      if (trip == nullptr || trip->calls.empty()) return;
      const auto headway = static_cast<std::int32_t>(row.number("headway_secs", 1, 86'400));
      const std::int32_t first = seconds_in(row.require("start_time"));
      const std::int32_t end = seconds_in(row.require("end_time"));
      if (end < first)
        throw InputError("end_time is before start_time; after midnight, hours go on from 24");
      const Call& origin = trip->calls.front();
      for (std::int32_t leaves = first; leaves < std::max(end, first + 1); leaves += headway) {
        add_start(*trip, leaves - (origin.departure - origin.arrival));
      }
    });
  }

  void add_start(FeedTrip& trip, std::int32_t start) {
    if (++departures_ > max_departures)
      throw InputError("a feed can have at most {} departures of buses", max_departures);
    trip.starts.push_back(start);
  }

  /// Counts the times from the trip's start, and fills in the missing ones by distance.
  void set_times(FeedTrip& trip) {
    std::vector<Call>& calls = trip.calls;
    const std::int32_t start = calls.front().arrival;
    if (trip.starts.empty()) add_start(trip, start);
    std::ranges::sort(trip.starts);
    trip.starts.erase(std::ranges::unique(trip.starts).begin(), trip.starts.end());
    // The extra metre spreads the times evenly among stops that are all in one place.
    const auto metres_to = [&](std::size_t call) {
      return 1.0 + length(offset_between(all_.stops[calls[call - 1].stop].lon_lat,
                                         all_.stops[calls[call].stop].lon_lat));
    };
    std::vector<double> metres{0};
    for (std::size_t next = 1, timed = 0; next < calls.size(); ++next) {
      metres.push_back(metres.back() + metres_to(next));
      if (calls[next].arrival == untimed) continue;
      for (std::size_t call = timed + 1; call < next; ++call) {
        const double share = (metres[call] - metres[timed]) / (metres[next] - metres[timed]);
        calls[call].arrival = calls[call].departure = static_cast<std::int32_t>(
            std::lround(std::lerp(calls[timed].departure, calls[next].arrival, share)));
      }
      timed = next;
    }
    for (Call& call : calls) {
      call.arrival -= start;
      call.departure -= start;
    }
  }

  void list_on_demand_trips() {
    constexpr std::size_t max_names = 5;
    for (const auto& [line, trips] : on_demand_) {
      const std::span named = std::span(trips).first(std::min(trips.size(), max_names));
      const std::size_t more = trips.size() - named.size();
      all_.omissions.insert(
          {line, fmt::format("it has service on demand in the trip{} \"{}\"{}",
                             trips.size() > 1 ? "s" : "", fmt::join(named, "\", \""),
                             more > 0 ? fmt::format(" and {} more", more) : "")});
    }
  }

  std::string why_no_trips() const {
    std::set<int> types;
    for (const auto& [id, route] : routes_) {
      types.insert(route.type);
    }
    if (types.empty()) return "the feed has no buses; routes.txt is empty";
    if (std::ranges::none_of(types, is_simulated))
      return fmt::format("the feed has no buses, only routes with the route_type {}",
                         fmt::join(types, ", "));
    if (area_ == nullptr || all_.stops.empty())
      return "the feed has no buses that call at two stops";
    const std::string none = "none of the feed's buses has two stops on this map";
    if (!types_on_map_.empty())
      return fmt::format("{}; only routes with the route_type {} have", none,
                         fmt::join(types_on_map_, ", "));
    const auto metres_to = [&](const FeedStop& stop) {
      return length(offset_between(area_->centre(), stop.lon_lat));
    };
    const FeedStop& nearest = *std::ranges::min_element(all_.stops, {}, metres_to);
    const std::size_t on_map = std::ranges::count_if(
        all_.stops, [](const FeedStop& stop) { return stop.reach != Reach::off_the_map; });
    if (on_map > 0)
      return fmt::format("{}, which holds {} of the feed's {}", none, on_map,
                         format_count(all_.stops.size(), "stop", "stops"));
    return fmt::format("{}; the nearest stop, \"{}\", is about {:.1f} km from its centre", none,
                       nearest.name, metres_to(nearest) / 1000);
  }

  const Feed& feed_;
  const ServiceArea* area_;
  FeedTrips all_;
  std::unordered_map<std::string, std::uint32_t> stop_numbers_;
  std::unordered_map<std::string, Survey> surveys_;
  std::unordered_map<std::string, Route> routes_;
  /// A trip that is not kept has no number.
  std::unordered_map<std::string, std::optional<std::size_t>> trip_numbers_;
  /// The ids of the trips on demand, by the name of their line.
  std::map<std::string, std::vector<std::string>> on_demand_;
  std::set<int> types_on_map_;
  bool has_scheduled_trips_ = false;
  std::size_t departures_ = 0;
};

}  // namespace

FeedTrips read_trips(const Feed& feed, const ServiceArea* area) {
  return TripReader(feed, area).read();
}

}  // namespace throng::city

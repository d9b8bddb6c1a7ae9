#include "city/import/gtfs/start_date.h"

#include <algorithm>

#include "base/error.h"

namespace throng::city {
namespace {

constexpr std::int64_t seconds_per_day = ticks_per_day / ticks_per_second;

/// When the trips of one service are on the map, in seconds from its day's midnight.
using TimesOnMap = std::vector<std::pair<std::int32_t, std::int32_t>>;

/// A trip counts from its first to its last call at a stop with at least that reach.
std::vector<TimesOnMap> times_by_service(const FeedTrips& all, ServiceArea::Reach reach) {
  std::vector<TimesOnMap> times(all.services.size());
  for (const FeedTrip& trip : all.trips) {
    const FeedTrip::Call* previous = nullptr;
    std::optional<std::pair<std::int32_t, std::int32_t>> span;
    for (const FeedTrip::Call& call : trip.calls) {
      if (all.stops[call.stop].reach == ServiceArea::Reach::off_the_map) previous = nullptr;
      if (all.stops[call.stop].reach < reach) continue;
      if (previous != nullptr) span = {span ? span->first : previous->arrival, call.departure};
      previous = &call;
    }
    for (const std::int32_t start : trip.starts) {
      if (span) times[trip.service].emplace_back(start + span->first, start + span->second);
    }
  }
  return times;
}

class ServiceByDate {
 public:
  ServiceByDate(const FeedTrips& all, const RunHours& hours)
      : all_(all),
        from_(hours.start / ticks_per_second),
        until_(hours.duration > 0 ? from_ + hours.duration / ticks_per_second : seconds_per_day),
        times_(times_by_service(all, ServiceArea::Reach::beside_a_way)) {
    // If no trip can be driven, any date will do, and routing the lines will tell the user why.
    if (std::ranges::all_of(times_, std::ranges::empty))
      times_ = times_by_service(all, ServiceArea::Reach::out_of_reach);
    for (std::size_t service = 0; service < times_.size(); ++service) {
      if (!times_[service].empty()) add(all.services[service], times_[service]);
    }
  }

  StartDate settle(std::optional<Date> given) const {
    if (std::ranges::all_of(times_, std::ranges::empty))
      throw InputError("none of the feed's buses has two stops on this map in a row");
    if (trips_.empty())
      throw InputError(
          "the feed has no buses here on any date of calendar.txt or calendar_dates.txt");
    const Date date = given ? *given : first_good_date();
    if (is_served(date)) return {date};
    const auto [first, last] = hours_of_service(date);
    if (first > last) {
      std::set<Date> dates;
      for (const auto& entry : trips_) {
        dates.insert(entry.first);
      }
      throw InputError("no bus runs on {}; there is service on {}", format_date(date),
                       describe_days(dates, date));
    }
    const auto clock = [](std::int64_t seconds) {
      return fmt::format("{:02}:{:02}{}", seconds / 3600, seconds / 60 % 60,
                         seconds % 60 != 0 ? fmt::format(":{:02}", seconds % 60) : "");
    };
    return {date,
            fmt::format("no bus is on this map between {} and {} on {}; that day's first comes "
                        "at {}, and its last goes at {}",
                        clock(from_), clock(until_), format_date(date), clock(std::max(first, 0)),
                        clock(last))};
  }

 private:
  void add(const ServiceDays& service, const TimesOnMap& times) {
    for (const Date date : service.dates()) {
      trips_[date] += times.size();
    }
    const std::int64_t last_day = until_ / seconds_per_day;
    for (int day = -Timetable::days_before; day <= last_day && day < Timetable::days_covered;
         ++day) {
      const auto is_during_run = [&](const auto& span) {
        return span.first + day * seconds_per_day < until_ &&
               span.second + day * seconds_per_day >= from_;
      };
      if (std::ranges::any_of(times, is_during_run))
        seen_.emplace_back(&service, std::chrono::days(day));
    }
  }

  /// Whether a run that starts on the date sees a trip.
  bool is_served(Date date) const {
    return std::ranges::any_of(
        seen_, [&](const auto& seen) { return seen.first->includes(date + seen.second); });
  }

  /// A feed often begins with a few stray trips, days before its timetable does.
  Date first_good_date() const {
    const std::size_t most = std::ranges::max_element(trips_, {}, [](const auto& entry) {
                               return entry.second;
                             })->second;
    std::optional<Date> first_full;
    for (const auto& [date, count] : trips_) {
      if (2 * count < most) continue;
      if (is_served(date)) return date;
      first_full = first_full.value_or(date);
    }
    for (const auto& entry : trips_) {
      for (std::chrono::days later(0); later.count() <= Timetable::days_before; ++later) {
        if (is_served(entry.first + later)) return entry.first + later;
      }
    }
    return first_full.value();
  }

  /// The span is empty if the date has no trips of its own.
  std::pair<std::int32_t, std::int32_t> hours_of_service(Date date) const {
    std::pair hours{INT32_MAX, INT32_MIN};
    for (std::size_t service = 0; service < times_.size(); ++service) {
      if (!all_.services[service].includes(date)) continue;
      for (const auto& [first, last] : times_[service]) {
        hours = {std::min(hours.first, first), std::max(hours.second, last)};
      }
    }
    return hours;
  }

  const FeedTrips& all_;
  /// The run's hours, in seconds from its first midnight.
  std::int64_t from_;
  std::int64_t until_;
  std::vector<TimesOnMap> times_;
  std::map<Date, std::size_t> trips_;
  /// The run sees a trip of each of these services, if it runs that many days after the start.
  std::vector<std::pair<const ServiceDays*, std::chrono::days>> seen_;
};

}  // namespace

StartDate settle_start_date(const FeedTrips& all, const RunHours& hours) {
  if (all.trips.empty())
    return {hours.date.value_or(default_date), "no bus runs, because all trips are on demand"};
  return ServiceByDate(all, hours).settle(hours.date);
}

}  // namespace throng::city

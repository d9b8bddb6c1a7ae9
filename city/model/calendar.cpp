#include "city/model/calendar.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/text.h"

namespace throng::city {

Date parse_date(std::string_view text) {
  std::string digits(trim(text));
  if (digits.size() == 10 && digits[4] == '-' && digits[7] == '-') std::erase(digits, '-');
  unsigned number = 0;
  const char* last = digits.data() + digits.size();
  const bool is_read =
      digits.size() == 8 && std::from_chars(digits.data(), last, number).ptr == last;
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(number / 10'000)),
                                         std::chrono::month(number / 100 % 100),
                                         std::chrono::day(number % 100)};
  if (!is_read || !date.ok())
    throw InputError("\"{}\" is not a date such as 2022-02-22", to_valid_utf8(text));
  return date;
}

std::string format_date(Date date) {
  const std::chrono::year_month_day parts(date);
  return fmt::format("{:04}-{:02}-{:02}", int(parts.year()), unsigned(parts.month()),
                     unsigned(parts.day()));
}

std::string describe_date(Date date) {
  constexpr std::array names{"Sunday",   "Monday", "Tuesday", "Wednesday",
                             "Thursday", "Friday", "Saturday"};
  return fmt::format("{} {}", names.at(std::chrono::weekday(date).c_encoding()), format_date(date));
}

int Calendar::minutes_until_sun_at(double altitude, Date day) const {
  constexpr double radians = std::numbers::pi / 180;
  constexpr Date solstice = std::chrono::year(2000) / std::chrono::December / 21;
  const double season =
      2 * std::numbers::pi * static_cast<double>((day - solstice).count()) / 365.2422;
  const double declination = -23.44 * radians * std::cos(season);
  const double cosine =
      (std::sin(altitude * radians) - std::sin(latitude * radians) * std::sin(declination)) /
      (std::cos(latitude * radians) * std::cos(declination));
  // Rounding to minutes hides the last-bit differences between hosts' maths libraries.
  return static_cast<int>(std::lround(4 * std::acos(std::clamp(cosine, -1.0, 1.0)) / radians));
}

}  // namespace throng::city

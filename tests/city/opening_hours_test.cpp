#include "city/model/opening_hours.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "base/archive.h"
#include "city/spec/run_calendar.h"

namespace throng::city {
namespace {

OpeningHours hours_from(std::string_view text) {
  const ParsedHours parsed = parse_opening_hours(text);
  EXPECT_TRUE(parsed.hours) << text;
  return parsed.hours.value_or(OpeningHours());
}

/// Lists a day's open spans, as found by following `next_change`.
std::string open_spans(const OpeningHours& hours, std::string_view date, double latitude = 46) {
  const Calendar calendar{parse_date(date), 0, latitude};
  const auto clock = [](Tick tick) {
    return tick >= ticks_per_day ? "24:00" : format_time_of_day(tick).substr(0, 5);
  };
  std::vector<std::string> spans;
  for (Tick tick = 0; tick < ticks_per_day; tick = hours.next_change(calendar, tick)) {
    if (hours.contains(calendar, tick))
      spans.push_back(clock(tick) + "-" + clock(hours.next_change(calendar, tick)));
  }
  return fmt::to_string(fmt::join(spans, ","));
}

struct HoursCase {
  const char* text;
  const char* date;
  const char* spans;
};

void expect_spans(std::initializer_list<HoursCase> cases) {
  for (const auto& [text, date, spans] : cases) {
    EXPECT_EQ(open_spans(hours_from(text), date), spans) << text << " on " << date;
  }
}

constexpr const char* a_monday = "2024-03-04";
constexpr const char* a_saturday = "2024-03-09";
constexpr const char* a_sunday = "2024-03-10";
constexpr const char* all_day = "00:00-24:00";

TEST(OpeningHours, LaterRulesReplaceAddOrFillIn) {
  expect_spans({
      {"Mo-Fr 08:00-12:00,13:00-17:30", a_monday, "08:00-12:00,13:00-17:30"},
      {"Mo-Fr 08:00-18:00", a_saturday, ""},
      {"Sa-Mo", a_sunday, all_day},
      {"Mo,We-Th 09:00-10:00", a_monday, "09:00-10:00"},
      {"Mo-Sa 08:00-18:00; Sa 10:00-12:00", a_saturday, "10:00-12:00"},
      {"Mo-Sa 08:00-10:00, Sa 12:00-14:00", a_saturday, "08:00-10:00,12:00-14:00"},
      {"08:00-18:00; Su off", a_sunday, ""},
      {"08:00-18:00; Mo 12:00-13:00 off", a_monday, "08:00-12:00,13:00-18:00"},
      {"Mo-Fr 08:00-18:00 || 10:00-12:00", a_sunday, "10:00-12:00"},
      {"Mo-Fr 08:00-18:00; Su off || 10:00-12:00", a_sunday, ""},
      {"Mo 08:00-18:00 || \"by appointment\"", a_monday, "08:00-18:00"},
      {"Mo 08:00-18:00 \"ring; twice\"", a_monday, "08:00-18:00"},
  });
}

TEST(OpeningHours, TheNightBelongsToTheEveningBefore) {
  expect_spans({
      {"Sa 20:00-03:00", a_saturday, "20:00-24:00"},
      {"Sa 20:00-03:00; Su off", a_sunday, "00:00-03:00"},
      {"Sa 20:00-26:00; Su 10:00-12:00", a_sunday, "00:00-02:00,10:00-12:00"},
      {"Sa 20:00-00:00", a_sunday, ""},
      {"Sa 20:00-03:00; Mar 09 off", a_sunday, ""},
      {"24/7; 22:00-06:00 off", a_monday, "06:00-22:00"},
      {"Sa 22:00+", a_sunday, "00:00-02:00"},
  });
}

TEST(OpeningHours, SelectsDates) {
  expect_spans({
      {"Apr-Oct 08:00-20:00; Nov-Mar 08:00-16:00", "2024-01-15", "08:00-16:00"},
      {"Apr-Oct: Mo 08:00-20:00", "2024-10-28", "08:00-20:00"},
      {"Feb", "2024-02-29", all_day},
      {"Feb", "2023-03-01", ""},
      {"24/7; Dec 24-26,31 off", "2024-12-31", ""},
      {"24/7; Dec 24-26,31 off", "2024-12-27", all_day},
      {"Dec 24-Jan 02 10:00-14:00", "2025-01-02", "10:00-14:00"},
      {"Dec 24 10:00-14:00", "2024-12-24", "10:00-14:00"},
      {"2023 Dec 20-2024 Mar 04", a_monday, all_day},
      {"2023 Dec 20-2024 Mar 04", "2025-01-01", ""},
      {"2020-2023", a_monday, ""},
      {"2020+ Mo", a_monday, all_day},
      {"easter -2 days", "2024-03-29", all_day},
      {"easter", "2025-04-20", all_day},
      {"Mar Su[-1]-Oct Su[-1]", "2024-03-31", all_day},
      {"Mar Su[-1]-Oct Su[-1]", "2024-10-28", ""},
      {"Su[2,4] 10:00-12:00", a_sunday, "10:00-12:00"},
      {"Su[-1]", a_sunday, ""},
      {"Su[-1]", "2024-03-31", all_day},
      {"week 02-52/2 Mo", a_monday, all_day},
      {"week 01-53/2 Mo", a_monday, ""},
      {"Mo-Su 08:00-18:00; PH off", a_monday, "08:00-18:00"},
      {"Su,PH 10:00-12:00; SH Su 08:00-20:00", a_sunday, "10:00-12:00"},
      {"24/7; Dec 25,PH off", "2024-12-25", ""},
  });
}

TEST(OpeningHours, FollowsTheSun) {
  const OpeningHours daylight = hours_from("sunrise-sunset");
  EXPECT_EQ(open_spans(daylight, "2024-06-21", 60).substr(0, 4), "02:3");
  EXPECT_EQ(open_spans(daylight, "2024-06-21", -60).substr(0, 4), "09:0");
  EXPECT_EQ(open_spans(daylight, "2024-12-21", 80), "");
  EXPECT_EQ(open_spans(daylight, "2024-06-21", 80), all_day);
  EXPECT_EQ(open_spans(hours_from("sunset-sunrise"), "2024-06-21", 60).substr(0, 10), "00:00-02:3");
  EXPECT_EQ(open_spans(hours_from("17:00-sunset"), "2024-12-21", 60), "");
  EXPECT_EQ(open_spans(hours_from("(sunrise+01:00)-12:00"), "2024-06-21", 60).substr(0, 4), "03:3");
}

TEST(OpeningHours, ReadsWhatMappersWrite) {
  expect_spans({
      {"Mon - Fri: 8:00 – 18:00;", a_monday, "08:00-18:00"},
      {"MONDAY to friday 8.30am-5pm", a_monday, "08:30-17:00"},
      {"Mo-Fr 9-5", a_monday, "09:00-17:00"},
      {"Mo 8-02", a_monday, "08:00-24:00"},
      {"Mo 2-5pm", a_monday, "14:00-17:00"},
      {"Mo-Fr 0800-1800 Sa 9h-13h30", a_saturday, "09:00-13:30"},
      {"Sa,So 10-12 Uhr", a_sunday, "10:00-12:00"},
      {"daily 06:00-23:59", a_sunday, "06:00-24:00"},
      {"Mo-Fr 24h", a_monday, all_day},
      {"07:00-09:00; 16:00-18:00", a_monday, "07:00-09:00,16:00-18:00"},
      {"Su off", a_monday, all_day},
  });
}

TEST(OpeningHours, SaysWhatItGuessedOrDidNotUnderstand) {
  for (const char* text : {"", "yes", "\"by appointment\"", "Mo 10:00", "Mo 08:00-99:00", "Dec 40",
                           "week 00", "Mo-Fr 08:00-18:00 in summer", "\xff"}) {
    EXPECT_FALSE(parse_opening_hours(text).hours) << text;
  }
  for (const char* text : {"Mo 18:00+", "Mo; PH off", "sunrise-sunset", "Su off", "Mo 9-5"}) {
    EXPECT_NE(parse_opening_hours(text).guess, "") << text;
  }
  EXPECT_EQ(parse_opening_hours("Mo-Fr 08:00-18:00; Sa 09:00-12:00; Su off").guess, "");
}

TEST(OpeningHours, CombinesAndIsStored) {
  EXPECT_TRUE(hours_from("24/7").is_always());
  EXPECT_TRUE(hours_from("Mo-Su 00:00-24:00; PH off").is_always());
  EXPECT_TRUE(hours_from("closed").is_never());
  EXPECT_TRUE(hours_from("PH").is_never());
  const OpeningHours hours =
      (hours_from("08:00-20:00") & ~hours_from("12:00-13:00")) | hours_from("Su");
  EXPECT_EQ(open_spans(hours, a_monday), "08:00-12:00,13:00-20:00");
  EXPECT_EQ(open_spans(hours, a_sunday), all_day);
  EXPECT_TRUE(from_bytes<OpeningHours>(to_bytes(hours)) == hours);
}

TEST(OpeningHours, CountsTicksFromTheStartOfTheRun) {
  proto::RunSpec run;
  EXPECT_TRUE(calendar_of(run, {}).weekday(0) == std::chrono::Wednesday);
  run.set_date(a_saturday);
  run.set_start(parse_time_of_day("23:59:30"));
  const Calendar calendar = calendar_of(run, {});
  EXPECT_TRUE(calendar.weekday(300) == std::chrono::Sunday);
  EXPECT_EQ(hours_from("Mo").next_change(calendar, 7), 300 + ticks_per_day);
  EXPECT_EQ(hours_from("2020").next_change(calendar, 0), never);
}

}  // namespace
}  // namespace throng::city

#include "deploy/run_options.h"

#include <array>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "base/time.h"
#include "city/osm/town.h"
#include "proto/discovery.h"
#include "proto/limits.h"

namespace throng::deploy {
namespace {

constexpr std::uint32_t most_threads = 256;

std::uint32_t whole(const std::string& value, std::uint32_t least, std::uint32_t most) {
  return static_cast<std::uint32_t>(parse_whole_number(value, least, most));
}

bool is_on(const std::string& value) {
  if (fold(value) != "true" && fold(value) != "false")
    throw InputError("must be true or false, not \"{}\"", value);
  return fold(value) == "true";
}

double speed_of(const std::string& value) {
  std::string text = fold(value);
  if (text == "max") return 0;
  if (text.ends_with('x')) text.pop_back();
  const double speed = parse_number(text).value_or(0);
  if (speed < proto::slowest_clock || speed > proto::fastest_clock)
    throw InputError("must be max, or a number from 0.001 to 1000000, not \"{}\"", value);
  return speed;
}

double frame_rate_of(const std::string& value) {
  const auto parts = split(value, '/');
  const double divisor = parts.size() == 1 ? 1 : parse_number(parts.back()).value_or(0);
  const double rate =
      parts.size() <= 2 && divisor > 0 ? parse_number(parts.front()).value_or(-1) / divisor : -1;
  if (rate < 0 || rate > ticks_per_second) {
    throw InputError("must be at most 10 frames a second, such as 1, 0.5 or 1/60, not \"{}\"",
                     value);
  }
  return rate;
}

using Value = const std::string&;

constexpr std::array all_options{
    RunOption{"people", "N", "People who walk errand after errand", false,
              [](RunSettings& run, Value value) {
                run.spec.set_people(whole(value, 0, proto::most_people));
                run.has_people = true;
              }},
    RunOption{"town", "BLOCKS", "The size of the built-in town, in blocks across (4)", false,
              [](RunSettings& run, Value value) {
                if (run.spec.has_city_file() || run.spec.has_walkable())
                  throw InputError("cannot be used with a map or a walkable area");
                run.spec.set_town_size(whole(value, city::smallest_town, city::largest_town));
              }},
    RunOption{"driving-side", "left|right",
              "Which side people and traffic keep to (that of the map's country)", false,
              [](RunSettings& run, Value value) { run.spec.set_keeps_left(is_left(value)); }},
    RunOption{"seed", "S", "The same seed gives the same run (1)", false,
              [](RunSettings& run, Value value) {
                run.spec.set_seed(parse_whole_number(value, 0, UINT64_MAX));
              }},
    RunOption{"start", "HH:MM", "The time of day at the start (08:00)", false,
              [](RunSettings& run, Value value) { run.spec.set_start(parse_time_of_day(value)); }},
    RunOption{"duration", "TIME", "Such as 90s, 10m or 8h, from the start (until stopped)", true,
              [](RunSettings& run, Value value) { run.spec.set_duration(parse_duration(value)); }},
    RunOption{"speed", "X|max", "Times real time (1)", true,
              [](RunSettings& run, Value value) { run.spec.set_speed(speed_of(value)); }},
    RunOption{"paused", "", "Wait for `resume` or `step` from the console", true,
              [](RunSettings& run, Value value) { run.spec.set_paused(is_on(value)); }},
    RunOption{"headless", "", "Open no window", true,
              [](RunSettings& run, Value value) { run.is_headless = is_on(value); }},
    RunOption{
        "threads", "N", "Threads for walking and for routing (one on each core)", true,
        [](RunSettings& run, Value value) { run.spec.set_threads(whole(value, 1, most_threads)); }},
    RunOption{"listen", "ENDPOINT",
              "ipc:///path or tcp://127.0.0.1:PORT (a socket that only you can open)", true,
              [](RunSettings& run, Value value) {
                proto::check_listen_endpoint(value);
                proto::Announcement::check_is_free(value);
                run.listen = value;
              }},
    RunOption{"out", "DIR", "The run directory (a new one under runs/)", false,
              [](RunSettings& run, Value value) { run.out = value; }},
    RunOption{"overwrite", "", "Replace an earlier run in that directory", false,
              [](RunSettings& run, Value value) { run.overwrite = is_on(value); }},
    RunOption{"record", "FPS", "Record everybody's position, this often a simulated second", false,
              [](RunSettings& run, Value value) { run.spec.set_record(frame_rate_of(value)); }},
    RunOption{"checkpoint-every", "TIME", "Take a checkpoint this often in simulated time", true,
              [](RunSettings& run, Value value) {
                run.spec.set_checkpoint_every(parse_duration(value));
              }},
    RunOption{"trace", "", "Write the messages between services to trace.jsonl", true,
              [](RunSettings& run, Value value) { run.spec.set_trace(is_on(value)); }},
};

}  // namespace

RunSettings::RunSettings() {
  spec.set_town_size(city::usual_town_size);
  spec.set_seed(1);
  spec.set_start(parse_time_of_day("08:00"));
  spec.set_speed(1);
}

std::span<const RunOption> run_options() {
  return all_options;
}

void apply_options(RunSettings& settings, const GivenOptions& given) {
  for (const RunOption& option : all_options) {
    const auto value = given.find(option.name);
    try {
      if (value != given.end()) option.apply(settings, value->second);
    } catch (const InputError& error) {
      throw InputError("--{}: {}", option.name, error.what());
    }
  }
}

bool is_left(const std::string& side) {
  if (fold(side) != "left" && fold(side) != "right")
    throw InputError("the driving side must be left or right, not \"{}\"", side);
  return fold(side) == "left";
}

std::uint64_t parse_whole_number(const std::string& value, std::uint64_t least,
                                 std::uint64_t most) {
  std::string digits(trim(value));
  std::erase(digits, '_');
  std::uint64_t number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number);
  if (error != std::errc{} || end != last || number < least || number > most) {
    throw InputError("must be a whole number from {} to {}, not \"{}\"", least, most, value);
  }
  return number;
}

}  // namespace throng::deploy

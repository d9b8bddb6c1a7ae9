#include "deploy/scenario/run_options.h"

#include <array>
#include <charconv>

#include "agentlib/partition/ranks.h"
#include "base/text.h"
#include "base/time.h"
#include "city/import/town/town.h"
#include "city/model/calendar.h"
#include "deploy/scenario/hosts.h"
#include "deploy/scenario/mind_tables.h"
#include "deploy/scenario/object_tables.h"
#include "proto/clock_speed.h"
#include "proto/transport/discovery.h"
#include "rbbs/engine/rules/rule_set.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::deploy {
namespace {

using proto::RunSpec;
using Use = RunOption::Use;
using Use::also_replay, Use::also_resume;
using Value = const std::string&;

constexpr std::uint32_t max_threads = 256;
constexpr std::uint32_t max_vehicles = 1'000'000;
constexpr std::uint32_t max_city_workers = 64;

template <std::uint32_t min, std::uint32_t max>
std::uint32_t in_range(Value value) {
  return static_cast<std::uint32_t>(parse_whole_number(value, min, max));
}

/// Parses `1..10` or `1, 4, 7..9`, and returns the seeds in ascending order.
std::vector<std::uint64_t> parse_seeds(const std::string& value) {
  constexpr std::size_t max_seeds = 1000;
  if (fold(value) == "none") return {};
  std::set<std::uint64_t> seeds;
  for (const std::string_view range : split(value, ',')) {
    const std::size_t dots = range.find("..");
    const auto number = [&](std::string_view digits) {
      try {
        return parse_whole_number(std::string(digits), 0, UINT64_MAX - 1);
      } catch (const InputError&) {
        throw InputError("must be like 1..10 or 1,4,7, not \"{}\"", value);
      }
    };
    const std::uint64_t first = number(range.substr(0, dots));
    const std::uint64_t last =
        dots == std::string_view::npos ? first : number(range.substr(dots + 2));
    if (last < first) throw InputError("\"{}\" runs backwards", trim(range));
    for (std::uint64_t seed = first; seed <= last; ++seed) {
      seeds.insert(seed);
      if (seeds.size() > max_seeds) throw InputError("there can be at most {}", max_seeds);
    }
  }
  return {seeds.begin(), seeds.end()};
}

bool parse_flag(const std::string& value) {
  if (fold(value) != "true" && fold(value) != "false")
    throw InputError("must be true or false, not \"{}\"", value);
  return fold(value) == "true";
}

double parse_frame_rate(const std::string& value) {
  const auto parts = split(value, '/');
  const double divisor = parts.size() == 1 ? 1 : parse_number(parts.back()).value_or(0);
  const double rate =
      parts.size() <= 2 && divisor > 0 ? parse_number(parts.front()).value_or(-1) / divisor : -1;
  if (rate < 0 || rate > ticks_per_second)
    throw InputError("must be at most 10 frames a second, such as 1, 0.5 or 1/60, not \"{}\"",
                     value);
  return rate;
}

/// Checks everything except place names, so that errors appear before any process starts.
void add_rule_file(const Path& path, proto::RunSpec& run) {
  const proto::RuleFile file = rbbs::read_rule_file(path);
  for (const proto::RuleFile& other : run.rule_files()) {
    if (rbbs::name_of(other) == rbbs::name_of(file) && other.path() != file.path())
      throw InputError("{} has the same name as {}; rename one", file.path(), other.path());
  }
  *run.add_rule_files() = file;
  rbbs::Vocabulary vocabulary;
  const std::vector<std::string> events =
      rbbs::RuleSet(rbbs::RuleLibrary(run), vocabulary, nullptr).events();
  run.mutable_heeded_events()->Assign(events.begin(), events.end());
}

/// Stores the parsed value in a member of the settings, or through a setter of their spec.
template <auto target, auto parse = std::identity{}>
void store(RunSettings& run, Value value) {
  if constexpr (std::is_member_object_pointer_v<decltype(target)>) {
    run.*target = parse(value);
  } else {
    (run.spec.*target)(parse(value));
  }
}

template <auto target>
void store_people(RunSettings& run, Value value) {
  store<target, in_range<0, proto::max_people>>(run, value);
  run.has_people = true;
}

const std::vector<RunOption> all_options{
    {"people", "N", "People who walk errand after errand", Use::run,
     store_people<&RunSpec::set_people>},
    {"residents", "N", "People in households, with homes, needs and daily schedules", Use::run,
     store_people<&RunSpec::set_residents>},
    {"cars", "N", "Cars that drive from street to street (some in the built-in town)", Use::run,
     store<&RunSpec::set_cars, in_range<0, max_vehicles>>},
    {"bicycles", "N", "The same for bicycles", Use::run,
     store<&RunSpec::set_bicycles, in_range<0, max_vehicles>>},
    {"buses", "true|false", "Whether buses run (true)", Use::run,
     [](RunSettings& run, Value value) { run.spec.set_without_buses(!parse_flag(value)); }},
    {"gtfs", "FILE", "A timetable for the buses, instead of the map's routes", Use::run,
     store<&RunSettings::gtfs>},
    {"date", "YYYY-MM-DD", "The date at the start (the timetable's, or a Wednesday)", Use::run,
     [](RunSettings& run, Value value) {
       run.spec.set_date(city::format_date(city::parse_date(value)));
     }},
    {"opening-hours", "true|false", "Whether places and paths close when the map says (true)",
     Use::run,
     [](RunSettings& run, Value value) { run.spec.set_ignores_opening_hours(!parse_flag(value)); }},
    {"town", "BLOCKS", "The size of the built-in town, in blocks across (4)", Use::run,
     [](RunSettings& run, Value value) {
       if (run.spec.has_city_file() || run.spec.has_walkable())
         throw InputError("cannot be used with a map or a walkable area");
       run.spec.set_town_size(in_range<city::min_town_size, city::max_town_size>(value));
     }},
    {"driving-side", "left|right",
     "Which side people and traffic keep to (that of the map's country)", Use::run,
     store<&RunSpec::set_keeps_left, is_left>},
    {"objects", "PATH", "A file with a kind of object, or a folder of them", Use::run,
     [](RunSettings& run, Value value) { add_kinds(value, run.spec); }},
    {"minds", "PATH", "A file with a part of a mind, or a folder of them", Use::run,
     [](RunSettings& run, Value value) { add_mind_parts(value, run.spec); }},
    {"rules", "FILE", "A file of rules in English", Use::run,
     [](RunSettings& run, Value value) { add_rule_file(value, run.spec); }},
    {"allow-program", "PROGRAM,...", "Outside programs that objects may start (none)", also_resume,
     [](RunSettings& run, Value value) {
       for (const std::string_view program : split(value, ',')) {
         if (trim(program).empty() || to_valid_utf8(program) != program)
           throw InputError("must be programs with commas between them");
         run.spec.add_allowed_programs(std::string(trim(program)));
       }
     }},
    {"seed", "S", "The same seed gives the same run (1)", Use::run,
     [](RunSettings& run, Value value) {
       run.spec.set_seed(parse_whole_number(value, 0, UINT64_MAX));
       run.seeds.clear();
     }},
    {"seeds", "1..10", "A run for each of these, with their means and spreads", Use::run,
     store<&RunSettings::seeds, parse_seeds>},
    {"start", "HH:MM", "The time of day at the start (08:00)", Use::run,
     store<&RunSpec::set_start, parse_time_of_day>},
    {"duration", "TIME", "Such as 90s, 10m or 8h, from the start (until stopped)", also_resume,
     [](RunSettings& run, Value value) { run.spec.set_duration(parse_duration(value)); }},
    {"speed", "X|max", "Times real time (1)", also_resume,
     store<&RunSpec::set_speed, proto::parse_speed>},
    {"paused", "", "Wait for `resume` or `step` from the console", also_resume,
     store<&RunSpec::set_paused, parse_flag>},
    {"headless", "", "Open no window", also_resume, store<&RunSettings::is_headless, parse_flag>},
    {"threads", "N", "Threads for walking and for routing (one on each core)", also_replay,
     store<&RunSpec::set_threads, in_range<1, max_threads>>},
    {"ranks", "N", "Processes that share the people, under Open MPI (1)", also_replay,
     store<&RunSettings::ranks, in_range<1, agentlib::max_ranks>>},
    {"hosts", "FILE", "The machines for the ranks: lines of NAME slots=N", also_replay,
     store<&RunSettings::hosts>},
    {"city-workers", "N", "Processes that find routes (1)", also_replay,
     store<&RunSettings::city_workers, in_range<1, max_city_workers>>},
    {"patience", "TIME", "How long a process may be silent before it is replaced (30s)",
     also_replay,
     [](RunSettings& run, Value value) {
       run.patience = std::chrono::milliseconds(1000 / ticks_per_second) *
                      parse_duration(value, ticks_per_second);
     }},
    {"listen", "ENDPOINT", "ipc:///path or tcp://ADDRESS:PORT (a socket that only you can open)",
     also_resume,
     [](RunSettings& run, Value value) {
       proto::check_listen_endpoint(value, true);
       run.listen = proto::host_of(value) == "*" ? proto::with_host(value, "0.0.0.0") : value;
     }},
    {"keys", "DIR", "From `throng keys`: who may connect at --listen", also_resume,
     store<&RunSettings::keys>},
    {"out", "DIR", "The run directory (a new one under runs/)", also_resume,
     store<&RunSettings::out>},
    {"overwrite", "", "Replace an earlier run in that directory", also_resume,
     store<&RunSettings::overwrite, parse_flag>},
    {"record", "FPS", "Record everybody's position, this often a simulated second", Use::run,
     store<&RunSpec::set_record, parse_frame_rate>},
    {"checkpoint-every", "TIME", "In simulated time, or never (5m)", also_resume,
     [](RunSettings& run, Value value) {
       const std::string hint = did_you_mean(value, std::array{"never"});
       if (fold(value) != "never" && !hint.empty())
         throw InputError("\"{}\" is not a time{}", value, hint);
       run.spec.set_checkpoint_every(fold(value) == "never" ? 0 : parse_duration(value));
     }},
    {"report", "true|false", "Write report.html at the end (true)", also_resume,
     store<&RunSettings::wants_report, parse_flag>},
    {"trace", "", "Write the messages between services to trace.jsonl", also_resume,
     store<&RunSpec::set_trace, parse_flag>},
};

}  // namespace

RunSettings::RunSettings() {
  spec.set_town_size(city::default_town_size);
  spec.set_seed(1);
  spec.set_version(std::string(program_version()));
  smartobjects::add_stock_kinds(spec);
  add_stock_minds(spec);
  *spec.mutable_stock_rules() = rbbs::stock_rules();
  spec.set_start(parse_time_of_day("08:00"));
  spec.set_speed(1);
  spec.set_checkpoint_every(parse_duration("5m"));
}

std::span<const RunOption> run_options() {
  return {all_options.begin(), all_options.size()};
}

void apply_options(RunSettings& settings, const GivenOptions& given) {
  if (given.contains("seed") && given.contains("seeds"))
    throw InputError("give --seed or --seeds, not both");
  for (const RunOption& option : all_options) {
    const auto value = given.find(option.name);
    try {
      if (value != given.end()) option.apply(settings, value->second);
    } catch (const InputError& error) {
      throw InputError("--{}: {}", option.name, error.what());
    }
  }
  if (std::uint64_t{settings.spec.people()} + settings.spec.residents() > proto::max_people)
    throw InputError("a run can have at most {} people", proto::max_people);
  if (!settings.hosts.empty()) parse_hosts(read_file(settings.hosts), settings.hosts.string());
  if (!settings.keys.empty()) proto::read_keyring(settings.keys);
  if (!settings.listen.empty())
    proto::check_listen_endpoint(settings.listen, !settings.keys.empty());
  if (!settings.keys.empty() && proto::host_of(settings.listen).empty())
    throw InputError("--keys needs --listen tcp://ADDRESS:PORT");
}

bool is_left(const std::string& side) {
  if (fold(side) != "left" && fold(side) != "right")
    throw InputError("the driving side must be left or right, not \"{}\"", side);
  return fold(side) == "left";
}

std::uint64_t parse_whole_number(const std::string& value, std::uint64_t min, std::uint64_t max) {
  std::string digits(trim(value));
  std::erase(digits, '_');
  std::uint64_t number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number);
  if (error != std::errc{} || end != last || number < min || number > max) {
    throw InputError("must be a whole number from {} to {}, not \"{}\"", min, max, value);
  }
  return number;
}

}  // namespace throng::deploy

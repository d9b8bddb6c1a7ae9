#include "deploy/scenario/scenario.h"

#include <fcntl.h>

#include "agentlib/core/pose.h"
#include "agentlib/core/walking_parameters.h"
#include "agentlib/mind/library/library.h"
#include "base/read_log.h"
#include "base/region/region.h"
#include "base/text.h"
#include "city/model/city.h"
#include "deploy/scenario/behaviour_keys.h"
#include "deploy/scenario/crowd_tables.h"
#include "deploy/scenario/mind_tables.h"
#include "deploy/scenario/object_tables.h"
#include "deploy/scenario/run_timetable.h"
#include "proto/gauge.h"
#include "proto/geometry.h"
#include "proto/limits.h"

namespace throng::deploy {
namespace {

constexpr std::uint32_t default_people_per_block = 50;
/// The default number of vehicles stops growing at this many blocks.
constexpr std::uint32_t max_blocks_with_traffic = 100;
constexpr float max_floor_km2 = 100;

void set_city_file(RunSettings& settings, const Path& path) {
  File(path, O_RDONLY).read(1);
  settings.spec.set_city_file(std::filesystem::absolute(path).lexically_normal().string());
}

/// Stores the command line, without the options that only affect where and how the run executes.
void store_command_line(const Path& input, const GivenOptions& options, proto::RunSpec& run) {
  run.add_command("run");
  if (!input.empty()) run.add_command(to_valid_utf8(input.string()));
  for (const RunOption& option : run_options()) {
    const auto given = options.find(option.name);
    if (given == options.end() || (option.use != RunOption::Use::run && option.name != "duration"))
      continue;
    run.add_command("--" + given->first);
    run.add_command(to_valid_utf8(given->second));
  }
}

void read_run(const TomlValue& value, const Path& folder, RunSettings& settings) {
  std::vector<std::string_view> names;
  std::ranges::transform(run_options(), std::back_inserter(names), &RunOption::name);
  const TomlTable table(value, names);
  for (const RunOption& option : run_options()) {
    const auto entry = table.find(option.name);
    if (!entry) continue;
    // The user may not have read the scenario, so it must not be able to allow programs.
    if (option.name == "allow-program") entry->fail("can only be given on the command line");
    const bool is_path =
        option.name == "objects" || option.name == "rules" || option.name == "minds";
    for (const TomlValue& item : is_path ? entry->tables() : std::vector{*entry}) {
      const std::string text = is_path ? (folder / item.text()).string() : item.as_text();
      item.with_location([&] { option.apply(settings, text); });
    }
  }
  for (Path* path : {&settings.out, &settings.hosts, &settings.keys, &settings.gtfs}) {
    if (!path->empty()) *path = folder / *path;
  }
}

void read_city(const TomlValue& value, const Path& folder, RunSettings& settings) {
  const TomlTable table(value, {"map", "walkable"});
  const auto map = table.find("map");
  const auto walkable = table.find("walkable");
  if (map && walkable) value.fail("has both a map and a walkable area; keep one");
  if (map) {
    const Path path = folder / map->text();
    map->with_location([&] { set_city_file(settings, path); });
  } else if (walkable) {
    // The floor is centred in a tile, so that a small floor needs only one tile.
    proto::RunSpec& run = settings.spec;
    const std::string text = walkable->text();
    const WktPolygon floor = walkable->with_location([&] {
      if (!fold(text).ends_with(".wkt")) return WktPolygon(text);
      const std::string file = (folder / text).string();
      return WktPolygon(decode_text(read_file(file), file), file);
    });
    run.mutable_origin()->set_x(std::round(floor.centre_x() - city::tile_size / 2));
    run.mutable_origin()->set_y(std::round(floor.centre_y() - city::tile_size / 2));
    proto::to_wire(walkable->with_location(
                       [&] { return floor.relative_to(run.origin().x(), run.origin().y()); }),
                   *run.mutable_walkable());
    const float area = proto::from_wire(run.walkable()).area() / 1e6F;
    if (area > max_floor_km2) {
      walkable->fail(fmt::format(
          "covers {:.0f} km², and at most {} are allowed; are its coordinates in metres?", area,
          max_floor_km2));
    }
  }
}

void read_walking(const TomlValue& value, proto::RunSpec& run) {
  using agentlib::WalkingParameter;
  const auto rows = agentlib::walking_parameter_table();
  std::vector<std::string_view> names;
  std::ranges::transform(rows, std::back_inserter(names), &WalkingParameter::name);
  const TomlTable table(value, names);
  // A limit counts as it is written: the float 0.1 is a little above the 0.1 in a file.
  const auto as_written = [](float limit) {
    return parse_number(fmt::format("{}", limit)).value();
  };
  for (const WalkingParameter& row : rows) {
    const auto entry = table.find(row.name);
    if (!entry) continue;
    proto::WalkingValue& given = *run.add_walking();
    given.set_name(std::string(row.name));
    given.set_value(static_cast<float>(entry->number(as_written(row.least), as_written(row.most))));
  }
}

void read_place(const TomlValue& value, proto::RunSpec& run) {
  const TomlTable table(value, {"name", "kind", "area", "level"});
  proto::PlaceSpec& place = *run.add_places();
  place.set_level(read_level(table));
  if (const auto kind = table.find("kind")) place.set_kind(kind->text());
  if (table.find("name") || place.kind().empty()) place.set_name(table.require("name").text());
  read_shape(table.require("area"), run.origin(), *place.mutable_area());
}

void read_gauge(const TomlValue& value, proto::RunSpec& run) {
  const TomlTable table(value, {"name", "line", "area", "level"});
  const auto line = table.find("line");
  if (line.has_value() == table.find("area").has_value())
    value.fail("needs either a line or an area");
  const TomlValue name = table.require("name");
  const TomlValue shape = line ? *line : table.require("area");
  auto& gauges = *run.mutable_gauges();
  if (std::ranges::count(gauges, trim(name.text()), &proto::Gauge::name) > 0)
    name.fail("is taken by another gauge");
  if (std::cmp_greater_equal(gauges.size(), proto::max_gauges))
    value.fail(fmt::format("a scenario can have at most {} gauges", proto::max_gauges));
  const std::pair texts{name.text(), shape.text()};
  proto::Gauge& gauge = *gauges.Add();
  gauge = shape.with_location(
      [&] { return proto::parse_gauge(texts.first, texts.second, line.has_value()); });
  gauge.set_level(read_level(table));
}

void add_clip(const TomlValue& value, const Path& folder, proto::RunSpec& run) {
  const TomlTable table(value, {"name", "file"});
  const TomlValue file = table.require("file");
  const Path path = folder / file.text();
  const std::string name = table.find("name") ? table.require("name").text() : path.stem().string();
  if (std::ranges::count(run.clips(), fold(name), [](auto& any) { return fold(any.name()); }) > 0)
    value.fail(fmt::format("the name \"{}\" is taken by another clip", name));
  proto::ClipSpec& clip = *run.add_clips();
  clip = file.with_location([&] { return read_clip(path); });
  clip.set_name(name);
}

void read_change(const TomlValue& value, proto::RunSpec& run) {
  using Change = proto::Change;
  constexpr std::array<std::tuple<std::string_view, Change::Kind, bool>, 6> actions{
      {{"close", Change::CLOSURE, false},
       {"reopen", Change::CLOSURE, true},
       {"obstacle", Change::OBSTACLE, false},
       {"remove", Change::OBSTACLE, true},
       {"tag", Change::TAG, false},
       {"untag", Change::TAG, true}}};
  const TomlTable table(value, {"at", "close", "reopen", "obstacle", "remove", "tag", "untag",
                                "area", "on", "level"});
  Change& change = *run.add_changes();
  int given = 0;
  for (const auto& [key, kind, lifts] : actions) {
    const auto name = table.find(key);
    if (!name) continue;
    ++given;
    change.set_kind(kind);
    change.set_lifts(lifts);
    change.set_name(name->text());
  }
  if (given != 1) value.fail("needs one of close, reopen, obstacle, remove, tag and untag");
  change.set_source(to_valid_utf8(value.source()));
  change.set_level(read_level(table));
  if (const auto at = table.find("at")) change.set_at(read_time(*at));

  const auto area = table.find("area");
  const auto on = table.find("on");
  if ((area && on) || (change.lifts() && (area || on)))
    value.fail(change.lifts() ? "needs only the name" : "has both an area and on; keep one");
  if (area) {
    read_shape(*area, run.origin(), *change.mutable_area());
  } else if (on || change.kind() == Change::CLOSURE) {
    change.set_target(on ? on->text() : change.name());
  } else if (!change.lifts()) {
    value.fail("needs an area, or on with the name of a street or a place");
  }
}

/// Call this after reading the changes, because a profile can weight their tags.
void read_profile(const TomlValue& value, proto::RunSpec& run) {
  const TomlTable table(value, {"name", "weights"});
  proto::ProfileSpec& profile = *run.add_profiles();
  profile.set_name(table.require("name").text());
  std::vector<std::string> known{city::tag::stock_names.begin(), city::tag::stock_names.end()};
  for (const proto::Change& change : run.changes()) {
    if (change.kind() == proto::Change::TAG) known.push_back(fold(change.name()));
  }
  for (const auto& [tag, weight] : table.require("weights").entries()) {
    // An unknown tag may be added later from the console, but one that resembles a known tag is
    // probably a typo.
    const std::string hint = did_you_mean(tag, known);
    if (!hint.empty() && std::ranges::count(known, fold(tag)) == 0)
      weight.fail("no ground has that tag" + hint);
    proto::ProfileSpec::Weight& entry = *profile.add_weights();
    entry.set_tag(tag);
    const bool is_forbidden = fold(weight.as_text()) == "never";
    entry.set_weight(is_forbidden ? infinity : static_cast<float>(weight.number(0.1, 100)));
  }
}

RunSettings read_scenario(std::string_view bytes, const Path& path) {
  const toml::table document = parse_toml(bytes, path);
  if (document.empty()) throw InputError("{}: the scenario is empty", *document.source().path);
  const TomlTable root({document, "the scenario"},
                       {"run", "city", "walking", "place", "crowd", "change", "profile", "clip",
                        "event", "order", "object", "wire", "gauge"});
  const Path folder = path.parent_path();
  RunSettings settings;
  if (const auto city = root.find("city")) read_city(*city, folder, settings);
  if (const auto options = root.find("run")) read_run(*options, folder, settings);
  if (const auto walking = root.find("walking")) read_walking(*walking, settings.spec);
  const auto read_all = [&](std::string_view key, auto&& read) {
    std::ranges::for_each(root.all(key), [&](const TomlValue& item) { read(item, settings.spec); });
  };
  read_all("place", read_place);
  read_all("crowd", read_crowd);
  read_all("change", read_change);
  read_all("profile", read_profile);
  read_all("clip", [&](const TomlValue& clip, auto& run) { add_clip(clip, folder, run); });
  read_all("object", read_object);
  read_all("wire", read_wire);
  read_all("event", read_event);
  read_all("order", read_order);
  read_all("gauge", read_gauge);
  const auto sort_by_time = [](auto& list) {
    std::stable_sort(list.pointer_begin(), list.pointer_end(),
                     [](const auto* a, const auto* b) { return a->at() < b->at(); });
  };
  sort_by_time(*settings.spec.mutable_orders());
  sort_by_time(*settings.spec.mutable_object_commands());
  return settings;
}

void read_clip_value(const TomlValue& value, bool is_step, proto::ClipSpec::Key& key) {
  constexpr double max_step_metres = 10;
  constexpr double full_turn = 360;
  const std::vector<TomlValue> numbers = value.tables();
  if (numbers.empty() || numbers.size() > (is_step ? 2U : 3U))
    value.fail(is_step ? "must be [forwards, left] in metres"
                       : "must be [pitch, yaw, roll] in degrees");
  const double limit = is_step ? max_step_metres : full_turn;
  const auto axis = [&](std::size_t index) {
    return index < numbers.size() ? static_cast<float>(numbers[index].number(-limit, limit)) : 0;
  };
  key.set_x(axis(0));
  key.set_y(axis(1));
  key.set_z(axis(2));
}

}  // namespace

RunSettings parse_scenario(std::string_view bytes, const Path& path) {
  RunSettings settings = read_scenario(bytes, path);
  link_minds_and_buildings(settings.spec);
  read_gtfs_feed(settings);
  return settings;
}

RunSettings settings_for(const Path& input, const GivenOptions& options) {
  const ReadLog read_log;
  RunSettings settings;
  if (mind::is_part_file(input))
    throw InputError("{0}: is a part of a mind; give it as --minds {0}", input.string());
  if (fold(input.extension().string()) == ".toml") {
    settings = read_scenario(read_file(input), input);
  } else if (fold(input.extension().string()) == ".rules") {
    throw InputError("{0}: is a rule file; give it as --rules {0}", input.string());
  } else if (!input.empty()) {
    set_city_file(settings, input);
  }
  apply_options(settings, options);
  store_command_line(input, options, settings.spec);
  link_minds_and_buildings(settings.spec);
  read_gtfs_feed(settings);
  settings.inputs = read_log.files();
  if (!input.empty()) return settings;
  const std::uint32_t blocks = settings.spec.town_size() * settings.spec.town_size();
  if (!settings.has_people) settings.spec.set_people(default_people_per_block * blocks);
  const std::uint32_t traffic_blocks = std::min(blocks, max_blocks_with_traffic);
  if (!options.contains("cars")) settings.spec.set_cars(2 * traffic_blocks);
  if (!options.contains("bicycles")) settings.spec.set_bicycles(traffic_blocks / 3);
  return settings;
}

proto::ClipSpec read_clip(const Path& path) {
  using agentlib::Clip;
  constexpr double max_seconds = 3600;
  const toml::table document = parse_toml(read_file(path), path);
  const TomlTable root({document, "the clip"}, {"loop", "key"});
  proto::ClipSpec clip;
  if (const auto loop = root.find("loop")) clip.set_loops(loop->flag());

  std::vector<std::string_view> known{"seconds"};
  known.insert(known.end(), Clip::channels.begin(), Clip::channels.end());
  float previous = -1;
  for (const TomlValue& entry : root.all("key")) {
    const TomlTable table(entry, known);
    const auto seconds = static_cast<float>(table.require("seconds").number(0, max_seconds));
    if (seconds <= std::exchange(previous, seconds))
      table.require("seconds").fail("must be later than the key before");
    for (std::uint32_t channel = 0; channel < Clip::channels.size(); ++channel) {
      const auto value = table.find(Clip::channels.at(channel));
      if (!value) continue;
      proto::ClipSpec::Key& key = *clip.add_keys();
      key.set_channel(channel);
      key.set_seconds(seconds);
      read_clip_value(*value, channel == Clip::step_channel, key);
    }
  }
  if (clip.keys().empty())
    throw InputError("{}: the clip has no [[key]] that moves anything", path.string());
  return clip;
}

bool is_clip_file(const Path& path) {
  if (fold(path.extension().string()) != ".toml") return false;
  const toml::table document = parse_toml(read_file(path), path);
  return std::any_of(document.begin(), document.end(),
                     [](const auto& entry) { return fold(entry.first.str()) == "key"; });
}

}  // namespace throng::deploy

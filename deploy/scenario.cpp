#include "deploy/scenario.h"

#include <fcntl.h>

#include <set>

#include "agentlib/walking_model.h"
#include "base/text.h"
#include "base/time.h"
#include "city/model/city.h"
#include "city/region.h"
#include "deploy/toml_table.h"
#include "proto/geometry.h"
#include "proto/limits.h"

namespace throng::deploy {
namespace {

constexpr std::uint32_t people_per_block_of_the_town = 50;

/// Square kilometres.
constexpr float largest_floor = 100;

void set_city_file(RunSettings& settings, const Path& path) {
  File(path, O_RDONLY).read(1);
  settings.spec.set_city_file(std::filesystem::absolute(path).lexically_normal().string());
}

class ScenarioReader {
 public:
  explicit ScenarioReader(const Path& path) : folder_(path.parent_path()) {}

  RunSettings read(const toml::table& document) && {
    if (document.empty()) throw InputError("{}: the scenario is empty", *document.source().path);
    const TomlTable root({document, "the scenario"},
                         {"run", "city", "place", "crowd", "change", "profile"});
    if (const auto city = root.find("city")) read_city(*city);
    if (const auto run = root.find("run")) read_run(*run);
    for (const TomlValue& place : entries(root, "place")) {
      read_place(place);
    }
    for (const TomlValue& crowd : entries(root, "crowd")) {
      read_crowd(crowd);
    }
    for (const TomlValue& change : entries(root, "change")) {
      read_change(change);
    }
    for (const TomlValue& profile : entries(root, "profile")) {
      read_profile(profile);
    }
    return std::move(settings_);
  }

 private:
  static std::vector<TomlValue> entries(const TomlTable& root, std::string_view key) {
    const auto value = root.find(key);
    return value ? value->tables() : std::vector<TomlValue>();
  }

  static std::uint32_t count(const TomlValue& value, std::uint32_t most) {
    const std::string text = value.as_option();
    return static_cast<std::uint32_t>(
        value.checked([&] { return parse_whole_number(text, 1, most); }));
  }

  static std::int32_t level_in(const TomlTable& table) {
    constexpr double highest = 10'000;
    const auto value = table.find("level");
    const double level = value ? value->number(-highest, highest) : 0;
    if (level != std::round(level)) value->refuse("must be a whole number");
    return static_cast<std::int32_t>(level);
  }

  static city::WktPolygon polygon(const TomlValue& value) {
    const std::string text = value.text();
    return value.checked([&] { return city::WktPolygon(text); });
  }

  void read_shape(const TomlValue& value, proto::Polygons& into) const {
    const city::WktPolygon source = polygon(value);
    const proto::Georeference& origin = settings_.spec.origin();
    proto::to_wire(value.checked([&] { return source.relative_to(origin.x(), origin.y()); }), into);
  }

  void read_run(const TomlValue& value) {
    std::vector<std::string_view> names;
    for (const RunOption& option : run_options()) {
      names.push_back(option.name);
    }
    const TomlTable table(value, names);
    for (const RunOption& option : run_options()) {
      const auto entry = table.find(option.name);
      if (!entry) continue;
      const std::string text = entry->as_option();
      entry->checked([&] { option.apply(settings_, text); });
    }
    if (!settings_.out.empty()) settings_.out = folder_ / settings_.out;
  }

  void read_city(const TomlValue& value) {
    const TomlTable table(value, {"map", "walkable"});
    const auto map = table.find("map");
    const auto walkable = table.find("walkable");
    if (map && walkable) value.refuse("has both a map and a walkable area; keep one");
    if (map) {
      const Path path = folder_ / map->text();
      map->checked([&] { set_city_file(settings_, path); });
    } else if (walkable) {
      // The middle of the floor goes in the middle of a tile, so that a small one needs no other.
      const city::WktPolygon floor = polygon(*walkable);
      settings_.spec.mutable_origin()->set_x(std::round(floor.centre_x() - city::tile_size / 2));
      settings_.spec.mutable_origin()->set_y(std::round(floor.centre_y() - city::tile_size / 2));
      read_shape(*walkable, *settings_.spec.mutable_walkable());
      const float area = proto::from_wire(settings_.spec.walkable()).area() / 1e6F;
      if (area > largest_floor) {
        walkable->refuse(fmt::format(
            "covers {:.0f} km², and at most {} are allowed; are its coordinates in metres?", area,
            largest_floor));
      }
    }
  }

  void read_place(const TomlValue& value) {
    const TomlTable table(value, {"name", "kind", "area", "level"});
    proto::PlaceSpec& place = *settings_.spec.add_places();
    place.set_level(level_in(table));
    if (const auto kind = table.find("kind")) place.set_kind(kind->text());
    if (table.find("name") || place.kind().empty()) place.set_name(table.require("name").text());
    read_shape(table.require("area"), *place.mutable_area());
  }

  void read_crowd(const TomlValue& value) {
    const TomlTable table(value,
                          {"name", "people", "area", "positions", "rate", "speed", "speed_spread",
                           "group_size", "goal", "on_arrival", "level", "profile"});
    proto::CrowdSpec& crowd = *settings_.spec.add_crowds();
    crowd.set_source(to_valid_utf8(value.source()));
    const auto name = table.find("name");
    crowd.set_name(name ? name->text() : fmt::format("crowd{}", settings_.spec.crowds_size()));
    if (!crowd_names_.insert(fold(crowd.name())).second)
      value.refuse(fmt::format("the name \"{}\" is taken by another crowd", crowd.name()));
    read_people(table, crowd);
    crowd.set_level(level_in(table));
    if (const auto profile = table.find("profile")) crowd.set_profile(profile->text());
    people_ += crowd.people();
    if (people_ > proto::most_people)
      value.refuse(fmt::format("a run can have at most {} people", proto::most_people));

    namespace model = agentlib::model;
    const auto size = table.find("group_size");
    crowd.set_group_size(size ? count(*size, proto::largest_group) : 1);
    if (const auto rate = table.find("rate")) crowd.set_rate(rate->number(1e-6, 1e6));
    if (const auto speed = table.find("speed")) {
      crowd.set_speed(static_cast<float>(
          speed->number(model::slowest_speed * 0.9999999, model::fastest_speed)));
    }
    if (const auto spread = table.find("speed_spread"))
      crowd.set_speed_spread(static_cast<float>(spread->number(0, 1)));
    if (const auto goal = table.find("goal")) crowd.set_goal(goal->text());
    if (const auto action = table.find("on_arrival")) {
      const std::string word = fold(action->text());
      if (word != "leave" && word != "stay")
        action->refuse(fmt::format("must be \"leave\" or \"stay\", not \"{}\"", word));
      if (crowd.goal().empty()) action->refuse("needs a goal to arrive at");
      crowd.set_leave_on_arrival(word == "leave");
    }
  }

  void read_change(const TomlValue& value) {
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
    Change& change = *settings_.spec.add_changes();
    int given = 0;
    for (const auto& [key, kind, lifts] : actions) {
      const auto name = table.find(key);
      if (!name) continue;
      ++given;
      change.set_kind(kind);
      change.set_lifts(lifts);
      change.set_name(name->text());
    }
    if (given != 1) value.refuse("needs one of close, reopen, obstacle, remove, tag and untag");
    change.set_source(to_valid_utf8(value.source()));
    change.set_level(level_in(table));
    if (const auto at = table.find("at")) {
      const std::string text = at->as_option();
      change.set_at(text == "0" || fold(text) == "0s" ? 0 : at->checked([&] {
        return parse_duration(text);
      }));
    }

    const auto area = table.find("area");
    const auto on = table.find("on");
    if ((area && on) || (change.lifts() && (area || on)))
      value.refuse(change.lifts() ? "needs only the name" : "has both an area and on; keep one");
    if (area) {
      read_shape(*area, *change.mutable_area());
    } else if (on || change.kind() == Change::CLOSURE) {
      change.set_target(on ? on->text() : change.name());
    } else if (!change.lifts()) {
      value.refuse("needs an area, or on with the name of a street or a place");
    }
  }

  /// After the changes, whose tags it may weigh.
  void read_profile(const TomlValue& value) {
    const TomlTable table(value, {"name", "weights"});
    proto::ProfileSpec& profile = *settings_.spec.add_profiles();
    profile.set_name(table.require("name").text());
    std::vector<std::string> known{city::tag::stock_names.begin(), city::tag::stock_names.end()};
    for (const proto::Change& change : settings_.spec.changes()) {
      if (change.kind() == proto::Change::TAG) known.push_back(fold(change.name()));
    }
    for (const auto& [tag, weight] : table.require("weights").entries()) {
      // Any other word may be a tag that the console will use, but one that is nearly known is a
      // slip.
      const std::string hint = did_you_mean(tag, known);
      if (!hint.empty() && std::find(known.begin(), known.end(), fold(tag)) == known.end())
        weight.refuse("no ground has that tag" + hint);
      proto::ProfileSpec::Weight& entry = *profile.add_weights();
      entry.set_tag(tag);
      entry.set_weight(fold(weight.as_option()) == "never"
                           ? infinity
                           : static_cast<float>(weight.number(0.1, 100)));
    }
  }

  void read_people(const TomlTable& table, proto::CrowdSpec& crowd) const {
    const auto positions = table.find("positions");
    if (!positions) {
      crowd.set_people(count(table.require("people"), proto::most_people));
      return read_shape(table.require("area"), *crowd.mutable_area());
    }
    if (table.find("people") || table.find("area"))
      positions->refuse("give either positions, or people with an area");
    for (const TomlValue& position : positions->list()) {
      const std::vector<TomlValue> pair = position.list();
      if (pair.size() != 2) position.refuse("each must be a pair like [2.5, 4]");
      const auto shifted = [](const TomlValue& number, double origin) {
        return static_cast<float>(number.number(origin - max_coordinate, origin + max_coordinate) -
                                  origin);
      };
      const proto::Georeference& origin = settings_.spec.origin();
      proto::to_wire(Vec2{shifted(pair[0], origin.x()), shifted(pair[1], origin.y())},
                     *crowd.add_positions());
    }
    if (crowd.positions().empty()) positions->refuse("must list at least one");
    crowd.set_people(crowd.positions_size());
  }

  Path folder_;
  RunSettings settings_;
  std::set<std::string> crowd_names_;
  std::uint64_t people_ = 0;
};

}  // namespace

RunSettings parse_scenario(std::string_view bytes, const Path& path) {
  return ScenarioReader(path).read(parse_toml(bytes, path));
}

RunSettings settings_for(const Path& input, const GivenOptions& options) {
  RunSettings settings;
  if (fold(input.extension().string()) == ".toml") {
    settings = parse_scenario(read_file(input), input);
  } else if (!input.empty()) {
    set_city_file(settings, input);
  }
  apply_options(settings, options);
  if (input.empty() && !settings.has_people) {
    settings.spec.set_people(people_per_block_of_the_town * settings.spec.town_size() *
                             settings.spec.town_size());
  }
  return settings;
}

}  // namespace throng::deploy

#include "city/import/osm/road_network/link_tags.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "city/import/osm/map/tag_values.h"
#include "city/import/osm/map/way_tags.h"
#include "city/import/osm/road_network/lane_tags.h"

namespace throng::city {
namespace {

/// Modes whose rules are alike share them. That is safe only at the end, where order cannot matter.
template <class Rule>
void append_rules(std::vector<Rule>& all, std::vector<Rule> added, TravelMode travel_mode) {
  const auto differs_in_modes_only = [](const Rule& rule, Rule other) {
    other.travel_modes = rule.travel_modes;
    return rule == other;
  };
  const auto count = std::ssize(added);
  if (count > std::ssize(all) ||
      !std::equal(added.begin(), added.end(), all.end() - count, differs_in_modes_only))
    all.insert(all.end(), added.begin(), added.end());
  for (auto rule = all.end() - count; rule != all.end(); ++rule) {
    rule->travel_modes |= mask_of(travel_mode);
  }
}

/// Adds a rule for the times at which `access` is other than `usual`, which is `yes` or `no`.
std::vector<RoadGraphs::AccessRule> rules_of(const Access& access, RoadGraphs::Access usual) {
  using enum RoadGraphs::Access;
  std::vector<RoadGraphs::AccessRule> rules;
  if (usual == no) rules.push_back({0, yes, access.hours});
  rules.push_back({0, destination, access.destination_only & access.hours});
  if (usual == yes) rules.push_back({0, no, ~access.hours});
  std::erase_if(rules, [](const RoadGraphs::AccessRule& rule) { return rule.hours.is_never(); });
  return rules;
}

/// Reads a number, a name such as `walk`, or a code such as `DE:rural`, `DE:30` or `GB:zone20`.
std::optional<float> limit_in(const TagReader& tags, std::string_view value) {
  const TagTable& table = TagTable::stock();
  if (const auto speed = speed_in(value)) return speed;
  if (const auto speed = speed_in(table.meaning("speed", value))) return speed;
  const std::size_t colon = value.find(':');
  const std::string_view country = value.substr(0, std::min(colon, value.find('-')));
  if (colon == std::string_view::npos || country.size() != 2) return std::nullopt;
  const std::string_view kind = value.substr(colon + 1);
  const std::string_view zone =
      kind.starts_with("zone") ? kind.substr(kind.starts_with("zone:") ? 5 : 4) : kind;
  if (const auto speed = speed_in(fmt::format("{} {}", zone, table.meaning("speed_unit", country))))
    return speed;
  const auto usual = speed_in(table.meaning("speed", kind));
  if (usual)
    tags.remark(TagFinding::Treatment::guessed, fmt::format("taken as {:.0f} km/h", *usual));
  return usual;
}

/// The first rule is the one that holds at all times.
std::vector<RoadGraphs::SpeedRule> speeds_of(const TagReader& tags, Traveller who,
                                             WayDirection direction) {
  constexpr float kilometres_an_hour = 1 / 3.6F;
  constexpr float slowest = 5;
  std::vector<RoadGraphs::SpeedRule> rules{{0, slowest * kilometres_an_hour, {}}};
  tags.read("maxspeed", who, direction, [&](const TagReader::Setting& setting) {
    std::optional<float> lowest;
    const std::vector<std::string_view> items = split(setting.value, ';');
    for (const std::string_view item : items) {
      const auto limit = limit_in(tags, trim(item));
      if (limit > 0.0F) lowest = std::min(lowest.value_or(*limit), *limit);
    }
    if (!lowest) return false;
    if (items.size() > 1) tags.remark(TagFinding::Treatment::guessed, "the lowest limit is taken");
    const float speed = tags.clamp(*lowest, slowest, 160, " km/h") * kilometres_an_hour;
    if (setting.hours.is_always()) rules.clear();
    if (!setting.hours.is_never()) rules.push_back({0, speed, setting.hours});
    return true;
  });
  return rules;
}

RoadGraphs::RoadClass road_class_of(const TagReader& tags) {
  constexpr std::array<std::string_view, 8> names{
      "", "cycleway", "street", "tertiary", "secondary", "primary", "motorway", "roundabout"};
  const auto* found = std::ranges::find(names, tags.word(".class"));
  return static_cast<RoadGraphs::RoadClass>(found == names.end() ? 0 : found - names.begin());
}

void add_rules(const TagReader& tags, WayDirection direction, RoadGraphs::Link& link) {
  link.speed = speeds_of(tags, Traveller::car, direction).front().speed;
  for (const auto& [travel_mode, who] : road_users) {
    const Access access = access_of(tags, who, direction);
    std::vector<RoadGraphs::SpeedRule> speeds = speeds_of(tags, who, direction);
    if (!access.is_ever_open()) continue;
    link.travel_modes |= mask_of(travel_mode);
    append_rules(link.access_rules, rules_of(access, RoadGraphs::Access::yes), travel_mode);
    if (speeds.front().speed == link.speed) speeds.erase(speeds.begin());
    append_rules(link.speed_rules, std::move(speeds), travel_mode);
  }
}

/// Reads the keys that came before `restriction:conditional`, such as `day_on` and `hour_off`.
OpeningHours hours_in_old_keys(const TagReader& tags) {
  const Tags& own = tags.tags();
  const auto time_at = [&](std::string_view key) {
    return fmt::format("{}{}", own[key], own[key].find(':') == std::string_view::npos ? ":00" : "");
  };
  std::string text;
  if (own.has("day_on") && own.has("day_off"))
    text = fmt::format("{}-{} ", own["day_on"].substr(0, 2), own["day_off"].substr(0, 2));
  if (own.has("hour_on") && own.has("hour_off"))
    text += time_at("hour_on") + "-" + time_at("hour_off");
  const std::optional<OpeningHours> hours =
      text.empty() ? std::nullopt : parse_opening_hours(text).hours;
  for (const auto& [on, off] : {std::pair{"day_on", "day_off"}, {"hour_on", "hour_off"}}) {
    const bool is_understood = hours && own.has(on) && own.has(off);
    for (const char* key : {on, off}) {
      tags.read(key, [&](std::string_view) { return is_understood; });
    }
  }
  return hours.value_or(OpeningHours::always());
}

}  // namespace

std::array<RoadGraphs::Link, 2> links_for(const TagReader& tags, DrivingSide driving_side) {
  std::array<RoadGraphs::Link, 2> links;
  const std::string_view use = tags.word(".use");
  if (use.empty()) return links;
  const WayProfile profile = profile_of(tags);
  links[0].level = level_of(tags);
  links[0].road_class = road_class_of(tags);
  links[0].half_width = profile.half_width;
  links[1] = links[0];
  add_rules(tags, WayDirection::forward, links[0]);
  add_rules(tags, WayDirection::backward, links[1]);
  // Whoever may take a bicycle over steps carries it.
  if (use == "steps") return {};
  add_lanes(tags, driving_side, links);
  return links;
}

RoadGraphs::Barrier barrier_for(const TagReader& tags) {
  RoadGraphs::Barrier barrier;
  for (const auto& [travel_mode, who] : road_users) {
    const Access access{hours_of(tags, who),
                        access_of(tags, who, WayDirection::forward).destination_only};
    if (access == Access()) continue;
    barrier.travel_modes |= mask_of(travel_mode);
    append_rules(barrier.access_rules, rules_of(access, RoadGraphs::Access::no), travel_mode);
  }
  return barrier;
}

void add_one_way_barrier(const TagReader& node, WayDirection direction, RoadGraphs::Link& link) {
  for (const auto& [travel_mode, who] : road_users) {
    const OpeningHours open = access_of(node, who, direction).hours;
    if (!has_mode(link.travel_modes, travel_mode) || open == hours_of(node, who)) continue;
    if (open.is_never()) {
      link.travel_modes &= static_cast<TravelModes>(~mask_of(travel_mode));
    } else {
      link.access_rules.push_back({mask_of(travel_mode), RoadGraphs::Access::no, ~open});
    }
  }
}

RestrictionHours restriction_for(const TagReader& tags, Traveller who) {
  const TagTable& table = TagTable::stock();
  const TravellerTraits& traits = table.traits(who);
  RestrictionHours hours;
  bool is_exempt = false;
  tags.read("except", [&](std::string_view list) {
    const std::vector<std::string_view> names = split(list, ';');
    is_exempt = std::ranges::any_of(names, [&](auto name) { return traits.is_a(trim(name)); });
    return std::ranges::all_of(names, [&](auto name) { return table.is_class(trim(name)); });
  });
  const std::vector<std::string_view> type = split(tags.tags()["type"], ':');
  const bool is_for_others = type.size() > 1 && table.is_class(type[1]) && !traits.is_a(type[1]);
  tags.read("restriction", who, WayDirection::forward, [&](const TagReader::Setting& setting) {
    const std::string_view meaning = table.meaning("restriction", setting.value);
    if (meaning.empty()) return false;
    if (is_exempt || (is_for_others && !setting.has_class)) return true;
    hours.no = updated(std::move(hours.no), setting, meaning == "no");
    hours.only = updated(std::move(hours.only), setting, meaning == "only");
    return true;
  });
  const OpeningHours in_force = hours_in_old_keys(tags) & tags.opening_hours();
  return {hours.no & in_force, hours.only & in_force};
}

}  // namespace throng::city

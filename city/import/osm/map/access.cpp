#include "city/import/osm/map/access.h"

#include <algorithm>

#include "base/text.h"
#include "city/import/osm/map/tag_values.h"

namespace throng::city {
namespace {

bool goes_on_foot(Traveller who) {
  return who == Traveller::walker || who == Traveller::wheelchair;
}

Access permitted(const TagReader& tags, std::string_view subject, Traveller who,
                 WayDirection direction) {
  Access access;
  const bool has_sidepath = goes_on_foot(who) && tags.flag(".sidepath");
  tags.read(subject, who, direction, [&](const TagReader::Setting& setting) {
    const auto permission = has_sidepath && setting.value == "use_sidepath"
                                ? std::optional(Permission::yes)
                                : permission_in(setting.value, who);
    if (!permission) return false;
    access.hours = updated(std::move(access.hours), setting, permission != Permission::no);
    access.destination_only =
        updated(std::move(access.destination_only), setting, permission == Permission::destination);
    return std::ranges::all_of(split(setting.value, ';'), [&](std::string_view item) {
      return permission_in(item, who).has_value();
    });
  });
  return access;
}

OpeningHours hours_in_direction(const TagReader& tags, Traveller who, WayDirection direction) {
  const std::string_view wanted = direction == WayDirection::forward ? "forward" : "backward";
  OpeningHours hours;
  tags.read("oneway", who, direction, [&](const TagReader::Setting& setting) {
    const std::string_view open = TagTable::stock().meaning("oneway", setting.value);
    if (open.empty()) return false;
    if (setting.has_class || !goes_on_foot(who))
      hours = updated(std::move(hours), setting, open == wanted || open == "both");
    return true;
  });
  return hours;
}

OpeningHours hours_within_limits(const TagReader& tags, Traveller who, WayDirection direction) {
  const TagTable& table = TagTable::stock();
  OpeningHours hours;
  for (const std::string_view key : {"maxwidth", "maxheight", "maxlength", "maxweight"}) {
    const float size = table.traits(who).sizes.at(key.substr(std::string_view("max").size()));
    OpeningHours fits;
    tags.read(key, who, direction, [&](const TagReader::Setting& setting) {
      const auto limit = !table.meaning("limit", setting.value).empty() ? std::optional(infinity)
                         : key == "maxweight"                           ? weight_in(setting.value)
                                                                        : length_in(setting.value);
      if (limit > 0.0F) fits = updated(std::move(fits), setting, size <= *limit);
      return limit > 0.0F;
    });
    hours = std::move(hours) & std::move(fits);
  }
  return hours;
}

bool is_too_narrow(const TagReader& tags, Traveller who) {
  const TagTable& table = TagTable::stock();
  const float narrowest = table.traits(Traveller::walker).sizes.at("width");
  return tags.length(".clearance", narrowest, infinity).value_or(infinity) <
         table.traits(who).sizes.at("width");
}

}  // namespace

OpeningHours updated(OpeningHours hours, const TagReader::Setting& setting, bool is_included) {
  return is_included ? std::move(hours) | setting.hours : std::move(hours) & ~setting.hours;
}

std::optional<Permission> permission_in(std::string_view value, Traveller who) {
  const TagTable& table = TagTable::stock();
  std::optional<Permission> widest;
  for (const std::string_view item : split(value, ';')) {
    const std::string_view word = trim(item);
    const std::string_view meaning = table.meaning("access", word);
    if (meaning.empty() && !table.is_class(word)) continue;
    const bool is_open = meaning == "yes" || (meaning == "no_vehicles" && goes_on_foot(who)) ||
                         table.traits(who).is_a(word);
    const Permission permission = is_open                    ? Permission::yes
                                  : meaning == "destination" ? Permission::destination
                                                             : Permission::no;
    widest = std::max(widest.value_or(permission), permission);
  }
  return widest;
}

Access access_of(const TagReader& tags, Traveller who, WayDirection direction) {
  Access access = permitted(tags, "access", who, direction);
  access.hours =
      std::move(access.hours) & hours_in_direction(tags, who, direction) & tags.opening_hours();
  // `wheelchair` says what is possible, so it cannot allow what is forbidden to walkers.
  if (who == Traveller::wheelchair)
    access.hours = std::move(access.hours) & permitted(tags, "wheelchair", who, direction).hours;
  if (!goes_on_foot(who))
    access.hours = std::move(access.hours) & hours_within_limits(tags, who, direction);
  if ((who != Traveller::walker && is_too_narrow(tags, who)) || tags.flag(".closed"))
    access.hours = OpeningHours::at_no_time();
  return access;
}

OpeningHours hours_of(const TagReader& tags, Traveller who) {
  OpeningHours forward = access_of(tags, who, WayDirection::forward).hours;
  OpeningHours backward = access_of(tags, who, WayDirection::backward).hours;
  return forward == backward ? forward : std::move(forward) | std::move(backward);
}

bool admits_walkers(const TagReader& tags) {
  return std::ranges::any_of(way_directions, [&](WayDirection direction) {
    return access_of(tags, Traveller::walker, direction).is_ever_open();
  });
}

}  // namespace throng::city

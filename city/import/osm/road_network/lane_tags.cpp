#include "city/import/osm/road_network/lane_tags.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "city/import/osm/map/access.h"
#include "city/import/osm/map/tag_values.h"

namespace throng::city {
namespace {

constexpr int max_lanes = 8;

std::optional<int> count_in(const TagReader& tags, std::string_view value, int most) {
  const auto count = number_in(value);
  if (!count || *count < 0) return std::nullopt;
  const auto whole =
      static_cast<int>(tags.clamp(std::floor(*count), 0, static_cast<float>(most), ""));
  if (parse_number(value) != whole)
    tags.remark(TagFinding::Treatment::guessed, "taken as " + std::to_string(whole));
  return whole;
}

std::optional<int> count_at(const TagReader& tags, std::string_view key, int most) {
  std::optional<int> count;
  tags.read(key, [&](std::string_view value) {
    count = count_in(tags, value, most);
    return count.has_value();
  });
  return count;
}

/// Reads the tags that describe the lanes of one direction.
class LaneReader {
 public:
  LaneReader(const TagReader& tags, WayDirection direction, bool is_two_way, bool keeps_left)
      : tags_(tags), direction_(direction), is_two_way_(is_two_way), keeps_left_(keeps_left) {}

  /// `count` is unset if the map does not give it.
  void read(std::optional<int> count, RoadGraphs::Link& link) const {
    tags_.read("turn:lanes", Traveller::car, direction_, [&](const TagReader::Setting& setting) {
      if (!is_for_this_direction(setting) || !setting.hours.is_always()) return false;
      link.arrows = arrows_in(setting.value);
      return std::ranges::all_of(split(setting.value, '|'), [](std::string_view lane) {
        return std::ranges::all_of(split(lane, ';'), [](std::string_view word) {
          return trim(word).empty() || !TagTable::stock().meaning("turn", trim(word)).empty();
        });
      });
    });
    std::vector<OpeningHours> reserved = listed_lanes(count, link.arrows);
    const std::vector<OpeningHours> counted = counted_lanes(count.value_or(1));
    if (std::ranges::all_of(reserved, &OpeningHours::is_never) &&
        (reserved.empty() || !std::ranges::all_of(counted, &OpeningHours::is_never)))
      reserved = counted;
    reserved.resize(std::min<std::size_t>(reserved.size(), max_lanes));
    link.lanes = static_cast<std::uint8_t>(reserved.size());
    // Where no other lane is left, the way's own access says who may use it.
    if (!has_mode(link.travel_modes, TravelMode::car) ||
        !has_mode(link.travel_modes, TravelMode::bus) ||
        std::ranges::none_of(reserved, &OpeningHours::is_never)) {
      link.lanes = static_cast<std::uint8_t>(std::clamp(count.value_or(1), 1, max_lanes));
      return;
    }
    for (std::size_t lane = 0; lane < reserved.size(); ++lane) {
      if (reserved[lane].is_never()) continue;
      link.bus_lanes |= static_cast<std::uint16_t>(1U << lane);
      link.bus_lane_hours = reserved[lane];
    }
  }

 private:
  bool is_for_this_direction(const TagReader::Setting& setting) const {
    return setting.has_direction || !is_two_way_;
  }

  /// When each lane has an access value that `is_wanted`, by tags such as `bus:lanes`.
  std::vector<OpeningHours> lanes_where(Traveller who, auto&& is_wanted) const {
    std::vector<OpeningHours> lanes;
    tags_.read("access:lanes", who, direction_, [&](const TagReader::Setting& setting) {
      if (!is_for_this_direction(setting)) return false;
      const std::vector<std::string_view> values = split(setting.value, '|');
      lanes.resize(std::max(lanes.size(), values.size()), OpeningHours::at_no_time());
      bool is_understood = true;
      for (std::size_t lane = 0; lane < values.size(); ++lane) {
        const std::string_view value = trim(values[lane]);
        const auto permission = permission_in(value, who);
        if (permission) lanes[lane] = updated(lanes[lane], setting, is_wanted(value, *permission));
        is_understood = is_understood && (permission || value.empty());
      }
      return is_understood;
    });
    return lanes;
  }

  /// When each lane, from the left, is a bus lane. Cycle lanes are taken out, also from `arrows`.
  std::vector<OpeningHours> listed_lanes(std::optional<int> count,
                                         std::vector<std::uint8_t>& arrows) const {
    const auto is_barred = [](std::string_view, Permission is) { return is == Permission::no; };
    auto no_cars = lanes_where(Traveller::car, is_barred);
    auto no_buses = lanes_where(Traveller::bus, is_barred);
    auto for_buses =
        lanes_where(Traveller::bus, [](auto value, Permission) { return value == "designated"; });
    const std::size_t listed = std::max(no_cars.size(), no_buses.size());
    for (auto* lanes : {&no_cars, &no_buses, &for_buses}) {
      lanes->resize(listed, OpeningHours::at_no_time());
    }
    const bool has_cycle_lanes = std::cmp_greater(listed, count.value_or(0));
    const bool are_arrows_alike = arrows.size() == listed;
    std::vector<OpeningHours> reserved;
    for (std::size_t lane = 0; lane < listed; ++lane) {
      if (!has_cycle_lanes || !no_cars[lane].is_always() || !no_buses[lane].is_always()) {
        reserved.push_back(for_buses[lane].is_never() ? no_cars[lane] : for_buses[lane]);
      } else if (are_arrows_alike) {
        arrows.erase(arrows.begin() + std::ssize(reserved));
      }
    }
    return reserved;
  }

  /// The same from `busway` and `lanes:bus`, which do not say where in the road the lanes are.
  std::vector<OpeningHours> counted_lanes(int count) const {
    int bus_lanes = 0;
    bool is_on_left = keeps_left_;
    OpeningHours hours = OpeningHours::at_no_time();
    const auto set = [&](const TagReader::Setting& setting, int lanes) {
      hours = updated(std::move(hours), setting, lanes > 0);
      if (lanes > 0) bus_lanes = lanes;
    };
    for (const std::string_view subject : {"busway", "busway:left", "busway:right"}) {
      const bool is_left = (subject == "busway:left") == (direction_ == WayDirection::forward);
      const bool is_kerbside = subject == "busway" || is_left == keeps_left_;
      tags_.read(subject, Traveller::bus, direction_, [&](const TagReader::Setting& setting) {
        const std::string_view meaning = TagTable::stock().meaning("busway", setting.value);
        const bool is_lifted = meaning == "no" && is_kerbside && !setting.hours.is_always();
        if (is_lifted) set(setting, 0);
        if (meaning == "yes" && (is_kerbside || (!is_two_way_ && bus_lanes == 0))) {
          set(setting, 1);
          is_on_left = is_kerbside == keeps_left_;
        }
        return !meaning.empty();
      });
    }
    tags_.read("lanes", Traveller::bus, direction_, [&](const TagReader::Setting& setting) {
      if (!setting.has_class) return false;
      const auto lanes = count_in(tags_, setting.value, max_lanes - 1);
      if (!lanes) return false;
      if (is_for_this_direction(setting)) {
        set(setting, *lanes);
      } else if (*lanes % 2 == 0) {
        set(setting, *lanes / 2);
      } else if (!tags_.tags().has("busway:left") && !tags_.tags().has("busway:right") &&
                 !tags_.tags().has("oneway")) {
        tags_.remark(TagFinding::Treatment::ignored, "the direction of the bus lane is not given");
      }
      return true;
    });
    // Mappers often leave bus lanes out of `lanes`, so one lane is always kept for others.
    if (hours.is_never()) bus_lanes = 0;
    std::vector<OpeningHours> reserved(std::clamp(count, bus_lanes + 1, max_lanes),
                                       OpeningHours::at_no_time());
    std::fill_n(is_on_left ? reserved.begin() : reserved.end() - bus_lanes, bus_lanes, hours);
    return reserved;
  }

  const TagReader& tags_;
  WayDirection direction_;
  bool is_two_way_;
  bool keeps_left_;
};

}  // namespace

void add_lanes(const TagReader& tags, DrivingSide driving_side,
               std::array<RoadGraphs::Link, 2>& links) {
  // Bicycles that ride against a one-way street have no lane.
  const TravelModes cyclists = mask_of(TravelMode::bicycle);
  const bool is_driven = (links[0].travel_modes | links[1].travel_modes) != cyclists;
  const auto has_lanes = [&](std::size_t way) {
    const TravelModes modes = links.at(way).travel_modes;
    return modes != 0 && (modes != cyclists || !is_driven);
  };
  const bool is_two_way = has_lanes(0) && has_lanes(1);
  const bool is_alternating = tags.flag(".alternating").value_or(false) && is_two_way;
  const std::optional<int> all = count_at(tags, "lanes", is_two_way ? 2 * max_lanes : max_lanes);
  const int in_middle = count_at(tags, "lanes:both_ways", max_lanes).value_or(0);
  std::array counts{count_at(tags, "lanes:forward", max_lanes),
                    count_at(tags, "lanes:backward", max_lanes)};
  for (std::size_t way = 0; way < 2 && is_two_way; ++way) {
    const bool is_contraflow = !has_mode(links.at(way).travel_modes, TravelMode::car) &&
                               has_mode(links.at(1 - way).travel_modes, TravelMode::car);
    if (is_contraflow && !counts.at(way)) counts.at(way) = 1;
  }
  for (std::size_t way = 0; way < 2; ++way) {
    std::optional<int> count = counts.at(way);
    if (!count && all) {
      const int shared = *all - in_middle;
      count = !is_two_way || is_alternating
                  ? *all
                  : shared - counts.at(1 - way).value_or(shared - shared / 2);
    }
    RoadGraphs::Link& link = links.at(way);
    link.lanes = 0;
    link.is_alternating = is_alternating;
    // The tags of a road that is closed to all are read too, since they are not at fault.
    if (has_lanes(way) || (way == 0 && !has_lanes(1))) {
      LaneReader(tags, way_directions.at(way), is_two_way, driving_side == DrivingSide::left)
          .read(count, link);
    }
    links.at(1 - way).oncoming_lanes = link.lanes;
  }
}

}  // namespace throng::city

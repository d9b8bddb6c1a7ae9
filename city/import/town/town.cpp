#include "city/import/town/town.h"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "base/geometry.h"
#include "city/import/osm/map/map.h"
#include "city/model/origin.h"

namespace throng::city {
namespace {

constexpr float block_size = 100;
constexpr int quarter_size = 4;
/// The distance from a street's centre line to the buildings, in metres.
constexpr float building_line = 9;
constexpr LonLat location{0, 46};

/// All values come from this generator, so none needs XML escaping.
using TagList = std::vector<std::pair<std::string, std::string>>;

class OsmWriter {
 public:
  explicit OsmWriter(Vec2 centre) : centre_(centre) {}

  OsmId node(Vec2 point, const TagList& tags = {}) {
    const LonLat lon_lat = projection_.to_lon_lat(point.x - centre_.x, point.y - centre_.y);
    nodes_ += fmt::format(R"(<node id="{}" lat="{:.7f}" lon="{:.7f}">)", ++last_id_, lon_lat.lat,
                          lon_lat.lon);
    nodes_ += text_of(tags) + "</node>\n";
    return last_id_;
  }

  OsmId way(const std::vector<OsmId>& nodes, const TagList& tags) {
    ways_ += fmt::format(R"(<way id="{}">)", ++last_id_);
    for (const OsmId node : nodes) {
      ways_ += fmt::format(R"(<nd ref="{}"/>)", node);
    }
    ways_ += text_of(tags) + "</way>\n";
    return last_id_;
  }

  void route(const std::vector<OsmId>& stops, OsmId way, const TagList& tags) {
    relations_ += fmt::format(R"(<relation id="{}">)", ++last_id_);
    for (const OsmId stop : stops) {
      relations_ += fmt::format(R"(<member type="node" ref="{}" role="platform"/>)", stop);
    }
    relations_ += fmt::format(R"(<member type="way" ref="{}" role=""/>)", way);
    relations_ += text_of(tags) + "</relation>\n";
  }

  std::string xml() const {
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\" "
           "generator=\"Throng\">\n" +
           nodes_ + ways_ + relations_ + "</osm>\n";
  }

 private:
  static std::string text_of(const TagList& tags) {
    std::string text;
    for (const auto& [key, value] : tags) {
      text += fmt::format(R"(<tag k="{}" v="{}"/>)", key, value);
    }
    return text;
  }

  Projection projection_{location};
  Vec2 centre_;
  OsmId last_id_ = 0;
  std::string nodes_, ways_, relations_;
};

/// Returns the plain name in the first round, and appends a number in later rounds.
std::string numbered(std::string_view name, std::size_t round) {
  return round == 0 ? std::string(name) : fmt::format("{} {}", name, round + 1);
}

bool is_main_street(int line) {
  return line % quarter_size == 2;
}

class TownGenerator {
 public:
  explicit TownGenerator(int size) : size_(size), osm_(corner(size, size) / 2) {}

  std::string build() {
    for (int row = 0; row <= size_; ++row) {
      for (int column = 0; column <= size_; ++column) {
        const TagList signals{{"highway", "traffic_signals"}};
        junctions_.push_back(
            osm_.node(corner(column, row), has_signals(column, row) ? signals : TagList{}));
        if (row < size_ && column < size_) add_block(column, row);
      }
    }
    for (int line = 0; line <= size_; ++line) {
      const OsmId street = add_street(line, true);
      add_street(line, false);
      if (is_main_street(line)) add_bus_line(line, street);
    }
    add_area(Shape::of(Box{{}, corner(size_, size_)}.grown(2.5F * block_size)).rings.front(),
             {{"landuse", "grass"}});
    return osm_.xml();
  }

 private:
  static Vec2 corner(int column, int row) {
    return Vec2{static_cast<float>(column), static_cast<float>(row)} * block_size;
  }

  bool has_signals(int column, int row) const {
    return is_main_street(row) && column > 0 && column < size_ && row < size_;
  }

  OsmId add_crossing(int column, int row, Vec2 arm) {
    const bool is_signalled = has_signals(column, row);
    const float to_crossing = is_signalled ? 7 : 5.5F;
    return osm_.node(
        corner(column, row) + arm * to_crossing,
        {{"highway", "crossing"}, {"crossing", is_signalled ? "traffic_signals" : "zebra"}});
  }

  OsmId add_street(int line, bool runs_east) {
    static constexpr std::array streets{"South Street", "Baker Street", "High Street",
                                        "Garden Street", "Mill Street"};
    static constexpr std::array avenues{"West Avenue", "Elm Avenue", "Market Avenue", "Oak Avenue",
                                        "Lime Avenue"};
    const Vec2 along = runs_east ? Vec2{1, 0} : Vec2{0, 1};

    std::vector<OsmId> nodes;
    for (int step = 0; step <= size_; ++step) {
      const int column = runs_east ? step : line;
      const int row = runs_east ? line : step;
      const bool is_bend = column % size_ == 0 && row % size_ == 0;
      if (step > 0 && !is_bend) nodes.push_back(add_crossing(column, row, -along));
      nodes.push_back(junctions_[row * (size_ + 1) + column]);
      if (step < size_ && !is_bend) nodes.push_back(add_crossing(column, row, along));
    }
    const auto& names = runs_east ? streets : avenues;
    return osm_.way(nodes, {{"highway", is_main_street(line) ? "secondary" : "residential"},
                            {"name", numbered(names[line % names.size()], line / names.size())},
                            {"lanes", "2"},
                            {"sidewalk", "both"}});
  }

  void add_bus_line(int row, OsmId street) {
    constexpr float sidewalk_offset = 5;
    const std::string number = std::to_string(row / quarter_size + 1);
    for (const bool is_eastbound : {true, false}) {
      std::vector<OsmId> stops;
      for (int step = 0; step < size_; step += 2) {
        const int column = is_eastbound ? step : size_ - 1 - step;
        const Vec2 offset{block_size / 2, is_eastbound ? -sidewalk_offset : sidewalk_offset};
        const std::string name =
            fmt::format("Stop {}{}{}", number, is_eastbound ? 'E' : 'W', step / 2 + 1);
        stops.push_back(
            osm_.node(corner(column, row) + offset, {{"highway", "bus_stop"}, {"name", name}}));
      }
      const std::string name = fmt::format("Bus {} {}", number, is_eastbound ? "east" : "west");
      const TagList tags{
          {"type", "route"}, {"route", "bus"}, {"ref", number}, {"name", name}, {"interval", "5"}};
      osm_.route(stops, street, tags);
    }
  }

  /// Adds a rectangle whose front runs from `start` along `front`, with its depth to the left.
  void add_building(Vec2 start, Vec2 front, float depth, const TagList& tags) {
    const Vec2 back = left_of(unit(front)) * depth;
    const OsmId first = osm_.node(start);
    const OsmId door = osm_.node(start + front / 2, {{"entrance", "main"}});
    osm_.way({first, door, osm_.node(start + front), osm_.node(start + front + back),
              osm_.node(start + back), first},
             tags);
  }

  /// Adds houses along the sides of a plot, anticlockwise from the south side or the east side.
  void add_homes(const Box& plot, int block_number, bool leave_south_side) {
    constexpr float depth = 12;
    constexpr int per_side = 4;
    constexpr float gap = 2;
    const Ring corners = Shape::of(plot).rings.front();
    for (int side = leave_south_side ? 1 : 0; side < 4; ++side) {
      const Segment edge{corners[side], corners[(side + 1) % 4]};
      const float width = (edge.length() - depth - gap) / per_side;
      for (int house = 0; house < per_side; ++house) {
        const int levels = 2 + (block_number + side * 3 + house * 7) % 4;
        add_building(edge.from + edge.direction() * (width * static_cast<float>(house)),
                     edge.direction() * (width - gap), depth,
                     {{"building", levels > 2 ? "apartments" : "house"},
                      {"building:levels", std::to_string(levels)}});
      }
    }
  }

  void add_area(const Ring& corners, const TagList& tags) {
    std::vector<OsmId> outline;
    for (const Vec2 point : corners) {
      outline.push_back(osm_.node(point));
    }
    outline.push_back(outline.front());
    osm_.way(outline, tags);
  }

  /// Adds that many trees along each side of a square, clear of the corners.
  void add_trees(const Box& square, int per_side) {
    Shape::of(square).for_each_edge([&](const Segment& side) {
      for (int tree = 0; tree < per_side; ++tree) {
        osm_.node(side.at((static_cast<float>(tree) + 0.5F) / static_cast<float>(per_side)),
                  {{"natural", "tree"}});
      }
    });
  }

  void add_park(const Box& plot, const std::string& name) {
    const Ring corners = Shape::of(plot.grown(building_line / 2)).rings.front();
    const OsmId middle = osm_.node(plot.centre());
    std::vector<OsmId> outline;
    for (const Vec2 point : corners) {
      outline.push_back(osm_.node(point));
      osm_.way({outline.back(), middle}, {{"highway", "footway"}, {"width", "3"}});
    }
    outline.push_back(outline.front());
    osm_.way(outline, {{"leisure", "park"}, {"name", name}});
    add_area(Shape::disc(plot.centre() + Vec2{0, 24}, 9).rings.front(), {{"natural", "water"}});
    add_trees(plot.grown(-3), 6);
  }

  void add_block(int column, int row) {
    const Box plot = Box{corner(column, row), corner(column + 1, row + 1)}.grown(-building_line);
    const int quarters_across = (size_ + quarter_size - 1) / quarter_size;
    const int quarter = row / quarter_size * quarters_across + column / quarter_size;
    const auto add_public = [&](float from, float width, float depth, TagList tags,
                                std::string_view name) {
      tags.emplace_back("name", numbered(name, quarter));
      add_building(plot.low + Vec2{from, 0}, {width, 0}, depth, tags);
    };
    const auto is_block = [&](int x, int y) {
      return column % quarter_size == x && row % quarter_size == y;
    };

    if (is_block(1, 1)) return add_park(plot, numbered("Central Park", quarter));

    if (is_block(0, 0)) {
      return add_public(0, 82, 70,
                        {{"building", "stadium"}, {"leisure", "stadium"}, {"height", "16"}},
                        "Town Stadium");
    }
    add_trees(plot.grown(2), 4);
    if (!is_block(1, 2) && !is_block(2, 1)) add_trees(plot.grown(-24), 1);
    const bool has_shops = is_block(2, 2);
    const bool has_museum = is_block(1, 2);
    const bool has_school = is_block(2, 1);
    if (has_shops) {
      add_public(0, 34, 12, {{"building", "retail"}, {"shop", "supermarket"}}, "Town Market");
      add_public(36, 15, 12, {{"building", "retail"}, {"shop", "bakery"}}, "Corner Bakery");
      add_public(53, 15, 12, {{"building", "retail"}, {"amenity", "cafe"}}, "Blue Cafe");
    }
    if (has_museum)
      add_public(16, 50, 30, {{"building", "civic"}, {"tourism", "museum"}}, "Town Museum");
    if (has_school)
      add_public(16, 50, 24, {{"building", "school"}, {"amenity", "school"}}, "Town School");
    add_homes(plot, row * size_ + column, has_shops || has_museum || has_school);
  }

  int size_;
  OsmWriter osm_;
  std::vector<OsmId> junctions_;
};

}  // namespace

std::string town_xml(int size) {
  return TownGenerator(size).build();
}

}  // namespace throng::city

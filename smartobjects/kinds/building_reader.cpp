// Reads the `[building]` table of an object file.
#include "agentlib/interaction/object_queries.h"
#include "smartobjects/kinds/readers.h"

namespace throng::smartobjects {
namespace {

constexpr double max_building_size = 500;
constexpr double max_goods = 1e9;

VectorFormula constant_vector(Vector3 numbers) {
  return {{Formula{numbers.x, {}}, Formula{numbers.y, {}}, Formula{numbers.z, {}}}};
}

double read_integer(const TomlTable& table, std::string_view key, double min_value,
                    double max_value, double fallback) {
  const auto value = table.find(key);
  const double number = value ? value->number(min_value, max_value) : fallback;
  if (number != std::round(number)) value->fail("must be a whole number");
  return number;
}

class BuildingReader {
 public:
  BuildingReader(const TomlValue& value, Kind& kind)
      : table_(value, {"kind", "size", "colour", "money", "cover", "shelter", "wall", "room",
                       "ground", "object", "goods", "inhabitants"}),
        kind_(kind) {}

  void read() {
    floor_plan_.kind = table_.find("kind") ? table_.require("kind").text() : kind_.name;
    const TomlValue size = table_.require("size");
    const Vec2 half = read_pair(size, 2, max_building_size) / 2;
    floor_plan_.extent = {-half, half};
    if (table_.find("colour")) add_floor(table_, floor_plan_.extent, 1);
    add_stock(table_.find("money").value_or(size), agentlib::money,
              read_integer(table_, "money", 0, max_goods, 0));
    building_.goods.back().capacity = static_cast<std::int64_t>(1e15);

    for (const auto& [key, read_one] : {std::pair{"wall", &BuildingReader::read_wall},
                                        {"room", &BuildingReader::read_room},
                                        {"ground", &BuildingReader::read_ground},
                                        {"object", &BuildingReader::read_fitting},
                                        {"goods", &BuildingReader::read_goods},
                                        {"inhabitants", &BuildingReader::read_inhabitants}}) {
      constexpr std::size_t max_entries = 100;
      const std::vector<TomlValue> values = table_.all(key);
      if (values.size() > max_entries)
        values.back().fail(fmt::format("a building can have at most {} of these", max_entries));
      for (const TomlValue& value : values) {
        (this->*read_one)(value);
      }
    }
    for (const auto& [key, refuge_kind] : {std::pair{"cover", city::Refuge::Kind::cover},
                                           {"shelter", city::Refuge::Kind::shelter}}) {
      for (const TomlValue& point : table_.all(key)) {
        floor_plan_.refuges.push_back({refuge_kind, {read_point(point)}});
      }
    }
  }

 private:
  static Vec2 read_pair(const TomlValue& value, double min_value, double max_value) {
    const std::vector<TomlValue> numbers = value.tables();
    if (numbers.size() != 2) value.fail("must be [x, y]");
    return {static_cast<float>(numbers[0].number(min_value, max_value)),
            static_cast<float>(numbers[1].number(min_value, max_value))};
  }

  Vec2 read_point(const TomlValue& value) const {
    const Vec2 point = read_pair(value, -max_building_size, max_building_size);
    if (!floor_plan_.extent.contains(point))
      value.fail(fmt::format("{:g}, {:g} lies beyond the building's size", point.x, point.y));
    return point;
  }

  Box read_area(const TomlTable& table) const {
    const TomlValue value = table.require("area");
    const std::vector<TomlValue> corners = value.tables();
    if (corners.size() != 2 || !corners[0].is_list())
      value.fail("must be two opposite corners, as in [[0, 0], [4, 3]]");
    const Box area = Segment{read_point(corners[0]), read_point(corners[1])}.bounds();
    if (std::min(area.size().x, area.size().y) < 1) value.fail("must be at least 1 m each way");
    return area;
  }

  /// A floor with a higher `layer` is drawn over one with a lower.
  void add_floor(const TomlTable& table, const Box& area, float layer) {
    constexpr float thickness = 0.012F;
    kind_.parts.push_back(
        {.shape = Part::Shape::box,
         .at = constant_vector(Vector3::at_height(area.centre(), thickness * layer)),
         .size = constant_vector(Vector3::at_height(area.size(), thickness)),
         .colour = colour_at(table).value_or(parse_colour("white"))});
  }

  void read_wall(const TomlValue& value) {
    constexpr std::size_t max_walls = 300;
    const TomlTable table(value, {"points", "height", "thickness", "colour"});
    const std::vector<TomlValue> points = table.require("points").list();
    if (points.size() < 2) table.require("points").fail("needs two points or more");
    const float height = number_at(table, "height", 0.1, 50, 2.2F);
    const float thickness = number_at(table, "thickness", 0.05, 2, 0.2F);
    for (std::size_t index = 1; index < points.size(); ++index) {
      const Segment line{read_point(points[index - 1]), read_point(points[index])};
      if (line.length() < 0.05F) points[index].fail("is the same as the point before it");
      if (floor_plan_.walls.size() == max_walls)
        value.fail(fmt::format("a building can have at most {} pieces of wall", max_walls));
      floor_plan_.walls.push_back({line, thickness});
      kind_.parts.push_back(
          {.shape = Part::Shape::box,
           .at = constant_vector(Vector3::at_height(line.at(0.5F), height / 2)),
           .size = constant_vector({line.length() + thickness, thickness, height}),
           .turn = {0, 0, degrees_of(line.direction())},
           .colour = colour_at(table).value_or(parse_colour("#d9cfbf"))});
    }
  }

  void read_room(const TomlValue& value) {
    constexpr float wall_clearance = 0.4F;
    const TomlTable table(value, {"name", "kind", "area", "for", "colour"});
    city::FloorPlan::Room room{unique_name(table, floor_plan_.rooms), text_at(table, "kind"),
                               read_area(table)};
    for (const auto& [line, thickness] : floor_plan_.walls) {
      if (line.distance_to(room.area.centre()) < thickness / 2 + wall_clearance)
        value.fail("has a wall in its middle, which is where routes to it lead");
    }
    for (const TomlValue& visitor : table.all("for")) {
      room.visitors.push_back(fold(visitor.text()));
    }
    if (table.find("colour")) add_floor(table, room.area, 2);
    floor_plan_.rooms.push_back(std::move(room));
  }

  void read_ground(const TomlValue& value) {
    const TomlTable table(value, {"tag", "area", "colour"});
    const auto& [tag, area] =
        floor_plan_.tagged_areas.emplace_back(fold(table.require("tag").text()), read_area(table));
    if (tag == "closed") table.require("tag").fail("ground cannot be closed by a tag");
    if (table.find("colour")) add_floor(table, area, 3);
  }

  void read_fitting(const TomlValue& value) {
    const TomlTable table(value, {"kind", "name", "at", "heading", "settings"});
    Building::Fitting fitting{.kind = table.require("kind").text(),
                              .name = text_at(table, "name"),
                              .at = read_point(table.require("at")),
                              .heading = number_at(table, "heading", -360, 360, 0),
                              .source = value.source()};
    if (const auto settings = table.find("settings")) {
      for (const auto& [name, setting] : settings->entries()) {
        fitting.settings.emplace_back(name, value_from_toml(setting));
      }
    }
    building_.fittings.push_back(std::move(fitting));
  }

  std::uint32_t add_integer_field(const TomlValue& value, const std::string& name, Field::Role role,
                                  double initial) {
    require_free_name(name, value, kind_.fields);
    kind_.fields.push_back({name, role, initial, 0, 1e15, true});
    return static_cast<std::uint32_t>(kind_.fields.size() - 1);
  }

  void add_stock(const TomlValue& value, const std::string& name, double initial) {
    building_.goods.push_back(
        {.name = fold(name),
         .stock = add_integer_field(value, name, Field::Role::variable, initial)});
  }

  void read_goods(const TomlValue& value) {
    const TomlTable table(value, {"name", "stock", "most", "sells_for", "buys_for"});
    const std::string name = table.require("name").text();
    add_stock(value, name, read_integer(table, "stock", 0, max_goods, 0));
    Building::Goods& goods = building_.goods.back();
    goods.capacity =
        static_cast<std::int64_t>(read_integer(table, "most", 0, max_goods, max_goods));
    if (table.find("sells_for") && table.find("buys_for"))
      value.fail("has both sells_for and buys_for; keep one");
    for (const auto& [key, trade] : {std::pair{"sells_for", Building::Goods::Trade::sells},
                                     {"buys_for", Building::Goods::Trade::buys}}) {
      if (!table.find(key)) continue;
      goods.trade = trade;
      goods.price = add_integer_field(value, name + "_price", Field::Role::setting,
                                      read_integer(table, key, 0, 1e6, 0));
    }
  }

  void read_inhabitants(const TomlValue& value) {
    const TomlTable table(value, {"role", "count", "physique", "mind", "room", "schedule"});
    agentlib::InhabitantSpec inhabitants{
        .role = table.require("role").text(),
        .count = static_cast<std::uint32_t>(read_integer(table, "count", 1, 1000, 1)),
        .mind = table.find("mind") ? table.require("mind").text() : "plain",
        .schedule = agentlib::read_schedule(table.all("schedule"))};
    if (const auto name = table.find("physique"))
      inhabitants.physique =
          static_cast<agentlib::Physique>(index_named(*name, agentlib::physiques, "physique"));
    if (const auto room = table.find("room"))
      inhabitants.room = floor_plan_.rooms[index_named(*room, floor_plan_.rooms, "room")].name;
    building_.inhabitants.push_back(std::move(inhabitants));
    building_.inhabitant_sources.push_back(value.source());
  }

  TomlTable table_;
  Kind& kind_;
  Building& building_ = kind_.building.emplace();
  city::FloorPlan& floor_plan_ = building_.floor_plan;
};

}  // namespace

void read_building(const TomlValue& value, Kind& kind) {
  BuildingReader(value, kind).read();
}

}  // namespace throng::smartobjects

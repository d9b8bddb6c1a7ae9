// Reads the `[building]` table of an object file.
#include "agentlib/usables.h"
#include "smartobjects/kinds/readers.h"
#include "smartobjects/kinds/script_names.h"

namespace throng::smartobjects {
namespace {

constexpr double widest_building = 500;
constexpr double most_goods = 1e9;

Measures fixed(Vector3 numbers) {
  return {{Measure{numbers.x, {}}, Measure{numbers.y, {}}, Measure{numbers.z, {}}}};
}

Vector3 colour_at(const TomlTable& table, std::string_view usual) {
  const auto value = table.find("colour");
  if (!value) return parse_colour(usual);
  const std::string text = value->text();
  return value->checked([&] { return parse_colour(text); });
}

double whole_at(const TomlTable& table, std::string_view key, double least, double most,
                double usual) {
  const auto value = table.find(key);
  const double number = value ? value->number(least, most) : usual;
  if (number != std::round(number)) value->refuse("must be a whole number");
  return number;
}

class BuildingReader {
 public:
  BuildingReader(const TomlValue& value, Kind& kind)
      : table_(value, {"kind", "size", "colour", "money", "cover", "shelter", "wall", "room",
                       "ground", "object", "goods", "inhabitants"}),
        kind_(kind),
        building_(kind.building.emplace()),
        premises_(building_.premises) {}

  void read() {
    premises_.kind = table_.find("kind") ? table_.require("kind").text() : kind_.name;
    const TomlValue size = table_.require("size");
    const Vec2 half = pair_in(size, 2, widest_building) / 2;
    premises_.extent = {-half, half};
    if (table_.find("colour")) add_floor(table_, premises_.extent, 1);
    add_stock(table_.find("money").value_or(size), agentlib::money,
              whole_at(table_, "money", 0, most_goods, 0));
    building_.goods.back().most = static_cast<std::int64_t>(1e15);

    for (const auto& [key, read_one] : {std::pair{"wall", &BuildingReader::read_wall},
                                        {"room", &BuildingReader::read_room},
                                        {"ground", &BuildingReader::read_ground},
                                        {"object", &BuildingReader::read_fitting},
                                        {"goods", &BuildingReader::read_goods},
                                        {"inhabitants", &BuildingReader::read_inhabitants}}) {
      constexpr std::size_t most_of_each = 100;
      const std::vector<TomlValue> values = table_.all(key);
      if (values.size() > most_of_each)
        values.back().refuse(fmt::format("a building can have at most {} of these", most_of_each));
      for (const TomlValue& value : values) {
        (this->*read_one)(value);
      }
    }
    for (const auto& [key, sort] : {std::pair{"cover", city::Refuge::Kind::cover},
                                    {"shelter", city::Refuge::Kind::shelter}}) {
      for (const TomlValue& point : table_.all(key)) {
        premises_.refuges.push_back({sort, {point_in(point)}});
      }
    }
  }

 private:
  static Vec2 pair_in(const TomlValue& value, double least, double most) {
    const std::vector<TomlValue> numbers = value.tables();
    if (numbers.size() != 2) value.refuse("must be [x, y]");
    return {static_cast<float>(numbers[0].number(least, most)),
            static_cast<float>(numbers[1].number(least, most))};
  }

  Vec2 point_in(const TomlValue& value) const {
    const Vec2 point = pair_in(value, -widest_building, widest_building);
    if (!premises_.extent.contains(point))
      value.refuse(fmt::format("{:g}, {:g} lies beyond the building's size", point.x, point.y));
    return point;
  }

  Box area_in(const TomlTable& table) const {
    const TomlValue value = table.require("area");
    const std::vector<TomlValue> corners = value.tables();
    if (corners.size() != 2 || !corners[0].is_list())
      value.refuse("must be two opposite corners, as in [[0, 0], [4, 3]]");
    const Box area = Segment{point_in(corners[0]), point_in(corners[1])}.bounds();
    if (std::min(area.size().x, area.size().y) < 1) value.refuse("must be at least 1 m each way");
    return area;
  }

  /// A floor with a higher `layer` is drawn over one with a lower.
  void add_floor(const TomlTable& table, const Box& area, float layer) {
    constexpr float thickness = 0.012F;
    kind_.parts.push_back({.shape = Part::Shape::box,
                           .at = fixed(Vector3::above(area.centre(), thickness * layer)),
                           .size = fixed(Vector3::above(area.size(), thickness)),
                           .colour = colour_at(table, "white")});
  }

  void read_wall(const TomlValue& value) {
    constexpr std::size_t most_walls = 300;
    const TomlTable table(value, {"points", "height", "thickness", "colour"});
    const std::vector<TomlValue> points = table.require("points").list();
    if (points.size() < 2) table.require("points").refuse("needs two points or more");
    const float height = number_at(table, "height", 0.1, 50, 2.2F);
    const float thickness = number_at(table, "thickness", 0.05, 2, 0.2F);
    for (std::size_t index = 1; index < points.size(); ++index) {
      const Segment line{point_in(points[index - 1]), point_in(points[index])};
      if (line.length() < 0.05F) points[index].refuse("is the same as the point before it");
      if (premises_.walls.size() == most_walls)
        value.refuse(fmt::format("a building can have at most {} pieces of wall", most_walls));
      premises_.walls.push_back({line, thickness});
      kind_.parts.push_back({.shape = Part::Shape::box,
                             .at = fixed(Vector3::above(line.at(0.5F), height / 2)),
                             .size = fixed({line.length() + thickness, thickness, height}),
                             .turn = {0, 0, degrees_of(line.direction())},
                             .colour = colour_at(table, "#d9cfbf")});
    }
  }

  void read_room(const TomlValue& value) {
    constexpr float elbow_room = 0.4F;
    const TomlTable table(value, {"name", "kind", "area", "for", "colour"});
    city::Premises::Room room{Reading::new_name(table, premises_.rooms), text_at(table, "kind"),
                              area_in(table)};
    for (const auto& [line, thickness] : premises_.walls) {
      if (line.distance_to(room.area.centre()) < thickness / 2 + elbow_room)
        value.refuse("has a wall in its middle, which is where routes to it lead");
    }
    for (const TomlValue& visitor : table.all("for")) {
      room.visitors.push_back(fold(visitor.text()));
    }
    if (table.find("colour")) add_floor(table, room.area, 2);
    premises_.rooms.push_back(std::move(room));
  }

  void read_ground(const TomlValue& value) {
    const TomlTable table(value, {"tag", "area", "colour"});
    const auto& [tag, area] =
        premises_.grounds.emplace_back(fold(table.require("tag").text()), area_in(table));
    if (tag == "closed") table.require("tag").refuse("ground cannot be closed by a tag");
    if (table.find("colour")) add_floor(table, area, 3);
  }

  void read_fitting(const TomlValue& value) {
    const TomlTable table(value, {"kind", "name", "at", "heading", "settings"});
    Building::Fitting fitting{.kind = table.require("kind").text(),
                              .name = text_at(table, "name"),
                              .at = point_in(table.require("at")),
                              .heading = number_at(table, "heading", -360, 360, 0),
                              .source = value.source()};
    if (const auto settings = table.find("settings")) {
      for (const auto& [name, setting] : settings->entries()) {
        fitting.settings.emplace_back(name, value_in(setting));
      }
    }
    building_.fittings.push_back(std::move(fitting));
  }

  std::uint32_t add_count(const TomlValue& value, const std::string& name, Field::Role role,
                          double initial) {
    require_free_name(name, value, kind_.fields);
    kind_.fields.push_back({name, role, initial, 0, 1e15, true});
    return static_cast<std::uint32_t>(kind_.fields.size() - 1);
  }

  void add_stock(const TomlValue& value, const std::string& name, double initial) {
    building_.goods.push_back(
        {.name = fold(name), .stock = add_count(value, name, Field::Role::variable, initial)});
  }

  void read_goods(const TomlValue& value) {
    const TomlTable table(value, {"name", "stock", "most", "sells_for", "buys_for"});
    const std::string name = table.require("name").text();
    add_stock(value, name, whole_at(table, "stock", 0, most_goods, 0));
    Building::Goods& goods = building_.goods.back();
    goods.most = static_cast<std::int64_t>(whole_at(table, "most", 0, most_goods, most_goods));
    if (table.find("sells_for") && table.find("buys_for"))
      value.refuse("has both sells_for and buys_for; keep one");
    for (const auto& [key, trade] : {std::pair{"sells_for", Building::Goods::Trade::sells},
                                     {"buys_for", Building::Goods::Trade::buys}}) {
      if (!table.find(key)) continue;
      goods.trade = trade;
      goods.price =
          add_count(value, name + "_price", Field::Role::setting, whole_at(table, key, 0, 1e6, 0));
    }
  }

  void read_inhabitants(const TomlValue& value) {
    const TomlTable table(value, {"role", "count", "physique", "mind", "room", "schedule"});
    agentlib::Inhabitants read{
        .role = table.require("role").text(),
        .count = static_cast<std::uint32_t>(whole_at(table, "count", 1, 1000, 1)),
        .mind = table.find("mind") ? table.require("mind").text() : "plain",
        .schedule = agentlib::read_schedule(table.all("schedule"))};
    if (const auto physique = table.find("physique")) {
      read.physique = static_cast<agentlib::Physique>(
          Reading::index(*physique, agentlib::physiques, "physique"));
    }
    if (const auto room = table.find("room"))
      read.room = premises_.rooms[Reading::index(*room, premises_.rooms, "room")].name;
    building_.inhabitants.push_back(std::move(read));
    building_.sources_of_inhabitants.push_back(value.source());
  }

  TomlTable table_;
  Kind& kind_;
  Building& building_;
  city::Premises& premises_;
};

}  // namespace

void read_building(const TomlValue& value, Kind& kind) {
  BuildingReader(value, kind).read();
}

}  // namespace throng::smartobjects

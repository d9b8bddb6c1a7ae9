#include "viewer/studio/viewport/map_markers.h"

#include "viewer/studio/files/entries.h"

namespace throng::studio {
namespace {

using Marker = MapMarkers::Marker;

std::optional<ScenarioPoint> parse_point(const TomlNode& node) {
  if (node.children.size() != 2 || node.children[0].type != TomlNode::Type::number)
    return std::nullopt;
  return ScenarioPoint{node.children[0].number, node.children[1].number};
}

std::vector<Marker> markers_in(const Item& scenario) {
  // Each list, and the index of its colour.
  constexpr std::array<std::pair<const char*, std::size_t>, 5> lists{
      {{"object", 3}, {"crowd", 0}, {"place", 2}, {"change", 1}, {"gauge", 4}}};
  std::vector<Marker> markers;
  for (const auto& [list, colour_index] : lists) {
    const Rgb colour = palette::series.at(colour_index);
    const std::span entries = scenario.root()[list].entries();
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const TomlNode& entry = entries[index];
      const PolygonArea area(entry["area"].text);
      const std::optional<ScenarioPoint> at = parse_point(entry["at"]);
      auto pin = area.empty() ? at : area.inner_point();
      if (!pin) pin = parse_point(entry.at({"positions", std::size_t{0}}));
      const std::string& title = entry[entry["name"] ? "name" : entry["tag"] ? "tag" : "kind"].text;
      const auto heading = at ? std::optional(entry["heading"].number_or(0)) : std::nullopt;
      if (pin) markers.push_back({{list, index}, title, colour, *pin, area.rings(), heading});
    }
  }
  return markers;
}

void show_heading_handle(const ScenarioMap& map, const Marker& marker) {
  const Vec3 foot = map.to_world(marker.pin);
  const float radius = map.gizmos.upwards(foot, 60).length();
  const auto tip_at = [&](double heading) {
    const Vec2 direction = direction_at(static_cast<float>(heading) * degree);
    return foot + with_z(direction * radius, 0);
  };
  map.gizmos.line(foot, tip_at(*marker.heading), palette::highlight);
  const DragState state = map.gizmos.handle("heading", tip_at(*marker.heading), palette::plain, 4);
  const std::optional<ScenarioPoint> point = map.point_under_mouse();
  if (state == DragState::none || !point || !Gizmos::is_dragging()) return;
  const double heading = snapped_heading(marker.pin, *point);
  map.gizmos.arrow(foot, tip_at(heading), palette::plain);
  if (state == DragState::released)
    map.app.set(map.scenario, marker.entry / "heading", toml_number(heading));
}

void move_entry(const ScenarioMap& map, const Marker& marker, ScenarioPoint offset) {
  const TomlNode& entry = map.scenario.root().at(marker.entry);
  map.app.edit(map.scenario, "moving " + marker.name, [&](TomlDocument& file) {
    const auto shift = [&](const TomlPath& toml_path) {
      if (const std::optional<ScenarioPoint> at = parse_point(file.root().at(toml_path)))
        file.set(toml_path, toml_point(*at + offset));
    };
    if (!marker.rings.empty())
      file.set(marker.entry / "area",
               toml_string(PolygonArea(entry["area"].text).shifted(offset).wkt()));
    shift(marker.entry / "at");
    for (std::size_t index = 0; index < entry["positions"].children.size(); ++index) {
      shift(marker.entry / "positions" / index);
    }
  });
}

}  // namespace

void MapMarkers::show(const ScenarioMap& map, bool has_handles) {
  if (std::exchange(document_, map.scenario.document) != map.scenario.document)
    markers_ = markers_in(map.scenario);
  for (const Marker& marker : markers_) {
    const Editor* editor = map.app.editor_of(map.scenario);
    const bool is_selected = editor != nullptr && starts_with(editor->selected_entry, marker.entry);
    const Rgb colour = is_selected ? palette::highlight : marker.colour;
    map.draw_outline(marker.rings, colour);
    // Pins are raised so that people stay clickable. A place's is higher, to clear a crowd's pin.
    const bool is_a_place = std::get<std::string>(marker.entry[0]) == "place";
    const Vec3 foot = map.to_world(marker.pin);
    const Vec3 head = foot + map.gizmos.upwards(foot, is_a_place ? 54 : 34);
    map.gizmos.line(foot, head, colour, 1);
    map.gizmos.label(head, marker.name, colour);
    if (!has_handles) continue;
    if (is_selected && marker.heading) show_heading_handle(map, marker);
    drag(map, marker, map.gizmos.handle(label_of(marker.entry), head, colour));
  }
}

void MapMarkers::drag(const ScenarioMap& map, const Marker& marker, DragState state) {
  const std::optional<ScenarioPoint> point = map.point_under_mouse();
  if (state == DragState::started) drag_start_ = point;
  if (state == DragState::released) map.app.select_entry(map.scenario, marker.entry);
  if (state == DragState::none || !point || !drag_start_ || !Gizmos::is_dragging()) return;
  const ScenarioPoint offset{point->x - drag_start_->x, point->y - drag_start_->y};
  map.draw_outline(marker.rings, palette::plain, offset);
  map.gizmos.arrow(map.to_world(marker.pin), map.to_world(marker.pin + offset), palette::plain);
  if (state == DragState::released) move_entry(map, marker, offset);
}

}  // namespace throng::studio

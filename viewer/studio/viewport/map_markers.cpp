// The markers of a scenario's entries on the map, and the handles that move, turn and wire them.

#include "viewer/core/frame/interpolated_objects.h"
#include "viewer/studio/files/entries.h"
#include "viewer/studio/viewport/map_tools.h"

namespace throng::studio {
namespace {

std::optional<ScenarioPoint> parse_point(const TomlNode& node) {
  if (node.children.size() != 2 || node.children[0].type != TomlNode::Type::number)
    return std::nullopt;
  return ScenarioPoint{node.children[0].number, node.children[1].number};
}

struct PortHandle {
  /// The object's and the port's names, as in `lamp.switch`.
  std::string name;
  Vec3 point;
  bool is_input = false;
};

/// Also draws the wires, unless the wiring overlay already shows them.
std::vector<PortHandle> port_handles_in(const viewer::Session& session, const Gizmos& gizmos) {
  constexpr int steps = 16;
  const viewer::InterpolatedObjects objects(session.feed.playback());
  const bool in_wiring_overlay = session.overlays[viewer::Overlay::wiring];
  std::vector<PortHandle> ports;
  for (const auto& [id, object] : objects.fixtures().objects) {
    for (std::uint32_t index = 0; index < object.ports.size(); ++index) {
      ports.push_back({object.name + "." + object.ports[index].name,
                       objects.port_position(id, index, in_wiring_overlay),
                       object.ports[index].is_input});
    }
    for (const viewer::Fixtures::Wire& wire : object.wires) {
      if (in_wiring_overlay || !objects.fixtures().objects.contains(wire.receiver)) continue;
      std::vector<Vec3> arc;
      for (int step = 0; step <= steps; ++step) {
        arc.push_back(viewer::point_on_message_arc(
            objects.port_position(id, wire.port, false),
            objects.port_position(wire.receiver, wire.receiver_port, false),
            static_cast<float>(step) / steps));
      }
      gizmos.path(arc, palette::highlight);
    }
  }
  return ports;
}

}  // namespace

void MapTools::find_markers() {
  constexpr std::array<std::pair<const char*, Rgb>, 5> lists{{{"object", palette::series[3]},
                                                              {"crowd", palette::series[0]},
                                                              {"place", palette::series[2]},
                                                              {"change", palette::series[1]},
                                                              {"gauge", palette::series[4]}}};
  markers_document_ = scenario_->document;
  markers_.clear();
  for (const auto& [list, colour] : lists) {
    const std::span entries = scenario_->root()[list].entries();
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const TomlNode& entry = entries[index];
      const PolygonArea area(entry["area"].text);
      const std::optional<ScenarioPoint> at = parse_point(entry["at"]);
      const std::optional<ScenarioPoint> pin =
          !area.empty() ? area.inner_point()
          : at          ? at
                        : parse_point(entry.at({"positions", std::size_t{0}}));
      const char* title = entry["name"] ? "name" : entry["tag"] ? "tag" : "kind";
      if (pin)
        markers_.push_back({{list, index},
                            entry[title].text,
                            colour,
                            *pin,
                            area.rings(),
                            at ? std::optional(entry["heading"].number_or(0)) : std::nullopt});
    }
  }
}

void MapTools::show_marker(const Marker& marker) {
  const Editor* editor = app_.editor_of(*scenario_);
  const bool is_selected =
      editor != nullptr && editor->selected_entry.size() >= 2 &&
      std::ranges::equal(marker.entry, std::span(editor->selected_entry).first(2));
  const Rgb colour = is_selected ? palette::highlight : marker.colour;
  draw_outline(marker.rings, colour);
  // Pins are raised so that people stay clickable. A place's is higher, to clear a crowd's pin.
  const Vec3 foot = to_world(marker.pin);
  const Vec3 head =
      foot + gizmos_.upwards(foot, std::get<std::string>(marker.entry[0]) == "place" ? 54 : 34);
  gizmos_.line(foot, head, colour, 1);
  gizmos_.label(head, marker.name, colour);
  if (tool_ != Tool::select) return;
  if (is_selected && marker.heading) show_heading_handle(marker);
  const Gizmos::DragState drag_state =
      gizmos_.handle(fmt::format("{} {}", std::get<std::string>(marker.entry[0]),
                                 std::get<std::size_t>(marker.entry[1]) + 1),
                     head, colour);
  const std::optional<ScenarioPoint> point = point_under_mouse();
  if (drag_state == Gizmos::DragState::started)
    stroke_.assign(point ? 1 : 0, point.value_or(ScenarioPoint()));
  if (drag_state == Gizmos::DragState::released) app_.select_entry(*scenario_, marker.entry);
  if (drag_state == Gizmos::DragState::none || !point || stroke_.empty() || !Gizmos::is_dragging())
    return;
  const ScenarioPoint offset{point->x - stroke_.front().x, point->y - stroke_.front().y};
  draw_outline(marker.rings, palette::plain, offset);
  gizmos_.arrow(foot, to_world({marker.pin.x + offset.x, marker.pin.y + offset.y}), palette::plain);
  if (drag_state == Gizmos::DragState::released) move(marker, offset);
}

void MapTools::show_heading_handle(const Marker& marker) {
  const Vec3 foot = to_world(marker.pin);
  const float radius = gizmos_.upwards(foot, 60).length();
  const auto tip_at = [&](double heading) {
    return foot +
           viewer::with_z(
               viewer::direction_at(static_cast<float>(heading) * viewer::degree) * radius, 0);
  };
  gizmos_.line(foot, tip_at(*marker.heading), palette::highlight);
  const Gizmos::DragState drag_state =
      gizmos_.handle("heading", tip_at(*marker.heading), palette::plain, 4);
  const std::optional<ScenarioPoint> point = point_under_mouse();
  if (drag_state == Gizmos::DragState::none || !point || !Gizmos::is_dragging()) return;
  const double heading =
      15 * std::round(std::atan2(point->y - marker.pin.y, point->x - marker.pin.x) /
                      viewer::degree / 15);
  gizmos_.arrow(foot, tip_at(heading), palette::plain);
  if (drag_state == Gizmos::DragState::released)
    app_.set(*scenario_, marker.entry / "heading", toml_number(heading));
}

void MapTools::move(const Marker& marker, ScenarioPoint offset) {
  const TomlNode& entry = scenario_->root().at(marker.entry);
  app_.edit(*scenario_, "moving " + marker.name, [&](TomlDocument& file) {
    const auto shift = [&](const TomlPath& toml_path) {
      if (const std::optional<ScenarioPoint> at = parse_point(file.root().at(toml_path)))
        file.set(toml_path, fmt::format("[{}, {}]", toml_number(at->x + offset.x),
                                        toml_number(at->y + offset.y)));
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

void MapTools::connect_ports() {
  const std::vector<PortHandle> ports = port_handles_in(*session_, gizmos_);
  for (const PortHandle& port : ports) {
    const Rgb colour = port.is_input ? 0x59d98e : 0xff9a4a;
    const Gizmos::DragState drag_state = gizmos_.handle(port.name, port.point, colour);
    if (gizmos_.is_hovered(port.point) || ports.size() < 12)
      gizmos_.label(port.point, port.name, colour);
    if (drag_state == Gizmos::DragState::none) continue;
    if (const auto loose_end = gizmos_.point_under_mouse(port.point.z()))
      gizmos_.line(port.point, *loose_end, palette::plain);
    const auto other = std::ranges::find_if(ports, [&](const PortHandle& any) {
      return any.is_input != port.is_input && gizmos_.is_hovered(any.point);
    });
    if (drag_state != Gizmos::DragState::released || other == ports.end()) continue;
    app_.edit(*scenario_, "a wire", [&](TomlDocument& file) {
      port.is_input ? toggle_wire(file, other->name, port.name)
                    : toggle_wire(file, port.name, other->name);
    });
  }
}

}  // namespace throng::studio

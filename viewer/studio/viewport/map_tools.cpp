
#include "viewer/studio/viewport/map_tools.h"

#include "base/text.h"
#include "viewer/studio/files/entries.h"

namespace throng::studio {
namespace {

void add_to(const ScenarioMap& map, const char* list, TomlDocument::Fields fields) {
  if (map.level != ground_level) fields.emplace_back("level", std::to_string(map.level));
  map.app.add(map.scenario, list, std::move(fields));
}

// The name gets a prefix, because an object named after its kind would be taken for the kind.
void add_object(const ScenarioMap& map, const std::string& kind, ScenarioPoint at, double heading) {
  TomlDocument::Fields fields{
      {"kind", toml_string(kind)}, {"name", toml_string("my_" + kind)}, {"at", toml_point(at)}};
  if (heading != 0) fields.emplace_back("heading", toml_number(heading));
  add_to(map, "object", std::move(fields));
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
  const viewer::InterpolatedObjects objects = session.objects();
  std::vector<PortHandle> ports;
  for (const auto& [id, object] : objects.fixtures().objects) {
    for (std::uint32_t index = 0; const viewer::Fixtures::Port& port : object.ports) {
      const Vec3 point = objects.port_position(id, index++);
      ports.push_back({object.name + "." + port.name(), point, port.is_input()});
    }
    for (const viewer::Fixtures::Wire& wire : object.wires) {
      if (!session.overlays[viewer::Overlay::wiring])
        gizmos.path(objects.arc_of(id, wire, steps), palette::highlight);
    }
  }
  return ports;
}

void connect_ports(const ScenarioMap& map, const std::vector<PortHandle>& ports) {
  for (const PortHandle& port : ports) {
    const Rgb colour = port_colour(port.is_input);
    const DragState state = map.gizmos.handle(port.name, port.point, colour);
    if (map.gizmos.is_hovered(port.point) || ports.size() < 12)
      map.gizmos.label(port.point, port.name, colour);
    if (state == DragState::none) continue;
    if (const auto loose_end = map.gizmos.point_under_mouse(port.point.z()))
      map.gizmos.line(port.point, *loose_end, palette::plain);
    const auto other = std::ranges::find_if(ports, [&](const PortHandle& any) {
      return any.is_input != port.is_input && map.gizmos.is_hovered(any.point);
    });
    if (state != DragState::released || other == ports.end()) continue;
    map.app.edit(map.scenario, "a wire", [&](TomlDocument& file) {
      port.is_input ? toggle_wire(file, other->name, port.name)
                    : toggle_wire(file, port.name, other->name);
    });
  }
}

}  // namespace

void MapTools::show_buttons() {
  constexpr std::array<std::pair<const char*, const char*>, 7> tools{
      {{"Select",
        "Click a pin to edit it, and drag it to move it. Click somebody to see their mind."},
       {"Crowd", "Drag a box for a crowd, or click for one person."},
       {"Place", "Drag a box for a goal or a point of interest."},
       {"Object", "Click for an object or a building, or drag the way that it is to face."},
       {"Paint", "Brush a tag onto the ground."},
       {"Rub out", "Brush a tag off again."},
       {"Wire", "Drag from an output to an input, to connect them or to part them."}}};
  Widgets& widgets = app_.widgets;
  for (std::size_t index = 0; index < tools.size(); ++index) {
    const auto& [label, help] = tools.at(index);
    if (index > 0) widgets.same_line_if_fits(label);
    if (widgets.tab(label, tool_ == static_cast<Tool>(index), help))
      tool_ = static_cast<Tool>(index);
  }
  if (tool_ == Tool::object) {
    ImGui::SameLine();
    const auto kinds = [&] { return app_.catalogue().names_of(ItemType::object); };
    kind_ = widgets.menu("kind", widgets.button(kind_ + " ▾"), kinds).value_or(kind_);
  } else if (tool_ == Tool::paint || tool_ == Tool::erase) {
    ImGui::SameLine();
    tag_ = widgets.field("tag", tag_, 64).value_or(tag_);
    widgets.tooltip("A tag that some profile has a weight for, such as avoid, prefer or lawn");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderFloat("##brush", &brush_, 0.5F, 50, "%.1f m",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  }
  if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_Escape)) tool_ = Tool::select;
}

void MapTools::update(const Item& scenario, const viewer::Session& session) {
  const std::optional<Level> floor = session.cutaway.floor;
  const float height = floor ? session.atlas->height_at({xy_of(session.camera.focus), *floor}) : 0;
  const ScenarioMap map{
      app_, gizmos_, scenario, session.atlas->city().origin, floor.value_or(ground_level), height};
  if (tool_ == Tool::wire) return connect_ports(map, port_handles_in(session, gizmos_));
  if (tool_ != Tool::select) handle_drawing(map);
  markers_.show(map, tool_ == Tool::select);
  const Item* dragged = app_.dragged();
  const std::optional<ScenarioPoint> point = map.point_under_mouse();
  if (dragged != nullptr && dragged->type == ItemType::object && point &&
      gizmos_.is_over_viewport() && ImGui::IsMouseReleased(ImGuiMouseButton_Left))
    add_object(map, dragged->name, *point, 0);
}

void MapTools::handle_drawing(const ScenarioMap& map) {
  const DragState state = gizmos_.ground_handle();
  const std::optional<ScenarioPoint> point = map.point_under_mouse();
  const bool is_a_brush = tool_ == Tool::paint || tool_ == Tool::erase;
  if (point && gizmos_.is_over_viewport()) {
    const Vec3 at = map.to_world(*point);
    if (is_a_brush) gizmos_.ring(at, {brush_, 0, 0}, {0, brush_, 0}, palette::plain);
    gizmos_.label(at, fmt::format("{:.1f}, {:.1f}", point->x, point->y), palette::plain);
  }
  if (state == DragState::none || state == DragState::started) stroke_.clear();
  if (state != DragState::none && point) stroke_.push_back(*point);
  if (stroke_.empty()) return;
  if (state == DragState::released) return finish_drawing(map);
  if (tool_ == Tool::object)
    return gizmos_.arrow(map.to_world(stroke_.front()), map.to_world(stroke_.back()),
                         palette::highlight);
  const PolygonArea area = is_a_brush ? PolygonArea::stroke(stroke_, brush_)
                                      : PolygonArea::box(stroke_.front(), stroke_.back());
  map.draw_outline(area.rings(), palette::highlight);
}

void MapTools::finish_drawing(const ScenarioMap& map) {
  if (tool_ == Tool::paint || tool_ == Tool::erase) return paint_stroke(map);
  const ScenarioPoint from = stroke_.front();
  const ScenarioPoint to = stroke_.back();
  PolygonArea area = PolygonArea::box(from, to);
  const bool is_a_click = !Gizmos::is_dragging() || area.empty();
  if (tool_ == Tool::object) {
    add_object(map, kind_, from, Gizmos::is_dragging() ? snapped_heading(from, to) : 0);
  } else if (tool_ == Tool::place) {
    if (is_a_click) area = PolygonArea::box({from.x - 1, from.y - 1}, {from.x + 1, from.y + 1});
    add_to(map, "place", {{"name", "\"place\""}, {"area", toml_string(area.wkt())}});
  } else if (is_a_click) {
    add_to(map, "crowd", {{"name", "\"somebody\""}, {"positions", "[" + toml_point(from) + "]"}});
  } else {
    // The head count is kept low enough for everybody to find room.
    const double square_metres = std::abs((to.x - from.x) * (to.y - from.y));
    const std::string people = toml_number(std::clamp(std::floor(square_metres / 2), 1.0, 20.0));
    add_to(map, "crowd",
           {{"name", "\"crowd\""}, {"people", people}, {"area", toml_string(area.wkt())}});
  }
  tool_ = Tool::select;
}

void MapTools::paint_stroke(const ScenarioMap& map) {
  const PolygonArea stroke = PolygonArea::stroke(stroke_, brush_);
  const std::span changes = map.scenario.root()["change"].entries();
  const auto is_painted = [&](const TomlNode& any) {
    return fold(any["tag"].text) == fold(tag_) && any["area"] && !any["at"] &&
           any["level"].number_or(0) == map.level;
  };
  if (tool_ == Tool::paint && std::ranges::none_of(changes, is_painted))
    return add_to(map, "change", {{"tag", toml_string(tag_)}, {"area", toml_string(stroke.wkt())}});
  app_.edit(map.scenario, "painting", [&](TomlDocument& file) {
    for (std::size_t index = changes.size(); index-- > 0;) {
      const PolygonArea before(changes[index]["area"].text);
      if (!is_painted(changes[index]) || before.empty()) continue;
      const PolygonArea after =
          tool_ == Tool::paint ? before.union_with(stroke) : before.difference_with(stroke);
      after.empty() ? file.erase({"change", index})
                    : file.set({"change", index, "area"}, toml_string(after.wkt()));
      if (tool_ == Tool::paint) return;
    }
  });
}

}  // namespace throng::studio

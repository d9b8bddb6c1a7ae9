// The tools that add entries to a scenario.

#include "viewer/studio/viewport/map_tools.h"

#include "base/text.h"
#include "viewer/studio/files/entries.h"

namespace throng::studio {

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
    kind_ = widgets
                .menu("kind", widgets.button(kind_ + " ▾"),
                      [&] { return app_.catalogue().names_of(ItemType::object); })
                .value_or(kind_);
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

Vec3 MapTools::to_world(ScenarioPoint point) const {
  const city::Origin& origin = session_->atlas->city().origin;
  return {static_cast<float>(point.x - origin.x), static_cast<float>(point.y - origin.y), height_};
}

/// Rounds to 0.1 m.
std::optional<ScenarioPoint> MapTools::point_under_mouse() const {
  const city::Origin& origin = session_->atlas->city().origin;
  const std::optional<Vec3> point = gizmos_.point_under_mouse(height_);
  if (!point) return std::nullopt;
  return ScenarioPoint{std::round((origin.x + point->x()) * 10) / 10,
                       std::round((origin.y + point->y()) * 10) / 10};
}

void MapTools::draw_outline(const std::vector<std::vector<ScenarioPoint>>& rings, Rgb colour,
                            ScenarioPoint shift) const {
  for (const std::vector<ScenarioPoint>& ring : rings) {
    std::vector<Vec3> corners;
    corners.reserve(ring.size());
    for (const ScenarioPoint corner : ring) {
      corners.push_back(to_world({corner.x + shift.x, corner.y + shift.y}));
    }
    gizmos_.path(corners, colour);
  }
}

void MapTools::update(const Item& scenario, const viewer::Session& session) {
  scenario_ = &scenario;
  session_ = &session;
  height_ =
      session.cutaway.floor
          ? session.atlas->height_at({viewer::xy_of(session.camera.focus), *session.cutaway.floor})
          : 0;
  if (markers_document_ != scenario.document) find_markers();
  if (tool_ == Tool::wire) return connect_ports();
  if (tool_ != Tool::select) handle_drawing();
  for (const Marker& marker : markers_) {
    show_marker(marker);
  }
  const Item* dragged = app_.dragged();
  const std::optional<ScenarioPoint> point = point_under_mouse();
  if (dragged != nullptr && dragged->type == ItemType::object && point &&
      gizmos_.is_over_viewport() && ImGui::IsMouseReleased(ImGuiMouseButton_Left))
    add_object(dragged->name, *point, 0);
}

void MapTools::handle_drawing() {
  const Gizmos::DragState drag_state = gizmos_.ground_handle();
  const std::optional<ScenarioPoint> point = point_under_mouse();
  const bool is_a_brush = tool_ == Tool::paint || tool_ == Tool::erase;
  if (point && gizmos_.is_over_viewport()) {
    const Vec3 at = to_world(*point);
    if (is_a_brush) gizmos_.ring(at, {brush_, 0, 0}, {0, brush_, 0}, palette::plain);
    gizmos_.label(at, fmt::format("{:.1f}, {:.1f}", point->x, point->y), palette::plain);
  }
  if (drag_state == Gizmos::DragState::none || drag_state == Gizmos::DragState::started)
    stroke_.clear();
  if (drag_state != Gizmos::DragState::none && point) stroke_.push_back(*point);
  if (stroke_.empty()) return;
  if (drag_state == Gizmos::DragState::released) return finish_drawing();
  if (tool_ == Tool::object)
    return gizmos_.arrow(to_world(stroke_.front()), to_world(stroke_.back()), palette::highlight);
  draw_outline((is_a_brush ? PolygonArea::stroke(stroke_, brush_)
                           : PolygonArea::box(stroke_.front(), stroke_.back()))
                   .rings(),
               palette::highlight);
}

void MapTools::finish_drawing() {
  if (tool_ == Tool::paint || tool_ == Tool::erase) return paint_stroke();
  const ScenarioPoint from = stroke_.front();
  const ScenarioPoint to = stroke_.back();
  PolygonArea area = PolygonArea::box(from, to);
  const bool is_a_click = !Gizmos::is_dragging() || area.empty();
  if (tool_ == Tool::object) {
    const double heading = std::atan2(to.y - from.y, to.x - from.x) / viewer::degree;
    add_object(kind_, from, Gizmos::is_dragging() ? 15 * std::round(heading / 15) : 0);
  } else if (tool_ == Tool::place) {
    if (is_a_click) area = PolygonArea::box({from.x - 1, from.y - 1}, {from.x + 1, from.y + 1});
    add("place", "place", {{"name", "\"place\""}, {"area", toml_string(area.wkt())}});
  } else if (is_a_click) {
    add("crowd", "crowd",
        {{"name", "\"somebody\""},
         {"positions", fmt::format("[[{}, {}]]", toml_number(from.x), toml_number(from.y))}});
  } else {
    // The head count is kept low enough for everybody to find room.
    const double square_metres = std::abs((to.x - from.x) * (to.y - from.y));
    add("crowd", "crowd",
        {{"name", "\"crowd\""},
         {"people", toml_number(std::clamp(std::floor(square_metres / 2), 1.0, 20.0))},
         {"area", toml_string(area.wkt())}});
  }
  tool_ = Tool::select;
}

TomlDocument::Fields MapTools::with_current_level(TomlDocument::Fields fields) const {
  const Level level = session_->cutaway.floor.value_or(ground_level);
  if (level != ground_level) fields.emplace_back("level", std::to_string(level));
  return fields;
}

void MapTools::add(const char* list, const char* form, TomlDocument::Fields fields) {
  app_.edit(*scenario_, fmt::format("a new {}", list), [&](TomlDocument& file) {
    app_.select_entry(*scenario_, add_entry(file, {list}, form_named(form),
                                            with_current_level(std::move(fields))));
  });
}

// The name gets a prefix, because an object named after its kind would be taken for the kind.
void MapTools::add_object(const std::string& kind, ScenarioPoint at, double heading) {
  TomlDocument::Fields fields{
      {"kind", toml_string(kind)},
      {"name", toml_string("my_" + kind)},
      {"at", fmt::format("[{}, {}]", toml_number(at.x), toml_number(at.y))}};
  if (heading != 0) fields.emplace_back("heading", toml_number(heading));
  add("object", "placing", std::move(fields));
}

void MapTools::paint_stroke() {
  const PolygonArea stroke = PolygonArea::stroke(stroke_, brush_);
  const std::span changes = scenario_->root()["change"].entries();
  const auto is_painted = [&](const TomlNode& any) {
    return fold(any["tag"].text) == fold(tag_) && any["area"] && !any["at"] &&
           any["level"].number_or(0) == session_->cutaway.floor.value_or(ground_level);
  };
  if (tool_ == Tool::paint && std::ranges::none_of(changes, is_painted))
    return add("change", "change",
               {{"tag", toml_string(tag_)}, {"area", toml_string(stroke.wkt())}});
  app_.edit(*scenario_, "painting", [&](TomlDocument& file) {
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

// The tools that add entries to a scenario.

#include "viewer/studio/stage/map_tools.h"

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
  Widgets& widgets = desk_.widgets;
  for (std::size_t index = 0; index < tools.size(); ++index) {
    const auto& [label, help] = tools.at(index);
    if (index > 0) widgets.flow(label);
    if (widgets.tab(label, tool_ == static_cast<Tool>(index), help))
      tool_ = static_cast<Tool>(index);
  }
  if (tool_ == Tool::object) {
    ImGui::SameLine();
    kind_ = widgets
                .menu("kind", widgets.button(kind_ + " ▾"),
                      [&] { return desk_.catalogue().names_of(Sort::object); })
                .value_or(kind_);
  } else if (tool_ == Tool::paint || tool_ == Tool::rub_out) {
    ImGui::SameLine();
    tag_ = widgets.field("tag", tag_, 64).value_or(tag_);
    widgets.tip("A tag that some profile has a weight for, such as avoid, prefer or lawn");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderFloat("##brush", &brush_, 0.5F, 50, "%.1f m",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  }
  if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_Escape)) tool_ = Tool::select;
}

Vec3 MapTools::in_the_city(Point point) const {
  const city::Origin& origin = session_->atlas->city().origin;
  return {static_cast<float>(point.x - origin.x), static_cast<float>(point.y - origin.y), height_};
}

/// Rounds to 0.1 m.
std::optional<Point> MapTools::pointed_at() const {
  const city::Origin& origin = session_->atlas->city().origin;
  const std::optional<Vec3> point = sketch_.pointed_at(height_);
  if (!point) return std::nullopt;
  return Point{std::round((origin.x + point->x()) * 10) / 10,
               std::round((origin.y + point->y()) * 10) / 10};
}

void MapTools::outline(const std::vector<std::vector<Point>>& rings, Rgb colour,
                       Point shift) const {
  for (const std::vector<Point>& ring : rings) {
    std::vector<Vec3> corners;
    corners.reserve(ring.size());
    for (const Point corner : ring) {
      corners.push_back(in_the_city({corner.x + shift.x, corner.y + shift.y}));
    }
    sketch_.path(corners, colour);
  }
}

void MapTools::work_on(const Item& scenario, const viewer::Session& session) {
  scenario_ = &scenario;
  session_ = &session;
  height_ = session.cutaway.floor ? session.atlas->height_at({viewer::plan_of(session.camera.focus),
                                                              *session.cutaway.floor})
                                  : 0;
  if (marked_ != scenario.document) find_marks();
  if (tool_ == Tool::wire) return connect_ports();
  if (tool_ != Tool::select) draw_on_the_ground();
  for (const Mark& mark : marks_) {
    show_mark(mark);
  }
  const Item* dragged = desk_.dragged();
  const std::optional<Point> point = pointed_at();
  if (dragged != nullptr && dragged->sort == Sort::object && point && sketch_.is_on_the_city() &&
      ImGui::IsMouseReleased(ImGuiMouseButton_Left))
    add_object(dragged->name, *point, 0);
}

void MapTools::draw_on_the_ground() {
  const Sketch::Grip grip = sketch_.ground();
  const std::optional<Point> point = pointed_at();
  const bool is_a_brush = tool_ == Tool::paint || tool_ == Tool::rub_out;
  if (point && sketch_.is_on_the_city()) {
    const Vec3 at = in_the_city(*point);
    if (is_a_brush) sketch_.ring(at, {brush_, 0, 0}, {0, brush_, 0}, ink::plain);
    sketch_.label(at, fmt::format("{:.1f}, {:.1f}", point->x, point->y), ink::plain);
  }
  if (grip == Sketch::Grip::none || grip == Sketch::Grip::taken) stroke_.clear();
  if (grip != Sketch::Grip::none && point) stroke_.push_back(*point);
  if (stroke_.empty()) return;
  if (grip == Sketch::Grip::dropped) return finish_drawing();
  if (tool_ == Tool::object)
    return sketch_.arrow(in_the_city(stroke_.front()), in_the_city(stroke_.back()), ink::marked);
  outline(
      (is_a_brush ? Ground::stroke(stroke_, brush_) : Ground::box(stroke_.front(), stroke_.back()))
          .rings(),
      ink::marked);
}

void MapTools::finish_drawing() {
  if (tool_ == Tool::paint || tool_ == Tool::rub_out) return paint_stroke();
  const Point from = stroke_.front();
  const Point to = stroke_.back();
  Ground area = Ground::box(from, to);
  const bool is_a_click = !Sketch::is_a_drag() || area.empty();
  if (tool_ == Tool::object) {
    const double heading = std::atan2(to.y - from.y, to.x - from.x) / viewer::degree;
    add_object(kind_, from, Sketch::is_a_drag() ? 15 * std::round(heading / 15) : 0);
  } else if (tool_ == Tool::place) {
    if (is_a_click) area = Ground::box({from.x - 1, from.y - 1}, {from.x + 1, from.y + 1});
    add("place", "place", {{"name", "\"place\""}, {"area", spelt_text(area.wkt())}});
  } else if (is_a_click) {
    add("crowd", "crowd",
        {{"name", "\"somebody\""},
         {"positions", fmt::format("[[{}, {}]]", spelt_number(from.x), spelt_number(from.y))}});
  } else {
    // The head count is kept low enough for everybody to find room.
    const double room = std::abs((to.x - from.x) * (to.y - from.y));
    add("crowd", "crowd",
        {{"name", "\"crowd\""},
         {"people", spelt_number(std::clamp(std::floor(room / 2), 1.0, 20.0))},
         {"area", spelt_text(area.wkt())}});
  }
  tool_ = Tool::select;
}

Document::Fields MapTools::on_this_level(Document::Fields fields) const {
  const Level level = session_->cutaway.floor.value_or(ground_level);
  if (level != ground_level) fields.emplace_back("level", std::to_string(level));
  return fields;
}

void MapTools::add(const char* list, const char* form, Document::Fields fields) {
  desk_.edit(*scenario_, fmt::format("a new {}", list), [&](Document& file) {
    desk_.choose(*scenario_,
                 add_entry(file, {list}, form_named(form), on_this_level(std::move(fields))));
  });
}

// The name gets a prefix, because an object named after its kind would be taken for the kind.
void MapTools::add_object(const std::string& kind, Point at, double heading) {
  Document::Fields fields{{"kind", spelt_text(kind)},
                          {"name", spelt_text("my_" + kind)},
                          {"at", fmt::format("[{}, {}]", spelt_number(at.x), spelt_number(at.y))}};
  if (heading != 0) fields.emplace_back("heading", spelt_number(heading));
  add("object", "placing", std::move(fields));
}

void MapTools::paint_stroke() {
  const Ground stroke = Ground::stroke(stroke_, brush_);
  const std::span changes = scenario_->root()["change"].entries();
  const auto is_painted = [&](const Node& any) {
    return fold(any["tag"].text) == fold(tag_) && any["area"] && !any["at"] &&
           any["level"].number_or(0) == session_->cutaway.floor.value_or(ground_level);
  };
  if (tool_ == Tool::paint && std::ranges::none_of(changes, is_painted))
    return add("change", "change", {{"tag", spelt_text(tag_)}, {"area", spelt_text(stroke.wkt())}});
  desk_.edit(*scenario_, "painting", [&](Document& file) {
    for (std::size_t index = changes.size(); index-- > 0;) {
      const Ground before(changes[index]["area"].text);
      if (!is_painted(changes[index]) || before.empty()) continue;
      const Ground after = tool_ == Tool::paint ? before.with(stroke) : before.without(stroke);
      after.empty() ? file.erase({"change", index})
                    : file.set({"change", index, "area"}, spelt_text(after.wkt()));
      if (tool_ == Tool::paint) return;
    }
  });
}

}  // namespace throng::studio

#include "viewer/studio/viewport/workshop_tools.h"

#include "viewer/studio/files/tools/suggestions.h"
#include "viewer/studio/files/tools/workshop_operations.h"

namespace throng::studio {
namespace {

using osg::Matrixf;

constexpr std::array<Rgb, 3> axis_colours{0xf0605a, 0x62d26f, 0x5aa0ff};
constexpr Rgb gesture_colour = palette::series[5];
/// In pixels.
constexpr float handle_length = 70;

Vec3 vec3_of(const Vector3& vector) {
  return {vector.x, vector.y, vector.z};
}

Vec3 axis_of(const Matrixf& frame, std::size_t axis) {
  const auto row = static_cast<int>(axis);
  return {frame(row, 0), frame(row, 1), frame(row, 2)};
}

/// Rotates about x, y and z in that order, by angles in degrees.
Matrixf euler_rotation(const Vec3& degrees) {
  const Vec3 radians = degrees * degree;
  return Matrixf::rotate(radians.x(), Vec3(1, 0, 0), radians.y(), Vec3(0, 1, 0), radians.z(),
                         Vec3(0, 0, 1));
}

void draw_wire_box(const Gizmos& gizmos, const Matrixf& unit_cube) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const Vec2 side : {Vec2{-1, -1}, Vec2{-1, 1}, Vec2{1, -1}, Vec2{1, 1}}) {
      Vec3 from;
      from[axis] = -0.5F;
      from[(axis + 1) % 3] = side.x / 2;
      from[(axis + 2) % 3] = side.y / 2;
      Vec3 to = from;
      to[axis] = 0.5F;
      gizmos.line(from * unit_cube, to * unit_cube, palette::highlight, 1.2F);
    }
  }
}

void show_add_menu(AppState& app, const Item& item) {
  const Form& part = form_named("part");
  const std::vector<std::string>& shapes = part.find("shape")->arguments;
  const auto picked = app.widgets.menu("add", app.widgets.button("Add…"), [&] {
    std::vector<std::string> all = shapes;
    std::ranges::move(suggestions_for(*part.find("mesh"), item, {}, app.project),
                      std::back_inserter(all));
    all.insert(all.end(), {"gesture", "port"});
    return all;
  });
  if (!picked) return;
  if (*picked == "gesture" || *picked == "port") return app.add(item, picked->c_str(), {});
  const std::string value = toml_string(*picked);
  if (std::ranges::count(shapes, *picked) == 0)
    return app.add(item, "part",
                   {{"name", toml_string(Path(*picked).stem().string())}, {"mesh", value}});
  app.add(item, "part",
          {{"name", value}, {"shape", value}, {"at", "[0, 0, 0.5]"}, {"size", "[1, 1, 1]"}});
}

void show_look_menu(AppState& app, const Item& item) {
  const bool opens = app.widgets.button("Look…", "Take the parts of another kind instead.");
  const auto picked = app.widgets.menu("look", opens, [&] {
    std::vector<std::string> names = app.catalogue().names_of(ItemType::object);
    std::erase_if(names, [&](const std::string& name) {
      return name == item.name || !app.catalogue().find(ItemType::object, name)->root()["part"];
    });
    return names;
  });
  if (!picked) return;
  const Item& other = *app.catalogue().find(ItemType::object, *picked, item.path);
  const smartobjects::Kind* kind = app.validator().kind_of(other);
  if (kind == nullptr) return app.set_notice(app.validator().error_of(other)->message);
  app.edit(item, "the look", [&](TomlDocument& file) { copy_parts(file, other, *kind); });
}

}  // namespace

void WorkshopTools::show_buttons(const Item& item, viewer::OrderSender* orders) {
  constexpr std::array modes{"Move", "Turn", "Scale"};
  Widgets& widgets = app_.widgets;
  const smartobjects::Kind* kind = app_.validator().kind_of(item);
  show_add_menu(app_, item);
  for (std::size_t index = 0; index < modes.size(); ++index) {
    widgets.same_line_if_fits(modes.at(index));
    const auto mode = static_cast<Mode>(index);
    if (widgets.tab(modes.at(index), mode_ == mode, "Click a pin, and drag its handles."))
      mode_ = mode;
  }
  ImGui::SameLine();
  widgets.checkbox("Snap", snaps_, "To 5 cm and 15°");
  ImGui::SameLine();
  show_look_menu(app_, item);
  const bool opens = widgets.next_button(
      "Let people…", "Write a plan in which they make its gestures and its commands run.",
      kind != nullptr);
  const auto use = widgets.menu(
      "let", opens, [] { return std::vector<std::string>{"use it", "pass through it"}; });
  const UseMode use_mode = use == "use it" ? UseMode::chosen : UseMode::passed_through;
  if (use && kind != nullptr) app_.try_edit([&] { add_plan(item, *kind, use_mode, app_.project); });
  const bool can_try = kind != nullptr && orders != nullptr;
  if (widgets.next_button("Try it", "Send a test person.", can_try) && can_try)
    orders->send_sentences(test_sentences(*kind, fmt::format("tester{}", ++tester_count_)));
}

void WorkshopTools::drag(const Target& target, std::size_t axis, const Vec3& handle,
                         const Vec3& dir) {
  const DragState state =
      gizmos_.handle(fmt::format("{} {}", target.key, "xyz"[axis]), handle, axis_colours.at(axis));
  if (state == DragState::started) {
    constexpr float epsilon = 0.01F;
    const auto pixel = [&](const Vec3& point) {
      return gizmos_.projector().pixel_of(point, infinity).value_or(Vec2());
    };
    drag_ = {axes_at(*item_->document, target.entry, target.key),
             target.value[static_cast<int>(axis)],
             (pixel(handle + dir * epsilon) - pixel(handle)) / epsilon};
  }
  const float pixels_per_unit = length(drag_.mouse_per_unit);
  if (state == DragState::none || !Gizmos::is_dragging() || pixels_per_unit < 0.05F) return;
  const ImGuiIO& io = ImGui::GetIO();
  const Vec2 moved = Vec2(io.MousePos) - io.MouseClickedPos[ImGuiMouseButton_Left];
  const bool is_an_angle = target.key == "turn";
  const double step = is_an_angle ? (snaps_ ? 15 : 1) : (snaps_ ? 0.05 : 0.001);
  const float dragged = drag_.value + dot(moved, drag_.mouse_per_unit) / square(pixels_per_unit);
  double value = step * std::round(dragged / step);
  if (target.key == "size") value = std::max(value, step);
  gizmos_.label(handle, toml_number(value) + (is_an_angle ? "°" : " m"), palette::plain);
  Axes axes = drag_.source;
  axes.at(axis) = add_to_formula(axes.at(axis), value - drag_.value);
  app_.set(*item_, target.entry / target.key, toml_point(axes, target.axes));
}

void WorkshopTools::show_arrows(const Target& target, const Matrixf& frame) {
  const Vec3 point = target.value * frame;
  const float size_in_world = gizmos_.upwards(point, handle_length).length();
  for (std::size_t axis = 0; axis < target.axes; ++axis) {
    const Vec3 dir = axis_of(frame, axis);
    gizmos_.line(point, point + dir * size_in_world, axis_colours.at(axis));
    drag(target, axis, point + dir * size_in_world, dir);
  }
  if (target.key != "at") gizmos_.label(point, target.key, gesture_colour);
}

// As in a gimbal, each ring turns with the later angles, so that dragging it changes one angle.
void WorkshopTools::show_rings(const Target& target, const Vec3& pivot, const Matrixf& parent) {
  const float size_in_world = gizmos_.upwards(pivot, handle_length).length();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Vec3 angles = target.value;
    std::fill_n(angles.ptr(), axis, 0.0F);
    const Matrixf frame = euler_rotation(angles) * parent;
    const Vec3 first = axis_of(frame, (axis + 1) % 3) * size_in_world;
    const Vec3 second = axis_of(frame, (axis + 2) % 3) * size_in_world;
    gizmos_.ring(pivot, first, second, axis_colours.at(axis));
    // The handle lies halfway between two axes, where no other ring passes.
    const float half = std::sqrt(0.5F);
    drag(target, axis, pivot + (first + second) * half, (second - first) * (half * degree));
  }
}

void WorkshopTools::show_part(const smartobjects::Part& part, const TomlPath& entry,
                              const Matrixf& parent) {
  const Vec3 at = vec3_of(part.at.evaluate(values_));
  const Vec3 size = vec3_of(part.size.evaluate(values_));
  const Matrixf shape = Matrixf::translate(vec3_of(part.centre.evaluate(values_))) *
                        euler_rotation(vec3_of(part.turn)) * Matrixf::translate(at) * parent;
  draw_wire_box(gizmos_, Matrixf::scale(size) * shape);
  if (mode_ == Mode::move) return show_arrows({entry, "at", 3, at}, parent);
  if (mode_ == Mode::turn)
    return show_rings({entry, "turn", 3, vec3_of(part.turn)}, at * parent, parent);
  const Vec3 middle = Vec3() * shape;
  const float beyond = gizmos_.upwards(middle, handle_length / 2).length();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 dir = axis_of(shape, axis);
    const Vec3 handle = middle + dir * (size[static_cast<int>(axis)] / 2 + beyond);
    gizmos_.line(middle, handle, axis_colours.at(axis));
    drag({entry, "size", 3, size}, axis, handle, dir / 2);
  }
}

void WorkshopTools::update(const Item& item, const smartobjects::Kind& kind,
                           const viewer::Session& session) {
  item_ = &item;
  values_ = kind.initial_values();
  const city::Origin& origin = session.atlas->city().origin;
  const Matrixf to_world =
      Matrixf::translate(static_cast<float>(-origin.x), static_cast<float>(-origin.y), 0);

  const auto point_of = [&](const auto& formula) { return vec3_of(formula.evaluate(values_)); };
  gizmos_.arrow(Vec3() * to_world, Vec3(1.5F, 0, 0) * to_world, palette::background, 1);
  gizmos_.label(Vec3(1.6F, 0, 0) * to_world, "front", palette::dim);

  // Pins are added last, so that a handle gets the mouse where it covers a pin.
  std::vector<std::tuple<TomlPath, std::string, Vec3, Rgb>> pins;
  std::vector<Matrixf> frames;
  for (std::size_t index = 0; index < kind.parts.size(); ++index) {
    const smartobjects::Part& part = kind.parts[index];
    const Matrixf parent = part.parent ? frames[*part.parent] : to_world;
    frames.push_back(euler_rotation(vec3_of(part.turn)) * Matrixf::translate(point_of(part.at)) *
                     parent);
    // A building's walls are parts too, but have no entry in the file.
    if (!item.root().at({"part", index})) continue;
    if (is_selected({"part", index})) show_part(part, {"part", index}, parent);
    pins.emplace_back(TomlPath{"part", index}, part.name, point_of(part.centre) * frames.back(),
                      palette::plain);
  }
  for (std::size_t index = 0; index < kind.gestures.size(); ++index) {
    const smartobjects::Gesture& gesture = kind.gestures[index];
    const TomlPath entry{"gesture", index};
    const Vec3 stand = point_of(gesture.stand) * to_world;
    const Vec3 hand = point_of(gesture.hand) * to_world;
    gizmos_.ring(stand, {0.22F, 0, 0}, {0, 0.22F, 0}, gesture_colour);
    gizmos_.path(std::array{stand, stand + Vec3(0, 0, 1.4F), hand}, gesture_colour, 1);
    if (is_selected(entry)) {
      show_arrows({entry, "hand", 3, point_of(gesture.hand)}, to_world);
      show_arrows({entry, "stand", 2, point_of(gesture.stand)}, to_world);
    }
    pins.emplace_back(entry, gesture.name, stand, gesture_colour);
  }
  for (std::size_t index = 0; index < kind.ports.size(); ++index) {
    const smartobjects::Port& port = kind.ports[index];
    const TomlPath entry{"port", index};
    if (is_selected(entry)) show_arrows({entry, "at", 3, point_of(port.at)}, to_world);
    pins.emplace_back(entry, port.name, point_of(port.at) * to_world, port_colour(port.is_input));
  }
  for (const auto& [entry, name, point, colour] : pins) {
    if (gizmos_.is_hovered(point))
      gizmos_.label(point, name.empty() ? label_of(entry) : name, colour);
    const Rgb fill = is_selected(entry) ? palette::highlight : colour;
    if (gizmos_.handle(label_of(entry), point, fill, 3.5F) == DragState::released)
      app_.select_entry(item, entry);
  }
}

}  // namespace throng::studio

// The workshop's handles. They are drawn from the file, so they follow the mouse at once, while the
// object in the run catches up later.

#include "viewer/studio/stage/workshop.h"

namespace throng::studio {
namespace {

using osg::Matrixf;

constexpr std::array<Rgb, 3> axis_colours{0xf0605a, 0x62d26f, 0x5aa0ff};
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
Matrixf turned(const Vec3& degrees) {
  const Vec3 radians = degrees * viewer::degree;
  return Matrixf::rotate(radians.x(), Vec3(1, 0, 0), radians.y(), Vec3(0, 1, 0), radians.z(),
                         Vec3(0, 0, 1));
}

void draw_cage(const Sketch& sketch, const Matrixf& unit_cube) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const Vec2 side : {Vec2{-1, -1}, Vec2{-1, 1}, Vec2{1, -1}, Vec2{1, 1}}) {
      Vec3 from;
      from[axis] = -0.5F;
      from[(axis + 1) % 3] = side.x / 2;
      from[(axis + 2) % 3] = side.y / 2;
      Vec3 to = from;
      to[axis] = 0.5F;
      sketch.line(from * unit_cube, to * unit_cube, ink::marked, 1.2F);
    }
  }
}

}  // namespace

bool Workshop::is_chosen(const Address& entry) const {
  const Editor* editor = desk_.editor_of(*item_);
  return editor != nullptr && editor->chosen == entry;
}

void Workshop::drag(const Target& target, std::size_t axis, const Vec3& handle, const Vec3& way) {
  const Sketch::Grip grip =
      sketch_.handle(fmt::format("{} {}", target.key, "xyz"[axis]), handle, axis_colours.at(axis));
  if (grip == Sketch::Grip::taken) {
    constexpr float a_little = 0.01F;
    const auto pixel = [&](const Vec3& point) {
      return sketch_.lens().pixel_of(point, infinity).value_or(Vec2());
    };
    drag_ = {axes_at(*item_->document, target.entry, target.key),
             target.value[static_cast<int>(axis)],
             (pixel(handle + way * a_little) - pixel(handle)) / a_little};
  }
  const float pixels_a_unit = length(drag_.way);
  if (grip == Sketch::Grip::none || !Sketch::is_a_drag() || pixels_a_unit < 0.05F) return;
  const ImGuiIO& io = ImGui::GetIO();
  const Vec2 moved =
      from_imgui(io.MousePos) - from_imgui(io.MouseClickedPos[ImGuiMouseButton_Left]);
  const bool is_an_angle = target.key == "turn";
  const double step = is_an_angle ? (snaps_ ? 15 : 1) : (snaps_ ? 0.05 : 0.001);
  double value =
      step * std::round((drag_.value + dot(moved, drag_.way) / square(pixels_a_unit)) / step);
  if (target.key == "size") value = std::max(value, step);
  sketch_.label(handle, spelt_number(value) + (is_an_angle ? "°" : " m"), ink::plain);
  Axes axes = drag_.spelling;
  axes.at(axis) = shifted(axes.at(axis), value - drag_.value);
  desk_.set(*item_, target.entry / target.key, spelt_point(axes, target.axes));
}

void Workshop::show_arrows(const Target& target, const Matrixf& frame, Rgb colour) {
  const Vec3 point = target.value * frame;
  const float reach = sketch_.upwards(point, handle_length).length();
  for (std::size_t axis = 0; axis < target.axes; ++axis) {
    const Vec3 way = axis_of(frame, axis);
    sketch_.line(point, point + way * reach, axis_colours.at(axis));
    drag(target, axis, point + way * reach, way);
  }
  if (target.key != "at") sketch_.label(point, target.key, colour);
}

// As in a gimbal, each ring turns with the later angles, so that dragging it changes one angle.
void Workshop::show_rings(const Target& target, const Vec3& pivot, const Matrixf& outer) {
  const float reach = sketch_.upwards(pivot, handle_length).length();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Vec3 angles = target.value;
    std::fill_n(angles.ptr(), axis, 0.0F);
    const Matrixf frame = turned(angles) * outer;
    const Vec3 first = axis_of(frame, (axis + 1) % 3) * reach;
    const Vec3 second = axis_of(frame, (axis + 2) % 3) * reach;
    sketch_.ring(pivot, first, second, axis_colours.at(axis));
    // The handle lies halfway between two axes, where no other ring passes.
    const float half = std::sqrt(0.5F);
    drag(target, axis, pivot + (first + second) * half, (second - first) * (half * viewer::degree));
  }
}

void Workshop::show_part(const smartobjects::Part& part, const Address& entry,
                         const Matrixf& outer) {
  const Vec3 at = vec3_of(part.at.of(values_));
  const Vec3 size = vec3_of(part.size.of(values_));
  const Matrixf shape = Matrixf::translate(vec3_of(part.centre.of(values_))) *
                        turned(vec3_of(part.turn)) * Matrixf::translate(at) * outer;
  draw_cage(sketch_, Matrixf::scale(size) * shape);
  if (mode_ == Mode::move) return show_arrows({entry, "at", 3, at}, outer, ink::marked);
  if (mode_ == Mode::turn)
    return show_rings({entry, "turn", 3, vec3_of(part.turn)}, at * outer, outer);
  const Vec3 middle = Vec3() * shape;
  const float beyond = sketch_.upwards(middle, handle_length / 2).length();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 way = axis_of(shape, axis);
    const Vec3 handle = middle + way * (size[static_cast<int>(axis)] / 2 + beyond);
    sketch_.line(middle, handle, axis_colours.at(axis));
    drag({entry, "size", 3, size}, axis, handle, way / 2);
  }
}

void Workshop::show_pin(const Address& entry, const std::string& name, const Vec3& point,
                        Rgb colour) {
  const std::string id =
      fmt::format("{} {}", std::get<std::string>(entry[0]), std::get<std::size_t>(entry[1]) + 1);
  if (sketch_.is_hovered(point)) sketch_.label(point, name.empty() ? id : name, colour);
  if (sketch_.handle(id, point, is_chosen(entry) ? ink::marked : colour, 3.5F) ==
      Sketch::Grip::dropped)
    desk_.choose(*item_, entry);
}

void Workshop::work_on(const Item& item, const smartobjects::Kind& kind,
                       const viewer::Session& session) {
  item_ = &item;
  values_ = kind.initial_values();
  const city::Origin& origin = session.atlas->city().origin;
  const Matrixf whole =
      Matrixf::translate(static_cast<float>(-origin.x), static_cast<float>(-origin.y), 0);
  const auto point_of = [&](const smartobjects::Measures& any) { return vec3_of(any.of(values_)); };
  sketch_.arrow(Vec3() * whole, Vec3(1.5F, 0, 0) * whole, ink::paper, 1);
  sketch_.label(Vec3(1.6F, 0, 0) * whole, "front", ink::dim);

  // Pins are added last, so that a handle gets the mouse where it covers a pin.
  std::vector<std::tuple<Address, std::string, Vec3, Rgb>> pins;
  std::vector<Matrixf> frames;
  for (std::size_t index = 0; index < kind.parts.size(); ++index) {
    const smartobjects::Part& part = kind.parts[index];
    const Matrixf outer = part.parent ? frames[*part.parent] : whole;
    frames.push_back(turned(vec3_of(part.turn)) * Matrixf::translate(point_of(part.at)) * outer);
    // A building's walls are parts too, but have no entry in the file.
    if (!item.root().at({"part", index})) continue;
    if (is_chosen({"part", index})) show_part(part, {"part", index}, outer);
    pins.emplace_back(Address{"part", index}, part.name, point_of(part.centre) * frames.back(),
                      ink::plain);
  }
  for (std::size_t index = 0; index < kind.gestures.size(); ++index) {
    const smartobjects::Gesture& gesture = kind.gestures[index];
    const Address entry{"gesture", index};
    const Vec3 stand = point_of(gesture.stand) * whole;
    const Vec3 hand = point_of(gesture.hand) * whole;
    sketch_.ring(stand, {0.22F, 0, 0}, {0, 0.22F, 0}, ink::series[5]);
    sketch_.path(std::array{stand, stand + Vec3(0, 0, 1.4F), hand}, ink::series[5], 1);
    if (is_chosen(entry)) {
      show_arrows({entry, "hand", 3, point_of(gesture.hand)}, whole, ink::series[5]);
      show_arrows({entry, "stand", 2, point_of(gesture.stand)}, whole, ink::series[5]);
    }
    pins.emplace_back(entry, gesture.name, stand, ink::series[5]);
  }
  for (std::size_t index = 0; index < kind.ports.size(); ++index) {
    const smartobjects::Port& port = kind.ports[index];
    const Address entry{"port", index};
    if (is_chosen(entry)) show_arrows({entry, "at", 3, point_of(port.at)}, whole, ink::marked);
    pins.emplace_back(entry, port.name, point_of(port.at) * whole,
                      port.is_input ? 0x59d98e : 0xff9a4a);
  }
  for (const auto& [entry, name, point, colour] : pins) {
    show_pin(entry, name, point, colour);
  }
}

}  // namespace throng::studio

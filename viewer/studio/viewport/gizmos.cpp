#include "viewer/studio/viewport/gizmos.h"

namespace throng::studio {
namespace {

constexpr float min_depth = 0.2F;
constexpr ImGuiMouseButton left_button = ImGuiMouseButton_Left;

ImDrawList& background() {
  return *ImGui::GetBackgroundDrawList();
}

}  // namespace

void Gizmos::begin(const viewer::Camera& camera) {
  projector_.emplace(camera);
  viewport_ = {{}, camera.size};
  up_ = with_z(direction_at(camera.heading) * std::sin(camera.pitch), std::cos(camera.pitch)) /
        camera.focal_length();
  is_on_a_handle_ = false;
  // The grab is released here too, because its handle may have vanished during the drag.
  if (!ImGui::IsMouseDown(left_button) && !ImGui::IsMouseReleased(left_button)) held_.clear();
}

bool Gizmos::is_over_viewport() const {
  return viewport_.contains(ImGui::GetMousePos()) &&
         !ImGui::IsWindowHovered(ImGuiHoveredFlags_AnyWindow |
                                 ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
         !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

std::optional<Vec3> Gizmos::point_under_mouse(float height) const {
  const viewer::Ray ray = projector_->ray_through(ImGui::GetMousePos());
  const std::optional<float> metres = ray.distance_to_height(height);
  if (!metres || !is_in_range(xy_of(ray.at(*metres)))) return std::nullopt;
  return ray.at(*metres);
}

Vec3 Gizmos::upwards(const Vec3& point, float pixels) const {
  return up_ * (pixels * std::max(projector_->depth_of(point), min_depth));
}

bool Gizmos::is_dragging() {
  constexpr float threshold = 4;
  return ImGui::GetIO().MouseDragMaxDistanceSqr[left_button] > square(threshold);
}

void Gizmos::line(const Vec3& from, const Vec3& to, Rgb colour, float thickness) const {
  const float first = projector_->depth_of(from) - min_depth;
  const float second = projector_->depth_of(to) - min_depth;
  if (first < 0 && second < 0) return;
  const auto pixel_of = [&](const Vec3& end, float depth) {
    const Vec3 seen = depth >= 0 ? end : from + (to - from) * (first / (first - second));
    return projector_->pixel_of(seen, infinity).value_or(Vec2());
  };
  background().AddLine(pixel_of(from, first), pixel_of(to, second), imgui_colour(colour),
                       thickness);
}

void Gizmos::path(std::span<const Vec3> points, Rgb colour, float thickness) const {
  for (std::size_t index = 1; index < points.size(); ++index) {
    line(points[index - 1], points[index], colour, thickness);
  }
}

void Gizmos::arrow(const Vec3& from, const Vec3& to, Rgb colour, float thickness) const {
  line(from, to, colour, thickness);
  const auto tail = projector_->pixel_of(from, infinity);
  const auto tip = projector_->pixel_of(to);
  if (!tail || !tip) return;
  const Vec2 direction = unit(*tip - *tail) * (3 + 2 * thickness);
  background().AddTriangleFilled(*tip + direction, *tip + left_of(direction) * 0.6F,
                                 *tip + right_of(direction) * 0.6F, imgui_colour(colour));
}

void Gizmos::ring(const Vec3& middle, const Vec3& first, const Vec3& second, Rgb colour) const {
  constexpr int steps = 48;
  std::vector<Vec3> points;
  for (int step = 0; step <= steps; ++step) {
    const Vec2 direction = direction_at(step, steps);
    points.push_back(middle + first * direction.x + second * direction.y);
  }
  path(points, colour);
}

void Gizmos::label(const Vec3& point, std::string_view words, Rgb colour) const {
  const auto pixel = projector_->pixel_of(point);
  if (!pixel || words.empty()) return;
  const Vec2 size{widgets_.width_of(words) + 8, ImGui::GetTextLineHeight() + 2};
  const Vec2 corner = *pixel + Vec2{10, -size.y / 2};
  background().AddRectFilled(corner, corner + size, imgui_colour(palette::background, 0.75F), 4);
  widgets_.gui.draw_text(background(), corner + Vec2{4, 1}, words, colour);
}

bool Gizmos::is_hovered(const Vec3& point) const {
  constexpr float hover_radius = 9;
  const auto pixel = projector_->pixel_of(point);
  return pixel && is_over_viewport() && distance(*pixel, ImGui::GetMousePos()) < hover_radius;
}

DragState Gizmos::drag_state_of(const std::string& name, bool is_under_the_mouse) {
  if (held_ == name) return ImGui::IsMouseDown(left_button) ? DragState::held : DragState::released;
  // A camera drag that passes over a handle is not interrupted.
  const bool is_free = !ImGui::IsMouseDown(left_button) || ImGui::IsMouseClicked(left_button);
  if (!held_.empty() || !is_under_the_mouse || !is_free) return DragState::none;
  is_on_a_handle_ = true;
  if (!ImGui::IsMouseClicked(left_button)) return DragState::none;
  held_ = name;
  return DragState::started;
}

DragState Gizmos::handle(const std::string& name, const Vec3& point, Rgb colour, float radius) {
  const bool is_highlighted = held_ == name || (!captures_mouse() && is_hovered(point));
  if (const auto pixel = projector_->pixel_of(point)) {
    const Rgb rim = is_highlighted ? palette::plain : palette::background;
    background().AddCircleFilled(*pixel, radius + 1.5F, imgui_colour(rim));
    background().AddCircleFilled(*pixel, radius, imgui_colour(colour));
    widgets_.record_control("handle/" + name, Box::around(*pixel, radius), viewport_);
  }
  return drag_state_of(name, is_hovered(point));
}

}  // namespace throng::studio

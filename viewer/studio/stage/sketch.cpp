#include "viewer/studio/stage/sketch.h"

namespace throng::studio {
namespace {

constexpr float nearest_depth = 0.2F;

ImDrawList& backdrop() {
  return *ImGui::GetBackgroundDrawList();
}

}  // namespace

void Sketch::begin(const viewer::Camera& camera) {
  lens_.emplace(camera);
  room_ = {{}, camera.size};
  up_ = viewer::lifted(viewer::direction_at(camera.heading) * std::sin(camera.pitch),
                       std::cos(camera.pitch)) /
        camera.focal_length();
  is_on_a_handle_ = false;
  // The grab is released here too, because its handle may have vanished during the drag.
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseReleased(ImGuiMouseButton_Left))
    held_.clear();
}

bool Sketch::is_on_the_city() const {
  return room_.contains(from_imgui(ImGui::GetMousePos())) &&
         !ImGui::IsWindowHovered(ImGuiHoveredFlags_AnyWindow |
                                 ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
         !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

std::optional<Vec3> Sketch::pointed_at(float height) const {
  const viewer::Ray ray = lens_->ray_through(from_imgui(ImGui::GetMousePos()));
  const std::optional<float> metres = ray.reach_height(height);
  if (!metres || !is_in_range(viewer::plan_of(ray.at(*metres)))) return std::nullopt;
  return ray.at(*metres);
}

Vec3 Sketch::upwards(const Vec3& point, float pixels) const {
  return up_ * (pixels * std::max(lens_->depth_of(point), nearest_depth));
}

bool Sketch::is_a_drag() {
  constexpr float least = 4;
  return ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > square(least);
}

void Sketch::line(const Vec3& from, const Vec3& to, Rgb colour, float thickness) const {
  const float first = lens_->depth_of(from) - nearest_depth;
  const float second = lens_->depth_of(to) - nearest_depth;
  if (first < 0 && second < 0) return;
  const auto pixel_of = [&](const Vec3& end, float depth) {
    const Vec3 seen = depth >= 0 ? end : from + (to - from) * (first / (first - second));
    return to_imgui(lens_->pixel_of(seen, infinity).value_or(Vec2()));
  };
  backdrop().AddLine(pixel_of(from, first), pixel_of(to, second), paint(colour), thickness);
}

void Sketch::path(std::span<const Vec3> points, Rgb colour, float thickness) const {
  for (std::size_t index = 1; index < points.size(); ++index) {
    line(points[index - 1], points[index], colour, thickness);
  }
}

void Sketch::arrow(const Vec3& from, const Vec3& to, Rgb colour, float thickness) const {
  line(from, to, colour, thickness);
  const auto tail = lens_->pixel_of(from, infinity);
  const auto tip = lens_->pixel_of(to);
  if (!tail || !tip) return;
  const Vec2 way = unit(*tip - *tail) * (3 + 2 * thickness);
  backdrop().AddTriangleFilled(to_imgui(*tip + way), to_imgui(*tip + left_of(way) * 0.6F),
                               to_imgui(*tip + right_of(way) * 0.6F), paint(colour));
}

void Sketch::ring(const Vec3& middle, const Vec3& first, const Vec3& second, Rgb colour) const {
  constexpr int steps = 48;
  std::vector<Vec3> points;
  for (int step = 0; step <= steps; ++step) {
    const Vec2 way = viewer::direction_at(2 * viewer::pi * static_cast<float>(step) / steps);
    points.push_back(middle + first * way.x + second * way.y);
  }
  path(points, colour);
}

void Sketch::label(const Vec3& point, std::string_view words, Rgb colour) const {
  const auto pixel = lens_->pixel_of(point);
  if (!pixel || words.empty()) return;
  const Vec2 size{widgets_.width_of(words) + 8, ImGui::GetTextLineHeight() + 2};
  const Vec2 corner = *pixel + Vec2{10, -size.y / 2};
  backdrop().AddRectFilled(to_imgui(corner), to_imgui(corner + size), paint(ink::paper, 0.75F), 4);
  widgets_.write(backdrop(), corner + Vec2{4, 1}, words, colour);
}

bool Sketch::is_hovered(const Vec3& point) const {
  constexpr float reach = 9;
  const auto pixel = lens_->pixel_of(point);
  return pixel && is_on_the_city() && distance(*pixel, from_imgui(ImGui::GetMousePos())) < reach;
}

Sketch::Grip Sketch::grip_of(const std::string& name, bool is_under_the_mouse) {
  if (held_ == name) return ImGui::IsMouseDown(ImGuiMouseButton_Left) ? Grip::held : Grip::dropped;
  // A camera drag that passes over a handle is not interrupted.
  const bool is_free =
      !ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (!held_.empty() || !is_under_the_mouse || !is_free) return Grip::none;
  is_on_a_handle_ = true;
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return Grip::none;
  held_ = name;
  return Grip::taken;
}

Sketch::Grip Sketch::handle(const std::string& name, const Vec3& point, Rgb colour, float radius) {
  const bool is_lit = held_ == name || (!has_the_mouse() && is_hovered(point));
  if (const auto pixel = lens_->pixel_of(point)) {
    backdrop().AddCircleFilled(to_imgui(*pixel), radius + 1.5F,
                               paint(is_lit ? ink::plain : ink::paper));
    backdrop().AddCircleFilled(to_imgui(*pixel), radius, paint(colour));
    widgets_.note("handle/" + name, Box::around(*pixel, radius), room_);
  }
  return grip_of(name, is_hovered(point));
}

Sketch::Grip Sketch::ground() {
  return grip_of("ground", is_on_the_city());
}

}  // namespace throng::studio

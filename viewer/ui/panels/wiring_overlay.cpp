// The wiring overlay: objects' ports and wires, their firing rules, and their messages.

#include "viewer/core/frame/interpolated_objects.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

class WiringOverlay {
 public:
  WiringOverlay(const Session& session, Gui& gui) : session_(session), gui_(gui) {}

  void draw() {
    constexpr std::size_t max_objects = 300;
    std::multimap<float, ObjectId> by_depth;
    for (const auto& [id, object] : objects_.fixtures().objects) {
      if (object.ports.empty()) continue;
      const osg::BoundingSpheref wiring_sphere = objects_.wiring_sphere_of(id);
      if (projector_.pixel_of(wiring_sphere.center(), 30))
        by_depth.emplace(projector_.depth_of(wiring_sphere.center()), id);
      if (by_depth.size() > max_objects) by_depth.erase(std::prev(by_depth.end()));
    }
    for (const auto step : {&WiringOverlay::add_wires, &WiringOverlay::add_ports,
                            &WiringOverlay::add_port_names, &WiringOverlay::add_firing_rule}) {
      for (const auto& [depth, id] : by_depth) {
        (this->*step)(id);
      }
    }
    add_messages();
  }

 private:
  static constexpr Rgb input_colour = 0x59d98e, output_colour = 0xff9a4a, dark_colour = 0x141a22,
                       highlight_colour = 0xffc94a, white = 0xffffff;

  float pixels_across(ObjectId id) const {
    const osg::BoundingSpheref wiring_sphere = objects_.wiring_sphere_of(id);
    return 2 * wiring_sphere.radius() * session_.camera.focal_length() /
           std::max(projector_.depth_of(wiring_sphere.center()), 0.1F);
  }
  Box box_for(Vec2 middle, const std::string& words) const {
    const Vec2 half = gui_.size_of(words) / 2 + Vec2{5, 1};
    return {middle - half, middle + half};
  }
  void add_tag(Vec2 middle, const std::string& words, Rgb colour, ImU32 background) {
    const Box box = box_for(middle, words);
    list_.AddRectFilled(box.low, box.high, background, 5);
    gui_.draw_text(list_, box.low + Vec2{5, 1}, words, colour);
  }
  bool try_reserve(const Box& box) {
    if (std::ranges::any_of(occupied_, [&](const Box& other) { return other.overlaps(box); }))
      return false;
    occupied_.push_back(box);
    return true;
  }
  void add_label(Vec2 middle, const std::string& words, Rgb colour) {
    if (try_reserve(box_for(middle, words)))
      add_tag(middle, words, colour, imgui_colour(dark_colour, 0.7F));
  }

  void add_wires(ObjectId id) {
    constexpr int steps = 24;
    for (const Fixtures::Wire& wire : objects_[id].wires) {
      std::optional<Vec2> last;
      for (const Vec3& point : objects_.arc_of(id, wire, steps, true)) {
        const auto pixel = projector_.pixel_of(point);
        if (pixel && last) list_.AddLine(*last, *pixel, imgui_colour(dark_colour, 0.75F), 1.6F);
        last = pixel;
      }
    }
  }

  void add_ports(ObjectId id) {
    for (std::uint32_t port = 0; port < objects_[id].ports.size(); ++port) {
      const auto pixel = projector_.pixel_of(objects_.port_position(id, port, true));
      if (!pixel) continue;
      const float radius = std::clamp(pixels_across(id) / 14, 2.0F, 7.0F);
      list_.AddCircleFilled(
          *pixel, radius,
          imgui_colour(objects_[id].ports[port].is_input() ? input_colour : output_colour));
      list_.AddCircle(*pixel, radius, imgui_colour(dark_colour));
    }
    const auto middle = projector_.pixel_of(objects_.wiring_sphere_of(id).center());
    if (!middle || pixels_across(id) < 14) return;
    const Vec2 foot = *middle + Vec2{0, pixels_across(id) / 2 + 12};
    add_label(foot, objects_[id].name, white);
    add_label(foot + Vec2{0, ImGui::GetFontSize() + 3}, objects_.state_of(id), 0xb9d9f5);
  }

  void add_port_names(ObjectId id) {
    for (std::uint32_t index = 0; index < objects_[id].ports.size() && pixels_across(id) > 40;
         ++index) {
      const Fixtures::Port& port = objects_[id].ports[index];
      const auto pixel = projector_.pixel_of(objects_.port_position(id, index, true));
      if (pixel)
        add_label(*pixel + Vec2{0, 17}, port.name(),
                  port.is_input() ? input_colour : output_colour);
    }
  }

  /// Shows the rule on a card above the sphere, moved aside or up if that space is occupied.
  void add_firing_rule(ObjectId id) {
    constexpr float text_scale = 1.15F;
    constexpr Vec2 padding{9, 6};
    const Fixtures::Rule* rule = objects_.firing_rule_of(id);
    const auto middle = projector_.pixel_of(objects_.wiring_sphere_of(id).center());
    if (rule == nullptr || !middle || pixels_across(id) < 14) return;
    std::vector<std::string> lines{rule->name(), "IF " + rule->condition(), "THEN"};
    const std::size_t highlighted = lines.size() + objects_.moved_state_of(id)->action;
    for (const std::string& action : rule->actions()) {
      lines.push_back("   " + action);
    }
    const float line_height = ImGui::GetFontSize() * text_scale + 2;
    Vec2 size{0, line_height * static_cast<float>(lines.size())};
    for (const std::string& line : lines) {
      size.x = std::max(size.x, gui_.size_of(line).x * text_scale);
    }
    const Vec2 top = *middle - Vec2{0, pixels_across(id) / 2};
    const auto card = place_card(top, size + padding * 2);
    if (!card) return;
    list_.AddLine(top, card->nearest_to(top), imgui_colour(highlight_colour), 2);
    list_.AddRectFilled(card->low, card->high, imgui_colour(dark_colour, 0.88F), 6);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const Vec2 corner = card->low + padding + Vec2{0, line_height * static_cast<float>(index)};
      if (index == highlighted)
        list_.AddRectFilled(corner - Vec2{4, 0}, corner + Vec2{size.x + 4, line_height},
                            imgui_colour(highlight_colour), 3);
      const Rgb colour = index == highlighted ? dark_colour : index == 0 ? highlight_colour : white;
      list_.AddText(nullptr, ImGui::GetFontSize() * text_scale, corner, imgui_colour(colour),
                    gui_.glyphs.shape(lines[index]).c_str());
    }
  }

  std::optional<Box> place_card(Vec2 top, Vec2 size) {
    const Vec2 available = session_.camera.size - size;
    const Box corners{{}, {std::max(available.x, 0.0F), std::max(available.y, 0.0F)}};
    for (const float rise : {16.0F, 60.0F, 110.0F, 170.0F}) {
      for (const float shift : {0.5F, 1.0F, 0.0F, 1.5F, -0.5F}) {
        const Vec2 corner = corners.nearest_to(top - Vec2{shift * size.x, size.y + rise});
        if (try_reserve({corner, corner + size})) return Box{corner, corner + size};
      }
    }
    return std::nullopt;
  }

  /// Of the messages queued at one port only the first is shown, with a count of the rest.
  void add_messages() {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<const ObjectMessage*, int>> waiting;
    const auto add = [&](const ObjectMessage& message, int count) {
      const auto position = objects_.position_of(message, true);
      const std::string more = count == 1 ? "" : fmt::format(" +{}", count - 1);
      if (const auto pixel = position ? projector_.pixel_of(*position) : std::nullopt)
        add_tag(*pixel, message.text() + more, dark_colour, imgui_colour(0xfff3b8));
    };
    for (const ObjectMessage& message : session_.snapshot().messages) {
      const std::pair port{message.receiver(), message.receiver_port()};
      if (message.arrives_at() > session_.snapshot().tick) {
        add(message, 1);
      } else {
        ++waiting.try_emplace(port, &message, 0).first->second.second;
      }
    }
    for (const auto& [port, queue] : waiting) {
      add(*queue.first, queue.second);
    }
  }

  const Session& session_;
  Gui& gui_;
  InterpolatedObjects objects_{session_.feed.playback()};
  Projector projector_{session_.camera};
  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
  std::vector<Box> occupied_;
};

}  // namespace

void show_wiring(const Session& session, Gui& gui) {
  if (session.overlays[Overlay::wiring]) WiringOverlay(session, gui).draw();
}

}  // namespace throng::viewer

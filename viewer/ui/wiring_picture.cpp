// The wiring overlay: objects' ports and wires, their firing rules, and their messages.

#include "viewer/core/staging.h"
#include "viewer/ui/panels.h"

namespace throng::viewer {
namespace {

class WiringPicture {
 public:
  WiringPicture(const Session& session, Gui& gui)
      : session_(session),
        gui_(gui),
        staging_(session.feed.moment()),
        lens_(session.camera),
        list_(*ImGui::GetBackgroundDrawList()) {}

  void draw() {
    constexpr std::size_t most_objects = 300;
    std::multimap<float, ObjectId> by_depth;
    for (const auto& [id, object] : staging_.fixtures().objects) {
      if (object.ports.empty()) continue;
      const osg::BoundingSpheref bubble = staging_.bubble_of(id);
      if (lens_.pixel_of(bubble.center(), 30))
        by_depth.emplace(lens_.depth_of(bubble.center()), id);
      if (by_depth.size() > most_objects) by_depth.erase(std::prev(by_depth.end()));
    }
    for (const auto step :
         {&WiringPicture::add_wires, &WiringPicture::add_ports, &WiringPicture::add_port_names}) {
      for (const auto& [depth, id] : by_depth) {
        (this->*step)(id);
      }
    }
    for (const auto& [depth, id] : by_depth) {
      add_firing_rule(id);
    }
    add_parcels();
  }

 private:
  static constexpr Rgb input = 0x59d98e, output = 0xff9a4a, ink = 0x141a22, marker = 0xffc94a;

  static ImU32 paint(Rgb rgb, float opacity = 1) { return to_imgui(colour_of(rgb, opacity)); }
  const Fixtures::Object& object(ObjectId id) const { return staging_.fixtures().objects.at(id); }
  float pixels_across(ObjectId id) const {
    const osg::BoundingSpheref bubble = staging_.bubble_of(id);
    return 2 * bubble.radius() * session_.camera.focal_length() /
           std::max(lens_.depth_of(bubble.center()), 0.1F);
  }
  Vec2 size_of(const std::string& words, float scale = 1) const {
    return from_imgui(ImGui::CalcTextSize(gui_.lettering.show(words).c_str())) * scale;
  }
  void write(Vec2 corner, const std::string& words, Rgb colour, float scale = 1) {
    list_.AddText(nullptr, ImGui::GetFontSize() * scale, to_imgui(corner), paint(colour),
                  gui_.lettering.show(words).c_str());
  }
  Box box_for(Vec2 middle, const std::string& words) const {
    const Vec2 half = size_of(words) / 2 + Vec2{5, 1};
    return {middle - half, middle + half};
  }
  void add_tag(Vec2 middle, const std::string& words, Rgb colour, ImU32 paper) {
    const Box box = box_for(middle, words);
    list_.AddRectFilled(to_imgui(box.low), to_imgui(box.high), paper, 5);
    write(box.low + Vec2{5, 1}, words, colour);
  }
  bool claim(const Box& box) {
    if (std::ranges::any_of(taken_, [&](const Box& other) { return other.overlaps(box); }))
      return false;
    taken_.push_back(box);
    return true;
  }
  void add_label(Vec2 middle, const std::string& words, Rgb colour) {
    if (claim(box_for(middle, words))) add_tag(middle, words, colour, paint(ink, 0.7F));
  }

  void add_wires(ObjectId id) {
    constexpr int steps = 24;
    for (const Fixtures::Wire& wire : object(id).wires) {
      if (!staging_.fixtures().objects.contains(wire.receiver)) continue;
      const Vec3 from = staging_.port_of(id, wire.port, true);
      const Vec3 to = staging_.port_of(wire.receiver, wire.receiver_port, true);
      std::optional<Vec2> last;
      for (int step = 0; step <= steps; ++step) {
        const auto pixel =
            lens_.pixel_of(along_the_arc(from, to, static_cast<float>(step) / steps));
        if (pixel && last)
          list_.AddLine(to_imgui(*last), to_imgui(*pixel), paint(ink, 0.75F), 1.6F);
        last = pixel;
      }
    }
  }

  void add_ports(ObjectId id) {
    for (std::uint32_t port = 0; port < object(id).ports.size(); ++port) {
      const auto pixel = lens_.pixel_of(staging_.port_of(id, port, true));
      if (!pixel) continue;
      const float radius = std::clamp(pixels_across(id) / 14, 2.0F, 7.0F);
      list_.AddCircleFilled(to_imgui(*pixel), radius,
                            paint(object(id).ports[port].is_input ? input : output));
      list_.AddCircle(to_imgui(*pixel), radius, paint(ink));
    }
    const auto middle = lens_.pixel_of(staging_.bubble_of(id).center());
    if (!middle || pixels_across(id) < 14) return;
    const Vec2 foot = *middle + Vec2{0, pixels_across(id) / 2 + 12};
    add_label(foot, object(id).name, 0xffffff);
    add_label(foot + Vec2{0, ImGui::GetFontSize() + 3}, staging_.state_of(id), 0xb9d9f5);
  }

  void add_port_names(ObjectId id) {
    for (std::uint32_t index = 0; index < object(id).ports.size() && pixels_across(id) > 40;
         ++index) {
      const Fixtures::Port& port = object(id).ports[index];
      const auto pixel = lens_.pixel_of(staging_.port_of(id, index, true));
      if (pixel) add_label(*pixel + Vec2{0, 17}, port.name, port.is_input ? input : output);
    }
  }

  /// Shows the rule on a card above the sphere, moved aside or up if that space is occupied.
  void add_firing_rule(ObjectId id) {
    constexpr float enlarged = 1.15F;
    constexpr Vec2 padding{9, 6};
    const Snapshot::MovedObject* news = staging_.news_of(id);
    const auto middle = lens_.pixel_of(staging_.bubble_of(id).center());
    if (news == nullptr || !news->rule || *news->rule >= object(id).kind->rules.size() || !middle ||
        pixels_across(id) < 14)
      return;
    const Fixtures::Rule& rule = object(id).kind->rules[*news->rule];
    std::vector<std::string> lines{rule.name, "IF " + rule.condition, "THEN"};
    const std::size_t marked = lines.size() + news->action;
    for (const std::string& action : rule.actions) {
      lines.push_back("   " + action);
    }
    const float line_height = ImGui::GetFontSize() * enlarged + 2;
    Vec2 size{0, line_height * static_cast<float>(lines.size())};
    for (const std::string& line : lines) {
      size.x = std::max(size.x, size_of(line, enlarged).x);
    }
    const Vec2 top = *middle - Vec2{0, pixels_across(id) / 2};
    const auto card = place_card(top, size + padding * 2);
    if (!card) return;
    list_.AddLine(to_imgui(top), to_imgui(card->nearest_to(top)), paint(marker), 2);
    list_.AddRectFilled(to_imgui(card->low), to_imgui(card->high), paint(ink, 0.88F), 6);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const Vec2 corner = card->low + padding + Vec2{0, line_height * static_cast<float>(index)};
      if (index == marked)
        list_.AddRectFilled(to_imgui(corner - Vec2{4, 0}),
                            to_imgui(corner + Vec2{size.x + 4, line_height}), paint(marker), 3);
      write(corner, lines[index], index == marked ? ink : index == 0 ? marker : 0xffffff, enlarged);
    }
  }

  std::optional<Box> place_card(Vec2 top, Vec2 size) {
    const Vec2 room = session_.camera.size - size;
    for (const float rise : {16.0F, 60.0F, 110.0F, 170.0F}) {
      for (const float shift : {0.5F, 1.0F, 0.0F, 1.5F, -0.5F}) {
        const Vec2 corner = Box{{}, {std::max(room.x, 0.0F), std::max(room.y, 0.0F)}}.nearest_to(
            top - Vec2{shift * size.x, size.y + rise});
        if (claim({corner, corner + size})) return Box{corner, corner + size};
      }
    }
    return std::nullopt;
  }

  /// Of the messages queued at one port only the first is shown, with a count of the rest.
  void add_parcels() {
    std::map<std::pair<ObjectId, std::uint32_t>, std::pair<const Parcel*, int>> waiting;
    const auto add = [&](const Parcel& parcel, int count) {
      const auto position = staging_.position_of(parcel, true);
      if (const auto pixel = position ? lens_.pixel_of(*position) : std::nullopt)
        add_tag(*pixel, count == 1 ? parcel.text : fmt::format("{} +{}", parcel.text, count - 1),
                ink, paint(0xfff3b8));
    };
    for (const Parcel& parcel : session_.snapshot().parcels) {
      if (parcel.arrives_at > session_.snapshot().tick) {
        add(parcel, 1);
      } else {
        ++waiting.try_emplace({parcel.receiver, parcel.receiver_port}, &parcel, 0)
              .first->second.second;
      }
    }
    for (const auto& [port, queue] : waiting) {
      add(*queue.first, queue.second);
    }
  }

  const Session& session_;
  Gui& gui_;
  Staging staging_;
  Lens lens_;
  ImDrawList& list_;
  std::vector<Box> taken_;
};

}  // namespace

void show_wiring(const Session& session, Gui& gui) {
  if (session.overlays[Overlay::wiring]) WiringPicture(session, gui).draw();
}

}  // namespace throng::viewer

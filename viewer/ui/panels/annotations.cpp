// Labels, balloons, markers and wires that are anchored to points in the city.

#include <set>

#include "viewer/draw/overlays/live_overlays.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

/// Draws over the city, and keeps the boxes of its labels so that they do not overlap.
class LabelLayer {
 public:
  LabelLayer(const Session& session, Gui& gui) : session_(session), gui_(gui) {}

 protected:
  Box box_for(Vec2 middle, const std::string& words, Vec2 padding) const {
    const Vec2 half = gui_.size_of(words) / 2 + padding;
    return {middle - half, middle + half};
  }

  bool is_free(const Box& box) const {
    return std::ranges::none_of(occupied_, [&](const Box& other) { return other.overlaps(box); });
  }

  const Session& session_;
  Gui& gui_;
  InterpolatedObjects objects_ = session_.objects();
  Projector projector_{session_.camera};
  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
  std::vector<Box> occupied_;
};

class Annotator : LabelLayer {
 public:
  using LabelLayer::LabelLayer;

  /// The marker shows through buildings, so that the selected person can always be found.
  void mark_selection() {
    const PersonDetails* details = session_.found();
    if (details == nullptr || session_.camera_mode() == CameraMode::first_person) return;
    const InterpolatedPerson* person = session_.people.find({details->person()});
    const auto pixel = projector_.pixel_of(
        person != nullptr ? person->head_top() : session_.reported_feet() + Vec3(0, 0, 2));
    if (!pixel) return;
    const std::array corners{*pixel + Vec2{-7, -18}, *pixel + Vec2{7, -18}, *pixel + Vec2{0, -5}};
    list_.AddTriangleFilled(corners[0], corners[1], corners[2], imgui_colour(selection_colour));
    list_.AddTriangle(corners[0], corners[1], corners[2], IM_COL32_BLACK);
    reserve(Box::around(*pixel - Vec2{0, 12}, 7));
  }

  void add_object_balloons() {
    constexpr float max_speech_distance = 150;
    for (const auto& [id, moved] : session_.snapshot().moved) {
      if (moved.speech.empty() || !objects_.contains(id)) continue;
      const Vec3 top = objects_.top_of(id);
      const auto pixel = projector_.pixel_of(top);
      if (pixel && projector_.depth_of(top) < max_speech_distance && is_in_sight(top))
        add_balloon(*pixel, moved.speech, true);
    }
  }

  void add_balloons() {
    constexpr std::size_t max_balloons = 14;
    const float farthest = 45 + 1.2F * std::min(session_.camera.distance, 100.0F);
    std::multimap<float, const InterpolatedPerson*> by_depth;
    for (const InterpolatedPerson& person : session_.people.all()) {
      const float depth = projector_.depth_of(person.feet);
      if (depth > 2 && depth < farthest && projector_.pixel_of(person.head_top()))
        by_depth.emplace(depth, &person);
    }
    std::set<GroupId> thinking;
    for (const auto& [depth, person] : by_depth) {
      if (occupied_.size() >= max_balloons) break;
      if (const auto* own = find_in(session_.snapshot().balloons, person->id)) {
        if (is_in_sight(person->head_top()))
          add_balloon(balloon_anchor(*person), own->text(), own->is_speech());
        continue;
      }
      // People who talk take turns to show a balloon, and a group shows only one thought.
      const bool is_speaking = person->pose == Pose::talking &&
                               (session_.snapshot().tick / 25 + person->id.value) % 2 == 0;
      const std::string text = is_speaking                        ? "…"
                               : thinking.contains(person->group) ? ""
                                                                  : thought_of(*person);
      if (!text.empty() && is_in_sight(person->head_top()) &&
          add_balloon(balloon_anchor(*person), text, is_speaking) && !is_speaking)
        thinking.insert(person->group);
    }
  }

  void add_names() {
    constexpr std::size_t max_names = 36;
    constexpr int max_tried = 150;
    const std::size_t limit = occupied_.size() + max_names;
    int tried = 0;
    for (const Landmark& landmark : session_.landmark_index.landmarks()) {
      const float depth = projector_.depth_of(landmark.point);
      const auto pixel = projector_.pixel_of(landmark.point);
      const float farthest = landmark.place ? 30 + 14 * landmark.extent : 60 + 9 * landmark.extent;
      const bool is_cut_off =
          session_.cutaway.floor && std::abs(landmark.point.z() - session_.cutaway.high) > 2.5F &&
          (session_.atlas->city().is_authored || session_.cutaway.is_underground());
      if (!pixel || depth > farthest || is_cut_off) continue;
      if (occupied_.size() >= limit || ++tried > max_tried) return;
      landmark.place ? add_place_name(landmark, *pixel) : add_street_name(landmark, *pixel);
    }
  }

 private:
  bool is_in_sight(const Vec3& point) const {
    return session_.ray_caster.is_clear(projector_.eye(), point, session_.cutaway);
  }

  void reserve(const Box& box) { occupied_.push_back(box.grown(4)); }

  std::string thought_of(const InterpolatedPerson& person) const {
    const auto& places = session_.atlas->city().places;
    const bool is_held_up = person.wants_to_walk && length(person.velocity) < 0.1F;
    if (!places.contains(person.goal)) return is_held_up ? "Held up" : "";
    const city::Place& place = places[person.goal];
    return (is_held_up             ? "Held up on the way to "
            : person.wants_to_walk ? "To "
                                   : "At ") +
           name_or_address(place, *session_.atlas);
  }

  /// The anchor of a person's balloon, raised to clear the marker if the person is selected.
  Vec2 balloon_anchor(const InterpolatedPerson& person) const {
    const bool is_selected = session_.details() && session_.details()->person() == person.id.value;
    return *projector_.pixel_of(person.head_top()) - Vec2{0, is_selected ? 18.0F : 0.0F};
  }

  bool add_balloon(Vec2 anchor, const std::string& words, bool is_speech) {
    const Vec2 half = gui_.size_of(words) / 2 + Vec2{8, 3};
    const Vec2 middle = anchor - Vec2{0, half.y + 17};
    if (!is_free({middle - half, middle + half})) return false;
    reserve({middle - half, middle + half});
    const ImU32 background = imgui_colour(is_speech ? 0xfff3b8 : 0xffffff, 0.93F);
    list_.AddRectFilled(middle - half, middle + half, background, is_speech ? 4 : half.y);
    if (is_speech) {
      list_.AddTriangleFilled(anchor + Vec2{-5, -17}, anchor + Vec2{6, -17}, anchor + Vec2{0, -4},
                              background);
    } else {
      list_.AddCircleFilled(anchor + Vec2{3, -12}, 3.2F, background);
      list_.AddCircleFilled(anchor + Vec2{0, -5}, 2, background);
    }
    gui_.draw_text(list_, middle - half + Vec2{8, 3}, words, 0x1c222b);
    return true;
  }

  void add_place_name(const Landmark& landmark, Vec2 pixel) {
    const Box box = box_for(pixel, landmark.name, {5, 2});
    if (!is_free(box) || !is_in_sight(landmark.point)) return;
    reserve(box);
    list_.AddRectFilled(box.low, box.high, imgui_colour(0x141a22, 0.62F), 4);
    gui_.draw_text(list_, box.low + Vec2{5, 2}, landmark.name, 0xffeec2);
  }

  /// The name runs along the street in a view from above, and is horizontal in a low view.
  void add_street_name(const Landmark& landmark, Vec2 pixel) {
    constexpr float min_repeat_distance = 420;
    for (auto [same, end] = streets_.equal_range(landmark.name); same != end; ++same) {
      if (distance(same->second, pixel) < min_repeat_distance) return;
    }
    const auto ahead = projector_.pixel_of(landmark.point + with_z(landmark.direction, 0), 2);
    Vec2 along = ahead && session_.camera.pitch > 20 * degree ? unit(*ahead - pixel) : Vec2{1, 0};
    if (along.x < 0) along = -along;
    const std::string text = gui_.glyphs.shape(landmark.name);
    const Vec2 half = Vec2(ImGui::CalcTextSize(text.c_str())) / 2;
    const Box box =
        Segment{pixel - along * half.x, pixel + along * half.x}.bounds().grown(half.y / 2);
    const float lift = std::min(session_.camera.distance / 25, 25.0F) + 1;
    if (!is_free(box) || !is_in_sight(landmark.point + Vec3(0, 0, lift))) return;
    reserve(box);
    streets_.emplace(landmark.name, pixel);

    const int first_vertex = list_.VtxBuffer.Size;
    for (const Vec2 offset : {Vec2{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
      list_.AddText(pixel - half + offset, imgui_colour(0x141a22, 0.65F), text.c_str());
    }
    list_.AddText(pixel - half, IM_COL32_WHITE, text.c_str());
    for (ImDrawVert& vertex :
         std::span(list_.VtxBuffer.begin() + first_vertex, list_.VtxBuffer.end())) {
      const Vec2 offset = vertex.pos - pixel;
      if (along.y != 0) vertex.pos = pixel + along * offset.x + left_of(along) * offset.y;
    }
  }

  std::multimap<std::string_view, Vec2> streets_;
};

/// Draws objects' ports and wires, their firing rules, and their messages.
class WiringOverlay : LabelLayer {
 public:
  using LabelLayer::LabelLayer;

  void draw() {
    constexpr std::size_t max_objects = 300;
    std::multimap<float, ObjectId> by_depth;
    for (const auto& [id, object] : objects_.fixtures().objects) {
      if (object.ports.empty()) continue;
      const Vec3 middle = objects_.wiring_sphere_of(id).center();
      if (projector_.pixel_of(middle, 30)) by_depth.emplace(projector_.depth_of(middle), id);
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
  static constexpr Rgb dark_colour = 0x141a22, highlight_colour = 0xffc94a, white = 0xffffff;
  static constexpr Vec2 tag_padding{5, 1};

  float pixels_across(ObjectId id) const {
    const osg::BoundingSpheref wiring_sphere = objects_.wiring_sphere_of(id);
    return 2 * wiring_sphere.radius() * session_.camera.focal_length() /
           std::max(projector_.depth_of(wiring_sphere.center()), 0.1F);
  }
  void add_tag(const Box& box, const std::string& words, Rgb colour, ImU32 background) {
    list_.AddRectFilled(box.low, box.high, background, 5);
    gui_.draw_text(list_, box.low + tag_padding, words, colour);
  }

  bool try_reserve(const Box& box) {
    if (!is_free(box)) return false;
    occupied_.push_back(box);
    return true;
  }
  void add_label(Vec2 middle, const std::string& words, Rgb colour) {
    const Box box = box_for(middle, words, tag_padding);
    if (try_reserve(box)) add_tag(box, words, colour, imgui_colour(dark_colour, 0.7F));
  }

  void add_wires(ObjectId id) {
    constexpr int steps = 24;
    for (const Fixtures::Wire& wire : objects_[id].wires) {
      std::optional<Vec2> last;
      for (const Vec3& point : objects_.arc_of(id, wire, steps)) {
        const auto pixel = projector_.pixel_of(point);
        if (pixel && last) list_.AddLine(*last, *pixel, imgui_colour(dark_colour, 0.75F), 1.6F);
        last = pixel;
      }
    }
  }

  void add_ports(ObjectId id) {
    for (std::uint32_t port = 0; port < objects_[id].ports.size(); ++port) {
      const auto pixel = projector_.pixel_of(objects_.port_position(id, port));
      if (!pixel) continue;
      const float radius = std::clamp(pixels_across(id) / 14, 2.0F, 7.0F);
      list_.AddCircleFilled(*pixel, radius,
                            imgui_colour(port_colour(objects_[id].ports[port].is_input())));
      list_.AddCircle(*pixel, radius, imgui_colour(dark_colour));
    }
    const auto middle = projector_.pixel_of(objects_.wiring_sphere_of(id).center());
    if (!middle || pixels_across(id) < 14) return;
    const Vec2 foot = *middle + Vec2{0, pixels_across(id) / 2 + 12};
    add_label(foot, objects_[id].name, white);
    add_label(foot + Vec2{0, ImGui::GetFontSize() + 3}, objects_.state_of(id), 0xb9d9f5);
  }

  void add_port_names(ObjectId id) {
    if (pixels_across(id) <= 40) return;
    for (std::uint32_t index = 0; const Fixtures::Port& port : objects_[id].ports) {
      const auto pixel = projector_.pixel_of(objects_.port_position(id, index++));
      if (pixel) add_label(*pixel + Vec2{0, 17}, port.name(), port_colour(port.is_input()));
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
      const auto position = objects_.position_of(message);
      const std::string words = message.text() + (count == 1 ? "" : fmt::format(" +{}", count - 1));
      if (const auto pixel = position ? projector_.pixel_of(*position) : std::nullopt)
        add_tag(box_for(*pixel, words, tag_padding), words, dark_colour, imgui_colour(0xfff3b8));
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
};

}  // namespace

void draw_annotations(const Session& session, Gui& gui) {
  Annotator annotator(session, gui);
  annotator.mark_selection();
  if (!session.overlays[Overlay::wiring]) annotator.add_object_balloons();
  if (session.overlays[Overlay::balloons]) annotator.add_balloons();
  if (session.overlays[Overlay::names]) annotator.add_names();
  if (session.overlays[Overlay::wiring]) WiringOverlay(session, gui).draw();
}

}  // namespace throng::viewer

// Labels, balloons and markers that are anchored to points in the city.

#include <set>

#include "viewer/core/frame/interpolated_objects.h"
#include "viewer/draw/overlays/live_overlays.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

class Annotator {
 public:
  Annotator(const Session& session, Gui& gui) : session_(session), gui_(gui) {}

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
    const InterpolatedObjects objects(session_.feed.playback());
    for (const auto& [id, moved] : session_.snapshot().moved) {
      if (moved.speech.empty() || !objects.contains(id)) continue;
      const Vec3 top = objects.top_of(id);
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

  bool is_free(const Box& box) const {
    return std::ranges::none_of(occupied_, [&](const Box& other) { return other.overlaps(box); });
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
    const Vec2 half = gui_.size_of(landmark.name) / 2 + Vec2{5, 2};
    if (!is_free({pixel - half, pixel + half}) || !is_in_sight(landmark.point)) return;
    reserve({pixel - half, pixel + half});
    list_.AddRectFilled(pixel - half, pixel + half, imgui_colour(0x141a22, 0.62F), 4);
    gui_.draw_text(list_, pixel - half + Vec2{5, 2}, landmark.name, 0xffeec2);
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

  const Session& session_;
  Gui& gui_;
  Projector projector_{session_.camera};
  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
  std::vector<Box> occupied_;
  std::multimap<std::string_view, Vec2> streets_;
};

}  // namespace

void draw_annotations(const Session& session, Gui& gui) {
  Annotator annotator(session, gui);
  annotator.mark_selection();
  if (!session.overlays[Overlay::wiring]) annotator.add_object_balloons();
  if (session.overlays[Overlay::balloons]) annotator.add_balloons();
  if (session.overlays[Overlay::names]) annotator.add_names();
}

}  // namespace throng::viewer

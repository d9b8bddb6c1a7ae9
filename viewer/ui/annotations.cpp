// Labels, balloons and markers that are anchored to points in the city.

#include <set>

#include "viewer/core/staging.h"
#include "viewer/draw/live_overlays.h"
#include "viewer/ui/panels.h"

namespace throng::viewer {
namespace {

class Annotator {
 public:
  Annotator(const Session& session, Gui& gui)
      : session_(session),
        gui_(gui),
        lens_(session.camera),
        list_(*ImGui::GetBackgroundDrawList()) {}

  /// The marker shows through buildings, so that the selected person can always be found.
  void mark_selection() {
    if (!session_.dossier() || !session_.dossier()->absence.empty() ||
        session_.ride() == Ride::eyes)
      return;
    const Position& position = session_.dossier()->position;
    const Actor* actor = session_.cast.find(session_.dossier()->person);
    const auto pixel = lens_.pixel_of(
        actor != nullptr ? actor->crown()
                         : lifted(position.point, session_.atlas->height_at(position) + 2));
    if (!pixel) return;
    const std::array corners{to_imgui(*pixel + Vec2{-7, -18}), to_imgui(*pixel + Vec2{7, -18}),
                             to_imgui(*pixel + Vec2{0, -5})};
    list_.AddTriangleFilled(corners[0], corners[1], corners[2],
                            to_imgui(colour_of(selection_colour)));
    list_.AddTriangle(corners[0], corners[1], corners[2], IM_COL32_BLACK);
    claim(Box::around(*pixel - Vec2{0, 12}, 7));
  }

  void add_objects_speech() {
    constexpr float earshot = 150;
    const Staging staging(session_.feed.moment());
    for (const auto& [id, news] : session_.snapshot().moved) {
      if (news.speech.empty() || !staging.fixtures().objects.contains(id)) continue;
      const Vec3 top = staging.top_of(id);
      const auto pixel = lens_.pixel_of(top);
      if (pixel && lens_.depth_of(top) < earshot && is_in_sight(top))
        add_balloon(*pixel, news.speech, true);
    }
  }

  void add_balloons() {
    constexpr std::size_t most = 14;
    const float farthest = 45 + 1.2F * std::min(session_.camera.distance, 100.0F);
    std::multimap<float, const Actor*> by_depth;
    for (const Actor& actor : session_.cast.actors()) {
      const float depth = lens_.depth_of(actor.feet);
      if (depth > 2 && depth < farthest && lens_.pixel_of(actor.crown()))
        by_depth.emplace(depth, &actor);
    }
    std::set<GroupId> thinking;
    for (const auto& [depth, actor] : by_depth) {
      if (taken_.size() >= most) break;
      if (const auto own = session_.snapshot().balloons.find(actor->id);
          own != session_.snapshot().balloons.end()) {
        if (is_in_sight(actor->crown()))
          add_balloon(above(*actor), own->second.text, own->second.is_speech);
        continue;
      }
      // People who talk take turns to show a balloon, and a group shows only one thought.
      const bool is_speaking = actor->pose == Pose::talking &&
                               (session_.snapshot().tick / 25 + actor->id.value) % 2 == 0;
      const std::string text = is_speaking                       ? "…"
                               : thinking.contains(actor->group) ? ""
                                                                 : thought_of(*actor);
      if (!text.empty() && is_in_sight(actor->crown()) &&
          add_balloon(above(*actor), text, is_speaking) && !is_speaking)
        thinking.insert(actor->group);
    }
  }

  void add_names() {
    constexpr std::size_t most = 36;
    constexpr int most_tried = 150;
    const std::size_t limit = taken_.size() + most;
    int tried = 0;
    for (const Landmark& landmark : session_.gazetteer.landmarks()) {
      const float depth = lens_.depth_of(landmark.point);
      const auto pixel = lens_.pixel_of(landmark.point);
      const float farthest = landmark.place ? 30 + 14 * landmark.extent : 60 + 9 * landmark.extent;
      const bool is_cut_off =
          session_.cutaway.floor && std::abs(landmark.point.z() - session_.cutaway.high) > 2.5F &&
          (session_.atlas->city().is_drawn || session_.cutaway.is_underground());
      if (!pixel || depth > farthest || is_cut_off) continue;
      if (taken_.size() >= limit || ++tried > most_tried) return;
      landmark.place ? add_place_name(landmark, *pixel) : add_street_name(landmark, *pixel);
    }
  }

 private:
  bool is_in_sight(const Vec3& point) const {
    return session_.rays.is_clear(lens_.eye(), point, session_.cutaway);
  }

  bool is_free(const Box& box) const {
    return std::ranges::none_of(taken_, [&](const Box& other) { return other.overlaps(box); });
  }
  void claim(const Box& box) { taken_.push_back(box.grown(4)); }

  std::string thought_of(const Actor& actor) const {
    const auto& places = session_.atlas->city().places;
    const bool is_held_up = actor.wants_to_walk && length(actor.velocity) < 0.1F;
    if (!places.contains(actor.goal)) return is_held_up ? "Held up" : "";
    const city::Place& place = places[actor.goal];
    return (is_held_up            ? "Held up on the way to "
            : actor.wants_to_walk ? "To "
                                  : "At ") +
           name_or_address(place, *session_.atlas);
  }

  /// The anchor of a person's balloon, raised to clear the marker if the person is selected.
  Vec2 above(const Actor& actor) const {
    const bool is_selected = session_.dossier() && session_.dossier()->person == actor.id;
    return *lens_.pixel_of(actor.crown()) - Vec2{0, is_selected ? 18.0F : 0.0F};
  }

  bool add_balloon(Vec2 crown, const std::string& words, bool is_speech) {
    const std::string text = gui_.lettering.show(words);
    const Vec2 half = from_imgui(ImGui::CalcTextSize(text.c_str())) / 2 + Vec2{8, 3};
    const Vec2 middle = crown - Vec2{0, half.y + 17};
    if (!is_free({middle - half, middle + half})) return false;
    claim({middle - half, middle + half});
    const ImU32 paper = to_imgui(colour_of(is_speech ? 0xfff3b8 : 0xffffff, 0.93F));
    list_.AddRectFilled(to_imgui(middle - half), to_imgui(middle + half), paper,
                        is_speech ? 4 : half.y);
    if (is_speech) {
      list_.AddTriangleFilled(to_imgui(crown + Vec2{-5, -17}), to_imgui(crown + Vec2{6, -17}),
                              to_imgui(crown + Vec2{0, -4}), paper);
    } else {
      list_.AddCircleFilled(to_imgui(crown + Vec2{3, -12}), 3.2F, paper);
      list_.AddCircleFilled(to_imgui(crown + Vec2{0, -5}), 2, paper);
    }
    list_.AddText(to_imgui(middle - half + Vec2{8, 3}), to_imgui(colour_of(0x1c222b)),
                  text.c_str());
    return true;
  }

  void add_place_name(const Landmark& landmark, Vec2 pixel) {
    const std::string text = gui_.lettering.show(landmark.name);
    const Vec2 half = from_imgui(ImGui::CalcTextSize(text.c_str())) / 2 + Vec2{5, 2};
    if (!is_free({pixel - half, pixel + half}) || !is_in_sight(landmark.point)) return;
    claim({pixel - half, pixel + half});
    list_.AddRectFilled(to_imgui(pixel - half), to_imgui(pixel + half),
                        to_imgui(colour_of(0x141a22, 0.62F)), 4);
    list_.AddText(to_imgui(pixel - half + Vec2{5, 2}), to_imgui(colour_of(0xffeec2)), text.c_str());
  }

  /// The name runs along the street in a view from above, and is horizontal in a low view.
  void add_street_name(const Landmark& landmark, Vec2 pixel) {
    constexpr float between_repeats = 420;
    const auto [first, last] = streets_.equal_range(landmark.name);
    if (std::any_of(first, last, [&](const auto& entry) {
          return distance(entry.second, pixel) < between_repeats;
        }))
      return;
    const auto ahead = lens_.pixel_of(landmark.point + lifted(landmark.along, 0), 2);
    Vec2 along = ahead && session_.camera.pitch > 20 * degree ? unit(*ahead - pixel) : Vec2{1, 0};
    if (along.x < 0) along = -along;
    const std::string text = gui_.lettering.show(landmark.name);
    const Vec2 half = from_imgui(ImGui::CalcTextSize(text.c_str())) / 2;
    const Box box =
        Segment{pixel - along * half.x, pixel + along * half.x}.bounds().grown(half.y / 2);
    if (!is_free(box) ||
        !is_in_sight(landmark.point +
                     Vec3(0, 0, std::min(session_.camera.distance / 25, 25.0F) + 1)))
      return;
    claim(box);
    streets_.emplace(landmark.name, pixel);

    const int first_vertex = list_.VtxBuffer.Size;
    for (const Vec2 offset : {Vec2{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
      list_.AddText(to_imgui(pixel - half + offset), to_imgui(colour_of(0x141a22, 0.65F)),
                    text.c_str());
    }
    list_.AddText(to_imgui(pixel - half), IM_COL32_WHITE, text.c_str());
    for (ImDrawVert& vertex :
         std::span(list_.VtxBuffer.begin() + first_vertex, list_.VtxBuffer.end())) {
      const Vec2 offset = from_imgui(vertex.pos) - pixel;
      if (along.y != 0) vertex.pos = to_imgui(pixel + along * offset.x + left_of(along) * offset.y);
    }
  }

  const Session& session_;
  Gui& gui_;
  Lens lens_;
  ImDrawList& list_;
  std::vector<Box> taken_;
  std::multimap<std::string_view, Vec2> streets_;
};

}  // namespace

void annotate(const Session& session, Gui& gui) {
  Annotator annotator(session, gui);
  annotator.mark_selection();
  if (!session.overlays[Overlay::wiring]) annotator.add_objects_speech();
  if (session.overlays[Overlay::balloons]) annotator.add_balloons();
  if (session.overlays[Overlay::names]) annotator.add_names();
}

}  // namespace throng::viewer

// The panel that describes the selection, with buttons that act on it.

#include <fmt/format.h>

#include "base/text.h"
#include "viewer/core/staging.h"
#include "viewer/ui/panels.h"

namespace throng::viewer {
namespace {

class Inspector {
 public:
  Inspector(Session& session, Steering& steering, Gui& gui)
      : session_(session), steering_(steering), gui_(gui), city_(session.atlas->city()) {}

  void operator()(std::monostate) const {}

  void operator()(const Subject& subject) const {
    title(subject.group.empty() ? fmt::format("Person {}", subject.person.value)
                                : "Group " + subject.group);
    if (!session_.dossier()) return;
    const Dossier dossier = *session_.dossier();
    if (!dossier.absence.empty()) return row("Absent", dossier.absence);
    const Actor* actor = session_.cast.find(dossier.person);
    const std::string size = counted(dossier.group_size, "person", "people");
    row("Who", subject.group.empty() ? dossier.physique : size);
    if (subject.group.empty()) row("Group", dossier.group_name);
    row("Crowd", dossier.crowd);
    row("Doing", actor != nullptr && dossier.doing == "walking"
                     ? fmt::format("walking at {:.1f} m/s", length(actor->velocity))
                     : dossier.doing);
    row("Goal", actor != nullptr && city_.places.contains(actor->goal)
                    ? name_or_address(city_.places[actor->goal], *session_.atlas)
                    : dossier.goal);
    row("Waiting", dossier.waiting);
    row("Control", dossier.control);
    row("Where", whereabouts(dossier.position));
    ImGui::Separator();
    offer_views(subject.group.empty() && !dossier.group_name.empty());
    if (session_.feed.cluster() != nullptr) offer_orders(dossier);
    if (dossier.mind) show_mind(*dossier.mind, gui_);
  }

  void operator()(AreaId id) const {
    const city::Area& area = city_.areas[id];
    title(city_.display_name(area).empty() ? spaced(name_of(area.kind)) : city_.display_name(area));
    row("Kind", spaced(name_of(area.kind)));
    if (area.level != ground_level) row("Level", std::to_string(area.level));
    std::vector<std::string_view> users;
    for (const city::Traveller traveller : city::all_travellers) {
      if (is_leaf(area.kind) && may_use(traveller, area.kind)) users.push_back(name_of(traveller));
    }
    row("Open to", fmt::to_string(fmt::join(users, ", ")));
    row("Good to", fmt::to_string(fmt::join(city::names_of(area.activities), ", ")));
    occupancy(area.shape, area.level);
    for (AreaId parent = area.parent; parent; parent = city_.areas[parent].parent) {
      label(parent == area.parent ? "Part of" : "");
      ImGui::PushID(static_cast<int>(parent.value));
      if (ImGui::SmallButton(std::string(name_of(city_.areas[parent].kind)).c_str()))
        session_.select(parent);
      ImGui::PopID();
      ImGui::SameLine();
      text(city_.areas[parent].name);
    }
  }

  void operator()(PlaceId id) const {
    const city::Place& place = city_.places[id];
    title(place.label());
    row("Kind", spaced(place.kind));
    row("Good to", fmt::to_string(fmt::join(city::names_of(place.activities), ", ")));
    const bool has_door = !place.accesses.empty() && place.accesses.front().entrance;
    row("Way in", place.accesses.empty() ? "none on foot"
                  : has_door             ? counted(place.accesses.size(), "door", "doors")
                                         : "open");
    if (!has_door) occupancy(place.shape, place.position.level);
    const auto coming = std::ranges::count_if(session_.cast.actors(), [&](const Actor& actor) {
      return actor.goal == id && actor.wants_to_walk;
    });
    row("Coming", counted(coming, "person", "people") + " in view");
    row("Where", coordinates(place.position));
  }

  void operator()(ObjectId id) const {
    const Staging staging(session_.feed.moment());
    if (!staging.fixtures().objects.contains(id)) return;
    const Fixtures::Object& object = staging.fixtures().objects.at(id);
    title(object.name);
    row("Kind", spaced(object.kind->name));
    row("About", object.kind->description);
    row("State", staging.state_of(id));
    const Snapshot::MovedObject* news = staging.news_of(id);
    if (news != nullptr && news->rule && *news->rule < object.kind->rules.size())
      row("Firing", object.kind->rules[*news->rule].name);
    for (const Fixtures::Port& port : object.ports) {
      row(port.is_input ? "Input" : "Output", fmt::format("{} ({})", port.name, port.type));
    }
    row("Where", coordinates({plan_of(Vec3() * staging.matrix_of(id)), object.position.level}));
  }

 private:
  void text(std::string_view words) const {
    ImGui::TextWrapped("%s", gui_.lettering.show(words).c_str());
  }
  void title(std::string_view words) const {
    text(words);
    ImGui::Separator();
  }
  static void label(const char* name) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(76);
  }
  void row(const char* name, std::string_view value) const {
    if (value.empty()) return;
    label(name);
    text(value);
  }

  std::string coordinates(Position at) const {
    return fmt::format("{:.1f}, {:.1f}{}", city_.origin.x + at.point.x, city_.origin.y + at.point.y,
                       at.level == ground_level ? "" : fmt::format(" on level {}", at.level));
  }
  std::string whereabouts(Position at) const {
    for (const city::Holder& holder : session_.atlas->holders_of(at)) {
      if (!holder.name.empty() && holder.kind != "city" && holder.kind != "block")
        return fmt::format("{}\n{}", holder.name, coordinates(at));
    }
    return coordinates(at);
  }

  void occupancy(const Shape& shape, Level level) const {
    if (shape.empty()) return;
    const Box bounds = shape.bounds();
    const auto people = std::ranges::count_if(session_.cast.actors(), [&](const Actor& actor) {
      const Vec2 point = plan_of(actor.feet);
      return bounds.contains(point) && shape.contains(point) &&
             std::abs(actor.feet.z() - session_.atlas->height_at({point, level})) < 1;
    });
    row("Size", fmt::format("{:.0f} m²", shape.area()));
    row("Holds", counted(people, "person", "people") + " in view");
  }

  void offer_views(bool has_group) const {
    const bool is_following = session_.ride() == Ride::follow;
    if (ImGui::Button(is_following ? "Let go" : "Follow"))
      session_.set_ride(is_following ? Ride::none : Ride::follow);
    ImGui::SameLine();
    if (ImGui::Button(steering_.is_embodied() ? "Step out" : "First person"))
      steering_.is_embodied() ? steering_.disembody() : steering_.embody();
    if (!has_group) return;
    ImGui::SameLine();
    if (ImGui::Button("Group")) session_.select_their_group();
  }

  void offer_orders(const Dossier& dossier) const {
    if (ImGui::Button("Halt")) steering_.halt();
    ImGui::SameLine();
    if (ImGui::Button("Release")) steering_.release();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    const auto chosen = static_cast<std::size_t>(steering_.formation());
    if (ImGui::BeginCombo("##formation", formation_names.at(chosen))) {
      offer_formations(steering_);
      ImGui::EndCombo();
    }
    ImGui::TextDisabled("Right-click the ground to send.");
    const bool is_taken_over = dossier.control == "taken over";
    if (ImGui::Button(is_taken_over ? "Hand back" : "Take over"))
      is_taken_over ? steering_.release() : steering_.take_over();
  }

  static void offer_formations(Steering& steering) {
    for (std::size_t index = 0; index < formation_names.size(); ++index) {
      const auto formation = static_cast<Formation>(index);
      if (ImGui::Selectable(formation_names.at(index), formation == steering.formation()))
        steering.form(formation);
    }
  }

  Session& session_;
  Steering& steering_;
  Gui& gui_;
  const city::City& city_;
};

}  // namespace

float show_inspector(Session& session, Steering& steering, Gui& gui) {
  // The selection is copied, because a button can change it.
  const Selection selection = session.selection();
  if (std::holds_alternative<std::monostate>(selection)) return 0;
  const bool is_narrow = ImGui::GetIO().DisplaySize.x < 1080;
  begin_panel("inspector", {1, 0}, {0, is_narrow ? under_the_toolbar : 0}, 280);
  std::visit(Inspector(session, steering, gui), selection);
  const float bottom = ImGui::GetWindowPos().y + ImGui::GetWindowHeight();
  ImGui::End();
  return bottom;
}

}  // namespace throng::viewer

// The panel that describes the selection, with buttons that act on it.

#include <fmt/format.h>

#include "base/text.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

class Inspector {
 public:
  Inspector(Session& session, OrderSender& orders, Gui& gui)
      : session_(session), orders_(orders), gui_(gui) {}

  void operator()(std::monostate) const {}

  void operator()(const Subject& subject) const {
    title(subject.group.empty() ? fmt::format("Person {}", subject.person.value)
                                : "Group " + subject.group);
    // The pointer is copied, because a button can change the selection.
    const std::shared_ptr<const PersonDetails> answer = session_.details();
    if (!answer) return;
    const PersonDetails& details = *answer;
    if (!details.absence().empty()) return row("Absent", details.absence());
    const InterpolatedPerson* person = session_.people.find({details.person()});
    const std::string size = format_count(details.size(), "person", "people");
    row("Who", subject.group.empty() ? details.physique() : size);
    if (subject.group.empty()) row("Group", details.group());
    row("Crowd", details.crowd());
    row("Doing", person != nullptr && details.doing() == "walking"
                     ? fmt::format("walking at {:.1f} m/s", length(person->velocity))
                     : details.doing());
    row("Goal", person != nullptr && city_.places.contains(person->goal)
                    ? name_or_address(city_.places[person->goal], *session_.atlas)
                    : details.goal());
    row("Waiting", details.waiting());
    row("Control", details.control());
    if (details.eagerness() > 0) row("Eagerness", fmt::format("{:g}", details.eagerness()));
    row("Where", describe_position(proto::position_of(details.position())));
    ImGui::Separator();
    show_camera_buttons(subject.group.empty() && !details.group().empty());
    if (session_.is_live()) show_order_buttons(details);
    if (details.has_mind()) show_mind(details.mind(), gui_);
  }

  void operator()(AreaId id) const {
    const city::Area& area = city_.areas[id];
    const std::string kind = underscores_to_spaces(name_of(area.kind));
    title(city_.display_name(area).empty() ? kind : city_.display_name(area));
    row("Kind", kind);
    if (area.level != ground_level) row("Level", std::to_string(area.level));
    std::vector<std::string_view> users;
    for (const city::TravelMode mode : city::all_travel_modes) {
      if (is_leaf(area.kind) && may_use(mode, area.kind)) users.push_back(name_of(mode));
    }
    row("Open to", fmt::to_string(fmt::join(users, ", ")));
    row("Good to", fmt::to_string(fmt::join(city::names_of(area.activities), ", ")));
    show_occupancy(area.shape, area.level);
    for (AreaId parent = area.parent; parent; parent = city_.areas[parent].parent) {
      label(parent == area.parent ? "Part of" : "");
      ImGui::PushID(static_cast<int>(parent.value));
      if (ImGui::SmallButton(std::string(name_of(city_.areas[parent].kind)).c_str()))
        session_.select(parent);
      ImGui::PopID();
      ImGui::SameLine();
      gui_.wrapped_text(city_.areas[parent].name);
    }
  }

  void operator()(PlaceId id) const {
    const city::Place& place = city_.places[id];
    title(place.label());
    row("Kind", underscores_to_spaces(place.kind));
    row("Good to", fmt::to_string(fmt::join(city::names_of(place.activities), ", ")));
    const bool has_door = entrance_of(place, city_) != nullptr;
    row("Way in", place.access_points.empty() ? "none on foot"
                  : has_door ? format_count(place.access_points.size(), "door", "doors")
                             : "open");
    if (!has_door) show_occupancy(place.shape, place.position.level);
    const auto coming = std::ranges::count_if(session_.people.all(), [&](const auto& person) {
      return person.goal == id && person.wants_to_walk;
    });
    row("Coming", format_count(coming, "person", "people") + " in view");
    row("Where", coordinates(place.position));
  }

  void operator()(ObjectId id) const {
    const InterpolatedObjects objects = session_.objects();
    if (!objects.contains(id)) return;
    const Fixtures::Object& object = objects[id];
    title(object.name);
    row("Kind", underscores_to_spaces(object.kind->name()));
    row("About", object.kind->description());
    row("State", objects.state_of(id));
    if (const Fixtures::Rule* rule = objects.firing_rule_of(id)) row("Firing", rule->name());
    for (const Fixtures::Port& port : object.ports) {
      row(port.is_input() ? "Input" : "Output", fmt::format("{} ({})", port.name(), port.type()));
    }
    row("Where", coordinates({xy_of(Vec3() * objects.matrix_of(id)), object.position.level}));
  }

 private:
  void title(std::string_view words) const {
    gui_.wrapped_text(words);
    ImGui::Separator();
  }
  static void label(const char* name) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(76);
  }
  void row(const char* name, std::string_view value) const {
    if (value.empty()) return;
    label(name);
    gui_.wrapped_text(value);
  }

  std::string coordinates(Position at) const {
    return fmt::format("{:.1f}, {:.1f}{}", city_.origin.x + at.point.x, city_.origin.y + at.point.y,
                       at.level == ground_level ? "" : fmt::format(" on level {}", at.level));
  }
  std::string describe_position(Position at) const {
    for (const city::EnclosingArea& holder : session_.atlas->enclosing_areas(at)) {
      if (!holder.name.empty() && holder.kind != "city" && holder.kind != "block")
        return fmt::format("{}\n{}", holder.name, coordinates(at));
    }
    return coordinates(at);
  }

  void show_occupancy(const Shape& shape, Level level) const {
    if (shape.empty()) return;
    const Box bounds = shape.bounds();
    const auto people = std::ranges::count_if(session_.people.all(), [&](const auto& person) {
      const Vec2 point = xy_of(person.feet);
      return bounds.contains(point) && shape.contains(point) &&
             std::abs(person.feet.z() - session_.atlas->height_at({point, level})) < 1;
    });
    row("Size", fmt::format("{:.0f} m²", shape.area()));
    row("Holds", format_count(people, "person", "people") + " in view");
  }

  void show_camera_buttons(bool has_group) const {
    const bool is_following = session_.camera_mode() == CameraMode::follow;
    if (ImGui::Button(is_following ? "Let go" : "Follow")) session_.toggle_follow();
    ImGui::SameLine();
    if (ImGui::Button(orders_.has_avatar() ? "Step out" : "First person"))
      orders_.toggle_first_person();
    if (!has_group) return;
    ImGui::SameLine();
    if (ImGui::Button("Group")) session_.select_their_group();
  }

  void show_order_buttons(const PersonDetails& details) const {
    if (ImGui::Button("Halt")) orders_.halt();
    ImGui::SameLine();
    if (ImGui::Button("Release")) orders_.release();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    const auto chosen = static_cast<std::size_t>(orders_.formation());
    if (ImGui::BeginCombo("##formation", formation_names.at(chosen))) {
      for (std::size_t index = 0; index < formation_names.size(); ++index) {
        if (ImGui::Selectable(formation_names.at(index), index == chosen))
          orders_.set_formation(static_cast<Formation>(index));
      }
      ImGui::EndCombo();
    }
    ImGui::TextDisabled("Right-click the ground to send.");
    const bool is_taken_over = details.control() == "taken over";
    if (ImGui::Button(is_taken_over ? "Hand back" : "Take over"))
      is_taken_over ? orders_.release() : orders_.take_over();
  }

  Session& session_;
  OrderSender& orders_;
  Gui& gui_;
  const city::City& city_ = session_.atlas->city();
};

}  // namespace

float show_inspector(Session& session, OrderSender& orders, Gui& gui) {
  // The selection is copied, because a button can change it.
  const Selection selection = session.selection();
  if (std::holds_alternative<std::monostate>(selection)) return 0;
  const bool is_narrow = ImGui::GetIO().DisplaySize.x < 1080;
  begin_panel("inspector", {1, 0}, {0, is_narrow ? toolbar_height : 0}, 280);
  std::visit(Inspector(session, orders, gui), selection);
  const float bottom = ImGui::GetWindowPos().y + ImGui::GetWindowHeight();
  ImGui::End();
  return bottom;
}

}  // namespace throng::viewer

// A schedule on a 24-hour timeline. Each entry has a lane, with a bar that lasts until the next.

#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/entries.h"

namespace throng::studio {
namespace {

constexpr int minutes_per_day = 24 * 60;
constexpr float lane_height = 20;

/// Returns nullopt for a missing or invalid value. The editor reports the error elsewhere.
std::optional<int> parse_minutes(const TomlNode& node, bool is_time_of_day) try {
  if (!node) return std::nullopt;
  if (node.type == TomlNode::Type::number)
    return static_cast<int>(std::clamp(node.number / 60, 0.0, 1e4));
  const Tick ticks = is_time_of_day ? parse_time_of_day(node.text) : parse_duration(node.text, 0);
  return static_cast<int>(ticks / ticks_per_second / 60);
} catch (const InputError&) {
  return std::nullopt;
}

std::string toml_time(int minute) {
  return fmt::format("\"{:02}:{:02}\"", minute / 60, minute % 60);
}

class ScheduleView : EditorContext {
 public:
  ScheduleView(const EditorContext& context, const TomlPath& schedule)
      : EditorContext(context), schedule_(schedule) {
    for (const TomlNode& entry : entries_) {
      starts_.push_back(parse_minutes(entry["at"], true).value_or(0));
    }
  }

  void show() const {
    const Widgets::Scope scope(widgets, "day");
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 2});
    show_hours();
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      show_lane(index);
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
  }

 private:
  float x_of(int minute) const {
    return left_ + width_ * static_cast<float>(minute) / minutes_per_day;
  }

  /// Rounds to a quarter of an hour.
  int minute_under_mouse() const {
    constexpr int step = 15;
    const float fraction = std::clamp((ImGui::GetMousePos().x - left_) / width_, 0.0F, 1.0F);
    return std::min(static_cast<int>(std::lround(fraction * minutes_per_day / step)) * step,
                    minutes_per_day - step);
  }

  void show_hours() const {
    const float top = ImGui::GetCursorScreenPos().y;
    const bool is_clicked = ImGui::InvisibleButton("hours", {width_, lane_height});
    widgets.record_control("hours",
                           "Click a time to add an entry there, and drag in a lane to move one.");
    for (int hour = 0; hour < 24; hour += 3) {
      const float x = x_of(hour * 60);
      list_.AddLine({x, top}, {x, top + lane_height}, imgui_colour(palette::dim, 0.5F));
      widgets.gui.draw_text(list_, {x + 3, top + 2}, std::to_string(hour), palette::dim);
    }
    if (!is_clicked) return;
    edit("a new entry", [&](TomlDocument& file) {
      TomlDocument::Fields fields = form_named("appointment").default_fields;
      fields.front().second = toml_time(minute_under_mouse());
      editor.selected_entry = add_entry(file, schedule_, form_named("appointment"), fields);
    });
  }

  int length_of(std::size_t index) const {
    int length = minutes_per_day;
    for (std::size_t other = 0; other < starts_.size(); ++other) {
      const int until = (starts_[other] - starts_[index] + minutes_per_day) % minutes_per_day;
      // An entry that has a duration, or that only some people follow, does not end this one.
      if (until > 0 && !entries_[other]["lasts"] && !entries_[other]["share"])
        length = std::min(length, until);
    }
    return std::min(length, parse_minutes(entries_[index]["lasts"], false).value_or(length));
  }

  void show_lane(std::size_t index) const {
    const TomlNode& entry = entries_[index];
    const std::string name = std::to_string(index + 1);
    const float top = ImGui::GetCursorScreenPos().y;
    const float bottom = top + lane_height;
    ImGui::InvisibleButton(name.c_str(), {width_, lane_height});
    widgets.record_control(name);
    if (ImGui::IsItemActivated()) editor.selected_entry = schedule_ / index;
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3))
      app.set(item, schedule_ / index / "at", toml_time(minute_under_mouse()));

    const TomlNode& target = entry["use"] ? entry["use"] : entry["go"];
    const std::string where = target.entries().empty() ? "" : target.entries().front().text;
    const Rgb colour = palette::series.at(index % palette::series.size());
    const int start = starts_[index];
    const int end = start + length_of(index);
    const auto bar = [&](int from, int to, float high, ImU32 fill) {
      for (const int day : {-minutes_per_day, 0, minutes_per_day}) {
        const auto edge = [&](int minute) {
          return x_of(std::clamp(minute + day, 0, minutes_per_day));
        };
        if (edge(from) < edge(to))
          list_.AddRectFilled({edge(from), high}, {edge(to), bottom}, fill);
      }
    };
    bar(0, minutes_per_day, top, imgui_colour(palette::track));
    bar(start, end, top, imgui_colour(colour, entry["share"] ? 0.3F : 0.55F));
    const int spread = parse_minutes(entry["spread"], false).value_or(0);
    bar(start - spread, start + spread, bottom - 3, imgui_colour(palette::plain, 0.8F));
    const bool is_selected = editor.selected_entry == schedule_ / index;
    list_.AddRectFilled({x_of(start) - 2, top}, {x_of(start) + 2, bottom},
                        imgui_colour(is_selected ? palette::highlight : palette::plain), 1);
    const std::string words = fmt::format("{} {}", entry["at"].text, where);
    const float needed = widgets.width_of(words) + 6;
    const bool fits = x_of(start) + needed < left_ + width_;
    widgets.gui.draw_text(list_, {fits ? x_of(start) + 6 : x_of(start) - needed, top + 1}, words);
  }

  const TomlPath& schedule_;
  std::span<const TomlNode> entries_ = at(schedule_).entries();
  std::vector<int> starts_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  float left_ = ImGui::GetCursorScreenPos().x;
  float width_ = std::max(ImGui::GetContentRegionAvail().x, 24.0F);
};

}  // namespace

void show_schedule(const EditorContext& context, const TomlPath& schedule) {
  ScheduleView(context, schedule).show();
}

}  // namespace throng::studio

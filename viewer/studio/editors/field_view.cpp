// The fields of a form. Each is a line of text, with a menu if the key has suggestions.

#include "base/text.h"
#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/entries.h"
#include "viewer/studio/files/tools/suggestions.h"

namespace throng::studio {
namespace {

/// In pixels.
constexpr float gap = 3, label_width = 96;

class FieldView : EditorContext {
 public:
  FieldView(const EditorContext& context, const FormKey& key, const TomlPath& table)
      : EditorContext(context), key_(key), table_(table) {}

  void show() const {
    label(key_.name, key_.help);
    if (key_.type == FormKey::Type::map) return show_map();
    if (key_.type == FormKey::Type::point) return show_point();
    if (key_.type == FormKey::Type::number && key_.arguments.size() == 2) return show_slider();
    key_.is_list ? show_list() : show_value("value", path_, node_);
  }

 private:
  void label(const std::string& words, const std::string& help) const {
    const Vec2 corner = ImGui::GetCursorScreenPos();
    const Vec2 size{label_width, ImGui::GetFrameHeight()};
    const Vec2 start = corner + Vec2{0, ImGui::GetStyle().FramePadding.y};
    widgets.gui.draw_clipped({corner, corner + size}, start, words, palette::dim);
    ImGui::Dummy(size);
    widgets.tooltip(help);
    ImGui::SameLine(0, gap);
  }

  static float available_width(int buttons) {
    return ImGui::GetContentRegionAvail().x -
           static_cast<float>(buttons) * (ImGui::GetFrameHeight() + gap);
  }

  std::string to_toml(const std::string& typed) const {
    using enum FormKey::Type;
    const bool takes_any =
        std::ranges::count(std::array{value, number, flag, word, map, point}, key_.type) > 0;
    const bool is_nested = key_.type != text && (typed.starts_with('[') || typed.starts_with('{'));
    if (trim(typed).empty()) return "";
    return takes_any || is_nested ? toml_from_input(typed) : toml_string(typed);
  }

  /// Returns the text that the user would type to get this value.
  std::string to_input_text(const TomlNode& node) const {
    if (!node) return "";
    if (node.syntax != TomlNode::Syntax::value) return "(a table: see the file)";
    return node.type == TomlNode::Type::text && to_toml(node.text) == toml_string(node.text)
               ? node.text
               : std::string(item.document->source_of(node));
  }

  std::optional<std::string> show_suggestions(const std::string& name) const {
    ImGui::SameLine(0, gap);
    const Widgets::Scope scope(widgets, name);
    return widgets.menu("pick", widgets.icon_button("pick", "▾"),
                        [&] { return suggestions_for(key_, item, at(table_), app.project); });
  }

  void set_value(const TomlPath& path, const std::string& typed) const {
    const bool renames = key_.name == "name" && table_.size() == 2 && !trim(typed).empty();
    if (!renames) return app.set(item, path, to_toml(typed));
    edit("a name", [&](TomlDocument& file) {
      rename_entry(file, form_named(name_of(item.type)), table_, typed);
    });
  }

  void show_value(const std::string& name, const TomlPath& path, const TomlNode& node) const {
    const std::optional<ItemType> type =
        key_.type == FormKey::Type::name ? item_type_named(key_.arguments.front()) : std::nullopt;
    const Item* named = type ? app.catalogue().find(*type, node.text, item.path) : nullptr;
    const bool has_swatch = key_.type == FormKey::Type::colour;
    const bool has_menu = has_suggestions(key_);
    std::optional<std::string> typed =
        widgets.field(name, to_input_text(node),
                      available_width(int{has_menu} + int{has_swatch || named != nullptr}));
    widgets.tooltip(key_.help);
    if (const Item* other = app.dropped([&](const Item& any) { return any.type == type; }))
      typed = other->name;
    if (named != nullptr) {
      ImGui::SameLine(0, gap);
      if (widgets.icon_button(name + "/open", "→", "Open it")) app.open(*named);
    }
    if (has_swatch) show_swatch(node);
    if (const auto picked = has_menu ? show_suggestions(name) : std::nullopt) typed = picked;
    if (typed) set_value(path, *typed);
  }

  void show_swatch(const TomlNode& node) const {
    std::array colour{0.6F, 0.62F, 0.65F};
    try {
      const Vector3 given = smartobjects::parse_colour(node.text);
      colour = {given.x, given.y, given.z};
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the editor shows the fault
    }
    ImGui::SameLine(0, gap);
    if (!ImGui::ColorEdit3("##swatch", colour.data(), ImGuiColorEditFlags_NoInputs)) return;
    const auto byte = [&](std::size_t channel) { return std::lround(colour.at(channel) * 255); };
    set_value(path_, fmt::format("#{:02x}{:02x}{:02x}", byte(0), byte(1), byte(2)));
  }

  /// Shows a field for each entry, and an empty field for adding one.
  void show_list() const {
    const std::span entries = node_.entries();
    for (std::size_t index = 0; index < entries.size(); ++index) {
      show_value(std::to_string(index + 1), path_ / index, entries[index]);
      label("", "");
    }
    show_value("new", path_ / entries.size(), TomlNode());
  }

  void show_slider() const {
    constexpr float field_width = 58;
    const auto limit = [&](std::size_t index) {
      return static_cast<float>(parse_number(key_.arguments[index]).value_or(0));
    };
    if (const auto typed = widgets.field("value", to_input_text(node_), field_width))
      set_value(path_, *typed);
    ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(available_width(0));
    auto amount = static_cast<float>(node_.number_or(std::max(limit(0), 0.0F)));
    const bool has_moved =
        ImGui::SliderFloat("##slider", &amount, limit(0), limit(1), "",
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    widgets.record_control("slider", key_.help);
    const double step = limit(1) - limit(0) >= 50 ? 1 : 0.05;
    if (has_moved) set_value(path_, toml_number(std::round(amount / step) * step));
  }

  void show_point() const {
    const std::size_t count = key_.arguments.front() == "2" ? 2 : 3;
    const float width = (available_width(0) + gap) / static_cast<float>(count) - gap;
    Axes axes = axes_at(*item.document, table_, key_.name);
    for (std::size_t axis = 0; axis < count; ++axis) {
      const std::string name(1, "xyz"[axis]);
      std::string digits = node_ ? axes.at(axis) : "";
      std::erase(digits, '"');
      if (axis > 0) ImGui::SameLine(0, gap);
      const auto typed = widgets.field(name, digits, width, name.c_str());
      widgets.tooltip(key_.help);
      if (!typed) continue;
      axes.at(axis) = to_toml(*typed);
      app.set(item, path_, axes.at(axis).empty() ? "" : toml_point(axes, count));
    }
  }

  void show_map() const {
    std::optional<std::string> added = widgets.field("new", "", available_width(1), "add a name");
    widgets.tooltip(key_.help);
    if (const auto picked = show_suggestions("new")) added = picked;
    if (added && !trim(*added).empty() && !node_[*added])
      app.set(item, path_ / std::string(trim(*added)),
              initial_value_for(key_, *added, item, at(table_), app.project));
    for (const TomlNode& entry : node_.children) {
      label("  " + entry.key.substr(entry.key.rfind('/') + 1), entry.key);
      if (const auto typed = widgets.field(entry.key, to_input_text(entry), available_width(0)))
        set_value(path_ / entry.key, *typed);
    }
  }

  const FormKey& key_;
  const TomlPath& table_;
  TomlPath path_ = table_ / key_.name;
  const TomlNode& node_ = at(path_);
};

}  // namespace

void show_field(const EditorContext& context, const FormKey& key, const TomlPath& table) {
  FieldView(context, key, table).show();
}

}  // namespace throng::studio

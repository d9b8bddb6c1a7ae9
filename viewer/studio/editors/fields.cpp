// The fields of a form. Each is a line of text, with a menu if the key has suggestions.

#include "base/text.h"
#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/entries.h"
#include "viewer/studio/files/suggestions.h"

namespace throng::studio {
namespace {

constexpr float gap = 3;

class Field {
 public:
  Field(const Sheet& sheet, const Key& key, const Address& table)
      : sheet_(sheet),
        widgets_(sheet.widgets()),
        key_(key),
        table_(table),
        address_(table / key.name),
        node_(sheet.at(address_)) {}

  void show() const {
    label(key_.name, key_.help);
    if (key_.type == Key::Type::map) return show_map();
    if (key_.type == Key::Type::point) return show_point();
    if (key_.type == Key::Type::number && key_.details.size() == 2) return show_amount();
    key_.is_list ? show_list() : show_value("value", address_, node_);
  }

 private:
  void label(const std::string& words, const std::string& help) const {
    const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    const Vec2 size{label_width, ImGui::GetFrameHeight()};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(to_imgui(corner), to_imgui(corner + size), true);
    widgets_.write(list, corner + Vec2{0, ImGui::GetStyle().FramePadding.y}, words, ink::dim);
    list.PopClipRect();
    ImGui::Dummy(to_imgui(size));
    widgets_.tip(help);
    ImGui::SameLine(0, gap);
  }

  static float room(int keys) {
    return ImGui::GetContentRegionAvail().x -
           static_cast<float>(keys) * (ImGui::GetFrameHeight() + gap);
  }

  bool takes_any_value() const {
    using enum Key::Type;
    const Key::Type type = key_.type;
    return type == value || type == number || type == flag || type == word || type == map ||
           type == point;
  }

  std::string spelt(const std::string& typed) const {
    const bool is_bracketed =
        key_.type != Key::Type::text && (typed.starts_with('[') || typed.starts_with('{'));
    if (trim(typed).empty()) return "";
    return takes_any_value() || is_bracketed ? spelt_as_typed(typed) : spelt_text(typed);
  }

  /// Returns the text that the user would type to get this value.
  std::string shown(const Node& node) const {
    if (!node) return "";
    if (node.spelling != Node::Spelling::value) return "(a table: see the file)";
    return node.type == Node::Type::text && spelt(node.text) == spelt_text(node.text)
               ? node.text
               : std::string(sheet_.item.document->spelling_of(node));
  }

  std::optional<std::string> offer_suggestions(const std::string& name) const {
    ImGui::SameLine(0, gap);
    const Widgets::Scope scope(widgets_, name);
    return widgets_.menu("pick", widgets_.key("pick", "▾"), [&] {
      return suggestions_for(key_, sheet_.item, sheet_.at(table_), sheet_.desk.project);
    });
  }

  void put(const Address& address, const std::string& typed) const {
    const bool renames = key_.name == "name" && table_.size() == 2 && !trim(typed).empty();
    if (!renames) return sheet_.desk.set(sheet_.item, address, spelt(typed));
    sheet_.desk.edit(sheet_.item, "a name", [&](Document& file) {
      rename_entry(file, form_named(name_of(sheet_.item.sort)), table_, typed);
    });
  }

  void show_value(const std::string& name, const Address& address, const Node& node) const {
    const std::optional<Sort> sort =
        key_.type == Key::Type::name ? sort_named(key_.details.front()) : std::nullopt;
    const Item* named =
        sort ? sheet_.desk.catalogue().find(*sort, node.text, sheet_.item.path) : nullptr;
    const bool has_swatch = key_.type == Key::Type::colour;
    const bool has_menu = has_suggestions(key_);
    std::optional<std::string> typed = widgets_.field(
        name, shown(node), room(int{has_menu} + int{has_swatch || named != nullptr}));
    widgets_.tip(key_.help);
    if (const Item* item = sheet_.desk.dropped([&](const Item& any) { return any.sort == sort; }))
      typed = item->name;
    if (named != nullptr) {
      ImGui::SameLine(0, gap);
      if (widgets_.key(name + "/open", "→", "Open it")) sheet_.desk.open(*named);
    }
    if (has_swatch) show_swatch(node);
    if (const auto picked = has_menu ? offer_suggestions(name) : std::nullopt) typed = picked;
    if (typed) put(address, *typed);
  }

  void show_swatch(const Node& node) const {
    std::array colour{0.6F, 0.62F, 0.65F};
    try {
      const Vector3 given = smartobjects::parse_colour(node.text);
      colour = {given.x, given.y, given.z};
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the editor shows the fault
    }
    ImGui::SameLine(0, gap);
    if (!ImGui::ColorEdit3("##swatch", colour.data(), ImGuiColorEditFlags_NoInputs)) return;
    const auto byte = [&](std::size_t channel) { return std::lround(colour.at(channel) * 255); };
    put(address_, fmt::format("#{:02x}{:02x}{:02x}", byte(0), byte(1), byte(2)));
  }

  /// Shows a field for each entry, and an empty field for adding one.
  void show_list() const {
    const std::span entries = node_.entries();
    for (std::size_t index = 0; index < entries.size(); ++index) {
      show_value(std::to_string(index + 1), address_ / index, entries[index]);
      label("", "");
    }
    show_value("new", address_ / entries.size(), Node());
  }

  void show_amount() const {
    constexpr float digits = 58;
    const auto limit = [&](std::size_t index) {
      return static_cast<float>(parse_number(key_.details[index]).value_or(0));
    };
    if (const auto typed = widgets_.field("value", shown(node_), digits)) put(address_, *typed);
    ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(room(0));
    auto amount = static_cast<float>(node_.number_or(std::max(limit(0), 0.0F)));
    const bool has_moved =
        ImGui::SliderFloat("##slider", &amount, limit(0), limit(1), "",
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    widgets_.note("slider");
    widgets_.tip(key_.help);
    const double step = limit(1) - limit(0) >= 50 ? 1 : 0.05;
    if (has_moved) put(address_, spelt_number(std::round(amount / step) * step));
  }

  void show_point() const {
    const std::size_t count = key_.details.front() == "2" ? 2 : 3;
    const float width = (room(0) + gap) / static_cast<float>(count) - gap;
    Axes axes = axes_at(*sheet_.item.document, table_, key_.name);
    for (std::size_t axis = 0; axis < count; ++axis) {
      const std::string name(1, "xyz"[axis]);
      std::string digits = node_ ? axes.at(axis) : "";
      std::erase(digits, '"');
      if (axis > 0) ImGui::SameLine(0, gap);
      const auto typed = widgets_.field(name, digits, width, name.c_str());
      widgets_.tip(key_.help);
      if (!typed) continue;
      axes.at(axis) = spelt(*typed);
      sheet_.desk.set(sheet_.item, address_, axes.at(axis).empty() ? "" : spelt_point(axes, count));
    }
  }

  void show_map() const {
    std::optional<std::string> added = widgets_.field("new", "", room(1), "add a name");
    widgets_.tip(key_.help);
    if (const auto picked = offer_suggestions("new")) added = picked;
    if (added && !trim(*added).empty() && !node_[*added])
      sheet_.desk.set(
          sheet_.item, address_ / std::string(trim(*added)),
          first_value_for(key_, *added, sheet_.item, sheet_.at(table_), sheet_.desk.project));
    for (const Node& entry : node_.children) {
      label("  " + entry.key.substr(entry.key.rfind('/') + 1), entry.key);
      if (const auto typed = widgets_.field(entry.key, shown(entry), room(0)))
        put(address_ / entry.key, *typed);
    }
  }

  const Sheet& sheet_;
  Widgets& widgets_;
  const Key& key_;
  const Address& table_;
  Address address_;
  const Node& node_;
};

}  // namespace

void show_field(const Sheet& sheet, const Key& key, const Address& table) {
  Field(sheet, key, table).show();
}

}  // namespace throng::studio

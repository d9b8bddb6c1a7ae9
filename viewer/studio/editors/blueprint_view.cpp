#include "base/text.h"
#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/tools/blueprint_diagram.h"

namespace throng::studio {
namespace {

/// Returns the blueprint key that lists parts of this type, or "" if there is no such key.
std::string list_for(ItemType type) {
  if (!is_mind_part(type) || type == ItemType::blueprint) return "";
  return fmt::format("{}{}", name_of(type), type == ItemType::process ? "es" : "s");
}

/// Draws a Diagram with its rows stacked vertically. A row that is too wide wraps.
class DiagramView : EditorContext {
 public:
  DiagramView(const EditorContext& context, const BlueprintDiagram& diagram)
      : EditorContext(context), diagram_(diagram) {}

  void show() {
    const Vec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const Vec2 size{width, lay_out(corner, width) - corner.y};
    const bool is_clicked = ImGui::InvisibleButton("diagram", size);
    widgets.record_control("diagram");
    for (const auto& [box, bounds] : box_bounds_) {
      if (ImGui::IsItemHovered() && bounds.contains(ImGui::GetMousePos())) hovered_ = &box;
    }
    const auto type = hovered_ != nullptr ? item_type_of(hovered_->row) : std::nullopt;
    if (const Item* part =
            type ? app.catalogue().find(*type, hovered_->name, item.path) : nullptr) {
      widgets.tooltip(part->description);
      if (is_clicked) app.open(*part);
    }
    accept_dropped_part();

    list_.AddRectFilled(corner, corner + size, imgui_colour(palette::inset_background), 4);
    for (const auto& [top, name] : rows_) {
      widgets.gui.draw_text(list_, {corner.x + 5, top}, name, 0x6c7987);
    }
    for (const auto& [arrow, attributes] : diagram_.arrows) {
      draw_arrow(arrow);
    }
    for (const auto& [box, bounds] : box_bounds_) {
      list_.AddRectFilled(bounds.low, bounds.high,
                          imgui_colour(palette::series.at(static_cast<std::size_t>(box.row))), 5);
      widgets.gui.draw_text(list_, bounds.low + padding, box.name, palette::background);
    }
    label_arrows();
  }

 private:
  static constexpr Vec2 padding{6, 2};
  static constexpr std::size_t max_labelled_arrows = 6;

  /// Returns the y of the diagram's bottom edge.
  float lay_out(Vec2 corner, float width) {
    constexpr float box_gap = 5, row_gap = 24, row_label_width = 84;
    const float height = ImGui::GetTextLineHeight() + 2 * padding.y;
    float top = corner.y + 6;
    for (std::size_t row = 0; row < BlueprintDiagram::row_names.size(); ++row) {
      rows_.emplace_back(top + padding.y, BlueprintDiagram::row_names.at(row));
      float left = corner.x + row_label_width;
      for (const BlueprintDiagram::Box& box : diagram_.boxes) {
        if (static_cast<std::size_t>(box.row) != row) continue;
        const float needed = widgets.width_of(box.name) + 2 * padding.x;
        if (left + needed > corner.x + width - 4 && left > corner.x + row_label_width) {
          left = corner.x + row_label_width;
          top += height + box_gap;
        }
        box_bounds_[box] = {{left, top}, {left + needed, top + height}};
        left += needed + box_gap;
      }
      top += height + row_gap;
    }
    return top - row_gap + 6;
  }

  void accept_dropped_part() const {
    const Item* part = app.dropped([](const Item& any) { return !list_for(any.type).empty(); });
    if (part == nullptr) return;
    const TomlPath list{list_for(part->type)};
    const auto is_it = [&](const TomlNode& any) { return fold(any.text) == fold(part->name); };
    if (std::ranges::any_of(at(list).entries(), is_it))
      return app.set_notice(fmt::format("{} has {} already", item.name, part->name));
    edit("adding " + part->name,
         [&](TomlDocument& file) { file.add_value(list, toml_string(part->name)); });
  }

  bool is_highlighted(const BlueprintDiagram::Arrow& arrow) const {
    return hovered_ != nullptr && (arrow.from == *hovered_ || arrow.to == *hovered_);
  }

  void draw_arrow(const BlueprintDiagram::Arrow& arrow) const {
    const Vec2 from{box_bounds_.at(arrow.from).centre().x, box_bounds_.at(arrow.from).high.y};
    const Vec2 to{box_bounds_.at(arrow.to).centre().x, box_bounds_.at(arrow.to).low.y};
    const Vec2 bend{0, (to.y - from.y) / 2};
    const ImU32 colour = is_highlighted(arrow)
                             ? imgui_colour(palette::highlight)
                             : imgui_colour(palette::dim, hovered_ != nullptr ? 0.2F : 0.7F);
    list_.AddBezierCubic(from, from + bend, to - bend, to, colour, 1.4F);
    list_.AddTriangleFilled(to, {to.x - 3.5F, to.y - 6}, {to.x + 3.5F, to.y - 6}, colour);
  }

  /// All arrows into one box share a label.
  void label_arrows() const {
    std::map<BlueprintDiagram::Box, std::set<std::string>> labels;
    for (const auto& [arrow, attributes] : diagram_.arrows) {
      if (is_highlighted(arrow) || diagram_.arrows.size() <= max_labelled_arrows)
        labels[arrow.to].insert(attributes.begin(), attributes.end());
    }
    for (const auto& [box, attributes] : labels) {
      const std::string words = fmt::to_string(fmt::join(attributes, ", "));
      const Vec2 size{widgets.width_of(words), ImGui::GetTextLineHeight()};
      const Vec2 corner{box_bounds_.at(box).centre().x + 7, box_bounds_.at(box).low.y - size.y - 1};
      list_.AddRectFilled(corner, corner + size, imgui_colour(palette::inset_background, 0.85F));
      widgets.gui.draw_text(list_, corner, words);
    }
  }

  const BlueprintDiagram& diagram_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  std::map<BlueprintDiagram::Box, Box> box_bounds_;
  std::vector<std::pair<float, std::string_view>> rows_;
  const BlueprintDiagram::Box* hovered_ = nullptr;
};

void export_diagram(const EditorContext& context, const BlueprintDiagram& diagram) {
  // An existing file with other contents is kept, because the user may have edited it.
  Path path = context.app.project.folder.root() / (context.item.name + ".dot");
  for (int number = 2; std::filesystem::exists(path) && read_file(path) != diagram.as_dot();
       ++number) {
    path.replace_filename(fmt::format("{}_{}.dot", context.item.name, number));
  }
  write_file_atomically(path, diagram.as_dot());
  context.app.set_notice("Wrote " + path.filename().string());
}

void show_weights(Widgets& widgets, const mind::Blueprint& blueprint) {
  const std::vector<std::pair<std::string, float>> weights = process_weights(blueprint);
  float total = 0;
  for (const auto& [name, weight] : weights) {
    total += weight;
  }
  if (total <= 0) return;
  widgets.text("Weights of the processes", palette::dim);
  widgets.tooltip("The most motivation that each can give. The attributes' weights set it.");
  for (const auto& [name, weight] : weights) {
    if (weight <= 0) continue;
    const Vec2 corner = ImGui::GetCursorScreenPos();
    const Vec2 size{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight() + 2};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImGui::Dummy(size);
    list.AddRectFilled(corner, corner + size, imgui_colour(palette::track));
    list.AddRectFilled(corner, corner + Vec2{size.x * weight / total, size.y},
                       imgui_colour(palette::series[1], 0.6F));
    widgets.gui.draw_text(list, corner + Vec2{5, 1},
                          fmt::format("{} {:.2g} ({:.0f} %)", name, weight, 100 * weight / total));
  }
}

void set_aspect(const EditorContext& context, const std::string& attribute, std::size_t aspect,
                const std::string& number) {
  TomlPath toml_path{"attributes", attribute};
  for (const TomlNode& given : context.at({"attributes"}).children) {
    if (("/" + fold(attribute)).ends_with("/" + fold(given.key))) toml_path.back() = given.key;
  }
  context.edit(attribute, [&](TomlDocument& file) {
    const TomlNode& given = file.root().at(toml_path);
    if (given.type == TomlNode::Type::number && aspect != 0)
      file.set(toml_path, fmt::format("{{value = {}}}", file.source_of(given)));
    const bool is_bare = aspect == 0 && file.root().at(toml_path).type != TomlNode::Type::table;
    file.set(is_bare ? toml_path : toml_path / aspect_names.at(aspect), number);
  });
}

void show_attributes(const EditorContext& context, const mind::Blueprint& blueprint) {
  constexpr float field_width = 44;
  constexpr std::size_t weight = 3;
  Widgets& widgets = context.widgets;
  if (!blueprint.attributes.empty()) widgets.text("Attributes, and their weights", palette::dim);
  for (const mind::AttributeKind& kind : blueprint.attributes) {
    const float top = ImGui::GetCursorPosY();
    ImGui::SetCursorPosY(top + 8);
    const auto typed =
        widgets.field(kind.name + "/weight", toml_number(kind.defaults.weight), field_width);
    if (typed && parse_number(*typed))
      set_aspect(context, kind.name, weight, toml_from_input(*typed));
    ImGui::SetCursorPos({ImGui::GetCursorPosX() + field_width, top});
    if (const auto change =
            attribute_slider(widgets, kind.name, kind.defaults, kind.least, kind.most))
      set_aspect(context, kind.name, change->aspect, toml_number(change->number));
  }
}

}  // namespace

void show_blueprint(const EditorContext& context) {
  const mind::Blueprint* blueprint = context.app.validator().blueprint_of(context.item);
  if (blueprint == nullptr) return;
  const BlueprintDiagram diagram(*blueprint, context.app.catalogue());
  DiagramView(context, diagram).show();
  if (context.widgets.button("Export", "Write the diagram into your folder, for Graphviz."))
    context.app.try_edit([&] { export_diagram(context, diagram); });
  ImGui::SameLine();
  context.widgets.text("Drag parts here from the library.", palette::dim);
  show_weights(context.widgets, *blueprint);
  show_attributes(context, *blueprint);
  ImGui::Separator();
}

}  // namespace throng::studio

#include "base/text.h"
#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/diagram.h"

namespace throng::studio {
namespace {

/// Returns the blueprint key that lists parts of this type, or "" if there is no such key.
std::string list_for(Sort sort) {
  if (!is_of_a_mind(sort) || sort == Sort::blueprint) return "";
  return fmt::format("{}{}", name_of(sort), sort == Sort::process ? "es" : "s");
}

/// Draws a Diagram with its rows stacked vertically. A row that is too wide wraps.
class DiagramView {
 public:
  DiagramView(const Sheet& sheet, const Diagram& diagram)
      : sheet_(sheet), widgets_(sheet.widgets()), diagram_(diagram) {}

  void show() {
    const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    const float width = ImGui::GetContentRegionAvail().x;
    const Vec2 size{width, lay_out(corner, width) - corner.y};
    const bool is_clicked = ImGui::InvisibleButton("diagram", to_imgui(size));
    widgets_.note("diagram");
    for (const auto& [box, place] : places_) {
      if (ImGui::IsItemHovered() && place.contains(from_imgui(ImGui::GetMousePos())))
        hovered_ = &box;
    }
    const std::optional<Sort> sort = hovered_ != nullptr ? sort_in(hovered_->row) : std::nullopt;
    if (const Item* part =
            sort ? sheet_.desk.catalogue().find(*sort, hovered_->name, sheet_.item.path)
                 : nullptr) {
      widgets_.tip(part->description);
      if (is_clicked) sheet_.desk.open(*part);
    }
    take_dropped_part();

    list_.AddRectFilled(to_imgui(corner), to_imgui(corner + size), paint(ink::well), 4);
    for (const auto& [top, name] : rows_) {
      widgets_.write(list_, {corner.x + 5, top}, name, 0x6c7987);
    }
    for (const auto& [arrow, attributes] : diagram_.arrows) {
      draw_arrow(arrow);
    }
    for (const auto& [box, place] : places_) {
      list_.AddRectFilled(to_imgui(place.low), to_imgui(place.high),
                          paint(ink::series.at(static_cast<std::size_t>(box.row))), 5);
      widgets_.write(list_, place.low + padding, box.name, ink::paper);
    }
    label_arrows();
  }

 private:
  static constexpr Vec2 padding{6, 2};
  static constexpr std::size_t few_arrows = 6;

  /// Returns the y of the diagram's bottom edge.
  float lay_out(Vec2 corner, float width) {
    constexpr float between_boxes = 5, between_rows = 24, names = 84;
    const float height = ImGui::GetTextLineHeight() + 2 * padding.y;
    float top = corner.y + 6;
    for (std::size_t row = 0; row < Diagram::row_names.size(); ++row) {
      rows_.emplace_back(top + padding.y, Diagram::row_names.at(row));
      float left = corner.x + names;
      for (const Diagram::Box& box : diagram_.boxes) {
        if (static_cast<std::size_t>(box.row) != row) continue;
        const float needed = widgets_.width_of(box.name) + 2 * padding.x;
        if (left + needed > corner.x + width - 4 && left > corner.x + names) {
          left = corner.x + names;
          top += height + between_boxes;
        }
        places_[box] = {{left, top}, {left + needed, top + height}};
        left += needed + between_boxes;
      }
      top += height + between_rows;
    }
    return top - between_rows + 6;
  }

  void take_dropped_part() const {
    const Item* part =
        sheet_.desk.dropped([](const Item& any) { return !list_for(any.sort).empty(); });
    if (part == nullptr) return;
    const Address list{list_for(part->sort)};
    const auto is_it = [&](const Node& any) { return fold(any.text) == fold(part->name); };
    if (std::ranges::any_of(sheet_.at(list).entries(), is_it))
      return sheet_.desk.tell(fmt::format("{} has {} already", sheet_.item.name, part->name));
    sheet_.desk.edit(sheet_.item, "adding " + part->name,
                     [&](Document& file) { file.add_value(list, spelt_text(part->name)); });
  }

  bool is_lit(const Diagram::Arrow& arrow) const {
    return hovered_ != nullptr && (arrow.from == *hovered_ || arrow.to == *hovered_);
  }

  void draw_arrow(const Diagram::Arrow& arrow) const {
    const Vec2 from{places_.at(arrow.from).centre().x, places_.at(arrow.from).high.y};
    const Vec2 to{places_.at(arrow.to).centre().x, places_.at(arrow.to).low.y};
    const Vec2 bend{0, (to.y - from.y) / 2};
    const ImU32 colour =
        is_lit(arrow) ? paint(ink::marked) : paint(ink::dim, hovered_ != nullptr ? 0.2F : 0.7F);
    list_.AddBezierCubic(to_imgui(from), to_imgui(from + bend), to_imgui(to - bend), to_imgui(to),
                         colour, 1.4F);
    list_.AddTriangleFilled(to_imgui(to), {to.x - 3.5F, to.y - 6}, {to.x + 3.5F, to.y - 6}, colour);
  }

  /// All arrows into one box share a label.
  void label_arrows() const {
    std::map<Diagram::Box, std::set<std::string>> labels;
    for (const auto& [arrow, attributes] : diagram_.arrows) {
      if (is_lit(arrow) || diagram_.arrows.size() <= few_arrows)
        labels[arrow.to].insert(attributes.begin(), attributes.end());
    }
    for (const auto& [box, attributes] : labels) {
      const std::string words = fmt::to_string(fmt::join(attributes, ", "));
      const Vec2 size{widgets_.width_of(words), ImGui::GetTextLineHeight()};
      const Vec2 corner{places_.at(box).centre().x + 7, places_.at(box).low.y - size.y - 1};
      list_.AddRectFilled(to_imgui(corner), to_imgui(corner + size), paint(ink::well, 0.85F));
      widgets_.write(list_, corner, words, ink::plain);
    }
  }

  const Sheet& sheet_;
  Widgets& widgets_;
  const Diagram& diagram_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  std::map<Diagram::Box, Box> places_;
  std::vector<std::pair<float, std::string_view>> rows_;
  const Diagram::Box* hovered_ = nullptr;
};

void export_diagram(const Sheet& sheet, const Diagram& diagram) {
  const std::string name = sheet.item.name + ".dot";
  const Path path = sheet.desk.project.folder.root() / name;
  // An existing file with other contents is kept, because the user may have edited it.
  Path free = path;
  for (int number = 2; std::filesystem::exists(free) && read_file(free) != diagram.as_dot();
       ++number) {
    free.replace_filename(fmt::format("{}_{}.dot", sheet.item.name, number));
  }
  write_file_atomically(free, diagram.as_dot());
  sheet.desk.tell("Wrote " + free.filename().string());
}

void show_weights(Widgets& widgets, const mind::Blueprint& blueprint) {
  const std::vector<std::pair<std::string, float>> weights = process_weights(blueprint);
  float total = 0;
  for (const auto& [name, weight] : weights) {
    total += weight;
  }
  if (total <= 0) return;
  widgets.text("Weights of the processes", ink::dim);
  widgets.tip("The most motivation that each can give. The attributes' weights set it.");
  for (const auto& [name, weight] : weights) {
    if (weight <= 0) continue;
    const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    const Vec2 size{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight() + 2};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImGui::Dummy(to_imgui(size));
    list.AddRectFilled(to_imgui(corner), to_imgui(corner + size), paint(ink::trough));
    list.AddRectFilled(to_imgui(corner), to_imgui(corner + Vec2{size.x * weight / total, size.y}),
                       paint(ink::series[1], 0.6F));
    widgets.write(list, corner + Vec2{5, 1},
                  fmt::format("{} {:.2g} ({:.0f} %)", name, weight, 100 * weight / total),
                  ink::plain);
  }
}

void set_aspect(const Sheet& sheet, const std::string& attribute, std::size_t aspect,
                const std::string& number) {
  Address address{"attributes", attribute};
  for (const Node& given : sheet.at({"attributes"}).children) {
    if (("/" + fold(attribute)).ends_with("/" + fold(given.key))) address.back() = given.key;
  }
  sheet.desk.edit(sheet.item, attribute, [&](Document& file) {
    const Node& given = file.root().at(address);
    if (given.type == Node::Type::number && aspect != 0)
      file.set(address, fmt::format("{{value = {}}}", file.spelling_of(given)));
    const bool is_bare = aspect == 0 && file.root().at(address).type != Node::Type::table;
    file.set(is_bare ? address : address / aspect_names.at(aspect), number);
  });
}

void show_attributes(const Sheet& sheet, const mind::Blueprint& blueprint) {
  constexpr float digits = 44;
  constexpr std::size_t weight = 3;
  Widgets& widgets = sheet.widgets();
  if (!blueprint.attributes.empty()) widgets.text("Attributes, and their weights", ink::dim);
  for (const mind::AttributeKind& kind : blueprint.attributes) {
    const float top = ImGui::GetCursorPosY();
    ImGui::SetCursorPosY(top + 8);
    const auto typed =
        widgets.field(kind.name + "/weight", spelt_number(kind.usual.weight), digits);
    if (typed && parse_number(*typed)) set_aspect(sheet, kind.name, weight, spelt_as_typed(*typed));
    ImGui::SetCursorPos({ImGui::GetCursorPosX() + digits, top});
    if (const auto nudge = attribute_slider(widgets, kind.name, kind.usual, kind.least, kind.most))
      set_aspect(sheet, kind.name, nudge->aspect, spelt_number(nudge->number));
  }
}

}  // namespace

void show_blueprint(const Sheet& sheet) {
  const mind::Blueprint* blueprint = sheet.desk.project.checks().blueprint_of(sheet.item);
  if (blueprint == nullptr) return;
  const Diagram diagram(*blueprint, sheet.desk.catalogue());
  DiagramView(sheet, diagram).show();
  if (sheet.widgets().button("Export", "Write the diagram into your folder, for Graphviz."))
    sheet.desk.attempt([&] { export_diagram(sheet, diagram); });
  ImGui::SameLine();
  sheet.widgets().text("Drag parts here from the library.", ink::dim);
  show_weights(sheet.widgets(), *blueprint);
  show_attributes(sheet, *blueprint);
  ImGui::Separator();
}

}  // namespace throng::studio

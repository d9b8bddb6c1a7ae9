// Shows a file's tables as a form, in which one entry at a time is expanded.

#include "base/text.h"
#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/entries.h"

namespace throng::studio {
namespace {

constexpr float indent = 10;

/// Returns the entry's name or, if it has none, its first two values.
std::string title_of(const Node& entry, const Document& document) {
  if (entry["name"]) return entry["name"].text;
  std::vector<std::string> values;
  for (const Node& value : entry.children) {
    if (value.spelling != Node::Spelling::value || value.key == "area" || value.key == "spread")
      continue;
    const std::string_view words =
        value.type == Node::Type::text ? value.text : document.spelling_of(value);
    if (values.size() < 2 && words.find('\n') == std::string_view::npos)
      values.push_back(fmt::format("{} {}", value.key, words));
  }
  return fmt::to_string(fmt::join(values, ", "));
}

class FormView {
 public:
  explicit FormView(const Sheet& sheet)
      : sheet_(sheet), editor_(sheet.editor), widgets_(sheet.widgets()) {}

  void show_table(const Form& form, const Address& address) {
    const Node& table = sheet_.at(address);
    std::vector<std::string> hidden;
    std::vector<const Key*> shown;
    for (const Key& key : form.keys) {
      const bool is_shown = key.is_prominent || table[key.name] ||
                            editor_.revealed.contains(address / key.name) ||
                            is_unfolded(address / key.name);
      is_shown ? shown.push_back(&key) : hidden.push_back(key.name);
    }
    std::ranges::stable_partition(shown,
                                  [](const Key* any) { return any->type != Key::Type::table; });
    for (const Key* key : shown) {
      const Widgets::Scope scope(widgets_, key->name);
      key->type == Key::Type::table ? show_tables(*key, address / key->name)
                                    : show_field(sheet_, *key, address);
    }
    for (const Node& stray : table.children) {
      if (form.find(stray.key) != nullptr) continue;
      const Widgets::Scope scope(widgets_, stray.key);
      show_field(sheet_, {stray.key, Key::Type::value}, address);
    }
    if (hidden.empty()) return;
    if (const auto picked = widgets_.menu("more", widgets_.button("More…"), [&] { return hidden; }))
      editor_.revealed.insert(address / *picked);
  }

 private:
  bool is_unfolded(const Address& address) const {
    return editor_.chosen.size() >= address.size() &&
           std::ranges::equal(address, std::span(editor_.chosen).first(address.size()));
  }

  /// Leaves room for one icon button at the right. Returns whether the entry is expanded.
  bool heading(const Address& address, const std::string& words, Rgb colour) {
    const bool was_unfolded = is_unfolded(address);
    if (widgets_.row("fold", (was_unfolded ? "▾ " : "▸ ") + words, editor_.chosen == address,
                     colour, ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x))
      editor_.chosen = was_unfolded ? Address(address.begin(), address.end() - 1) : address;
    if (editor_.chosen == address && std::exchange(editor_.scrolls_to_chosen, false))
      ImGui::SetScrollHereY(0.2F);
    return was_unfolded;
  }

  void offer_removal(const Address& address) {
    ImGui::SameLine();
    if (!widgets_.key("remove", "×", "Remove it")) return;
    sheet_.desk.edit(sheet_.item, "a removal", [&](Document& file) { file.erase(address); });
    if (editor_.chosen.size() >= address.size())
      editor_.chosen.assign(address.begin(), address.end() - 1);
  }

  void show_tables(const Key& key, const Address& address) {
    const Form& form = form_named(key.details.front());
    const Node& node = sheet_.at(address);
    const std::size_t count = node.entries().size();
    const bool is_open =
        heading(address, key.is_list && node ? fmt::format("{} ({})", key.name, count) : key.name,
                node ? ink::series[0] : ink::dim);
    widgets_.tip(key.help);
    if (key.is_list) {
      ImGui::SameLine();
      if (widgets_.key("add", "+", "Add one"))
        sheet_.desk.edit(sheet_.item, "a new " + key.name,
                         [&](Document& file) { editor_.chosen = add_new(file, key, address); });
    } else if (node) {
      offer_removal(address);
    }
    if (!is_open) return;
    ImGui::Indent(indent);
    if (key.details.front() == "appointment") show_day(sheet_, address);
    for (std::size_t index = 0; key.is_list && index < count; ++index) {
      const Widgets::Scope scope(widgets_, std::to_string(index + 1));
      show_entry(key, form, address / index);
    }
    if (!key.is_list) show_table(form, address);
    ImGui::Unindent(indent);
  }

  /// A pinned key that refers to another list in the file starts with that list's first entry.
  Address add_new(Document& file, const Key& key, const Address& list) const {
    const Form& form = form_named(key.details.front());
    Document::Fields fields = form.first_fields;
    for (const Key& any : form.keys) {
      if (any.type != Key::Type::own || !any.is_prominent) continue;
      const Node& first = sheet_.at({any.details.front(), std::size_t{0}, "name"});
      if (first) fields.emplace_back(any.name, spelt_text(first.text));
    }
    return add_entry(file, list, form, fields);
  }

  void show_entry(const Key& key, const Form& form, const Address& address) {
    const bool is_open =
        heading(address, title_of(sheet_.at(address), *sheet_.item.document), ink::plain);
    offer_removal(address);
    if (key.details.front() == "attribute") show_attribute(address);
    if (!is_open) return;
    ImGui::Indent(indent);
    show_table(form, address);
    ImGui::Unindent(indent);
  }

  void show_attribute(const Address& address) {
    const auto number = [&](const char* key, float usual) {
      return static_cast<float>(sheet_.at(address)[key].number_or(usual));
    };
    const float optimum = number("optimum", 0);
    const mind::Attribute attribute{number("value", optimum), optimum, number("tolerance", 0)};
    if (const auto nudge =
            attribute_slider(widgets_, "", attribute, number("least", 0), number("most", 1)))
      sheet_.desk.set(sheet_.item, address / aspect_names.at(nudge->aspect),
                      spelt_number(nudge->number));
  }

  const Sheet& sheet_;
  Editor& editor_;
  Widgets& widgets_;
};

}  // namespace

void show_form(const Sheet& sheet) {
  FormView(sheet).show_table(form_named(name_of(sheet.item.sort)), {});
}

}  // namespace throng::studio

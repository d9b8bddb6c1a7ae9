// Shows a file's tables as a form, in which one entry at a time is expanded.

#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/entries.h"

namespace throng::studio {
namespace {

constexpr float indent = 10;

/// Returns the entry's name or, if it has none, its first two values.
std::string title_of(const TomlNode& entry, const TomlDocument& document) {
  if (entry["name"]) return entry["name"].text;
  std::vector<std::string> values;
  for (const TomlNode& value : entry.children) {
    if (value.syntax != TomlNode::Syntax::value || value.key == "area" || value.key == "spread")
      continue;
    const std::string_view words =
        value.type == TomlNode::Type::text ? value.text : document.source_of(value);
    if (values.size() < 2 && words.find('\n') == std::string_view::npos)
      values.push_back(fmt::format("{} {}", value.key, words));
  }
  return fmt::to_string(fmt::join(values, ", "));
}

class FormView : public EditorContext {
 public:
  void show_table(const Form& form, const TomlPath& path) {
    const TomlNode& table = at(path);
    std::vector<std::string> hidden;
    std::vector<const FormKey*> shown;
    for (const FormKey& key : form.keys) {
      const bool is_shown = key.is_pinned || table[key.name] ||
                            editor.revealed.contains(path / key.name) ||
                            starts_with(editor.selected_entry, path / key.name);
      is_shown ? shown.push_back(&key) : hidden.push_back(key.name);
    }
    std::ranges::stable_partition(
        shown, [](const FormKey* any) { return any->type != FormKey::Type::table; });
    for (const FormKey* key : shown) {
      const Widgets::Scope scope(widgets, key->name);
      key->type == FormKey::Type::table ? show_tables(*key, path / key->name)
                                        : show_field(*this, *key, path);
    }
    for (const TomlNode& unknown : table.children) {
      if (form.find(unknown.key) != nullptr) continue;
      const Widgets::Scope scope(widgets, unknown.key);
      show_field(*this, {unknown.key, FormKey::Type::value}, path);
    }
    if (hidden.empty()) return;
    if (const auto picked = widgets.menu("more", widgets.button("More…"), [&] { return hidden; }))
      editor.revealed.insert(path / *picked);
  }

 private:
  /// Leaves room for one icon button at the right. Returns whether the entry is expanded.
  bool show_heading(const TomlPath& path, const std::string& words, Rgb colour) {
    const bool was_expanded = starts_with(editor.selected_entry, path);
    if (widgets.row("fold", (was_expanded ? "▾ " : "▸ ") + words, editor.selected_entry == path,
                    colour, ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x))
      editor.selected_entry = was_expanded ? TomlPath(path.begin(), path.end() - 1) : path;
    if (editor.selected_entry == path && std::exchange(editor.scrolls_to_selected, false))
      ImGui::SetScrollHereY(0.2F);
    return was_expanded;
  }

  void show_remove_button(const TomlPath& path) {
    ImGui::SameLine();
    if (!widgets.icon_button("remove", "×", "Remove it")) return;
    edit("a removal", [&](TomlDocument& file) { file.erase(path); });
    if (editor.selected_entry.size() >= path.size())
      editor.selected_entry.assign(path.begin(), path.end() - 1);
  }

  void show_tables(const FormKey& key, const TomlPath& path) {
    const Form& form = form_named(key.arguments.front());
    const TomlNode& node = at(path);
    const std::size_t count = node.entries().size();
    const bool is_open =
        show_heading(path, key.is_list && node ? fmt::format("{} ({})", key.name, count) : key.name,
                     node ? palette::series[0] : palette::dim);
    widgets.tooltip(key.help);
    if (key.is_list) {
      ImGui::SameLine();
      if (widgets.icon_button("add", "+", "Add one"))
        edit("a new " + key.name,
             [&](TomlDocument& file) { editor.selected_entry = add_new(file, key, path); });
    } else if (node) {
      show_remove_button(path);
    }
    if (!is_open) return;
    ImGui::Indent(indent);
    if (key.arguments.front() == "appointment") show_schedule(*this, path);
    for (std::size_t index = 0; key.is_list && index < count; ++index) {
      const Widgets::Scope scope(widgets, std::to_string(index + 1));
      show_entry(key, form, path / index);
    }
    if (!key.is_list) show_table(form, path);
    ImGui::Unindent(indent);
  }

  /// A pinned key that refers to another list in the file starts with that list's first entry.
  TomlPath add_new(TomlDocument& file, const FormKey& key, const TomlPath& list) const {
    const Form& form = form_named(key.arguments.front());
    TomlDocument::Fields fields = form.default_fields;
    for (const FormKey& any : form.keys) {
      if (any.type != FormKey::Type::own || !any.is_pinned) continue;
      const TomlNode& first = at({any.arguments.front(), std::size_t{0}, "name"});
      if (first) fields.emplace_back(any.name, toml_string(first.text));
    }
    return add_entry(file, list, form, fields);
  }

  void show_entry(const FormKey& key, const Form& form, const TomlPath& path) {
    const bool is_open = show_heading(path, title_of(at(path), *item.document), palette::plain);
    show_remove_button(path);
    if (key.arguments.front() == "attribute") show_attribute(path);
    if (!is_open) return;
    ImGui::Indent(indent);
    show_table(form, path);
    ImGui::Unindent(indent);
  }

  void show_attribute(const TomlPath& path) {
    const auto number = [&](const char* key, float fallback) {
      return static_cast<float>(at(path)[key].number_or(fallback));
    };
    const float optimum = number("optimum", 0);
    const mind::Attribute attribute{number("value", optimum), optimum, number("tolerance", 0)};
    if (const auto change =
            attribute_slider(widgets, "", attribute, number("least", 0), number("most", 1)))
      app.set(item, path / aspect_names.at(change->aspect), toml_number(change->number));
  }
};

}  // namespace

void show_form(const EditorContext& context) {
  FormView{context}.show_table(form_named(name_of(context.item.type)), {});
}

}  // namespace throng::studio

#include "viewer/studio/files/entries.h"

#include <fmt/format.h>

#include "base/text.h"

namespace throng::studio {
namespace {

/// Returns a value's new text after an entry of `list` is renamed, or nullopt if unaffected.
std::optional<std::string> after_renaming(const FormKey& key, const TomlNode& value,
                                          const std::string& list, const std::string& before,
                                          const std::string& after) {
  const bool is_a_port = is_same_key(list, "object") && (key.name == "from" || key.name == "to");
  const std::size_t end = is_a_port ? value.text.rfind('.') : value.text.size();
  const bool can_refer_to_it =
      is_a_port || (key.type == FormKey::Type::own && is_same_key(key.arguments.front(), list)) ||
      (key.type == FormKey::Type::word &&
       (is_same_key(list, "place") || is_same_key(list, "object")));
  if (!can_refer_to_it || end == std::string::npos ||
      fold(value.text.substr(0, end)) != fold(before))
    return std::nullopt;
  return after + value.text.substr(end);
}

}  // namespace

std::string unique_name(const TomlNode& list, const std::string& stem) {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(
        list.entries(), [&](const TomlNode& any) { return fold(any["name"].text) == fold(name); });
  };
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) {
    name = fmt::format("{}{}", stem, number);
  }
  return name;
}

TomlPath add_entry(TomlDocument& document, const TomlPath& list, const Form& form,
                   TomlDocument::Fields fields) {
  if (fields.empty()) fields = form.default_fields;
  const TomlNode& entries = document.root().at(list);
  const std::size_t index = entries.entries().size();
  for (auto& [key, value] : fields) {
    if (key != "name") continue;
    const TomlDocument named(fmt::format("name = {}", value));
    value = toml_string(unique_name(entries, named.root()["name"].text));
  }
  document.add_table(list, fields);
  return list / index;
}

void rename_entry(TomlDocument& document, const Form& form, const TomlPath& entry,
                  const std::string& name) {
  const std::string before = document.root().at(entry)["name"].text;
  const auto& list = std::get<std::string>(entry.front());
  std::vector<std::pair<TomlPath, std::string>> changes{{entry / "name", name}};
  const auto follow = [&](const FormKey* key, const TomlNode& value, const TomlPath& path) {
    if (key == nullptr || value.type != TomlNode::Type::text) return;
    if (const auto text = after_renaming(*key, value, list, before, name))
      changes.emplace_back(path, *text);
  };
  // References change only if the name was unique. Commands may share a name, and run together.
  const auto namesakes =
      std::ranges::count_if(document.root()[list].entries(),
                            [&](const TomlNode& any) { return any["name"].text == before; });
  if (!before.empty() && namesakes == 1) for_each_value(document.root(), form, {}, follow);
  for (const auto& [path, text] : changes) {
    document.set(path, toml_string(text));
  }
}

std::string label_of(const TomlPath& entry) {
  return fmt::format("{} {}", std::get<std::string>(entry[0]), std::get<std::size_t>(entry[1]) + 1);
}

Axes axes_at(const TomlDocument& document, const TomlPath& table, const std::string& key) {
  const TomlNode& node = document.root().at(table)[key];
  const std::string fallback = key == "size" && !node ? "1" : "0";
  Axes axes{fallback, fallback, fallback};
  if (node.type == TomlNode::Type::list) {
    for (std::size_t axis = 0; axis < std::min(axes.size(), node.children.size()); ++axis) {
      axes.at(axis) = document.source_of(node.children[axis]);
    }
  } else if (node && key == "turn") {
    axes.back() = document.source_of(node);
  } else if (node) {
    axes.fill(std::string(document.source_of(node)));
  }
  return axes;
}

std::string toml_point(const Axes& axes, std::size_t count) {
  return fmt::format("[{}]", fmt::join(std::span(axes).first(count), ", "));
}

std::string add_to_formula(const std::string& source, double offset) {
  const TomlDocument parsed("value = " + source);
  const TomlNode& value = parsed.root()["value"];
  if (value.type == TomlNode::Type::number) return toml_number(value.number + offset);
  std::string_view sum = trim(value.text);
  // A trailing constant absorbs the offset, so that repeated edits do not lengthen the formula.
  const std::size_t sign = sum.find_last_of("+-");
  if (sign != std::string_view::npos && sign > 0) {
    const std::string_view rest = trim(sum.substr(0, sign));
    const auto constant = parse_number(sum.substr(sign + 1));
    if (constant && !rest.ends_with('*') && !rest.ends_with('/')) {
      offset += sum[sign] == '-' ? -*constant : *constant;
      sum = rest;
    }
  }
  const std::string amount = toml_number(std::abs(offset));
  return toml_string(amount == "0" ? std::string(sum)
                                   : fmt::format("{} {} {}", sum, offset < 0 ? '-' : '+', amount));
}

void toggle_wire(TomlDocument& scenario, const std::string& from, const std::string& to) {
  const std::span wires = scenario.root()["wire"].entries();
  for (std::size_t index = 0; index < wires.size(); ++index) {
    const std::span ends = wires[index]["to"].entries();
    const auto end =
        std::ranges::find(ends, fold(to), [](const TomlNode& any) { return fold(any.text); });
    if (fold(wires[index]["from"].text) != fold(from) || end == ends.end()) continue;
    const TomlPath wire{"wire", index};
    return scenario.erase(
        ends.size() == 1 ? wire : wire / "to" / static_cast<std::size_t>(end - ends.begin()));
  }
  scenario.add_table({"wire"}, {{"from", toml_string(from)}, {"to", toml_string(to)}});
}

}  // namespace throng::studio

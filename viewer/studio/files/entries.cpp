#include "viewer/studio/files/entries.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace throng::studio {
namespace {

/// Returns a value's new text after an entry of `list` is renamed, or nullopt if unaffected.
std::optional<std::string> after_renaming(const Key& key, const Node& value,
                                          const std::string& list, const std::string& before,
                                          const std::string& after) {
  const bool is_a_port = is_same_key(list, "object") && (key.name == "from" || key.name == "to");
  const std::size_t end = is_a_port ? value.text.rfind('.') : value.text.size();
  const bool can_name_it =
      is_a_port || (key.type == Key::Type::own && is_same_key(key.details.front(), list)) ||
      (key.type == Key::Type::word && (is_same_key(list, "place") || is_same_key(list, "object")));
  if (!can_name_it || end == std::string::npos || fold(value.text.substr(0, end)) != fold(before))
    return std::nullopt;
  return after + value.text.substr(end);
}

}  // namespace

std::string free_name(const Node& list, const std::string& stem) {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(
        list.entries(), [&](const Node& any) { return fold(any["name"].text) == fold(name); });
  };
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) {
    name = fmt::format("{}{}", stem, number);
  }
  return name;
}

Address add_entry(Document& document, const Address& list, const Form& form,
                  Document::Fields fields) {
  if (fields.empty()) fields = form.first_fields;
  const Node& entries = document.root().at(list);
  const std::size_t index = entries.entries().size();
  for (auto& [key, value] : fields) {
    if (key != "name") continue;
    const Document named(fmt::format("name = {}", value));
    value = spelt_text(free_name(entries, named.root()["name"].text));
  }
  document.add_table(list, fields);
  return list / index;
}

void rename_entry(Document& document, const Form& form, const Address& entry,
                  const std::string& name) {
  const std::string before = document.root().at(entry)["name"].text;
  const auto& list = std::get<std::string>(entry.front());
  std::vector<std::pair<Address, std::string>> changes{{entry / "name", name}};
  const auto follow = [&](const Key* key, const Node& value, const Address& address) {
    if (key == nullptr || value.type != Node::Type::text) return;
    if (const auto text = after_renaming(*key, value, list, before, name))
      changes.emplace_back(address, *text);
  };
  // References change only if the name was unique. Commands may share a name, and run together.
  const auto namesakes = std::ranges::count_if(
      document.root()[list].entries(), [&](const Node& any) { return any["name"].text == before; });
  if (!before.empty() && namesakes == 1) for_each_value(document.root(), form, {}, follow);
  for (const auto& [address, text] : changes) {
    document.set(address, spelt_text(text));
  }
}

Axes axes_at(const Document& document, const Address& table, const std::string& key) {
  const Node& node = document.root().at(table)[key];
  const std::string usual = key == "size" && !node ? "1" : "0";
  Axes axes{usual, usual, usual};
  if (node.type == Node::Type::list) {
    for (std::size_t axis = 0; axis < std::min(axes.size(), node.children.size()); ++axis) {
      axes.at(axis) = document.spelling_of(node.children[axis]);
    }
  } else if (node && key == "turn") {
    axes.back() = document.spelling_of(node);
  } else if (node) {
    axes.fill(std::string(document.spelling_of(node)));
  }
  return axes;
}

std::string spelt_point(const Axes& axes, std::size_t count) {
  return fmt::format("[{}]", fmt::join(std::span(axes).first(count), ", "));
}

std::string shifted(const std::string& spelling, double by) {
  const Document parsed("value = " + spelling);
  const Node& value = parsed.root()["value"];
  if (value.type == Node::Type::number) return spelt_number(value.number + by);
  std::string_view sum = trim(value.text);
  // A trailing constant absorbs the offset, so that repeated edits do not lengthen the formula.
  const std::size_t sign = sum.find_last_of("+-");
  if (sign != std::string_view::npos && sign > 0) {
    const std::string_view rest = trim(sum.substr(0, sign));
    const auto constant = parse_number(sum.substr(sign + 1));
    if (constant && !rest.ends_with('*') && !rest.ends_with('/')) {
      by += sum[sign] == '-' ? -*constant : *constant;
      sum = rest;
    }
  }
  const std::string amount = spelt_number(std::abs(by));
  return spelt_text(amount == "0" ? std::string(sum)
                                  : fmt::format("{} {} {}", sum, by < 0 ? '-' : '+', amount));
}

void toggle_wire(Document& scenario, const std::string& from, const std::string& to) {
  const std::span wires = scenario.root()["wire"].entries();
  for (std::size_t index = 0; index < wires.size(); ++index) {
    const std::span ends = wires[index]["to"].entries();
    const auto end =
        std::ranges::find(ends, fold(to), [](const Node& any) { return fold(any.text); });
    if (fold(wires[index]["from"].text) != fold(from) || end == ends.end()) continue;
    const Address wire{"wire", index};
    return scenario.erase(
        ends.size() == 1 ? wire : wire / "to" / static_cast<std::size_t>(end - ends.begin()));
  }
  scenario.add_table({"wire"}, {{"from", spelt_text(from)}, {"to", spelt_text(to)}});
}

}  // namespace throng::studio

#include "viewer/studio/files/text/toml_document.h"

#include <fmt/format.h>

#include "base/text.h"

namespace throng::studio {
namespace {

using Syntax = TomlNode::Syntax;

TomlPath parent_of(const TomlPath& path) {
  return {path.begin(), path.end() - 1};
}

std::string_view line_at(std::string_view text, std::size_t at) {
  return TextSpan{start_of_line(text, at), end_of_line(text, at)}.of(text);
}

std::string indent_at(std::string_view text, std::size_t at) {
  const std::string_view line = line_at(text, at);
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

bool is_dotted(const TomlNode& node, std::string_view text) {
  return node.syntax == Syntax::implied && !node.children.empty() && text[node.span.begin] != '[';
}

/// Returns the last value directly under a table's header, or for the root, before the first
/// header. Returns null if there is none.
const TomlNode* last_value_of(const TomlNode& table, std::string_view text) {
  const TomlNode* last = nullptr;
  for (const TomlNode& child : table.children) {
    const TomlNode* value = child.syntax == Syntax::value ? &child
                            : is_dotted(child, text)      ? last_value_of(child, text)
                                                          : nullptr;
    if (value != nullptr && (last == nullptr || value->span.end > last->span.end)) last = value;
  }
  return last;
}

/// Returns the offset just after the last line of the node and its descendants.
std::size_t end_of(const TomlNode& node, std::string_view text) {
  std::size_t end = end_of_line(text, node.span.end);
  for (const TomlNode& child : node.children) {
    end = std::max(end, end_of(child, text));
  }
  return end;
}

/// Includes the comment lines directly above the header, unless they are the file's first lines.
std::size_t start_of_section(std::string_view text, std::size_t header) {
  std::size_t start = start_of_line(text, header);
  while (start > 0 && trim(line_at(text, start - 1)).starts_with('#')) {
    start = start_of_line(text, start - 1);
  }
  return start == 0 ? start_of_line(text, header) : start;
}

/// Collects, in no order, the lines of a node that is not inside an inline table or array.
void list_lines_of(const TomlNode& node, std::string_view text, std::vector<TextSpan>& lines) {
  if (node.syntax == Syntax::value)
    return lines.push_back(
        {start_of_line(text, node.span.begin), end_of_line(text, node.span.end)});
  if (node.syntax == Syntax::header) {
    const TomlNode* last = last_value_of(node, text);
    std::size_t start = start_of_section(text, node.span.begin);
    if (start > 0 && trim(line_at(text, start - 1)).empty()) start = start_of_line(text, start - 1);
    lines.push_back({start, end_of_line(text, (last != nullptr ? *last : node).span.end)});
  }
  for (const TomlNode& child : node.children) {
    const bool is_covered = child.syntax == Syntax::value || is_dotted(child, text);
    if (node.syntax != Syntax::header || !is_covered) list_lines_of(child, text, lines);
  }
}

/// The bytes to erase for an inline element: it and one comma, or its lines if it is alone there.
TextSpan erase_span_of(const TomlNode& item, const TomlNode& container, std::string_view text) {
  const std::size_t begin =
      (container.type == TomlNode::Type::table ? item.key_span : item.span).begin;
  std::size_t end = text.find_first_not_of(" \t", item.span.end);
  const bool has_comma = text[end] == ',';
  if (has_comma) end = text.find_first_not_of(" \t", end + 1);
  const std::size_t before = text.find_last_not_of(" \t", begin - 1);
  if (text[before] == '\n' && (text[end] == '\n' || text[end] == '#'))
    return {before + 1, end_of_line(text, end)};
  return has_comma ? TextSpan{begin, end}
                   : TextSpan{text[before] == ',' ? before : begin, item.span.end};
}

std::string header_of(const TomlPath& path) {
  std::vector<std::string> keys;
  for (const TomlPath::value_type& step : path) {
    if (const std::string* key = std::get_if<std::string>(&step)) keys.push_back(toml_key(*key));
  }
  return fmt::to_string(fmt::join(keys, "."));
}

std::string joined(const TomlDocument::Fields& fields, std::string_view separator) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : fields) {
    pairs.push_back(fmt::format("{} = {}", toml_key(key), value));
  }
  return fmt::to_string(fmt::join(pairs, separator));
}

}  // namespace

void TomlDocument::splice(TextSpan span, std::string_view text) {
  *this = TomlDocument(std::string(text_).replace(span.begin, span.end - span.begin, text), path_);
}

void TomlDocument::add_item(const TomlNode& container, const std::string& item) {
  const std::size_t closing = container.span.end - 1;
  if (container.children.empty()) return splice({closing, closing}, item);
  const std::size_t last = end_of_line(text_, container.children.back().span.end);
  const TextSpan value = container.children.back().span;
  if (last > closing) return splice({value.end, value.end}, ", " + item);
  const std::string_view rest = TextSpan{value.end, last}.of(text_);
  splice({value.end, last}, fmt::format("{}{}{}{},\n", trim(rest).starts_with(',') ? "" : ",", rest,
                                        indent_at(text_, value.begin), item));
}

void TomlDocument::add_section(std::size_t at, const std::string& section) {
  const std::string_view before = TextSpan{0, at}.of(text_);
  const char* gap = before.empty() || before.ends_with("\n\n") ? ""
                    : before.ends_with('\n')                   ? "\n"
                                                               : "\n\n";
  const bool is_followed = at < text_.size() && text_[at] != '\n';
  splice({at, at}, fmt::format("{}{}\n{}", gap, trim(section), is_followed ? "\n" : ""));
}

void TomlDocument::add_line(const TomlNode& table, const TomlPath& path, const std::string& line) {
  const TomlNode* last = last_value_of(table, text_);
  if (last == nullptr && table.syntax == Syntax::implied) {
    const std::size_t at = table.children.empty()
                               ? text_.size()
                               : start_of_section(text_, table.children.front().span.begin);
    return add_section(at, path.empty() ? line : fmt::format("[{}]\n{}", header_of(path), line));
  }
  const TextSpan neighbour = (last != nullptr ? *last : table).span;
  std::string start = indent_at(text_, neighbour.begin);
  if (!path.empty() && table.syntax == Syntax::implied) {
    const std::size_t key = table.children.front().key_span.begin;
    start = TextSpan{start_of_line(text_, key), key}.of(text_);
  }
  const std::size_t at = end_of_line(text_, neighbour.end);
  splice({at, at}, fmt::format("{}{}{}\n", text_[at - 1] == '\n' ? "" : "\n", start, line));
}

void TomlDocument::set(const TomlPath& path, const std::string& value) {
  if (const TomlNode& node = root_.at(path)) {
    if (node.syntax == Syntax::value) return splice(node.span, value);
    erase(path);
  }
  const TomlPath parent = parent_of(path);
  if (std::holds_alternative<std::size_t>(path.back())) return add_value(parent, value);
  const std::string line = joined({{std::get<std::string>(path.back()), value}}, "");
  const TomlNode& table = root_.at(parent);
  if (!table && parent.size() == 1)
    return add_section(text_.size(), fmt::format("[{}]\n{}", header_of(parent), line));
  if (table.type != TomlNode::Type::table) return set(parent, "{" + line + "}");
  table.syntax == Syntax::value ? add_item(table, line) : add_line(table, parent, line);
}

void TomlDocument::erase(const TomlPath& path) {
  const TomlNode& node = root_.at(path);
  const TomlNode& parent = root_.at(parent_of(path));
  if (!node) return;
  if (&node == &parent) return erase(parent_of(path));
  if (parent.syntax == Syntax::value) return splice(erase_span_of(node, parent, text_), "");
  std::vector<TextSpan> lines;
  list_lines_of(node, text_, lines);
  std::ranges::sort(lines, std::greater(), &TextSpan::begin);
  std::string text = text_;
  for (const TextSpan span : lines) {
    text.erase(span.begin, span.end - span.begin);
  }
  splice({0, text_.size()}, text);
}

void TomlDocument::add_value(const TomlPath& list, const std::string& value) {
  const TomlNode& node = root_.at(list);
  if (node.type == TomlNode::Type::list && node.syntax == Syntax::value)
    return add_item(node, value);
  set(list, node ? fmt::format("[{}, {}]", source_of(node), value) : fmt::format("[{}]", value));
}

void TomlDocument::add_table(const TomlPath& list, const Fields& fields) {
  const std::string as_value = "{" + joined(fields, ", ") + "}";
  const TomlNode& node = root_.at(list);
  if (node && node.syntax == Syntax::value) return add_value(list, as_value);
  const TomlNode& parent = root_.at(parent_of(list));
  // A list inside an entry of another list is written inline: a header cannot name the entry.
  if (!node && std::ranges::any_of(list, [](const auto& step) { return step.index() == 1; }))
    return set(list,
               parent.syntax == Syntax::value ? "[" + as_value + "]" : "[\n  " + as_value + ",\n]");
  if (parent && parent.syntax == Syntax::value) return add_value(list, as_value);
  const auto header_span = [&](const TomlNode& table) {
    return TextSpan{table.span.begin, end_of_value(text_, table.span.begin)};
  };
  if (node.syntax == Syntax::header) {
    splice(header_span(node), fmt::format("[{}]", header_span(node).of(text_)));
    return add_table(list, fields);
  }
  // The header is copied from the previous entry, whose letter case may differ from the key's.
  const std::string header = node ? std::string(header_span(node.children.back()).of(text_))
                                  : fmt::format("[[{}]]", header_of(list));
  add_section(node ? end_of(node, text_) : text_.size(), header + "\n" + joined(fields, "\n"));
}

}  // namespace throng::studio

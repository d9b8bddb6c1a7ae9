#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "viewer/studio/files/document.h"

namespace throng::studio {
namespace {

using Spelling = Node::Spelling;

Address parent_of(const Address& address) {
  return {address.begin(), address.end() - 1};
}

std::string_view line_at(std::string_view text, std::size_t at) {
  return Span{start_of_line(text, at), end_of_line(text, at)}.of(text);
}

std::string indent_at(std::string_view text, std::size_t at) {
  const std::string_view line = line_at(text, at);
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

bool is_dotted(const Node& node, std::string_view text) {
  return node.spelling == Spelling::implied && !node.children.empty() &&
         text[node.span.begin] != '[';
}

/// Returns the last value directly under a table's header, or for the root, before the first
/// header. Returns null if there is none.
const Node* last_value_of(const Node& table, std::string_view text) {
  const Node* last = nullptr;
  for (const Node& child : table.children) {
    const Node* value = child.spelling == Spelling::value ? &child
                        : is_dotted(child, text)          ? last_value_of(child, text)
                                                          : nullptr;
    if (value != nullptr && (last == nullptr || value->span.end > last->span.end)) last = value;
  }
  return last;
}

/// Returns the offset just after the last line of the node and its descendants.
std::size_t end_of(const Node& node, std::string_view text) {
  std::size_t end = end_of_line(text, node.span.end);
  for (const Node& child : node.children) {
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
void list_lines_of(const Node& node, std::string_view text, std::vector<Span>& lines) {
  if (node.spelling == Spelling::value)
    return lines.push_back(
        {start_of_line(text, node.span.begin), end_of_line(text, node.span.end)});
  if (node.spelling == Spelling::header) {
    const Node* last = last_value_of(node, text);
    std::size_t start = start_of_section(text, node.span.begin);
    if (start > 0 && trim(line_at(text, start - 1)).empty()) start = start_of_line(text, start - 1);
    lines.push_back({start, end_of_line(text, (last != nullptr ? *last : node).span.end)});
  }
  for (const Node& child : node.children) {
    const bool is_covered = child.spelling == Spelling::value || is_dotted(child, text);
    if (node.spelling != Spelling::header || !is_covered) list_lines_of(child, text, lines);
  }
}

/// The bytes to erase for an inline element: it and one comma, or its lines if it is alone there.
Span room_of_item(const Node& item, const Node& container, std::string_view text) {
  const std::size_t begin = (container.type == Node::Type::table ? item.key_span : item.span).begin;
  std::size_t end = text.find_first_not_of(" \t", item.span.end);
  const bool has_comma = text[end] == ',';
  if (has_comma) end = text.find_first_not_of(" \t", end + 1);
  const std::size_t before = text.find_last_not_of(" \t", begin - 1);
  if (text[before] == '\n' && (text[end] == '\n' || text[end] == '#'))
    return {before + 1, end_of_line(text, end)};
  return has_comma ? Span{begin, end} : Span{text[before] == ',' ? before : begin, item.span.end};
}

std::string header_of(const Address& address) {
  std::vector<std::string> keys;
  for (const Address::value_type& step : address) {
    if (const std::string* key = std::get_if<std::string>(&step)) keys.push_back(spelt_key(*key));
  }
  return fmt::to_string(fmt::join(keys, "."));
}

std::string joined(const Document::Fields& fields, std::string_view separator) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : fields) {
    pairs.push_back(fmt::format("{} = {}", spelt_key(key), value));
  }
  return fmt::to_string(fmt::join(pairs, separator));
}

}  // namespace

void Document::splice(Span span, std::string_view text) {
  *this = Document(std::string(text_).replace(span.begin, span.end - span.begin, text), path_);
}

void Document::add_item(const Node& container, const std::string& item) {
  const std::size_t closing = container.span.end - 1;
  if (container.children.empty()) return splice({closing, closing}, item);
  const std::size_t last = end_of_line(text_, container.children.back().span.end);
  const Span value = container.children.back().span;
  if (last > closing) return splice({value.end, value.end}, ", " + item);
  const std::string_view rest = Span{value.end, last}.of(text_);
  splice({value.end, last}, fmt::format("{}{}{}{},\n", trim(rest).starts_with(',') ? "" : ",", rest,
                                        indent_at(text_, value.begin), item));
}

void Document::add_section(std::size_t at, const std::string& section) {
  const std::string_view before = Span{0, at}.of(text_);
  const char* gap = before.empty() || before.ends_with("\n\n") ? ""
                    : before.ends_with('\n')                   ? "\n"
                                                               : "\n\n";
  const bool is_followed = at < text_.size() && text_[at] != '\n';
  splice({at, at}, fmt::format("{}{}\n{}", gap, trim(section), is_followed ? "\n" : ""));
}

void Document::add_line(const Node& table, const Address& address, const std::string& line) {
  const Node* last = last_value_of(table, text_);
  if (last == nullptr && table.spelling == Spelling::implied) {
    const std::size_t at = table.children.empty()
                               ? text_.size()
                               : start_of_section(text_, table.children.front().span.begin);
    return add_section(at,
                       address.empty() ? line : fmt::format("[{}]\n{}", header_of(address), line));
  }
  const Span neighbour = (last != nullptr ? *last : table).span;
  std::string start = indent_at(text_, neighbour.begin);
  if (!address.empty() && table.spelling == Spelling::implied) {
    const std::size_t key = table.children.front().key_span.begin;
    start = Span{start_of_line(text_, key), key}.of(text_);
  }
  const std::size_t at = end_of_line(text_, neighbour.end);
  splice({at, at}, fmt::format("{}{}{}\n", text_[at - 1] == '\n' ? "" : "\n", start, line));
}

void Document::set(const Address& address, const std::string& value) {
  if (const Node& node = root_.at(address)) {
    if (node.spelling == Spelling::value) return splice(node.span, value);
    erase(address);
  }
  const Address parent = parent_of(address);
  if (std::holds_alternative<std::size_t>(address.back())) return add_value(parent, value);
  const std::string line = joined({{std::get<std::string>(address.back()), value}}, "");
  const Node& table = root_.at(parent);
  if (!table && parent.size() == 1)
    return add_section(text_.size(), fmt::format("[{}]\n{}", header_of(parent), line));
  if (table.type != Node::Type::table) return set(parent, "{" + line + "}");
  table.spelling == Spelling::value ? add_item(table, line) : add_line(table, parent, line);
}

void Document::erase(const Address& address) {
  const Node& node = root_.at(address);
  const Node& parent = root_.at(parent_of(address));
  if (!node) return;
  if (&node == &parent) return erase(parent_of(address));
  if (parent.spelling == Spelling::value) return splice(room_of_item(node, parent, text_), "");
  std::vector<Span> lines;
  list_lines_of(node, text_, lines);
  std::ranges::sort(lines, std::greater(), &Span::begin);
  std::string text = text_;
  for (const Span span : lines) {
    text.erase(span.begin, span.end - span.begin);
  }
  splice({0, text_.size()}, text);
}

void Document::add_value(const Address& list, const std::string& value) {
  const Node& node = root_.at(list);
  if (node.type == Node::Type::list && node.spelling == Spelling::value)
    return add_item(node, value);
  set(list, node ? fmt::format("[{}, {}]", spelling_of(node), value) : fmt::format("[{}]", value));
}

void Document::add_table(const Address& list, const Fields& fields) {
  const std::string as_value = "{" + joined(fields, ", ") + "}";
  const Node& node = root_.at(list);
  if (node && node.spelling == Spelling::value) return add_value(list, as_value);
  const Node& parent = root_.at(parent_of(list));
  // A list inside an entry of another list is written inline: a header cannot name the entry.
  if (!node && std::ranges::any_of(list, [](const auto& step) { return step.index() == 1; }))
    return set(list, parent.spelling == Spelling::value ? "[" + as_value + "]"
                                                        : "[\n  " + as_value + ",\n]");
  if (parent && parent.spelling == Spelling::value) return add_value(list, as_value);
  if (node.spelling == Spelling::header) {
    const Span header{node.span.begin, end_of_value(text_, node.span.begin)};
    splice(header, fmt::format("[{}]", header.of(text_)));
    return add_table(list, fields);
  }
  // The header is copied from the previous entry, whose letter case may differ from the key's.
  const std::string header =
      node ? std::string(Span{node.children.back().span.begin,
                              end_of_value(text_, node.children.back().span.begin)}
                             .of(text_))
           : fmt::format("[[{}]]", header_of(list));
  add_section(node ? end_of(node, text_) : text_.size(), header + "\n" + joined(fields, "\n"));
}

}  // namespace throng::studio

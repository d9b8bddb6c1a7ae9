#include "viewer/studio/files/text/toml_node.h"

#include "base/toml/table.h"

namespace throng::studio {
namespace {

using Syntax = TomlNode::Syntax;
using Type = TomlNode::Type;
const TomlNode missing_node;

class NodeReader {
 public:
  explicit NodeReader(std::string_view text) : text_(text) {
    for (std::size_t at = 0; at < text.size(); at = end_of_line(text, at)) {
      line_starts_.push_back(at);
    }
  }

  /// `depth` is the number of keys on the path to `source`.
  TomlNode read(const toml::node& source, std::size_t depth) {
    TomlNode node;
    node.span.begin = node.span.end = depth == 0 ? 0 : offset_of(source.source().begin);
    if (const toml::table* table = source.as_table()) {
      read_table(*table, depth, node);
    } else if (const toml::array* list = source.as_array()) {
      node.type = Type::list;
      for (const toml::node& entry : *list) {
        node.children.push_back(read(entry, depth));
      }
      if (!node.children.empty() && node.children.front().syntax != Syntax::value)
        node.syntax = Syntax::implied;
    } else {
      node.type = source.is_number()    ? Type::number
                  : source.is_boolean() ? Type::boolean
                                        : Type::text;
      node.number = source.is_boolean() ? (source.value_or(false) ? 1 : 0) : source.value_or(0.0);
    }
    if (node.syntax == Syntax::value) node.span.end = end_of_value(text_, node.span.begin);
    if (node.type == Type::text) node.text = source.value_or(std::string(node.span.of(text_)));
    return node;
  }

 private:
  void read_table(const toml::table& table, std::size_t depth, TomlNode& node) {
    node.type = Type::table;
    if (depth == 0 || text_[node.span.begin] != '{') {
      const bool has_header = depth > 0 && text_[node.span.begin] == '[' &&
                              count_header_parts(text_, node.span.begin) == depth;
      node.syntax = has_header ? Syntax::header : Syntax::implied;
    }
    for (const auto& [key, value] : table) {
      const std::size_t begin = offset_of(key.source().begin);
      TomlNode& child = node.children.emplace_back(read(value, depth + 1));
      child.key = key.str();
      child.key_span = {begin, end_of_key(text_, begin)};
    }
    std::ranges::sort(node.children, {}, [](const TomlNode& any) { return any.span.begin; });
  }

  /// toml++ counts columns in code points. The scan resumes from the last call, for long lines.
  std::size_t offset_of(toml::source_position position) {
    if (position.line != last_.line || position.column < last_.column) {
      last_ = {position.line, 1};
      last_offset_ = line_starts_.at(position.line - 1);
    }
    for (; last_.column < position.column; ++last_.column) {
      do {
        ++last_offset_;
      } while (last_offset_ < text_.size() && (text_[last_offset_] & 0xc0) == 0x80);
    }
    return last_offset_;
  }

  std::string_view text_;
  std::vector<std::size_t> line_starts_;
  toml::source_position last_{};
  std::size_t last_offset_ = 0;
};

}  // namespace

const TomlNode& TomlNode::operator[](std::string_view name) const {
  const auto found = std::ranges::find_if(
      children, [&](const TomlNode& any) { return is_same_key(any.key, name); });
  return type != Type::table || found == children.end() ? missing_node : *found;
}

std::span<const TomlNode> TomlNode::entries() const {
  if (type == Type::list) return children;
  return {this, type == Type::none ? 0U : 1U};
}

const TomlNode& TomlNode::at(const TomlPath& toml_path) const {
  const TomlNode* node = this;
  for (const TomlPath::value_type& step : toml_path) {
    if (const std::size_t* index = std::get_if<std::size_t>(&step)) {
      node = *index < node->entries().size() ? &node->entries()[*index] : &missing_node;
    } else {
      node = &(*node)[std::get<std::string>(step)];
    }
  }
  return *node;
}

TomlNode read_nodes(const std::string& text, const Path& path) {
  return NodeReader(text).read(parse_toml(text, path), 0);
}

}  // namespace throng::studio

#pragma once

#include "viewer/studio/files/text/toml_node.h"

namespace throng::studio {

/// A TOML file that is edited by splicing its text, which preserves comments, order and layout.
class TomlDocument {
 public:
  /// Pairs of a key and a value's TOML source.
  using Fields = std::vector<std::pair<std::string, std::string>>;

  /// `path` is used in error messages. Throws InputError if the text is not valid TOML.
  explicit TomlDocument(std::string text, Path path = {})
      : text_(std::move(text)), path_(std::move(path)), root_(read_nodes(text_, path_)) {}

  const std::string& text() const { return text_; }
  const TomlNode& root() const { return root_; }
  std::string_view source_of(const TomlNode& node) const { return node.span.of(text_); }

  // Edits take values as TOML source, create any missing parents, and invalidate all references to
  // nodes.

  void set(const TomlPath& path, const std::string& value);
  void erase(const TomlPath& path);
  void add_value(const TomlPath& list, const std::string& value);
  void add_table(const TomlPath& list, const Fields& fields);

 private:
  void splice(TextSpan span, std::string_view text);
  void add_item(const TomlNode& container, const std::string& item);
  void add_line(const TomlNode& table, const TomlPath& path, const std::string& line);
  void add_section(std::size_t at, const std::string& section);

  std::string text_;
  Path path_;
  TomlNode root_;
};

}  // namespace throng::studio

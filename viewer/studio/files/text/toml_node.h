#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "base/files.h"
#include "viewer/studio/files/text/toml_text.h"

namespace throng::studio {

/// The path from a document's root to a node, as keys and list indices.
using TomlPath = std::vector<std::variant<std::string, std::size_t>>;

inline TomlPath operator/(TomlPath toml_path, TomlPath::value_type step) {
  toml_path.push_back(std::move(step));
  return toml_path;
}

inline bool starts_with(const TomlPath& toml_path, const TomlPath& prefix) {
  return std::ranges::mismatch(toml_path, prefix).in2 == prefix.end();
}

/// A TOML value or table, and its position in the text. A missing node converts to false and has no
/// children.
struct TomlNode {
  enum class Type : std::uint8_t { none, text, number, boolean, list, table };
  /// A table is `implied` if it is created only by a dotted key or by a sub-table's header.
  enum class Syntax : std::uint8_t { value, header, implied };

  Type type = Type::none;
  Syntax syntax = Syntax::value;
  std::string key;
  std::string text;
  /// A boolean is stored as 0 or 1.
  double number = 0;
  TextSpan key_span;
  /// The bytes of a value. For a header or an implied table, only `begin` is meaningful.
  TextSpan span;
  /// In source order.
  std::vector<TomlNode> children;

  explicit operator bool() const { return type != Type::none; }
  const TomlNode& operator[](std::string_view name) const;
  /// Returns a list's elements. Any other value counts as a list of one, as in Throng's parsers.
  std::span<const TomlNode> entries() const;
  const TomlNode& at(const TomlPath& toml_path) const;
  double number_or(double fallback) const { return type == Type::number ? number : fallback; }
};

/// Returns the root. Throws InputError, which names `path`, if the text is not valid TOML.
TomlNode read_nodes(const std::string& text, const Path& path);

}  // namespace throng::studio

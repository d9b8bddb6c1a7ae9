#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "base/files.h"
#include "viewer/studio/files/toml_text.h"

namespace throng::studio {

/// The path from a document's root to a node, as keys and list indices.
using Address = std::vector<std::variant<std::string, std::size_t>>;

inline Address operator/(Address address, Address::value_type step) {
  address.push_back(std::move(step));
  return address;
}

/// A TOML value or table, and its position in the text. A missing node converts to false and has no
/// children.
struct Node {
  enum class Type : std::uint8_t { none, text, number, flag, list, table };
  /// A table is `implied` if it is created only by a dotted key or by a sub-table's header.
  enum class Spelling : std::uint8_t { value, header, implied };

  Type type = Type::none;
  Spelling spelling = Spelling::value;
  std::string key;
  std::string text;
  /// A boolean is stored as 0 or 1.
  double number = 0;
  Span key_span;
  /// The bytes of a value. For a header or an implied table, only `begin` is meaningful.
  Span span;
  /// In source order.
  std::vector<Node> children;

  explicit operator bool() const { return type != Type::none; }
  const Node& operator[](std::string_view name) const;
  /// Returns a list's elements. Any other value counts as a list of one, as in Throng's parsers.
  std::span<const Node> entries() const;
  const Node& at(const Address& address) const;
  double number_or(double usual) const { return type == Type::number ? number : usual; }
};

/// A TOML file that is edited by splicing its text, which preserves comments, order and layout.
class Document {
 public:
  /// Pairs of a key and a value's TOML source.
  using Fields = std::vector<std::pair<std::string, std::string>>;

  /// `path` is used in error messages. Throws InputError if the text is not valid TOML.
  explicit Document(std::string text, Path path = {});

  const std::string& text() const { return text_; }
  const Node& root() const { return root_; }
  std::string_view spelling_of(const Node& node) const { return node.span.of(text_); }

  // Edits take values as TOML source, create any missing parents, and invalidate all references to
  // nodes.

  void set(const Address& address, const std::string& value);
  void erase(const Address& address);
  void add_value(const Address& list, const std::string& value);
  void add_table(const Address& list, const Fields& fields);

 private:
  void splice(Span span, std::string_view text);
  void add_item(const Node& container, const std::string& item);
  void add_line(const Node& table, const Address& address, const std::string& line);
  void add_section(std::size_t at, const std::string& section);

  std::string text_;
  Path path_;
  Node root_;
};

}  // namespace throng::studio

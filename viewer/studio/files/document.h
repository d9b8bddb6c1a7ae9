#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "base/files.h"
#include "viewer/studio/files/toml_text.h"

namespace throng::studio {

/// The way from a document's top to something in it: keys, and positions in lists.
using Address = std::vector<std::variant<std::string, std::size_t>>;

inline Address operator/(Address address, Address::value_type step) {
  address.push_back(std::move(step));
  return address;
}

/// A value or a table, and where it stands in the text. One that is missing is false, and has
/// nothing in it.
struct Node {
  enum class Type : std::uint8_t { none, text, number, flag, list, table };
  /// A table is implied by a dotted key, or by the header of another that lies in it.
  enum class Spelling : std::uint8_t { value, header, implied };

  Type type = Type::none;
  Spelling spelling = Spelling::value;
  std::string key;
  std::string text;
  /// 1 for `true`.
  double number = 0;
  Span key_span;
  /// Of a value. Anything else has only a beginning.
  Span span;
  /// In the order of the text.
  std::vector<Node> children;

  explicit operator bool() const { return type != Type::none; }
  const Node& operator[](std::string_view name) const;
  /// A list's, or else itself alone, as Throng's readers take it.
  std::span<const Node> entries() const;
  const Node& at(const Address& address) const;
  double number_or(double usual) const { return type == Type::number ? number : usual; }
};

/// A TOML file that is edited in its text, so that its comments, order and layout stay.
class Document {
 public:
  /// Keys, and their values as they are spelt.
  using Fields = std::vector<std::pair<std::string, std::string>>;

  /// `path` names it in errors. Throws InputError.
  explicit Document(std::string text, Path path = {});

  const std::string& text() const { return text_; }
  const Node& root() const { return root_; }
  /// As a value stands in the text.
  std::string_view spelling_of(const Node& node) const { return node.span.of(text_); }

  // These are in document_edits.cpp. Each makes what is missing on the way, and ends all references
  // to nodes.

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

#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

namespace throng::script {

/// Plain data, as scripts keep and exchange it: nothing, a truth, a number, a text or a table.
class Value {
 public:
  struct Entry;
  /// In order of key. No value in it is nil.
  using Table = std::vector<Entry>;

  /// The most that `weight` may give, and how deep tables may lie in each other.
  static constexpr std::size_t heaviest = 64 << 10;
  static constexpr int deepest = 8;

  Value();
  Value(bool truth);
  Value(double number);
  template <std::integral Integer>
  Value(Integer number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);

  static Value table();
  /// A table with the keys 1, 2 and so on.
  static Value list(std::vector<Value> items);

  bool is_nil() const { return data_.index() == 0; }
  /// As Lua has it: all but nil and false.
  bool is_true() const { return truth() != nullptr ? *truth() : !is_nil(); }
  bool is_integer() const;

  // Each of these is null if the value is of another type.
  const bool* truth() const { return std::get_if<bool>(&data_); }
  const double* number() const { return std::get_if<double>(&data_); }
  const std::string* text() const { return std::get_if<std::string>(&data_); }
  const Table* entries() const { return std::get_if<Table>(&data_); }

  /// Null unless this is a table with that key.
  const Value* find(const Value& key) const;
  Value* find(const Value& key);
  /// For a table. Nil takes the key out.
  void set(const Value& key, Value value);
  /// How many keys there are from 1 on without a gap.
  std::size_t length() const;

  /// `nothing`, `true or false`, `a number`, `a text` or `a table`.
  std::string_view type_name() const;
  /// For people to read. Only a text within a table is quoted.
  std::string spelling() const;
  /// Roughly its bytes.
  std::size_t weight() const;
  int depth() const;

  /// By type in the order above, and then by value.
  friend std::weak_ordering operator<=>(const Value& a, const Value& b);
  friend bool operator==(const Value& a, const Value& b) { return std::is_eq(a <=> b); }

  static auto fields(auto& self) { return std::tie(self.data_); }

 private:
  std::variant<std::monostate, bool, double, std::string, Table> data_;
};

struct Value::Entry {
  Value key;
  Value value;

  static auto fields(auto& self) { return std::tie(self.key, self.value); }
};

// These come after Entry, which the destructor needs to know.

template <std::integral Integer>
Value::Value(Integer number) : Value(static_cast<double>(number)) {}
inline Value::Value(std::string_view text) : Value(std::string(text)) {}
inline Value::Value(const char* text) : Value(std::string(text)) {}

}  // namespace throng::script

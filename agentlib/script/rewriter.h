#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "agentlib/script/instrumenter.h"
#include "agentlib/script/token_editor.h"

namespace throng::script {

/// A parsed expression, with what is known about its value before it runs.
struct Expression {
  /// `small` is anything but a long string. `several` is a call or `...`.
  enum class Type : std::uint8_t { number, small, any, several };

  std::size_t first = 0;
  std::size_t last = 0;
  Type type = Type::any;

  bool may_be_long() const { return type >= Type::any; }
};

/// What some code costs each time it runs, apart from what the hooks charge.
struct Cost {
  std::uint64_t steps = 0;
  std::size_t bytes = 0;
  /// Whether the code must be charged however few its steps are.
  bool is_due = false;
};

/// Statements that are charged together, before the first of them.
struct Stretch {
  std::size_t first = 0;
  Cost cost;
};

/// Writes all the Lua that is added to a script. The parser decides where.
class Rewriter {
 public:
  /// Throws InputError if the script uses a name that the added code needs.
  explicit Rewriter(TokenEditor& tokens);

  void charge(const Stretch& stretch);
  /// Charges all rounds of a numeric loop before it begins. `whole` runs from `for` to `end`.
  void charge_in_advance(const Expression& whole, const Expression& last_bound,
                         std::uint64_t steps);

  void pass_through(Hook hook, const Expression& operand);
  void scan_if_long(const Expression& operand);
  void rewrite_comparison(const Expression& left, const Expression& right);
  void rewrite_power(const Expression& left, const Expression& right);
  void rewrite_modulo(const Expression& left, const Expression& right);
  void rewrite_constructor(const Expression& whole, std::size_t fields, TableKeys keys);

  bool is_small_integer(const Expression& given) const;
  std::string finished_chunk() const;

 private:
  bool is_name(const Expression& given) const;
  void replace_operator(Hook hook, const Expression& left, const Expression& right);

  TokenEditor& tokens_;
  bool has_long_literal_ = false;
};

}  // namespace throng::script

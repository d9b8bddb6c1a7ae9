// The parser follows the grammar in section 9 of Lua's manual. Lua has already accepted the source,
// so the parser checks nothing, and Lua's limit on nesting bounds its recursion.
#include "agentlib/script/instrumenter.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "agentlib/script/budget.h"
#include "agentlib/script/rewriter.h"

namespace throng::script {
namespace {

struct Priority {
  int left = 0;
  int right = 0;
};

constexpr int comparison_priority = 3;
constexpr int concatenation_priority = 9;
constexpr int unary_priority = 12;

/// As in Lua's lparser.c. A token that is no binary operator has the priority zero.
Priority priority_of(std::string_view token) {
  static const std::map<std::string_view, Priority> priorities{
      {"or", {1, 1}},  {"and", {2, 2}}, {"<", {3, 3}},   {">", {3, 3}},   {"<=", {3, 3}},
      {">=", {3, 3}},  {"~=", {3, 3}},  {"==", {3, 3}},  {"|", {4, 4}},   {"~", {5, 5}},
      {"&", {6, 6}},   {"<<", {7, 7}},  {">>", {7, 7}},  {"..", {9, 8}},  {"+", {10, 10}},
      {"-", {10, 10}}, {"*", {11, 11}}, {"/", {11, 11}}, {"%", {11, 11}}, {"//", {11, 11}},
      {"^", {14, 13}}};
  const auto found = priorities.find(token);
  return found == priorities.end() ? Priority() : found->second;
}

class Instrumenter {
 public:
  explicit Instrumenter(std::string_view source) : tokens_(source) {}

  std::string run() {
    block(repeated);
    return rewriter_.finished_chunk();
  }

 private:
  using Type = Expression::Type;

  /// The least cost of code that can be run again and again: a function, or a loop's body.
  static constexpr Cost repeated{.steps = 1, .is_due = true};

  /// Parses with `parse`, and returns the cost of what it has parsed.
  Cost cost_of(const auto& parse) {
    const Cost outer = std::exchange(cost_, {});
    parse();
    return std::exchange(cost_, outer);
  }

  // Statements.

  bool is_at_end_of_block() const {
    return tokens_.peek().kind == Token::Kind::end || tokens_.is_at("end") ||
           tokens_.is_at("else") || tokens_.is_at("elseif") || tokens_.is_at("until");
  }

  /// Returns whether there was a label.
  bool skip_empty_statements() {
    bool has_label = false;
    while (tokens_.is_at(";") || tokens_.is_at("::")) {
      if (tokens_.next().text == ";") continue;
      tokens_.next();
      tokens_.next();
      has_label = true;
    }
    return has_label;
  }

  /// Charges all but the block's first stretch, and returns that. A stretch ends where control can
  /// leave it or enter it. Nothing may follow a label that ends a block.
  Stretch open_block(Cost initial) {
    // Otherwise blocks that are free could nest, and add up to any number of steps.
    cost_.is_due = true;
    const Cost outer = std::exchange(cost_, initial);
    std::vector<Stretch> stretches{{tokens_.position(), {}}};
    std::size_t jumps_before = jumps_;
    for (bool has_label = skip_empty_statements(); !is_at_end_of_block();
         has_label = skip_empty_statements()) {
      if (std::exchange(jumps_before, jumps_) != jumps_ || has_label) {
        stretches.back().cost = std::exchange(cost_, {.is_due = has_label});
        stretches.push_back({tokens_.position(), {}});
      }
      const std::uint64_t steps_before = cost_.steps;
      statement();
      cost_.steps = std::max(cost_.steps, steps_before + 1);
      // Otherwise Lua could read the bracket as a call of a hook's result.
      if (tokens_.is_at("(")) tokens_.insert_after(tokens_.position() - 1, ";");
    }
    stretches.back().cost = std::exchange(cost_, outer);
    std::for_each(stretches.begin() + 1, stretches.end(),
                  [&](const auto& any) { rewriter_.charge(any); });
    return stretches.front();
  }

  void block(Cost initial = {}) { rewriter_.charge(open_block(initial)); }

  void body(Cost initial) {
    block(initial);
    tokens_.next();
  }

  void statement() {
    if (tokens_.accept("if")) return if_statement();
    if (tokens_.accept("while")) return while_statement();
    if (tokens_.accept("repeat")) return repeat_statement();
    if (tokens_.accept("for")) return for_statement();
    if (tokens_.accept("do")) return body({});
    if (tokens_.accept("function")) return function_body();
    if (tokens_.accept("local")) return local_statement();
    if (tokens_.accept("return")) return return_statement();
    if (tokens_.accept("goto") || tokens_.is_at("break")) {
      tokens_.next();
      ++jumps_;
      return;
    }
    suffixed_expression();
    while (tokens_.accept(",")) {
      ++cost_.steps;
      suffixed_expression();
    }
    if (tokens_.accept("=")) expression_list();
  }

  void if_statement() {
    do {
      const std::uint64_t steps_before = cost_.steps;
      expression();
      cost_.steps = std::max(cost_.steps, steps_before + 1);
      tokens_.next();
      block();
    } while (tokens_.accept("elseif"));
    if (tokens_.accept("else")) block();
    tokens_.next();
  }

  void while_statement() {
    const Cost condition = cost_of([&] { expression(); });
    cost_.steps += condition.steps;
    cost_.bytes += condition.bytes;
    tokens_.next();
    body({condition.steps + 1, condition.bytes, true});
  }

  void repeat_statement() {
    Stretch first = open_block(repeated);
    tokens_.next();
    const Cost condition = cost_of([&] { expression(); });
    first.cost.steps += condition.steps;
    first.cost.bytes += condition.bytes;
    rewriter_.charge(first);
  }

  void for_statement() {
    const std::size_t first = tokens_.position() - 1;
    declare_names();
    if (tokens_.next().text == "=") return numeric_loop(first);
    expression_list();
    tokens_.next();
    body({.steps = 2, .is_due = true});
  }

  /// Starts after the `=`. A loop that can neither wait nor end early is charged once, in advance.
  void numeric_loop(std::size_t first) {
    std::vector<Expression> bounds;
    do {
      bounds.push_back(expression());
      ++cost_.steps;
    } while (tokens_.accept(","));
    tokens_.next();
    const std::size_t exits_before = jumps_ + calls_;
    const Stretch round = open_block(repeated);
    if (jumps_ + calls_ != exits_before || round.cost.bytes > 0) {
      rewriter_.charge(round);
      // Lua converts a string to a number here.
      std::ranges::for_each(bounds,
                            [&](const Expression& bound) { rewriter_.scan_if_long(bound); });
    } else {
      rewriter_.charge_in_advance({first, tokens_.position()}, bounds.back(), round.cost.steps);
    }
    tokens_.next();
  }

  void declare_names() {
    do {
      declared_at_.emplace(tokens_.peek().text, tokens_.position());
      tokens_.next();
      if (!tokens_.accept("<")) continue;
      // An attribute, such as <const>.
      tokens_.next();
      tokens_.next();
    } while (tokens_.accept(","));
  }

  void local_statement() {
    const bool is_function = tokens_.accept("function");
    declare_names();
    if (is_function) return function_body();
    if (tokens_.accept("=")) expression_list();
  }

  void return_statement() {
    ++jumps_;
    if (is_at_end_of_block() || tokens_.is_at(";")) return;
    const std::size_t first = tokens_.position();
    const Expression last = expression_list();
    // By recursion, `return a, f()` could make a list of results of any length.
    if (last.type == Type::several && last.first != first)
      rewriter_.pass_through(Hook::values, last);
  }

  /// Starts at the function's name, if it has one.
  void function_body() {
    while (tokens_.next().text != "(") {
      ++cost_.steps;
    }
    const std::size_t first = tokens_.position();
    declared_at_.emplace("self", first);
    if (!tokens_.is_at(")")) declare_names();
    tokens_.next();
    const std::size_t outer_jumps = jumps_;
    cost_of([&] { body(repeated); });
    jumps_ = outer_jumps;
    const std::size_t upvalues = max_upvalues(first);
    cost_.steps += 1 + upvalues / 4;
    cost_.bytes += sizes::function + upvalues * sizes::upvalue;
  }

  /// Counts the names since `first` that any earlier local variable has had.
  std::size_t max_upvalues(std::size_t first) const {
    std::set<std::string_view> names;
    for (std::size_t index = first; index < tokens_.position(); ++index) {
      const auto found = declared_at_.find(tokens_[index].text);
      if (found != declared_at_.end() && found->second < first) names.insert(found->first);
    }
    return 1 + names.size();
  }

  // Expressions.

  /// Returns the last expression.
  Expression expression_list() {
    Expression last = expression();
    while (tokens_.accept(",")) {
      ++cost_.steps;
      last = expression();
    }
    return last;
  }

  Expression ending_here(std::size_t first, Type type) const {
    return {first, tokens_.position() - 1, type};
  }

  /// Takes only the operators whose priority is above `limit`.
  Expression expression(int limit = 0) {
    Expression left = operand();
    for (Priority priority = priority_of(tokens_.peek().text); priority.left > limit;
         priority = priority_of(tokens_.peek().text)) {
      left = priority.left == concatenation_priority ? concatenation(left) : binary(left, priority);
    }
    return left;
  }

  Expression operand() {
    const std::size_t first = tokens_.position();
    const bool is_logical = tokens_.accept("not");
    if (!is_logical && !tokens_.accept("-") && !tokens_.accept("#") && !tokens_.accept("~"))
      return simple_expression();
    ++cost_.steps;
    expression(unary_priority);
    return ending_here(first, is_logical ? Type::small : Type::number);
  }

  Expression concatenation(const Expression& left) {
    while (tokens_.accept("..")) {
      ++cost_.steps;
      expression(concatenation_priority);
    }
    const Expression whole = ending_here(left.first, Type::any);
    rewriter_.pass_through(Hook::text, whole);
    return whole;
  }

  Expression binary(const Expression& left, Priority priority) {
    const std::string_view symbol = tokens_.next().text;
    const Expression right = expression(priority.right);
    if (priority.left < comparison_priority) {
      cost_.steps += symbol == "and" && left.type == Type::small ? 0 : 1;
      const bool may_be_long = left.may_be_long() || right.may_be_long();
      return ending_here(left.first, may_be_long ? Type::any : Type::small);
    }
    ++cost_.steps;
    if (priority.left == comparison_priority) {
      rewriter_.rewrite_comparison(left, right);
      return ending_here(left.first, Type::small);
    }
    if (symbol == "^") rewriter_.rewrite_power(left, right);
    if (symbol == "%") rewriter_.rewrite_modulo(left, right);
    return ending_here(left.first, Type::number);
  }

  Expression simple_expression() {
    const std::size_t first = tokens_.position();
    const Token& token = tokens_.peek();
    if (token.kind == Token::Kind::number || token.kind == Token::Kind::string) {
      tokens_.next();
      if (token.kind == Token::Kind::number) return ending_here(first, Type::number);
      return ending_here(first, token.text.size() <= max_short_text ? Type::small : Type::any);
    }
    if (tokens_.accept("nil") || tokens_.accept("true") || tokens_.accept("false"))
      return ending_here(first, Type::small);
    if (tokens_.accept("...")) {
      rewriter_.pass_through(Hook::values, ending_here(first, Type::several));
      return ending_here(first, Type::several);
    }
    if (tokens_.accept("function")) {
      function_body();
    } else if (tokens_.is_at("{")) {
      constructor();
    } else {
      return suffixed_expression();
    }
    return ending_here(first, Type::small);
  }

  Expression suffixed_expression() {
    const std::size_t first = tokens_.position();
    Type type = Type::any;
    if (tokens_.next().text == "(") {
      type = std::min(expression().type, Type::any);
      tokens_.next();
    }
    while (const std::optional<Type> result = suffix()) {
      ++cost_.steps;
      type = *result;
    }
    return ending_here(first, type);
  }

  /// Parses an index or a call, if one follows.
  std::optional<Type> suffix() {
    if (tokens_.accept(".") || tokens_.accept(":")) {
      tokens_.next();
      return Type::any;
    }
    if (tokens_.accept("[")) {
      expression();
      tokens_.next();
      return Type::any;
    }
    if (tokens_.accept("(")) {
      if (!tokens_.is_at(")")) expression_list();
      tokens_.next();
    } else if (tokens_.is_at("{")) {
      constructor();
    } else if (tokens_.peek().kind == Token::Kind::string) {
      tokens_.next();
    } else {
      return std::nullopt;
    }
    ++calls_;
    return Type::several;
  }

  void constructor() {
    const std::size_t first = tokens_.position();
    tokens_.next();
    std::size_t fields = 0;
    std::size_t computed_keys = 0;
    TableKeys keys = TableKeys::positions;
    while (!tokens_.is_at("}")) {
      ++fields;
      const std::optional<bool> is_plain = field_key();
      if (is_plain) keys = std::max(keys, *is_plain ? TableKeys::names : TableKeys::any);
      if (is_plain == false) ++computed_keys;
      const Expression value = expression();
      if (!tokens_.is_at("}")) tokens_.next();
      if (!is_plain && value.type == Type::several && tokens_.is_at("}"))
        rewriter_.pass_through(Hook::items, value);
    }
    cost_.steps += 1 + fields + steps_for_computed_keys(computed_keys);
    rewriter_.rewrite_constructor({first, tokens_.position()}, fields, keys);
    tokens_.next();
  }

  /// Parses a field's key and its `=`, if it has them. Returns whether it is a short literal.
  std::optional<bool> field_key() {
    if (tokens_.accept("[")) {
      const Expression key = expression();
      rewriter_.scan_if_long(key);
      tokens_.next();
      tokens_.next();
      return rewriter_.is_small_integer(key) || (key.first == key.last && key.type == Type::small);
    }
    if (tokens_.peek().kind != Token::Kind::word || tokens_[tokens_.position() + 1].text != "=")
      return std::nullopt;
    const bool is_short = tokens_.next().text.size() <= max_short_text;
    tokens_.next();
    return is_short;
  }

  TokenEditor tokens_;
  Rewriter rewriter_{tokens_};
  /// The cost of the current stretch so far.
  Cost cost_;
  /// How many `return`, `break` and `goto` statements have been parsed.
  std::size_t jumps_ = 0;
  /// How many calls have been parsed, any of which may wait.
  std::size_t calls_ = 0;
  /// The first token that declares a local variable of each name.
  std::map<std::string_view, std::size_t> declared_at_;
};

}  // namespace

std::string instrument(std::string_view source) {
  return Instrumenter(source).run();
}

}  // namespace throng::script

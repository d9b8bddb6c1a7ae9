#include "agentlib/script/rewriter.h"

#include <fmt/format.h>

#include "base/error.h"

namespace throng::script {
namespace {

constexpr std::string_view reserved_prefix = "__throng_";

std::string name_of(Hook hook) {
  return fmt::format("{}{}", reserved_prefix, hook_names.at(static_cast<std::size_t>(hook)));
}

}  // namespace

Rewriter::Rewriter(TokenEditor& tokens) : tokens_(tokens) {
  for (std::size_t index = 0; tokens[index].kind != Token::Kind::end; ++index) {
    const Token& token = tokens[index];
    has_long_literal_ = has_long_literal_ || token.text.size() > max_short_text;
    if (token.text.starts_with(reserved_prefix))
      throw InputError("script:{}: no name can start with {}", tokens.line_of(token),
                       reserved_prefix);
  }
}

void Rewriter::charge(const Stretch& stretch) {
  // Counting a branch this short would take longer than running it. Its `if` has been counted.
  constexpr std::uint64_t max_free_steps = 3;
  const auto [steps, bytes, is_due] = stretch.cost;
  if (!is_due && bytes == 0 && steps <= max_free_steps) return;
  std::string code =
      fmt::format(" {0}fuel = {0}fuel - {1} if {0}fuel < 0 then {0}fuel = {2}({0}fuel) end ",
                  reserved_prefix, steps, name_of(Hook::refuel));
  if (bytes > 0) code += fmt::format("{}({}); ", name_of(Hook::allocate), bytes);
  tokens_.insert_before(stretch.first, std::move(code));
}

// `for i = a, b do` becomes `do local from, to, by = loop(STEPS, a, b, 1) for i = from, to, by do`.
void Rewriter::charge_in_advance(const Expression& whole, const Expression& last_bound,
                                 std::uint64_t steps) {
  const std::string range = fmt::format("{0}from, {0}to, {0}by", reserved_prefix);
  const std::string_view variable = tokens_[whole.first + 1].text;
  tokens_.replace(whole.first,
                  fmt::format("do local {} = {}({},", range, name_of(Hook::loop), steps));
  tokens_.replace(whole.first + 1, " ");
  tokens_.replace(whole.first + 2, " ");
  tokens_.insert_after(last_bound.last, fmt::format(", 1) for {} = {} ", variable, range));
  tokens_.insert_after(whole.last, " end");
}

void Rewriter::pass_through(Hook hook, const Expression& operand) {
  tokens_.insert_before(operand.first, fmt::format(" {}(", name_of(hook)));
  tokens_.insert_after(operand.last, ")");
}

void Rewriter::scan_if_long(const Expression& operand) {
  if (operand.may_be_long()) pass_through(Hook::scan, operand);
}

// A comparison takes as long as its shorter operand, so scanning one of them is enough.
void Rewriter::rewrite_comparison(const Expression& left, const Expression& right) {
  if (!left.may_be_long() || !right.may_be_long()) return;
  const Expression& chosen = is_name(left) ? left : right;
  if (!is_name(chosen) || has_long_literal_) return pass_through(Hook::scan, chosen);
  // Most runs never have a long string, and then need no call.
  tokens_.replace(chosen.first,
                  fmt::format("({0}seen.long_text and {1}({2}) or {2})", reserved_prefix,
                              name_of(Hook::scan), tokens_[chosen.first].text));
}

void Rewriter::rewrite_power(const Expression& left, const Expression& right) {
  // Lua squares by multiplying.
  const bool is_square = right.first == right.last && tokens_[right.first].text == "2";
  if (!is_square) replace_operator(Hook::power, left, right);
}

void Rewriter::rewrite_modulo(const Expression& left, const Expression& right) {
  if (!is_name(left) || !is_small_integer(right))
    return replace_operator(Hook::modulo, left, right);
  // The likes of `i % 2` are common, and slow only for a huge float.
  const std::string_view name = tokens_[left.first].text;
  tokens_.insert_before(left.first, fmt::format("({0}*{0} < 1e19 and ", name));
  tokens_.insert_after(right.last, fmt::format(" or {}({}*1, {}))", name_of(Hook::modulo), name,
                                               tokens_[right.first].text));
}

// The outer brackets make `f{}` a call as well.
void Rewriter::rewrite_constructor(const Expression& whole, std::size_t fields, TableKeys keys) {
  tokens_.insert_before(whole.first, fmt::format("({}({}, {}, ", name_of(Hook::table), fields,
                                                 static_cast<int>(keys)));
  tokens_.insert_after(whole.last, "))");
}

// Multiplying by one leaves it to Lua to convert a string, or to name a variable that is nil.
void Rewriter::replace_operator(Hook hook, const Expression& left, const Expression& right) {
  for (const Expression& side : {left, right}) {
    if (side.type != Expression::Type::number) tokens_.insert_after(side.last, "*1");
  }
  tokens_.replace(left.last + 1, ",");
  pass_through(hook, {left.first, right.last});
}

bool Rewriter::is_name(const Expression& given) const {
  return given.first == given.last && given.type == Expression::Type::any &&
         tokens_[given.first].kind == Token::Kind::word;
}

bool Rewriter::is_small_integer(const Expression& given) const {
  constexpr std::size_t max_digits = 3;
  const std::string_view text = tokens_[given.first].text;
  return given.first == given.last && text.size() <= max_digits &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string Rewriter::finished_chunk() const {
  const std::string separator = fmt::format(", {}", reserved_prefix);
  return fmt::format(
      "local {0}{1}, {0}seen = ... return function(_ENV, ...) local {0}fuel = {2}; {3}\nend",
      reserved_prefix, fmt::join(hook_names, separator), steps_per_refuel, tokens_.edited_source());
}

}  // namespace throng::script

#include "city/import/osm/map/conditional.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "city/import/osm/map/tag_values.h"

namespace throng::city {
namespace {

/// Evaluates a term such as `weight>7.5`. Returns nothing if it is about anything but a size.
std::optional<bool> compare_size(std::string_view term, const TravellerTraits& traveller) {
  const std::size_t sign = term.find_first_of("<>=");
  const auto size = traveller.sizes.find(trim(term.substr(0, sign)));
  if (sign == std::string_view::npos || size == traveller.sizes.end()) return std::nullopt;
  const std::size_t end = std::min(term.find_first_not_of("<>=", sign), term.size());
  const auto bound =
      size->first == "weight" ? weight_in(term.substr(end)) : length_in(term.substr(end));
  if (!bound) return std::nullopt;
  const char outcome = size->second < *bound ? '<' : size->second > *bound ? '>' : '=';
  return term.substr(sign, end - sign).find(outcome) != std::string_view::npos;
}

/// Brackets may enclose one term or several, so a term can have either half of a pair.
std::string_view without_brackets(std::string_view term) {
  term = trim(term);
  const auto unclosed = std::ranges::count(term, '(') - std::ranges::count(term, ')');
  const bool is_enclosed =
      unclosed == 0 && term.starts_with('(') && term.ends_with(')') &&
      (term.find(')') + 1 == term.size() || term.find('(', 1) < term.find(')'));
  if ((is_enclosed || unclosed > 0) && term.starts_with('(')) term.remove_prefix(1);
  if ((is_enclosed || unclosed < 0) && term.ends_with(')')) term.remove_suffix(1);
  return trim(term);
}

ConditionalValue evaluate(std::string_view value, std::string_view condition,
                          const TravellerTraits& traveller) {
  constexpr std::string_view conjunction = " AND ";
  ConditionalValue result{.value = trim(value)};
  // Between times, as in `Sa and Su`, a lower-case `and` only makes a list.
  const bool is_list = parse_opening_hours(without_brackets(condition)).hours.has_value();
  for (std::size_t from = 0; from <= condition.size();) {
    const std::size_t to =
        std::min({condition.find(conjunction, from),
                  condition.find(is_list ? conjunction : " and ", from), condition.size()});
    const std::string_view term = without_brackets(condition.substr(from, to - from));
    from = to + conjunction.size();
    if (const auto holds = compare_size(term, traveller)) {
      if (!*holds) result.hours = OpeningHours::at_no_time();
    } else if (ParsedHours parsed = parse_opening_hours(term); parsed.hours) {
      result.hours = std::move(result.hours) & std::move(*parsed.hours);
      if (!parsed.guess.empty()) result.guess = parsed.guess;
    } else {
      // The weather is fair, and nobody has a permit or a delivery to make.
      result.hours = OpeningHours::at_no_time();
      result.guess = fmt::format("\"{}\" is taken never to hold", term);
    }
  }
  return result;
}

}  // namespace

std::vector<ConditionalValue> conditional_values_in(std::string_view text,
                                                    const TravellerTraits& traveller) {
  // Both values and conditions can contain semicolons, so only the `@` signs are sure marks.
  const std::vector<std::string_view> pieces = split(text, '@');
  std::vector<ConditionalValue> values;
  std::string_view value = pieces.front();
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const std::string_view piece = pieces[i];
    const std::size_t bracket = piece.rfind(')');
    const bool is_last = i + 1 == pieces.size();
    const std::size_t separator = bracket != std::string_view::npos ? piece.find(';', bracket)
                                  : is_last                         ? piece.size()
                                                                    : piece.rfind(';');
    const std::size_t end = std::min(separator, piece.size());
    values.push_back(evaluate(value, piece.substr(0, end), traveller));
    value = piece.substr(std::min(end + 1, piece.size()));
  }
  return values;
}

}  // namespace throng::city

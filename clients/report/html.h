// An HTML builder that escapes all text, so that text cannot become markup by mistake.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace throng::report {

class Html {
 public:
  Html() = default;
  /// Text converts implicitly, and is escaped.
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  /// `form` is raw HTML, so it must be a literal. fmt formats numbers, and text parts are escaped.
  template <std::size_t Size, class... Parts>
  static Html of(const char (&form)[Size], const Parts&... parts) {  // NOLINT(*-avoid-c-arrays)
    Html result;
    result.html_ = fmt::format(fmt::runtime(form), part(parts)...);
    return result;
  }

  const std::string& html() const { return html_; }
  bool empty() const { return html_.empty(); }
  Html& operator+=(const Html& more) {
    html_ += more.html_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }

 private:
  template <class Part>
  static auto part(const Part& value) {
    if constexpr (std::is_arithmetic_v<Part>) {
      return value;
    } else {
      return Html(value).html_;
    }
  }

  std::string html_;
};

using TableRow = std::vector<Html>;

inline constexpr std::size_t max_table_rows = 10;

/// Returns up to `max_table_rows` entries of a map, in descending order of score.
template <class Value>
auto top_entries(const std::map<std::string, Value>& map, auto&& score) {
  std::vector<std::pair<std::string, Value>> top(map.begin(), map.end());
  std::ranges::stable_sort(top, std::greater(),
                           [&](const auto& item) { return score(item.second); });
  top.resize(std::min(top.size(), max_table_rows));
  return top;
}

/// The first `text_columns` are left-aligned, and the rest are numeric. No rows give empty HTML.
Html table(const TableRow& headings, const std::vector<TableRow>& rows,
           std::size_t text_columns = 1);
Html note(const Html& text);
/// Lays out the items side by side if there is room.
Html side_by_side(const Html& items);
/// Returns empty HTML if `contents` is empty.
Html section(std::string_view id, std::string_view title, const Html& contents);
/// Returns a complete document, with no external resources and no scripts.
std::string page(std::string_view title, const Html& subtitle, const Html& body);
/// A regular expression for the start of every such document.
inline constexpr std::string_view page_signature =
    R"(<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n)"
    R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none';)";

// Formatting of numbers for readers.

/// Puts commas between thousands, and shows three significant digits for numbers below 100.
std::string format_number(double number);
std::string format_number(std::integral auto count) {
  return format_number(static_cast<double>(count));
}
/// Returns text such as `42 s`, `3 min 05 s` or `2 h 10 min`.
std::string format_seconds(double seconds);

}  // namespace throng::report

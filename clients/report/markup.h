// An HTML builder that escapes all text, so that text cannot become markup by mistake.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace throng::report {

class Markup {
 public:
  Markup() = default;
  /// Text converts implicitly, and is escaped.
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}

  /// `form` is raw HTML, so it must be a literal. fmt formats numbers, and text parts are escaped.
  template <std::size_t Size, class... Parts>
  static Markup of(const char (&form)[Size], const Parts&... parts) {  // NOLINT(*-avoid-c-arrays)
    Markup made;
    made.html_ = fmt::format(fmt::runtime(form), part(parts)...);
    return made;
  }

  const std::string& html() const { return html_; }
  bool empty() const { return html_.empty(); }
  Markup& operator+=(const Markup& more) {
    html_ += more.html_;
    return *this;
  }
  friend Markup operator+(Markup first, const Markup& second) { return first += second; }

 private:
  template <class Part>
  static auto part(const Part& value) {
    if constexpr (std::is_arithmetic_v<Part>) {
      return value;
    } else {
      return Markup(value).html_;
    }
  }

  std::string html_;
};

using TableRow = std::vector<Markup>;

/// The first `text_columns` are left-aligned, and the rest are numeric. No rows give empty HTML.
Markup table(const TableRow& heads, const std::vector<TableRow>& rows, std::size_t words = 1);
Markup note(const Markup& words);
/// Lays out the items side by side if there is room.
Markup side_by_side(const Markup& things);
/// Returns empty HTML if `contents` is empty.
Markup section(std::string_view id, std::string_view title, const Markup& contents);
/// Returns a complete document, with no external resources and no scripts.
std::string page(std::string_view title, const Markup& subtitle, const Markup& body);

// Formatting of numbers for readers.

/// Puts commas between thousands, and shows three significant digits for numbers below 100.
std::string spelt(double number);
std::string spelt(std::integral auto count) {
  return spelt(static_cast<double>(count));
}
/// Returns text such as `42 s`, `3 min 05 s` or `2 h 10 min`.
std::string spelt_duration(double seconds);

}  // namespace throng::report

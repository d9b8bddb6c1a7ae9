// HTML in which text cannot become markup by mistake.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace throng::report {

class Markup {
 public:
  Markup() = default;
  /// Any text converts, and is shown as it is.
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}

  /// `form` is markup, and so must be a literal. Numbers go in as fmt has them, and texts as above.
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

/// The first `words` columns are set to the left, and the rest as figures. Nothing without rows.
Markup table(const TableRow& heads, const std::vector<TableRow>& rows, std::size_t words = 1);
Markup note(const Markup& words);
/// Things that stand side by side where there is room.
Markup side_by_side(const Markup& things);
/// Nothing if it has no contents.
Markup section(std::string_view id, std::string_view title, const Markup& contents);
/// A whole document, which loads nothing and runs nothing.
std::string page(std::string_view title, const Markup& subtitle, const Markup& body);

// Figures as people read them.

/// With commas between thousands, and three digits that matter where it has decimals.
std::string spelt(double number);
std::string spelt(std::integral auto count) {
  return spelt(static_cast<double>(count));
}
/// `42 s`, `3 min 05 s` or `2 h 10 min`.
std::string spelt_duration(double seconds);

}  // namespace throng::report

#include "clients/report/html.h"

#include <cmath>

#include "base/text.h"

namespace throng::report {

Html::Html(std::string_view text) {
  for (const char character : printable(to_valid_utf8(text))) {
    const bool is_special = std::string_view("<>&\"'").find(character) != std::string_view::npos;
    html_ += is_special ? fmt::format("&#{};", int{character}) : std::string(1, character);
  }
}

Html table(const TableRow& headings, const std::vector<TableRow>& rows, std::size_t text_columns) {
  const auto line = [&](const TableRow& cells, const char* tag) {
    Html all;
    for (std::size_t index = 0; index < cells.size(); ++index) {
      all += index < text_columns ? Html::of("<{0}>{1}</{0}>", tag, cells[index])
                                  : Html::of("<{0} class=\"figure\">{1}</{0}>", tag, cells[index]);
    }
    return cells.empty() ? all : Html::of("<tr>{}</tr>\n", all);
  };
  Html body;
  for (const TableRow& row : rows) {
    body += line(row, "td");
  }
  if (rows.empty()) return body;
  return Html::of(
      "<div class=\"table\"><table><thead>{}</thead><tbody>\n{}</tbody></table></div>\n",
      line(headings, "th"), body);
}

Html note(const Html& text) {
  return Html::of("<p class=\"note\">{}</p>\n", text);
}

Html side_by_side(const Html& items) {
  return items.empty() ? items : Html::of("<div class=\"pair\">{}</div>\n", items);
}

Html section(std::string_view id, std::string_view title, const Html& contents) {
  if (contents.empty()) return contents;
  return Html::of("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, contents);
}

std::string page(std::string_view title, const Html& subtitle, const Html& body) {
  static const std::vector<std::pair<const char*, const char*>> style{
#include "report_style.inc"
  };
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<header><h1>{0}</h1><p>{2}</p></header>
{3}</body>
</html>
)",
                     Html(title).html(), style.front().second, subtitle.html(), body.html());
}

std::string format_number(double number) {
  const double size = std::abs(number);
  const int decimals = size >= 100 || size == 0
                           ? 0
                           : std::min(2 - static_cast<int>(std::floor(std::log10(size))), 6);
  std::string digits = fmt::format("{:.{}f}", size, decimals);
  if (decimals > 0) digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return (number < 0 && digits != "0" ? "-" : "") + digits;
}

std::string format_seconds(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 100) return fmt::format("{} s", format_number(std::round(seconds * 10) / 10));
  const bool is_long = whole >= 3600;
  const long small = is_long ? (whole + 30) / 60 : whole;
  const std::string rest =
      small % 60 == 0 ? "" : fmt::format(" {:02} {}", small % 60, is_long ? "min" : "s");
  return fmt::format("{} {}{}", small / 60, is_long ? "h" : "min", rest);
}

}  // namespace throng::report

#include "viewer/studio/files/text/script_help.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "rbbs/language/sentence.h"
#include "viewer/studio/files/text/highlighting.h"

namespace throng::studio {
namespace {

/// Strips backticks and link targets from a cell of a Markdown table.
std::string without_markup(std::string_view cell) {
  std::string plain(trim(cell));
  for (std::size_t link = 0; (link = plain.find("](")) != std::string::npos;) {
    plain.erase(link, plain.find(')', link) + 1 - link);
    plain.erase(plain.rfind('[', link), 1);
  }
  std::erase(plain, '`');
  return plain;
}

std::vector<ScriptHelp> parse_help_tables(std::string_view page) {
  std::vector<ScriptHelp> rows;
  for (const std::string_view line : split(page, '\n')) {
    const std::vector<std::string_view> cells = split(line, '|');
    const auto calls = std::ranges::find_if(
        cells, [](std::string_view any) { return trim(any).starts_with('`'); });
    if (!line.starts_with('|') || calls == cells.end()) continue;
    ScriptHelp& help = rows.emplace_back(ScriptHelp{without_markup(*calls)});
    for (auto cell = calls + 1; cell != cells.end(); ++cell) {
      if (!trim(*cell).empty())
        help.meaning += (help.meaning.empty() ? "" : ". Returns: ") + without_markup(*cell);
    }
  }
  return rows;
}

}  // namespace

bool ScriptHelp::explains(std::string_view name) const {
  int depth = 0;
  for (std::size_t at = 0; at < calls.size(); ++at) {
    depth += int{calls[at] == '('} - int{calls[at] == ')'};
    if (depth == 0 && !name.empty() && word_at(calls, at + 1) == name && calls[at] != ')')
      return true;
  }
  return false;
}

const std::vector<ScriptHelp>& script_help(bool is_for_minds) {
  static const std::map<std::string, std::string> pages{
#include "script_manual.inc"
  };
  static const std::vector<ScriptHelp> minds = parse_help_tables(pages.at("mind-scripts.md"));
  static const std::vector<ScriptHelp> objects = parse_help_tables(pages.at("scripts.md"));
  return is_for_minds ? minds : objects;
}

std::string rule_help(std::string_view start) {
  constexpr std::size_t max_words = 40;
  const rbbs::ExpectedTokens expected = rbbs::expected_after(start);
  std::vector<std::string_view> next = expected.placeholders;
  next.insert(next.end(), expected.words.begin(), expected.words.end());
  if (next.size() > max_words) {
    next.resize(max_words);
    next.emplace_back("…");
  }
  return fmt::to_string(fmt::join(next, ", "));
}

}  // namespace throng::studio

#include "rbbs/language/rule_file.h"

#include "base/error.h"
#include "base/text.h"
#include "proto/limits.h"

namespace throng::rbbs {
namespace {

/// One sentence, with its continuation lines joined.
struct LogicalLine {
  std::string text;
  int number = 0;
  std::size_t indent = 0;
};

void set_parent(const std::string& parent, Sentence& sentence) {
  Statement& statement = sentence.statement;
  if (parent.empty() || statement.actions.empty() || statement.is_start ||
      !statement.parent.empty())
    return;
  statement.parent = parent;
  sentence.verb = Sentence::Verb::statement;
}

bool is_continuation(const std::string& earlier, std::string_view line) {
  const auto is_connective = [](std::string_view word) {
    return word == "then" || word == "and" || word == "or" || word == "but";
  };
  const std::string before = fold(earlier);
  return before.ends_with(',') || before.ends_with(':') ||
         is_connective(split(before, ' ').back()) ||
         (!before.ends_with('.') && is_connective(split(fold(line), ' ').front()));
}

std::vector<LogicalLine> split_logical_lines(const std::string& text) {
  std::vector<LogicalLine> lines;
  int number = 0;
  for (const std::string_view whole : split(text, '\n')) {
    ++number;
    const std::string_view line = without_comment(whole);
    if (trim(line).empty()) continue;
    if (!lines.empty() && lines.back().text.size() <= proto::max_sentence_bytes &&
        is_continuation(lines.back().text, line)) {
      lines.back().text += " " + std::string(trim(line));
    } else {
      lines.push_back(
          {std::string(line.substr(0, line.find_last_not_of(" \t") + 1)), number, indent_of(line)});
    }
  }
  return lines;
}

}  // namespace

std::size_t indent_of(std::string_view line) {
  constexpr std::size_t tab_stop = 4;
  const std::string plain = straighten_quotes(line);
  std::size_t width = 0;
  for (const char blank : plain.substr(0, plain.find_first_not_of(" \t"))) {
    width = blank == '\t' ? (width / tab_stop + 1) * tab_stop : width + 1;
  }
  return width;
}

std::string RuleOutline::parent_at(std::size_t indent) {
  std::erase_if(open_, [&](const auto& rule) { return rule.first >= indent; });
  return open_.empty() ? "" : open_.back().second;
}

Sentence parse_sentence(const proto::Sentence& message) {
  Sentence sentence = parse_sentence(without_comment(straighten_quotes(message.text())));
  set_parent(message.under(), sentence);
  return sentence;
}

std::string_view without_comment(std::string_view line) {
  bool is_quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    is_quoted = is_quoted != (line[at] == '"');
    const bool starts_a_word =
        at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t' || line[at - 1] == '.';
    if (!is_quoted && starts_a_word && (line[at] == '#' || line.substr(at).starts_with("//")))
      return line.substr(0, at);
  }
  return line;
}

proto::RuleFile stock_rules() {
  static const std::vector<std::pair<std::string, std::string>> embedded{
#include "stock_rules.inc"
  };
  proto::RuleFile file;
  file.set_path(embedded.front().first);
  file.set_text(embedded.front().second);
  return file;
}

proto::RuleFile read_rule_file(const Path& path) {
  if (size_or_zero(path) > proto::max_rule_file_bytes)
    throw InputError("{}: a rule file can have at most {} KiB", path.string(),
                     proto::max_rule_file_bytes >> 10);
  require_utf8(path);
  proto::RuleFile file;
  file.set_path(std::filesystem::absolute(path).lexically_normal().string());
  file.set_text(decode_text(read_file(path), path.string()));
  return file;
}

std::string name_of(const proto::RuleFile& file) {
  return Path(file.path()).filename().string();
}

std::vector<Statement> parse_rule_file(const proto::RuleFile& file) {
  std::vector<Statement> statements;
  RuleOutline outline;
  for (const LogicalLine& line : split_logical_lines(straighten_quotes(file.text()))) {
    const std::string source = fmt::format("{}:{}", name_of(file), line.number);
    try {
      Sentence sentence = parse_sentence(line.text);
      if (sentence.verb > Sentence::Verb::statement || !sentence.statement.rule_to_forget.empty())
        throw InputError("that can be said at the console, but not in a rule file");
      set_parent(outline.parent_at(line.indent), sentence);
      if (!sentence.statement.name.empty()) outline.open(line.indent, sentence.statement.name);
      statements.emplace_back(std::move(sentence.statement)).source = source;
    } catch (const InputError& error) {
      throw InputError("{}: {}", source, error.what());
    }
  }
  return statements;
}

}  // namespace throng::rbbs

#include "rbbs/language/rule_file.h"

#include "base/error.h"
#include "base/text.h"
#include "proto/limits.h"

namespace throng::rbbs {
namespace {

/// One sentence, with its continuation lines joined.
struct Paragraph {
  std::string text;
  int line = 0;
  std::size_t indent = 0;
};

void put_under(const std::string& parent, Sentence& sentence) {
  Statement& statement = sentence.statement;
  if (parent.empty() || statement.deeds.empty() || statement.is_start || !statement.parent.empty())
    return;
  statement.parent = parent;
  sentence.verb = Sentence::Verb::statement;
}

bool goes_on(const std::string& earlier, std::string_view line) {
  const auto is_a_joint = [](std::string_view word) {
    return word == "then" || word == "and" || word == "or" || word == "but";
  };
  const std::string before = fold(earlier);
  return before.ends_with(',') || before.ends_with(':') || is_a_joint(split(before, ' ').back()) ||
         (!before.ends_with('.') && is_a_joint(split(fold(line), ' ').front()));
}

std::vector<Paragraph> paragraphs_in(const std::string& text) {
  std::vector<Paragraph> paragraphs;
  int number = 0;
  for (const std::string_view whole : split(text, '\n')) {
    ++number;
    const std::string_view line = without_comment(whole);
    if (trim(line).empty()) continue;
    if (!paragraphs.empty() && paragraphs.back().text.size() <= proto::longest_sentence &&
        goes_on(paragraphs.back().text, line)) {
      paragraphs.back().text += " " + std::string(trim(line));
    } else {
      paragraphs.push_back(
          {std::string(line.substr(0, line.find_last_not_of(" \t") + 1)), number, indent_of(line)});
    }
  }
  return paragraphs;
}

}  // namespace

std::size_t indent_of(std::string_view line) {
  constexpr std::size_t tab_stop = 4;
  const std::string plain = straighten(line);
  std::size_t width = 0;
  for (const char blank : plain.substr(0, plain.find_first_not_of(" \t"))) {
    width = blank == '\t' ? (width / tab_stop + 1) * tab_stop : width + 1;
  }
  return width;
}

std::string Outline::parent_at(std::size_t indent) {
  std::erase_if(open_, [&](const auto& rule) { return rule.first >= indent; });
  return open_.empty() ? "" : open_.back().second;
}

Sentence parse_sentence(const proto::Sentence& said) {
  Sentence sentence = parse_sentence(without_comment(straighten(said.text())));
  put_under(said.under(), sentence);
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
  if (size_or_zero(path) > proto::largest_rule_file)
    throw InputError("{}: a rule file can have at most {} KiB", path.string(),
                     proto::largest_rule_file >> 10);
  if (to_valid_utf8(path.string()) != path.string())
    throw InputError("{}: the path is not valid UTF-8", to_valid_utf8(path.string()));
  proto::RuleFile file;
  file.set_path(std::filesystem::absolute(path).lexically_normal().string());
  file.set_text(decode_text(read_file(path), path.string()));
  return file;
}

std::string name_of(const proto::RuleFile& file) {
  return Path(file.path()).filename().string();
}

std::vector<Passage> parse_rule_file(const proto::RuleFile& file) {
  std::vector<Passage> passages;
  Outline outline;
  for (const Paragraph& paragraph : paragraphs_in(straighten(file.text()))) {
    const std::string source = fmt::format("{}:{}", name_of(file), paragraph.line);
    try {
      Sentence sentence = parse_sentence(paragraph.text);
      if (sentence.verb > Sentence::Verb::statement || !sentence.statement.forgets.empty())
        throw InputError("that can be said at the console, but not in a rule file");
      put_under(outline.parent_at(paragraph.indent), sentence);
      if (!sentence.statement.name.empty()) outline.open(paragraph.indent, sentence.statement.name);
      passages.push_back({std::move(sentence.statement), source});
    } catch (const InputError& error) {
      throw InputError("{}: {}", source, error.what());
    }
  }
  return passages;
}

}  // namespace throng::rbbs

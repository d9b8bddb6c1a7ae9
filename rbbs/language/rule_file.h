#pragma once

#include "base/files.h"
#include "proto/rbbs.pb.h"
#include "rbbs/language/sentence.h"

namespace throng::rbbs {

inline std::string source_prefix(const std::string& source) {
  return source.empty() ? "" : source + ": ";
}

/// Returns the built-in stock.rules, which every user's rule outranks.
proto::RuleFile stock_rules();

/// Throws InputError if the file is missing, too large or not text.
proto::RuleFile read_rule_file(const Path& path);

/// Returns the file's name without its folder, so that moving the file changes no result.
std::string name_of(const proto::RuleFile& file);

/// Each rule's parent is the named rule that it is indented under. Throws InputError, with the file
/// and line, at the first sentence that is not understood.
std::vector<Statement> parse_rule_file(const proto::RuleFile& file);

/// Parses a sentence from a console: strips any comment, and takes the parent from
/// `message.under()`.
Sentence parse_sentence(const proto::Sentence& message);

/// Returns the indent in columns, with a tab stop every four.
std::size_t indent_of(std::string_view line);

/// Tracks the named rules that a later sentence can be indented under.
class RuleOutline {
 public:
  /// Pops the rules at `indent` or deeper, and returns the innermost one left, or "".
  std::string parent_at(std::size_t indent);
  void open(std::size_t indent, std::string rule) { open_.emplace_back(indent, std::move(rule)); }

 private:
  /// Each open rule's indent and name, outermost first.
  std::vector<std::pair<std::size_t, std::string>> open_;
};

/// The line without any `#` or `//` comment.
std::string_view without_comment(std::string_view line);

}  // namespace throng::rbbs

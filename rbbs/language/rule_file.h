#pragma once

#include "base/files.h"
#include "proto/rbbs.pb.h"
#include "rbbs/language/sentence.h"

namespace throng::rbbs {

/// A statement, and where it was said.
struct Passage {
  Statement statement;
  /// `daily.rules:12`, or empty for the console.
  std::string source;
};

/// What goes in front of an error about something that was said there.
inline std::string prefix_for(const std::string& source) {
  return source.empty() ? "" : source + ": ";
}

/// The rules that lie under the user's own.
proto::RuleFile stock_rules();

/// Throws InputError if it is missing, too large or not text.
proto::RuleFile read_rule_file(const Path& path);

/// What a file's rules are filed under, so that moving it changes nothing.
std::string name_of(const proto::RuleFile& file);

/// Each rule gets the parent that it is indented under. Throws InputError, with the file and line,
/// for the first sentence that is not understood.
std::vector<Passage> parse_rule_file(const proto::RuleFile& file);

/// One that was typed at a console, with any comment and with the rule that it is indented under.
Sentence parse_sentence(const proto::Sentence& said);

/// In columns.
std::size_t indent_of(std::string_view line);

/// The rules that a later sentence can be indented under.
class Outline {
 public:
  /// Empty if there is none. Those that are not further out are closed.
  std::string parent_at(std::size_t indent);
  void open(std::size_t indent, std::string rule) { open_.emplace_back(indent, std::move(rule)); }

 private:
  /// Outermost first.
  std::vector<std::pair<std::size_t, std::string>> open_;
};

/// The line without any `#` or `//` comment.
std::string_view without_comment(std::string_view line);

}  // namespace throng::rbbs

#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "agentlib/script/lexer.h"

namespace throng::script {

/// Reads the tokens of a source in order, and collects changes to them. Of two insertions at one
/// token, the later lies further out, as when a parser finishes inner constructs first.
class TokenEditor {
 public:
  explicit TokenEditor(std::string_view source)
      : source_(source), tokens_(tokenize(source)), edits_(tokens_.size()) {}

  std::size_t position() const { return position_; }
  const Token& operator[](std::size_t index) const {
    return tokens_[std::min(index, tokens_.size() - 1)];
  }
  const Token& peek() const { return (*this)[position_]; }
  bool is_at(std::string_view text) const { return peek().text == text; }
  const Token& next() { return (*this)[position_++]; }
  /// Skips the next token if it has that text.
  bool accept(std::string_view text) {
    if (!is_at(text)) return false;
    ++position_;
    return true;
  }
  std::size_t line_of(const Token& token) const {
    return 1 + std::ranges::count(source_.substr(0, offset_of(token)), '\n');
  }

  void insert_before(std::size_t index, std::string text) {
    edits_.at(index).before.push_back(std::move(text));
  }
  void insert_after(std::size_t index, std::string_view text) { edits_.at(index).after += text; }
  void replace(std::size_t index, std::string text) {
    edits_.at(index).replacement = std::move(text);
  }

  std::string edited_source() const {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      const Token& token = tokens_[index];
      const Edit& edit = edits_[index];
      result += source_.substr(copied, offset_of(token) - copied);
      for (std::size_t left = edit.before.size(); left > 0; --left) {
        result += edit.before[left - 1];
      }
      result += edit.replacement.empty() ? token.text : std::string_view(edit.replacement);
      result += edit.after;
      copied = offset_of(token) + token.text.size();
    }
    return result;
  }

 private:
  struct Edit {
    /// Innermost first.
    std::vector<std::string> before;
    std::string replacement;
    std::string after;
  };

  std::size_t offset_of(const Token& token) const { return token.text.data() - source_.data(); }

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<Edit> edits_;
  std::size_t position_ = 0;
};

}  // namespace throng::script

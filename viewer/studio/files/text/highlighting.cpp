#include "viewer/studio/files/text/highlighting.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace throng::studio {
namespace {

bool is_word_character(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || (byte & 0x80) != 0;
}

std::size_t end_of_word(std::string_view text, std::size_t at, std::string_view also = "") {
  while (at < text.size() &&
         (is_word_character(text[at]) || also.find(text[at]) != std::string_view::npos)) {
    ++at;
  }
  return at;
}

bool is_keyword(std::string_view word, Language language) {
  constexpr std::string_view lua =
      " and break do else elseif end false for function if in local nil not or repeat return self "
      "then true until user while ";
  constexpr std::string_view rules =
      " if when then and or not no rule otherwise else every after at unless while until once ";
  const std::string_view all = language == Language::lua     ? lua
                               : language == Language::rules ? rules
                                                             : " true false ";
  const std::string folded = language == Language::rules ? fold(word) : std::string(word);
  return all.find(" " + folded + " ") != std::string_view::npos;
}

bool starts_comment(std::string_view rest, Language language) {
  if (language == Language::lua) return rest.starts_with("--");
  return rest.starts_with('#') || (language == Language::rules && rest.starts_with("//"));
}

std::size_t end_of_quotation(std::string_view line, std::size_t begin) {
  std::size_t at = begin + 1;
  while (at < line.size() && line[at] != line[begin]) {
    at += line[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, line.size());
}

}  // namespace

std::vector<Token> tokens_in(std::string_view line, Language language) {
  using Kind = Token::Kind;
  std::vector<Token> tokens;
  for (std::size_t at = 0, end = 0; at < line.size(); at = end) {
    end = at + 1;
    const auto take = [&](Kind kind, std::size_t until) {
      tokens.push_back({kind, {at, end = until}});
    };
    if (starts_comment(line.substr(at), language)) {
      take(Kind::comment, line.size());
    } else if (line[at] == '"' || (line[at] == '\'' && language != Language::rules)) {
      take(Kind::text, end_of_quotation(line, at));
    } else if (language == Language::toml && line[at] == '[' && at == 0) {
      take(Kind::keyword, std::min(line.find('#'), line.size()));
    } else if (line[at] >= '0' && line[at] <= '9') {
      take(Kind::number, end_of_word(line, at, ".:"));
    } else if (is_word_character(line[at])) {
      end = end_of_word(line, at);
      const std::string_view next = trim(line.substr(end)).substr(0, 1);
      const bool is_named = language == Language::lua ? next == "(" || next == "{"
                                                      : language == Language::toml && next == "=";
      if (is_keyword(TextSpan{at, end}.of(line), language)) {
        take(Kind::keyword, end);
      } else if (is_named) {
        take(Kind::call, end);
      }
    }
  }
  return tokens;
}

std::vector<TextSpan> words_in(std::string_view text, TextSpan sentence) {
  std::vector<TextSpan> words;
  text = text.substr(0, sentence.end);
  for (std::size_t at = sentence.begin;
       at < text.size() && !starts_comment(text.substr(at), Language::rules); ++at) {
    if (!is_word_character(text[at])) continue;
    words.push_back({at, end_of_word(text, at, "/-")});
    at = words.back().end - 1;
  }
  return words;
}

std::string_view word_at(std::string_view text, std::size_t position) {
  std::size_t begin = std::min(position, text.size());
  while (begin > 0 && is_word_character(text[begin - 1])) {
    --begin;
  }
  return TextSpan{begin, end_of_word(text, begin)}.of(text);
}

}  // namespace throng::studio

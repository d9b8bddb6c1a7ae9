#pragma once

// The grammar of the console. Every token says what it is called, so that an error can list the
// tokens that were tried at the farthest point that parsing reached.

#include <tao/pegtl.hpp>

#include <algorithm>
#include <string_view>
#include <utility>

namespace throng::rbbs::grammar {

namespace peg = tao::pegtl;

/// A string literal as a template argument.
template <std::size_t size>
struct Text {
  char letters[size]{};  // NOLINT(*-c-arrays): it is copied from one

  consteval Text(const char (&literal)[size]) {  // NOLINT(*-c-arrays)
    std::copy_n(literal, size, letters);
  }
  constexpr std::string_view view() const { return {letters, size - 1}; }
};

template <Text text, std::size_t... index>
auto in_any_case(std::index_sequence<index...>) -> peg::istring<text.letters[index]...>;

struct Gap : peg::star<peg::space> {};
/// Any byte beyond ASCII belongs to a letter, so names can be in any script.
struct NameLetter : peg::sor<peg::alnum, peg::one<'_', '-'>, peg::not_range<'\x00', '\x7f'>> {};

template <Text text>
struct Word : peg::seq<decltype(in_any_case<text>(std::make_index_sequence<text.view().size()>())),
                       peg::not_at<NameLetter>, Gap> {
  static constexpr std::string_view token = text.view();
  static constexpr bool is_word = true;
};

template <Text description, class Rule>
struct Token : peg::seq<Rule, Gap> {
  static constexpr std::string_view token = description.view();
  static constexpr bool is_word = false;
};

struct End : peg::seq<peg::star<peg::one<'.', '?', '!'>>, Gap, peg::eof> {};

template <char quote>
struct QuotedBy : peg::seq<peg::one<quote>, peg::plus<peg::not_one<quote>>, peg::one<quote>> {};
struct Quoted : peg::sor<QuotedBy<'"'>, QuotedBy<'\''>> {};

struct Count : peg::seq<peg::plus<peg::digit>, peg::not_at<NameLetter>> {};
struct QuotedPlace : peg::seq<Quoted> {};
struct BarePlace : peg::seq<peg::not_one<'"'>, peg::until<peg::at<Gap, End>, peg::any>> {};

/// A word that is passed over, unless it is all that is left and so must be the name.
template <class... Words>
struct Filler : peg::opt<peg::sor<Words...>, peg::not_at<End>> {};
struct Article : Filler<Word<"the">, Word<"a">, Word<"an">> {};
template <class Bare>
struct PlaceThatIs : peg::seq<Article, Filler<Word<"nearest">, Word<"closest">>,
                              Token<"a place", peg::sor<QuotedPlace, Bare>>> {};
struct Place : PlaceThatIs<BarePlace> {};
struct Step : peg::seq<Word<"step">, peg::opt<Token<"a number", Count>,
                                              peg::opt<peg::sor<Word<"ticks">, Word<"tick">>>>> {};
struct Name : peg::sor<Quoted, peg::plus<NameLetter>> {};
struct Number : peg::seq<peg::opt<peg::one<'-'>>, peg::plus<peg::digit>,
                         peg::opt<peg::one<'.'>, peg::plus<peg::digit>>> {};
struct Circle : peg::seq<Token<"a number", Number>, Token<"a comma", peg::one<','>>,
                         Token<"a number", Number>, Word<"radius">, Token<"a number", Number>,
                         peg::opt<Word<"m">>,
                         peg::opt<Word<"on">, Word<"level">, Token<"a number", Number>>> {};
struct DoorOf : peg::seq<peg::opt<Word<"the">>, peg::sor<Word<"door">, Word<"doors">>, Word<"of">> {
};
struct Obstacle : peg::seq<Word<"obstacle">, Token<"its name", Name>> {};
struct Close : peg::seq<Word<"close">, peg::opt<DoorOf>, Place> {};
struct Reopen : peg::seq<Word<"reopen">, peg::opt<DoorOf>, Place> {};
struct AddObstacle : peg::seq<Word<"add">, peg::opt<Word<"an">>, Obstacle, Word<"at">, Circle> {};
struct RemoveObstacle : peg::seq<Word<"remove">, peg::opt<Word<"the">>, Obstacle> {};
struct Tag : peg::seq<Word<"tag">, peg::sor<Token<"a name in quotes", QuotedPlace>, Circle>,
                      Word<"as">, Token<"a tag", Name>> {};
struct Untag : peg::seq<Word<"untag">, Token<"a tag", Name>> {};

struct Pause : Word<"pause"> {};
struct Resume : Word<"resume"> {};
struct Speed
    : peg::seq<Word<"speed">,
               peg::sor<Word<"max">, peg::seq<Token<"a number", Number>, peg::opt<Word<"x">>>>> {};
struct Checkpoint : Word<"checkpoint"> {};
struct Stop : Word<"stop"> {};
struct Status : Word<"status"> {};
struct Help : Word<"help"> {};

}  // namespace throng::rbbs::grammar

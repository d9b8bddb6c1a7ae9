#pragma once

// Noun phrases: the people, groups and things that a sentence is about.

#include "rbbs/language/grammar.h"

namespace throng::rbbs::grammar {

/// An unquoted word, which may contain apostrophes.
struct BareWord : peg::list<plus<NameLetter>, one<'\''>> {};
struct NameTerminator
    : sor<Connective, FiniteVerb, NamedStart, Imperative, seq<HiddenWord<"with a">, Percentage>> {};
template <class... MoreStoppers>
struct WordsUntil
    : seq<not_at<HiddenWord<"then|and|or|if|it|they">>, BareWord,
          star<plus<peg::blank>, not_at<sor<NameTerminator, MoreStoppers...>>, BareWord>> {};

/// The last word of `make everyone in the park calm`, which is no part of the name before it.
struct ClosingEagerness : seq<HiddenWord<"eager|calm">,
                              sor<End, one<',', ';'>, Connective, HiddenWord<"at|after|with">>> {};
struct BareMidClausePlace
    : WordsUntil<HiddenWord<"the|to|from|for|with|together|alone">, ClosingEagerness> {};
/// A place whose name may be followed by more of the clause.
struct MidClausePlace : PlacePhrase<BareMidClausePlace> {};

struct Group : seq<Word<"group">, Token<"the group's name", Name>> {};
struct Crowd : seq<Word<"crowd">, Token<"the crowd's name", Name>> {};
struct Person : seq<Word<"person">, HowMany> {};
struct Named : sor<Group, Crowd, Person> {};

struct Pronoun : Word<"it|they|he|she|them|him|her"> {};
struct RelationName
    : seq<not_at<sor<NameTerminator, HiddenWord<"to|at|in|from">>>, Token<"a relation", Name>> {};
struct Partner
    : sor<seq<Word<"its|their|his|her">,
              sor<seq<at<HiddenWord<"group">>, Name, Blanks>, RelationName>>,
          seq<HiddenWord<"a|an">, at<Name, Blanks, HiddenWord<"of">, Pronoun>, RelationName,
              HiddenWord<"of">, HiddenWord<"its|it|them|theirs|him|his|her|hers">>> {};
struct ThingName
    : sor<Quoted, WordsUntil<HiddenWord<"the|to|from|at|in|for|with">, ClosingEagerness>> {};
/// Resolver decides whether this is the subject (`the group`), a partner (`the friend`) or a thing.
struct Definite
    : sor<seq<Word<"the|that">, Token<"a name", ThingName>>, seq<at<Quoted>, ThingName, Blanks>> {};

/// Defined in rule_grammar.h.
struct Description;

/// Matches no text. Its action saves the current claim while a qualifier's claim is parsed.
struct SaveClaim : peg::success {};
struct OfGroup : seq<HiddenWord<"group">, not_at<FiniteVerb>, Token<"the group's name", Name>> {};
struct OfCrowd : seq<HiddenWord<"crowd">, Token<"the crowd's name", Name>> {};
struct InPlace : seq<Word<"in|inside|within">, MidClausePlace> {};
struct AtPlace : seq<Word<"at">, MidClausePlace> {};
struct Indoors : Word<"indoors|inside"> {};
struct Outdoors : Word<"outdoors|outside"> {};
struct Location
    : sor<seq<HiddenWord<"in|of">, sor<OfGroup, OfCrowd>>, InPlace, AtPlace, Indoors, Outdoors> {};
struct Qualifier : seq<SaveClaim, sor<Location, seq<Word<"who|that">, Description>>> {};

struct SortName : seq<not_at<NameTerminator>, Token<"a sort", Name>> {};
struct SortQualifier : SortName {};
struct Groups : HiddenWord<"group~"> {};
struct AnyPeople : HiddenWord<"person~|people"> {};
/// For example `shoppers`, or `groups of children`.
struct HeadNoun
    : sor<seq<Groups,
              opt<HiddenWord<"of">, not_at<HiddenWord<"crowd">>, sor<AnyPeople, SortQualifier>>>,
          AnyPeople, SortQualifier> {};
struct BarePlural
    : seq<at<plus<NameLetter>, Blanks,
             sor<HiddenWord<"are|have|feel|do|don't|aren't|go to|in the|at the|who">>>,
          not_at<HiddenWord<"everybody|everyone|nobody">>, HeadNoun> {};

/// These match no text. Each starts a Noun, which the head noun and qualifiers then narrow down.
struct NewOne : peg::success {};
struct NewAll : peg::success {};
struct NewNobody : peg::success {};
struct One : seq<NewOne,
                 sor<Word<"someone|somebody|anyone|anybody">, seq<Word<"a|an|any|some">, HeadNoun>,
                     BarePlural>,
                 star<Qualifier>> {};
struct All
    : seq<NewAll, sor<Word<"everybody|everyone">, seq<Word<"every|each|all the|all">, HeadNoun>>,
          star<Qualifier>> {};
struct Nobody : seq<NewNobody,
                    sor<Word<"nobody|no one">,
                        seq<not_at<HiddenWord<"no longer">>, HiddenWord<"no">, HeadNoun>>,
                    star<Qualifier>> {};
struct PluralNoun : seq<NewAll, opt<HiddenWord<"the">>, HeadNoun, star<Qualifier>> {};
struct Fraction : Word<"half|a third|a quarter|a fifth|a tenth"> {};
struct Share : seq<sor<Percentage, Fraction>, Word<"of">, sor<Crowd, All, PluralNoun>> {};

struct Who : sor<Named, Share, All, Partner, Pronoun, Definite> {};

}  // namespace throng::rbbs::grammar

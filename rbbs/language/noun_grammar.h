#pragma once

// Noun phrases: the people, groups and things that a sentence is about.

#include "rbbs/language/grammar.h"

namespace throng::rbbs::grammar {

/// An unquoted word, which may contain apostrophes.
struct BareWord : peg::list<peg::plus<NameLetter>, peg::one<'\''>> {};
struct NameTerminator : peg::sor<Connective, FiniteVerb, NamedStart, Imperative,
                                 peg::seq<HiddenWord<"with a">, Percentage>> {};
template <class... MoreStoppers>
struct WordsUntil
    : peg::seq<peg::not_at<HiddenWord<"then|and|or|if|it|they">>, BareWord,
               peg::star<peg::plus<peg::blank>,
                         peg::not_at<peg::sor<NameTerminator, MoreStoppers...>>, BareWord>> {};

struct BareMidClausePlace : WordsUntil<HiddenWord<"the|to|from|for|with|together|alone">> {};
/// A place whose name may be followed by more of the clause.
struct MidClausePlace : PlacePhrase<BareMidClausePlace> {};

struct Group : peg::seq<Word<"group">, Token<"the group's name", Name>> {};
struct Crowd : peg::seq<Word<"crowd">, Token<"the crowd's name", Name>> {};
struct Person : peg::seq<Word<"person">, HowMany> {};
struct Named : peg::sor<Group, Crowd, Person> {};

struct Pronoun : Word<"it|they|he|she|them|him|her"> {};
struct RelationName : peg::seq<peg::not_at<peg::sor<NameTerminator, HiddenWord<"to|at|in|from">>>,
                               Token<"a relation", Name>> {};
struct Partner
    : peg::sor<
          peg::seq<Word<"its|their|his|her">,
                   peg::sor<peg::seq<peg::at<HiddenWord<"group">>, Name, Blanks>, RelationName>>,
          peg::seq<HiddenWord<"a|an">, peg::at<Name, Blanks, HiddenWord<"of">, Pronoun>,
                   RelationName, HiddenWord<"of">,
                   HiddenWord<"its|it|them|theirs|him|his|her|hers">>> {};
struct ThingName : peg::sor<Quoted, WordsUntil<HiddenWord<"the|to|from|at|in|for|with">>> {};
/// Resolver decides whether this is the subject (`the group`), a partner (`the friend`) or a thing.
struct Definite : peg::sor<peg::seq<Word<"the|that">, Token<"a name", ThingName>>,
                           peg::seq<peg::at<Quoted>, ThingName, Blanks>> {};

/// Defined in rule_grammar.h.
struct Description;

/// Matches no text. Its action saves the current claim while a qualifier's claim is parsed.
struct SaveClaim : peg::success {};
struct OfGroup
    : peg::seq<HiddenWord<"group">, peg::not_at<FiniteVerb>, Token<"the group's name", Name>> {};
struct OfCrowd : peg::seq<HiddenWord<"crowd">, Token<"the crowd's name", Name>> {};
struct InPlace : peg::seq<Word<"in|inside|within">, MidClausePlace> {};
struct AtPlace : peg::seq<Word<"at">, MidClausePlace> {};
struct Indoors : Word<"indoors|inside"> {};
struct Outdoors : Word<"outdoors|outside"> {};
struct Location : peg::sor<peg::seq<HiddenWord<"in|of">, peg::sor<OfGroup, OfCrowd>>, InPlace,
                           AtPlace, Indoors, Outdoors> {};
struct Qualifier
    : peg::seq<SaveClaim, peg::sor<Location, peg::seq<Word<"who|that">, Description>>> {};

struct SortName : peg::seq<peg::not_at<NameTerminator>, Token<"a sort", Name>> {};
struct SortQualifier : SortName {};
struct Groups : HiddenWord<"group~"> {};
struct AnyPeople : HiddenWord<"person~|people"> {};
/// For example `shoppers`, or `groups of children`.
struct HeadNoun
    : peg::sor<peg::seq<Groups, peg::opt<HiddenWord<"of">, peg::not_at<HiddenWord<"crowd">>,
                                         peg::sor<AnyPeople, SortQualifier>>>,
               AnyPeople, SortQualifier> {};
struct BarePlural
    : peg::seq<
          peg::at<peg::plus<NameLetter>, Blanks,
                  peg::sor<HiddenWord<"are|have|feel|do|don't|aren't|go to|in the|at the|who">>>,
          peg::not_at<HiddenWord<"everybody|everyone|nobody">>, HeadNoun> {};

/// These match no text. Each starts a Noun, which the head noun and qualifiers then narrow down.
struct NewOne : peg::success {};
struct NewAll : peg::success {};
struct NewNobody : peg::success {};
struct One : peg::seq<NewOne,
                      peg::sor<Word<"someone|somebody|anyone|anybody">,
                               peg::seq<Word<"a|an|any|some">, HeadNoun>, BarePlural>,
                      peg::star<Qualifier>> {};
struct All
    : peg::seq<
          NewAll,
          peg::sor<Word<"everybody|everyone">, peg::seq<Word<"every|each|all the|all">, HeadNoun>>,
          peg::star<Qualifier>> {};
struct Nobody
    : peg::seq<NewNobody,
               peg::sor<Word<"nobody|no one">,
                        peg::seq<peg::not_at<HiddenWord<"no longer">>, HiddenWord<"no">, HeadNoun>>,
               peg::star<Qualifier>> {};
struct PluralNoun : peg::seq<NewAll, peg::opt<HiddenWord<"the">>, HeadNoun, peg::star<Qualifier>> {
};
struct Fraction : Word<"half|a third|a quarter|a fifth|a tenth"> {};
struct Share
    : peg::seq<peg::sor<Percentage, Fraction>, Word<"of">, peg::sor<Crowd, All, PluralNoun>> {};

struct Who : peg::sor<Named, Share, All, Partner, Pronoun, Definite> {};

}  // namespace throng::rbbs::grammar

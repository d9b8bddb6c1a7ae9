#pragma once

// Noun phrases: the people, groups and things that a sentence is about.

#include "rbbs/language/grammar.h"

namespace throng::rbbs::grammar {

/// An unquoted word, which may contain apostrophes.
struct BareWord : peg::list<peg::plus<NameLetter>, peg::one<'\''>> {};
struct Stopper
    : peg::sor<Joint, FiniteVerb, NamedStart, Imperative, peg::seq<Cue<"with a">, Percentage>> {};
template <class... MoreStoppers>
struct WordsUntil : peg::seq<peg::not_at<Cue<"then|and|or|if|it|they">>, BareWord,
                             peg::star<peg::plus<peg::blank>,
                                       peg::not_at<peg::sor<Stopper, MoreStoppers...>>, BareWord>> {
};

struct BareSite : WordsUntil<Cue<"the|to|from|for|with|together|alone">> {};
/// A place whose name may be followed by more of the clause.
struct Site : PlaceThatIs<BareSite> {};

struct Group : peg::seq<Word<"group">, Token<"the group's name", Name>> {};
struct Crowd : peg::seq<Word<"crowd">, Token<"the crowd's name", Name>> {};
struct Person : peg::seq<Word<"person">, HowMany> {};
struct Named : peg::sor<Group, Crowd, Person> {};

struct Pronoun : Word<"it|they|he|she|them|him|her"> {};
struct Kinship
    : peg::seq<peg::not_at<peg::sor<Stopper, Cue<"to|at|in|from">>>, Token<"a relation", Name>> {};
struct Partner : peg::sor<peg::seq<Word<"its|their|his|her">,
                                   peg::sor<peg::seq<peg::at<Cue<"group">>, Name, Gap>, Kinship>>,
                          peg::seq<Cue<"a|an">, peg::at<Name, Gap, Cue<"of">, Pronoun>, Kinship,
                                   Cue<"of">, Cue<"its|it|them|theirs|him|his|her|hers">>> {};
struct ThingName : peg::sor<Quoted, WordsUntil<Cue<"the|to|from|at|in|for|with">>> {};
/// Resolver decides whether this is the subject (`the group`), a partner (`the friend`) or a thing.
struct Definite : peg::sor<peg::seq<Word<"the|that">, Token<"a name", ThingName>>,
                           peg::seq<peg::at<Quoted>, ThingName, Gap>> {};

/// Defined in rule_grammar.h.
struct Description;

/// Matches no text. Its action saves the current claim while a qualifier's claim is parsed.
struct Aside : peg::success {};
struct OfGroup : peg::seq<Cue<"group">, peg::not_at<FiniteVerb>, Token<"the group's name", Name>> {
};
struct OfCrowd : peg::seq<Cue<"crowd">, Token<"the crowd's name", Name>> {};
struct InPlace : peg::seq<Word<"in|inside|within">, Site> {};
struct AtPlace : peg::seq<Word<"at">, Site> {};
struct Indoors : Word<"indoors|inside"> {};
struct Outdoors : Word<"outdoors|outside"> {};
struct Location : peg::sor<peg::seq<Cue<"in|of">, peg::sor<OfGroup, OfCrowd>>, InPlace, AtPlace,
                           Indoors, Outdoors> {};
struct Quality : peg::seq<Aside, peg::sor<Location, peg::seq<Word<"who|that">, Description>>> {};

struct SortName : peg::seq<peg::not_at<Stopper>, Token<"a sort", Name>> {};
struct SortQuality : SortName {};
struct Groups : Cue<"group~"> {};
struct AnyPeople : Cue<"person~|people"> {};
/// For example `shoppers`, or `groups of children`.
struct Breed : peg::sor<peg::seq<Groups, peg::opt<Cue<"of">, peg::not_at<Cue<"crowd">>,
                                                  peg::sor<AnyPeople, SortQuality>>>,
                        AnyPeople, SortQuality> {};
struct BarePlural
    : peg::seq<peg::at<peg::plus<NameLetter>, Gap,
                       peg::sor<Cue<"are|have|feel|do|don't|aren't|go to|in the|at the|who">>>,
               peg::not_at<Cue<"everybody|everyone|nobody">>, Breed> {};

/// These match no text. Each starts a Noun, which the head noun and qualifiers then narrow down.
struct NewOne : peg::success {};
struct NewAll : peg::success {};
struct NewNobody : peg::success {};
struct One : peg::seq<NewOne,
                      peg::sor<Word<"someone|somebody|anyone|anybody">,
                               peg::seq<Word<"a|an|any|some">, Breed>, BarePlural>,
                      peg::star<Quality>> {};
struct All
    : peg::seq<
          NewAll,
          peg::sor<Word<"everybody|everyone">, peg::seq<Word<"every|each|all the|all">, Breed>>,
          peg::star<Quality>> {};
struct Nobody : peg::seq<NewNobody,
                         peg::sor<Word<"nobody|no one">,
                                  peg::seq<peg::not_at<Cue<"no longer">>, Cue<"no">, Breed>>,
                         peg::star<Quality>> {};
struct Those : peg::seq<NewAll, peg::opt<Cue<"the">>, Breed, peg::star<Quality>> {};
struct Fraction : Word<"half|a third|a quarter|a fifth|a tenth"> {};
struct Share : peg::seq<peg::sor<Percentage, Fraction>, Word<"of">, peg::sor<Crowd, All, Those>> {};

struct Who : peg::sor<Named, Share, All, Partner, Pronoun, Definite> {};

}  // namespace throng::rbbs::grammar

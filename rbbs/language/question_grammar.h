#pragma once

// Questions, the sentences that control the run, and the grammar's start rule, WholeSentence.

#include "rbbs/language/rule_grammar.h"

namespace throng::rbbs::grammar {

struct Where : peg::seq<Word<"where">, Word<"is|are">, Who> {};
struct WhyHere : peg::seq<Word<"why">, Word<"is|are">, Named, Word<"here|there">> {};
struct RuleCalled
    : peg::seq<peg::opt<HiddenWord<"the">>, Word<"rule">, Token<"a rule's name", Name>> {};
struct WhyNotFired : peg::seq<Word<"why">,
                              peg::sor<peg::seq<HiddenWord<"didn't|doesn't|hasn't">, RuleCalled>,
                                       peg::seq<Word<"did|does|has">, RuleCalled, Word<"not">>>,
                              Word<"fire|fired">, peg::opt<Word<"for">, Named>> {};
struct HowManyAre
    : peg::seq<Word<"how many">, PluralNoun, peg::sor<Word<"are there">, Description>> {};
struct WhatIsAt : peg::seq<Word<"what">, Word<"is|'s">, Word<"at">, Spot> {};
struct Describe : peg::seq<Word<"describe">, peg::sor<Named, Definite>> {};
struct DescribeObject
    : peg::seq<peg::sor<Word<"describe">, peg::seq<Word<"where">, Word<"is">>,
                        peg::seq<Word<"what">, Word<"is|'s">, Word<"the state of">>>,
               Object> {};
struct ListObjects
    : peg::seq<Word<"list">, Word<"objects">,
               peg::opt<peg::sor<peg::seq<Word<"of">, peg::opt<HiddenWord<"the">>, Word<"kind">>,
                                 peg::seq<Word<"that">, Word<"offer">>>,
                        Token<"a kind of object", ObjectName>>> {};
struct FindObject : peg::seq<Word<"find">, ObjectPhrase, Word<"near">, peg::sor<Named, Spot>> {};
struct ListGroups : peg::seq<Word<"list">, Word<"groups">,
                             peg::opt<Word<"named|called">, Token<"part of a name", Name>>> {};
struct ListRules : peg::seq<Word<"list">, Word<"rules">> {};
struct Status : Word<"status"> {};
struct Help : peg::seq<Word<"help">, peg::opt<Token<"a topic", Name>>> {};
struct Question : peg::sor<DescribeObject, Where, WhyHere, WhyNotFired, HowManyAre, WhatIsAt,
                           Describe, ListObjects, FindObject, ListGroups, ListRules, Status, Help> {
};

struct Pause : Word<"pause"> {};
struct Resume : Word<"resume"> {};
struct Step : peg::seq<Word<"step">, peg::opt<HowMany, peg::opt<Word<"ticks|tick">>>> {};
struct Speed
    : peg::seq<Word<"speed">, peg::sor<Word<"max">, peg::seq<Amount, peg::opt<Word<"x">>>>> {};
struct Checkpoint : Word<"checkpoint"> {};
struct Stop : Word<"stop"> {};
struct FileName : peg::sor<Quoted, peg::plus<peg::not_one<' ', '\t', '"'>>> {};
struct LoadRules
    : peg::seq<Word<"load">, Word<"rules">, peg::opt<Word<"from">>, Token<"a file", FileName>> {};
struct ReloadRules : peg::seq<Word<"reload">, peg::opt<HiddenWord<"the">>, Word<"rules">> {};
struct Control : peg::sor<Pause, Resume, Step, Speed, Checkpoint, Stop, LoadRules, ReloadRules> {};

struct WholeSentence : peg::seq<Blanks, peg::sor<Control, Question, Statement>,
                                Token<"the end of the sentence", End>> {};

}  // namespace throng::rbbs::grammar

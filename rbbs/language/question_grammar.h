#pragma once

// Questions, the sentences that control the run, and the grammar's start rule, WholeSentence.

#include "rbbs/language/rule_grammar.h"

namespace throng::rbbs::grammar {

struct Where : seq<Word<"where">, Word<"is|are">, Who> {};
struct WhyHere : seq<Word<"why">, Word<"is|are">, Named, Word<"here|there">> {};
struct RuleCalled : seq<opt<HiddenWord<"the">>, Word<"rule">, Token<"a rule's name", Name>> {};
struct WhyNotFired : seq<Word<"why">,
                         sor<seq<HiddenWord<"didn't|doesn't|hasn't">, RuleCalled>,
                             seq<Word<"did|does|has">, RuleCalled, Word<"not">>>,
                         Word<"fire|fired">, opt<Word<"for">, Named>> {};
struct HowManyAre : seq<Word<"how many">, PluralNoun, sor<Word<"are there">, Description>> {};
struct WhatIsAt : seq<Word<"what">, Word<"is|'s">, Word<"at">, Spot> {};
struct Describe : seq<Word<"describe">, sor<Named, Definite>> {};
struct DescribeObject : seq<sor<Word<"describe">, seq<Word<"where">, Word<"is">>,
                                seq<Word<"what">, Word<"is|'s">, Word<"the state of">>>,
                            Object> {};
struct ListObjects : seq<Word<"list">, Word<"objects">,
                         opt<sor<seq<Word<"of">, opt<HiddenWord<"the">>, Word<"kind">>,
                                 seq<Word<"that">, Word<"offer">>>,
                             Token<"a kind of object", ObjectName>>> {};
struct FindObject : seq<Word<"find">, ObjectPhrase, Word<"near">, sor<Named, Spot>> {};
struct ListGroups
    : seq<Word<"list">, Word<"groups">, opt<Word<"named|called">, Token<"part of a name", Name>>> {
};
struct ListRules : seq<Word<"list">, Word<"rules">> {};
struct Status : Word<"status"> {};
struct Help : seq<Word<"help">, opt<Token<"a topic", Name>>> {};
struct Question : sor<DescribeObject, Where, WhyHere, WhyNotFired, HowManyAre, WhatIsAt, Describe,
                      ListObjects, FindObject, ListGroups, ListRules, Status, Help> {};

struct Pause : Word<"pause"> {};
struct Resume : Word<"resume"> {};
struct Step : seq<Word<"step">, opt<HowMany, opt<Word<"ticks|tick">>>> {};
struct Speed : seq<Word<"speed">, sor<Word<"max">, seq<Amount, opt<Word<"x">>>>> {};
struct Checkpoint : Word<"checkpoint"> {};
struct Stop : Word<"stop"> {};
struct FileName : sor<Quoted, plus<peg::not_one<' ', '\t', '"'>>> {};
struct LoadRules : seq<Word<"load">, Word<"rules">, opt<Word<"from">>, Token<"a file", FileName>> {
};
struct ReloadRules : seq<Word<"reload">, opt<HiddenWord<"the">>, Word<"rules">> {};
struct Control : sor<Pause, Resume, Step, Speed, Checkpoint, Stop, LoadRules, ReloadRules> {};

struct WholeSentence
    : seq<Blanks, sor<Control, Question, Statement>, Token<"the end of the sentence", End>> {};

}  // namespace throng::rbbs::grammar

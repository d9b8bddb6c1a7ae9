#pragma once

// The sentences that are about people.

#include "rbbs/grammar.h"

namespace throng::rbbs::grammar {

/// A word that is only looked ahead for, and so is never listed as expected.
template <Text... texts>
struct Cue : peg::seq<peg::sor<decltype(in_any_case<texts>(
                          std::make_index_sequence<texts.view().size()>()))...>,
                      peg::not_at<NameLetter>, Gap> {};

struct Comma : peg::opt<peg::one<','>, Gap> {};
struct Amount : Token<"a number", Number> {};
struct HowMany : Token<"a number", Count> {};
struct People : peg::opt<peg::sor<Word<"people">, Word<"person">>> {};
struct TimeText
    : peg::seq<peg::plus<peg::digit>, peg::opt<peg::one<'.'>, peg::plus<peg::digit>>, Gap,
               peg::opt<Cue<"seconds", "second", "sec", "s", "minutes", "minute", "min", "m",
                            "hours", "hour", "h">>> {};
struct Time : Token<"a time", TimeText> {};

// Who.

struct Group : peg::seq<Word<"group">, Token<"the group's name", Name>> {};
struct Crowd : peg::seq<Word<"crowd">, Token<"the crowd's name", Name>> {};
struct Person : peg::seq<Word<"person">, HowMany> {};
struct Everybody : peg::sor<Word<"everybody">, Cue<"everyone">> {};
struct Who : peg::sor<Group, Crowd, Person, Everybody> {};

// Where.

/// What ends a name that is not in quotes.
struct NextClause
    : peg::sor<Cue<"then", "or", "facing", "quickly", "repeatedly", "radius">,
               peg::seq<Cue<"and">, Cue<"then", "wait", "sit", "applaud", "talk", "enter", "leave",
                                        "use", "get", "play", "spread", "form", "face", "queue">>,
               peg::seq<Cue<"in">, Cue<"a">, Cue<"line", "queue", "circle">>,
               peg::seq<Cue<"with">, peg::sor<Cue<"weight">, peg::seq<Name, Gap, peg::one<'='>>>>,
               peg::seq<Cue<"heading">, Number>,
               peg::seq<Cue<"for", "over", "spaced">, peg::digit>> {};
struct BareGoal
    : peg::seq<
          peg::not_one<'"'>,
          peg::until<peg::at<peg::sor<peg::seq<Gap, End>,
                                      peg::seq<peg::plus<peg::one<' ', '\t', ','>>, NextClause>>>,
                     peg::any>> {};
struct NamedSpot : PlaceThatIs<BareGoal> {};
struct Coordinates : peg::seq<peg::at<Number, Gap, peg::one<','>>, Amount, peg::one<','>, Gap,
                              Amount, peg::opt<Word<"on">, Word<"level">, Amount>> {};
struct Spot : peg::sor<Coordinates, NamedSpot> {};

// What to do there.

struct Line : Word<"line"> {};
struct Queue : Word<"queue"> {};
struct Ring : Word<"circle"> {};
struct Shape : peg::seq<peg::opt<Word<"a">>, peg::sor<Line, Queue, Ring>> {};
struct Spread : peg::seq<Word<"spread">, peg::opt<Word<"out">>> {};
struct Facing : peg::seq<peg::sor<Word<"face">, Word<"facing">>, Spot> {};
struct Spacing : peg::seq<Word<"spaced">, Amount, peg::opt<Word<"m">>, peg::opt<Word<"apart">>> {};

struct Wait : Word<"wait"> {};
struct Sit : peg::seq<Word<"sit">, peg::opt<Word<"down">>> {};
struct Applaud : Word<"applaud"> {};
struct Talk : Word<"talk"> {};
struct Enter : Word<"enter"> {};
struct Leave : Word<"leave"> {};
/// What ends an object's name or kind that is not in quotes.
struct AfterThing
    : peg::sor<NextClause, Cue<"to", "from", "at", "in", "near", "named", "called", "and">> {};
struct Thing : peg::sor<Quoted, peg::seq<peg::plus<NameLetter>,
                                         peg::star<peg::plus<peg::blank>, peg::not_at<AfterThing>,
                                                   peg::plus<NameLetter>>>> {};
struct Usable : peg::seq<Article, Filler<Cue<"nearest", "best", "some", "object">>,
                         Token<"an object", Thing>> {};
struct Behaviour : Token<"a behaviour", Name> {};
struct Use : peg::seq<peg::sor<Word<"use">, Word<"get">>, Usable, peg::opt<Word<"to">, Behaviour>> {
};
struct Play : peg::seq<Word<"play">, Token<"a clip", Name>> {};
struct Action : peg::sor<Wait, Sit, Applaud, Talk, Enter, Leave, Use, Play> {};
struct Deed : peg::sor<Action, peg::seq<Word<"form">, Shape>, Queue, Spread, Facing> {};

struct Quickly : Word<"quickly"> {};
struct Weight : peg::seq<Word<"with">, Word<"weight">, Amount> {};
struct Stay : peg::seq<Word<"for">, Time> {};
struct Clause : peg::sor<peg::seq<Word<"and">, Deed>, peg::seq<Word<"in">, Shape>, Facing, Spacing,
                         Stay, Weight, Quickly> {};
struct Clauses : peg::star<Comma, Clause> {};

// Plans.

struct Destination : Spot {};
struct GoTo
    : peg::seq<peg::sor<Word<"go">, Word<"walk">>, peg::opt<Quickly>, Word<"to">, Destination> {};
struct FirstGoal : peg::seq<peg::sor<GoTo, Deed>, Clauses> {};
struct LaterGoal
    : peg::seq<peg::sor<GoTo, Deed, peg::seq<peg::opt<Word<"to">>, Destination>>, Clauses> {};
struct Then : peg::seq<peg::opt<Cue<"and">>, Word<"then">> {};
struct Or : Word<"or"> {};
struct Repeatedly : Word<"repeatedly"> {};
struct Follow : peg::seq<Word<"follow">, Who, peg::opt<Quickly>> {};
struct Plan : peg::sor<peg::seq<FirstGoal, peg::star<Comma, peg::sor<Then, Or>, LaterGoal>,
                                peg::opt<Comma, Repeatedly>>,
                       Follow, Word<"halt">> {};

// Orders.

struct Go : Plan {};
struct Steer : peg::seq<Word<"steer">, Amount, Token<"a comma", peg::one<','>>, Amount> {};
struct Told : peg::seq<Who, peg::opt<peg::one<':', ','>, Gap>, peg::sor<Go, Steer>> {};
struct Guide : peg::seq<Word<"guide">, Who> {};
struct Release : peg::seq<Word<"release">, Who> {};

template <Text key, class Value>
struct Setting : peg::seq<Word<key>, Word<"of">, Who, Word<"to">, Value> {};
struct On : Word<"on"> {};
struct Switch : peg::sor<On, Word<"off">> {};
struct SetPlan : Setting<"plan", Plan> {};
struct SetFlock : Setting<"flock", Switch> {};
struct SetAvoid : Setting<"avoid", Switch> {};
struct SetSpeed : Setting<"speed", Amount> {};
struct SetProfile : Setting<"profile", Token<"a profile", Name>> {};
struct SetFormation : Setting<"formation", peg::seq<peg::sor<Shape, Spread, Facing>,
                                                    peg::star<Comma, peg::sor<Facing, Spacing>>>> {
};
struct SetArrival : Setting<"on_arrival", Action> {};
struct SetStay : Setting<"stay", Time> {};
struct Set : peg::seq<Word<"set">, peg::opt<Word<"the">>,
                      peg::sor<SetPlan, SetFlock, SetAvoid, SetSpeed, SetProfile, SetFormation,
                               SetArrival, SetStay>> {};
struct Reset : peg::seq<Word<"reset">, Who> {};

struct At : peg::sor<Word<"at">, Word<"in">> {};
struct Size : HowMany {};
struct Create : peg::seq<Word<"create">, peg::opt<Word<"a">>, Group, Word<"of">, Size, People, At,
                         peg::sor<Coordinates, Place>> {};
struct Add : peg::seq<Word<"add">, Size, People, Word<"to">, Who, peg::opt<At, NamedSpot>,
                      peg::opt<Word<"over">, Time>> {};
struct Remove : peg::seq<Word<"remove">, peg::opt<Size, People, Word<"from">>, Who> {};
struct Split : peg::seq<Word<"split">, Size, People, Word<"from">, Group, Word<"as">, Group> {};
struct Merge : peg::seq<Word<"merge">, Group, Word<"into">, Group> {};

struct Event : peg::seq<peg::opt<Word<"the">>, Word<"event">, Token<"its name", Name>> {};
struct Radius : peg::seq<Word<"radius">, Amount, peg::opt<Word<"m">>> {};
struct StartEvent : peg::seq<Word<"start">, Event, peg::opt<At, Spot, peg::opt<Comma, Radius>>,
                             peg::opt<Comma, Word<"for">, Time>> {};
struct EndEvent : peg::seq<Word<"end">, Event> {};

struct Order : peg::sor<Create, Told, Guide, Release, Set, Reset, Add, Remove, Split, Merge,
                        StartEvent, EndEvent> {};
struct Where : peg::seq<Word<"where">, Word<"is">, Who> {};

}  // namespace throng::rbbs::grammar

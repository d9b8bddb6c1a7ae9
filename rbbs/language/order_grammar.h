#pragma once

// The sentences that give orders to people.

#include "rbbs/language/noun_grammar.h"

namespace throng::rbbs::grammar {

// Destinations.

/// Words that end an unquoted place name.
struct NextClause
    : peg::sor<
          HiddenWord<
              "then|or|but|if|when|it|they|facing|quickly|repeatedly|radius|together|separately">,
          peg::seq<HiddenWord<"and">,
                   peg::sor<NameTerminator, HiddenWord<"the|its|their|also|talk|use|play~|spread~|"
                                                       "form~|face~|queue~|phone|stop">>>,
          peg::seq<HiddenWord<"in a">, HiddenWord<"line|queue|circle">>,
          peg::seq<HiddenWord<"with">,
                   peg::sor<HiddenWord<"weight|probability|a chance|its|their|his|her">, NamedStart,
                            peg::seq<HiddenWord<"a">, Percentage>,
                            peg::seq<Name, Blanks, peg::one<'='>>>>,
          HiddenWord<"unless|until|while|otherwise|because|by bus|by the bus|on foot">,
          peg::seq<HiddenWord<"at">, ClockText>, peg::seq<HiddenWord<"after">, peg::digit>,
          peg::seq<HiddenWord<"heading">, Number>,
          peg::seq<HiddenWord<"for|over|spaced">, peg::sor<peg::digit, OneUnit>>> {};
struct BareGoal
    : peg::seq<peg::not_one<'"'>,
               peg::until<
                   peg::at<peg::sor<peg::seq<Blanks, End>,
                                    peg::seq<peg::one<',', ';'>, Blanks,
                                             peg::sor<NameTerminator, HiddenWord<"the|its|their">>>,
                                    peg::seq<peg::plus<peg::one<' ', '\t', ','>>, NextClause>>>,
                   peg::any>> {};
struct Place : PlacePhrase<BareGoal> {};
struct NamedSpot : Place {};
struct Coordinates : peg::seq<peg::at<Number, Blanks, peg::one<','>>, Amount, peg::one<','>, Blanks,
                              Amount, peg::opt<Word<"on">, Word<"level">, Amount>> {};
struct Spot : peg::sor<Coordinates, NamedSpot> {};

// Formations and actions at a destination.

struct Line : Word<"line"> {};
struct Queue : Word<"queue~"> {};
struct Ring : Word<"circle"> {};
struct Shape : peg::seq<peg::opt<Word<"a">>, peg::sor<Line, Queue, Ring>> {};
struct Spread : peg::seq<Word<"spread~">, peg::opt<Word<"out">>> {};
struct Facing : peg::seq<Word<"face~|facing">, Spot> {};
struct Spacing : peg::seq<Word<"spaced">, Amount, peg::opt<Word<"m">>, peg::opt<Word<"apart">>> {};

struct Wait : Word<"wait~"> {};
struct Sit : peg::seq<Word<"sit~">, peg::opt<Word<"down">>> {};
struct Applaud : Word<"applaud~"> {};
struct Talk : Word<"talk~"> {};
struct Enter : Word<"enter~"> {};
struct Leave : Word<"leave~"> {};
/// Words that end an object's unquoted name or kind.
struct AfterObjectName
    : peg::sor<NextClause,
               HiddenWord<"to|from|at|in|near|named|called|and|is|isn't|has|does|no longer">> {};
struct ObjectName
    : peg::sor<Quoted, peg::seq<peg::plus<NameLetter>,
                                peg::star<peg::plus<peg::blank>, peg::not_at<AfterObjectName>,
                                          peg::plus<NameLetter>>>> {};
struct ObjectPhrase : peg::seq<Article, Filler<HiddenWord<"nearest|best|some|object">>,
                               Token<"an object", ObjectName>> {};
struct Behaviour : Token<"a behaviour", Name> {};
struct Use : peg::seq<Word<"use~|get~">, ObjectPhrase, peg::opt<Word<"to">, Behaviour>> {};
struct Play : peg::seq<Word<"play~">, Token<"a clip", Name>> {};
struct Action : peg::sor<Wait, Sit, Applaud, Talk, Enter, Leave, Use, Play> {};
struct GoalActivity : peg::sor<Action, peg::seq<Word<"form~">, Shape>, Queue, Spread, Facing> {};

struct Quickly : Word<"quickly"> {};
struct Weight : peg::seq<Word<"with">, Word<"weight">, Amount> {};
struct Stay : peg::seq<Word<"for">, Time> {};
struct Together : Word<"together"> {};
struct Separately : Word<"separately"> {};
struct Companion : peg::seq<Word<"with">, Who> {};
struct ByBus : peg::sor<Word<"by bus">, HiddenWord<"by the bus">> {};
struct OnFoot : Word<"on foot"> {};
struct Clause
    : peg::sor<ByBus, OnFoot, peg::seq<Word<"and">, GoalActivity>, peg::seq<Word<"in">, Shape>,
               Facing, Spacing, Stay, Weight, Quickly, Together, Separately, Companion> {};
struct Clauses : peg::star<Comma, Clause> {};

// Plans.

struct Destination : Spot {};
struct Walk : HiddenWord<"walk~"> {};
struct TakeTheBus : peg::seq<HiddenWord<"take~|ride~|catch|catches">, Article, Word<"bus">> {};
struct GoTo
    : peg::seq<peg::opt<Quickly>, peg::sor<Walk, TakeTheBus, Word<"go~|walk~|head~|return~">>,
               peg::star<peg::sor<Quickly, Together, HiddenWord<"back">, ByBus, OnFoot>>,
               Word<"to|towards|toward|into">, Destination> {};
struct FirstGoal : peg::seq<peg::sor<GoTo, GoalActivity>, Clauses> {};
struct LaterGoal
    : peg::seq<peg::sor<GoTo, GoalActivity,
                        peg::seq<peg::not_at<NameTerminator>, peg::opt<Word<"to">>, Destination>>,
               Clauses> {};
struct Then : peg::seq<peg::opt<HiddenWord<"and">>, Word<"then">> {};
struct Or : Word<"or"> {};
struct Repeatedly : Word<"repeatedly"> {};
struct Leader : Who {};
struct Follow : peg::seq<Word<"follow~">, Leader, peg::opt<Quickly>> {};
struct PlanPhrase : peg::sor<peg::seq<FirstGoal, peg::star<Comma, peg::sor<Then, Or>, LaterGoal>,
                                      peg::opt<Comma, Repeatedly>>,
                             Follow, Word<"halt~|stop~">> {};

// Orders.

struct Go : PlanPhrase {};
struct Steer : peg::seq<Word<"steer~">, Amount, Token<"a comma", peg::one<','>>, Amount> {};
struct Guide : peg::seq<Word<"guide">, Who> {};
struct TakeOver : peg::seq<Word<"take over">, Who> {};
struct Release : peg::seq<Word<"release|hand back">, Who> {};

template <StringLiteral key, class Value>
struct Setting : peg::seq<Word<key>, Word<"of">, Who, Word<"to">, Value> {};
struct On : Word<"on"> {};
struct Switch : peg::sor<On, Word<"off">> {};
struct SetPlan : Setting<"plan", PlanPhrase> {};
struct SetFlock : Setting<"flock", Switch> {};
struct SetAvoid : Setting<"avoid", Switch> {};
struct SetSpeed : Setting<"speed", Amount> {};
struct SetProfile : Setting<"profile", Token<"a profile", Name>> {};
struct SetFormation : Setting<"formation", peg::seq<peg::sor<Shape, Spread, Facing>,
                                                    peg::star<Comma, peg::sor<Facing, Spacing>>>> {
};
struct SetArrival : Setting<"on_arrival", Action> {};
struct SetStay : Setting<"stay", Time> {};
struct SetMind : Setting<"mind", Token<"a blueprint", Name>> {};
struct SetThinkEvery : Setting<"think_every", Time> {};

struct AttributeName : peg::sor<Quoted, peg::list<peg::plus<NameLetter>, peg::one<'/'>>> {};
struct AttributeProperty : HiddenWord<"optimum|tolerance|weight"> {};
struct AttributeOf
    : peg::seq<
          peg::not_at<HiddenWord<"plan|flock|avoid|speed|profile|formation|on_arrival|stay|mind|"
                                 "think_every">>,
          peg::opt<peg::at<Name, Blanks, HiddenWord<"of">, peg::not_at<Who, HiddenWord<"to|by">>>,
                   AttributeProperty, HiddenWord<"of">, peg::opt<HiddenWord<"the">>>,
          peg::opt<HiddenWord<"attribute">>, Token<"an attribute", AttributeName>,
          peg::opt<HiddenWord<"attribute">>, Word<"of">, Who> {};
struct SetAttribute : peg::seq<AttributeOf, Word<"to">, Amount> {};
struct Set : peg::seq<Word<"set">, peg::opt<Word<"the">>,
                      peg::sor<SetPlan, SetFlock, SetAvoid, SetSpeed, SetProfile, SetFormation,
                               SetArrival, SetStay, SetMind, SetThinkEvery, SetAttribute>> {};
struct Raise : peg::seq<Word<"raise">, peg::opt<Word<"the">>, AttributeOf, Word<"by">, Amount> {};
struct Lower : peg::seq<Word<"lower">, peg::opt<Word<"the">>, AttributeOf, Word<"by">, Amount> {};
struct RaiseTo : peg::seq<HiddenWord<"raise|lower">, peg::opt<Word<"the">>, SetAttribute> {};

struct Scalar : peg::sor<Quoted, peg::seq<Number, peg::not_at<NameLetter>>, peg::plus<NameLetter>> {
};
struct MessageName : Token<"a message", Name> {};
struct Tell
    : peg::seq<Word<"tell">, Who, MessageName, peg::opt<Word<"with">, Token<"a value", Scalar>>> {};
struct Reset : peg::seq<Word<"reset">, Who> {};

struct At : peg::sor<Word<"at">, Word<"in">> {};
struct Size : HowMany {};
struct People : peg::opt<Word<"people|person">> {};
struct IntakeSort : peg::seq<peg::not_at<HiddenWord<"at|in|to|people|person">>, SortName> {};
struct Intake : peg::seq<Size, peg::sor<IntakeSort, People>> {};
struct Create : peg::seq<Word<"create">, peg::opt<Word<"a">>, Group, Word<"of">, Intake, At,
                         peg::sor<Coordinates, Place>> {};
struct Add : peg::seq<Word<"add">, Intake, Word<"to">, Who, peg::opt<At, NamedSpot>,
                      peg::opt<Word<"over">, Time>> {};
struct Remove : peg::seq<Word<"remove">, peg::opt<Size, People, Word<"from">>, Who> {};
struct Split : peg::seq<Word<"split">, Size, People, Word<"from">, Group, Word<"as">, Group> {};
struct Merge : peg::seq<Word<"merge">, Group, Word<"into">, Group> {};

struct Event : peg::seq<peg::opt<Word<"the">>, Word<"event">, Token<"its name", Name>> {};
struct Radius : peg::seq<Word<"radius">, Amount, peg::opt<Word<"m">>> {};
struct StartEvent : peg::seq<Word<"start">, Event, peg::opt<At, Spot, peg::opt<Comma, Radius>>,
                             peg::opt<Comma, Word<"for">, Time>> {};
struct EndEvent : peg::seq<Word<"end">, Event> {};

struct Order : peg::sor<Create, Guide, Release, Set, Reset, Add, Remove, Split, Merge, StartEvent,
                        EndEvent, TakeOver, Raise, Lower, RaiseTo, Tell> {};

}  // namespace throng::rbbs::grammar

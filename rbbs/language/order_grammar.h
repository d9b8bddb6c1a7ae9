#pragma once

// The sentences that give orders to people.

#include "rbbs/language/noun_grammar.h"

namespace throng::rbbs::grammar {

// Destinations.

/// Words that end an unquoted place name.
struct NextClause
    : peg::sor<
          Cue<"then|or|but|if|when|it|they|facing|quickly|repeatedly|radius|together|separately">,
          peg::seq<Cue<"and">, peg::sor<Stopper, Cue<"the|its|their|also|talk|use|play~|spread~|"
                                                     "form~|face~|queue~|phone|stop">>>,
          peg::seq<Cue<"in a">, Cue<"line|queue|circle">>,
          peg::seq<Cue<"with">,
                   peg::sor<Cue<"weight|probability|a chance|its|their|his|her">, NamedStart,
                            peg::seq<Cue<"a">, Percentage>, peg::seq<Name, Gap, peg::one<'='>>>>,
          Cue<"unless|until|while|otherwise|because|by bus|by the bus|on foot">,
          peg::seq<Cue<"at">, ClockText>, peg::seq<Cue<"after">, peg::digit>,
          peg::seq<Cue<"heading">, Number>,
          peg::seq<Cue<"for|over|spaced">, peg::sor<peg::digit, OneUnit>>> {};
struct BareGoal
    : peg::seq<
          peg::not_one<'"'>,
          peg::until<peg::at<peg::sor<
                         peg::seq<Gap, End>,
                         peg::seq<peg::one<',', ';'>, Gap, peg::sor<Stopper, Cue<"the|its|their">>>,
                         peg::seq<peg::plus<peg::one<' ', '\t', ','>>, NextClause>>>,
                     peg::any>> {};
struct Place : PlaceThatIs<BareGoal> {};
struct NamedSpot : Place {};
struct Coordinates : peg::seq<peg::at<Number, Gap, peg::one<','>>, Amount, peg::one<','>, Gap,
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
struct AfterThing
    : peg::sor<NextClause, Cue<"to|from|at|in|near|named|called|and|is|isn't|has|does|no longer">> {
};
struct Thing : peg::sor<Quoted, peg::seq<peg::plus<NameLetter>,
                                         peg::star<peg::plus<peg::blank>, peg::not_at<AfterThing>,
                                                   peg::plus<NameLetter>>>> {};
struct Usable
    : peg::seq<Article, Filler<Cue<"nearest|best|some|object">>, Token<"an object", Thing>> {};
struct Behaviour : Token<"a behaviour", Name> {};
struct Use : peg::seq<Word<"use~|get~">, Usable, peg::opt<Word<"to">, Behaviour>> {};
struct Play : peg::seq<Word<"play~">, Token<"a clip", Name>> {};
struct Action : peg::sor<Wait, Sit, Applaud, Talk, Enter, Leave, Use, Play> {};
struct Deed : peg::sor<Action, peg::seq<Word<"form~">, Shape>, Queue, Spread, Facing> {};

struct Quickly : Word<"quickly"> {};
struct Weight : peg::seq<Word<"with">, Word<"weight">, Amount> {};
struct Stay : peg::seq<Word<"for">, Time> {};
struct Together : Word<"together"> {};
struct Separately : Word<"separately"> {};
struct Company : peg::seq<Word<"with">, Who> {};
struct ByBus : peg::sor<Word<"by bus">, Cue<"by the bus">> {};
struct OnFoot : Word<"on foot"> {};
struct Clause : peg::sor<ByBus, OnFoot, peg::seq<Word<"and">, Deed>, peg::seq<Word<"in">, Shape>,
                         Facing, Spacing, Stay, Weight, Quickly, Together, Separately, Company> {};
struct Clauses : peg::star<Comma, Clause> {};

// Plans.

struct Destination : Spot {};
struct Walk : Cue<"walk~"> {};
struct TakeTheBus : peg::seq<Cue<"take~|ride~|catch|catches">, Article, Word<"bus">> {};
struct GoTo
    : peg::seq<peg::opt<Quickly>, peg::sor<Walk, TakeTheBus, Word<"go~|walk~|head~|return~">>,
               peg::star<peg::sor<Quickly, Together, Cue<"back">, ByBus, OnFoot>>,
               Word<"to|towards|toward|into">, Destination> {};
struct FirstGoal : peg::seq<peg::sor<GoTo, Deed>, Clauses> {};
struct LaterGoal
    : peg::seq<
          peg::sor<GoTo, Deed, peg::seq<peg::not_at<Stopper>, peg::opt<Word<"to">>, Destination>>,
          Clauses> {};
struct Then : peg::seq<peg::opt<Cue<"and">>, Word<"then">> {};
struct Or : Word<"or"> {};
struct Repeatedly : Word<"repeatedly"> {};
struct Leader : Who {};
struct Follow : peg::seq<Word<"follow~">, Leader, peg::opt<Quickly>> {};
struct Plan : peg::sor<peg::seq<FirstGoal, peg::star<Comma, peg::sor<Then, Or>, LaterGoal>,
                                peg::opt<Comma, Repeatedly>>,
                       Follow, Word<"halt~|stop~">> {};

// Orders.

struct Go : Plan {};
struct Steer : peg::seq<Word<"steer~">, Amount, Token<"a comma", peg::one<','>>, Amount> {};
struct Guide : peg::seq<Word<"guide">, Who> {};
struct TakeOver : peg::seq<Word<"take over">, Who> {};
struct Release : peg::seq<Word<"release|hand back">, Who> {};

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
struct SetMind : Setting<"mind", Token<"a blueprint", Name>> {};
struct SetThinking : Setting<"think_every", Time> {};

struct AttributeName : peg::sor<Quoted, peg::list<peg::plus<NameLetter>, peg::one<'/'>>> {};
struct Aspect : Cue<"optimum|tolerance|weight"> {};
struct AttributeOf
    : peg::seq<peg::not_at<Cue<"plan|flock|avoid|speed|profile|formation|on_arrival|stay|mind|"
                               "think_every">>,
               peg::opt<peg::at<Name, Gap, Cue<"of">, peg::not_at<Who, Cue<"to|by">>>, Aspect,
                        Cue<"of">, peg::opt<Cue<"the">>>,
               peg::opt<Cue<"attribute">>, Token<"an attribute", AttributeName>,
               peg::opt<Cue<"attribute">>, Word<"of">, Who> {};
struct SetAttribute : peg::seq<AttributeOf, Word<"to">, Amount> {};
struct Set : peg::seq<Word<"set">, peg::opt<Word<"the">>,
                      peg::sor<SetPlan, SetFlock, SetAvoid, SetSpeed, SetProfile, SetFormation,
                               SetArrival, SetStay, SetMind, SetThinking, SetAttribute>> {};
struct Raise : peg::seq<Word<"raise">, peg::opt<Word<"the">>, AttributeOf, Word<"by">, Amount> {};
struct Lower : peg::seq<Word<"lower">, peg::opt<Word<"the">>, AttributeOf, Word<"by">, Amount> {};
struct RaiseTo : peg::seq<Cue<"raise|lower">, peg::opt<Word<"the">>, SetAttribute> {};

struct Scalar : peg::sor<Quoted, peg::seq<Number, peg::not_at<NameLetter>>, peg::plus<NameLetter>> {
};
struct MessageName : Token<"a message", Name> {};
struct Tell
    : peg::seq<Word<"tell">, Who, MessageName, peg::opt<Word<"with">, Token<"a value", Scalar>>> {};
struct Reset : peg::seq<Word<"reset">, Who> {};

struct At : peg::sor<Word<"at">, Word<"in">> {};
struct Size : HowMany {};
struct People : peg::opt<Word<"people|person">> {};
struct Recruits : peg::seq<peg::not_at<Cue<"at|in|to|people|person">>, SortName> {};
struct Intake : peg::seq<Size, peg::sor<Recruits, People>> {};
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

#pragma once

// The sentences that give orders to people, command objects, or change the city.

#include "rbbs/language/noun_grammar.h"

namespace throng::rbbs::grammar {

// Destinations.

/// Words that end an unquoted place name.
struct NextClause
    : sor<HiddenWord<
              "then|or|but|if|when|it|they|facing|quickly|repeatedly|radius|together|separately">,
          seq<HiddenWord<"and">,
              sor<NameTerminator, HiddenWord<"the|its|their|also|talk|use|play~|spread~|"
                                             "form~|face~|queue~|phone|stop|make">>>,
          seq<HiddenWord<"in a">, HiddenWord<"line|queue|circle">>,
          seq<HiddenWord<"with">,
              sor<HiddenWord<"weight|probability|a chance|its|their|his|her">, NamedStart,
                  seq<HiddenWord<"a">, Percentage>, seq<Name, Blanks, one<'='>>>>,
          HiddenWord<"unless|until|while|otherwise|because|by bus|by the bus|on foot">,
          seq<HiddenWord<"at">, ClockText>, seq<HiddenWord<"after">, peg::digit>,
          seq<HiddenWord<"heading">, Number>,
          seq<HiddenWord<"for|over|spaced">, sor<peg::digit, OneUnit>>> {};
struct BareGoal
    : seq<peg::not_one<'"'>,
          peg::until<
              at<sor<seq<Blanks, End>,
                     seq<one<',', ';'>, Blanks, sor<NameTerminator, HiddenWord<"the|its|their">>>,
                     seq<plus<one<' ', '\t', ','>>, NextClause>>>,
              peg::any>> {};
struct Place : PlacePhrase<BareGoal> {};
struct NamedSpot : Place {};
struct Coordinates : seq<at<Number, Blanks, one<','>>, Amount, one<','>, Blanks, Amount,
                         opt<Word<"on">, Word<"level">, Amount>> {};
struct Spot : sor<Coordinates, NamedSpot> {};

// Formations and actions at a destination.

struct Line : Word<"line"> {};
struct Queue : Word<"queue~"> {};
struct Ring : Word<"circle"> {};
struct Shape : seq<opt<Word<"a">>, sor<Line, Queue, Ring>> {};
struct Spread : seq<Word<"spread~">, opt<Word<"out">>> {};
struct Facing : seq<Word<"face~|facing">, Spot> {};
struct Spacing : seq<Word<"spaced">, Amount, opt<Word<"m">>, opt<Word<"apart">>> {};

struct Wait : Word<"wait~"> {};
struct Sit : seq<Word<"sit~">, opt<Word<"down">>> {};
struct Applaud : Word<"applaud~"> {};
struct Talk : Word<"talk~"> {};
struct Enter : Word<"enter~"> {};
struct Leave : Word<"leave~"> {};
/// Words that end an object's unquoted name or kind.
struct AfterObjectName
    : sor<NextClause,
          HiddenWord<"to|from|at|in|near|named|called|and|is|isn't|has|does|no longer">> {};
struct ObjectName
    : sor<Quoted, seq<plus<NameLetter>,
                      star<plus<peg::blank>, not_at<AfterObjectName>, plus<NameLetter>>>> {};
struct ObjectPhrase
    : seq<Article, Filler<HiddenWord<"nearest|best|some|object">>, Token<"an object", ObjectName>> {
};
struct Behaviour : Token<"a behaviour", Name> {};
struct Use : seq<Word<"use~|get~">, ObjectPhrase, opt<Word<"to">, Behaviour>> {};
struct Play : seq<Word<"play~">, Token<"a clip", Name>> {};
struct Action : sor<Wait, Sit, Applaud, Talk, Enter, Leave, Use, Play> {};
struct GoalActivity : sor<Action, seq<Word<"form~">, Shape>, Queue, Spread, Facing> {};

struct Quickly : Word<"quickly"> {};
struct Weight : seq<Word<"with">, Word<"weight">, Amount> {};
struct Stay : seq<Word<"for">, Time> {};
struct Together : Word<"together"> {};
struct Separately : Word<"separately"> {};
struct Companion : seq<Word<"with">, Who> {};
struct ByBus : sor<Word<"by bus">, HiddenWord<"by the bus">> {};
struct OnFoot : Word<"on foot"> {};
struct Clause : sor<ByBus, OnFoot, seq<Word<"and">, GoalActivity>, seq<Word<"in">, Shape>, Facing,
                    Spacing, Stay, Weight, Quickly, Together, Separately, Companion> {};
struct Clauses : star<Comma, Clause> {};

// Plans.

struct Destination : Spot {};
struct Walk : HiddenWord<"walk~"> {};
struct TakeTheBus : seq<HiddenWord<"take~|ride~|catch|catches">, Article, Word<"bus">> {};
struct GoTo : seq<opt<Quickly>, sor<Walk, TakeTheBus, Word<"go~|walk~|head~|return~">>,
                  star<sor<Quickly, Together, HiddenWord<"back">, ByBus, OnFoot>>,
                  Word<"to|towards|toward|into">, Destination> {};
struct FirstGoal : seq<sor<GoTo, GoalActivity>, Clauses> {};
struct LaterGoal
    : seq<sor<GoTo, GoalActivity, seq<not_at<NameTerminator>, opt<Word<"to">>, Destination>>,
          Clauses> {};
struct Then : seq<opt<HiddenWord<"and">>, Word<"then">> {};
struct Or : Word<"or"> {};
struct Repeatedly : Word<"repeatedly"> {};
struct Leader : Who {};
struct Follow : seq<Word<"follow~">, Leader, opt<Quickly>> {};
struct PlanPhrase
    : sor<seq<FirstGoal, star<Comma, sor<Then, Or>, LaterGoal>, opt<Comma, Repeatedly>>, Follow,
          Word<"halt~|stop~">> {};

// Orders.

struct Go : PlanPhrase {};
struct Steer : seq<Word<"steer~">, Amount, Token<"a comma", one<','>>, Amount> {};
struct Guide : seq<Word<"guide">, Who> {};
struct TakeOver : seq<Word<"take over">, Who> {};
struct Release : seq<Word<"release|hand back">, Who> {};

template <StringLiteral key, class Value>
struct Setting : seq<Word<key>, Word<"of">, Who, Word<"to">, Value> {};
struct On : Word<"on"> {};
struct Switch : sor<On, Word<"off">> {};
struct SetPlan : Setting<"plan", PlanPhrase> {};
struct SetFlock : Setting<"flock", Switch> {};
struct SetAvoid : Setting<"avoid", Switch> {};
struct SetSpeed : Setting<"speed", Amount> {};
struct Eager : Word<"eager"> {};
struct Calm : Word<"calm"> {};
struct SetEagerness : Setting<"eagerness", sor<Amount, Eager, Calm>> {};
struct MakeEager : seq<Word<"make">, Who, sor<Eager, Calm>> {};
struct SetProfile : Setting<"profile", Token<"a profile", Name>> {};
struct SetFormation
    : Setting<"formation", seq<sor<Shape, Spread, Facing>, star<Comma, sor<Facing, Spacing>>>> {};
struct SetArrival : Setting<"on_arrival", Action> {};
struct SetStay : Setting<"stay", Time> {};
struct SetMind : Setting<"mind", Token<"a blueprint", Name>> {};
struct SetThinkEvery : Setting<"think_every", Time> {};

struct AttributeName : sor<Quoted, peg::list<plus<NameLetter>, one<'/'>>> {};
struct AttributeProperty : HiddenWord<"optimum|tolerance|weight"> {};
struct AttributeOf
    : seq<not_at<HiddenWord<"plan|flock|avoid|speed|profile|formation|on_arrival|stay|mind|"
                            "think_every|eagerness">>,
          opt<at<Name, Blanks, HiddenWord<"of">, not_at<Who, HiddenWord<"to|by">>>,
              AttributeProperty, HiddenWord<"of">, opt<HiddenWord<"the">>>,
          opt<HiddenWord<"attribute">>, Token<"an attribute", AttributeName>,
          opt<HiddenWord<"attribute">>, Word<"of">, Who> {};
struct SetAttribute : seq<AttributeOf, Word<"to">, Amount> {};
struct Set : seq<Word<"set">, opt<Word<"the">>,
                 sor<SetPlan, SetFlock, SetAvoid, SetSpeed, SetEagerness, SetProfile, SetFormation,
                     SetArrival, SetStay, SetMind, SetThinkEvery, SetAttribute>> {};
struct Raise : seq<Word<"raise">, opt<Word<"the">>, AttributeOf, Word<"by">, Amount> {};
struct Lower : seq<Word<"lower">, opt<Word<"the">>, AttributeOf, Word<"by">, Amount> {};
struct RaiseTo : seq<HiddenWord<"raise|lower">, opt<Word<"the">>, SetAttribute> {};

struct Scalar : sor<Quoted, seq<Number, not_at<NameLetter>>, plus<NameLetter>> {};
struct MessageName : Token<"a message", Name> {};
struct Tell : seq<Word<"tell">, Who, MessageName, opt<Word<"with">, Token<"a value", Scalar>>> {};
struct Reset : seq<Word<"reset">, Who> {};

struct At : sor<Word<"at">, Word<"in">> {};
struct Size : HowMany {};
struct People : opt<Word<"people|person">> {};
struct IntakeSort : seq<not_at<HiddenWord<"at|in|to|people|person">>, SortName> {};
struct Intake : seq<Size, sor<IntakeSort, People>> {};
struct Create
    : seq<Word<"create">, opt<Word<"a">>, Group, Word<"of">, Intake, At, sor<Coordinates, Place>> {
};
struct Add
    : seq<Word<"add">, Intake, Word<"to">, Who, opt<At, NamedSpot>, opt<Word<"over">, Time>> {};
struct Remove : seq<Word<"remove">, opt<Size, People, Word<"from">>, Who> {};
struct Split : seq<Word<"split">, Size, People, Word<"from">, Group, Word<"as">, Group> {};
struct Merge : seq<Word<"merge">, Group, Word<"into">, Group> {};

struct Event : seq<opt<Word<"the">>, Word<"event">, Token<"its name", Name>> {};
struct Radius : seq<Word<"radius">, Amount, opt<Word<"m">>> {};
struct StartEvent
    : seq<Word<"start">, Event, opt<At, Spot, opt<Comma, Radius>>, opt<Comma, Word<"for">, Time>> {
};
struct EndEvent : seq<Word<"end">, Event> {};

struct Order : sor<Create, Guide, Release, Set, Reset, Add, Remove, Split, Merge, StartEvent,
                   EndEvent, TakeOver, Raise, Lower, RaiseTo, Tell, MakeEager> {};

// Commands to objects.

struct Object : seq<Word<"object">, Token<"the object's name", ObjectName>> {};
/// The name of a setting or a port.
struct Key : sor<Quoted, plus<NameLetter>> {};
struct KeyOfObject : seq<opt<Word<"the">>, opt<HiddenWord<"port">, not_at<HiddenWord<"of">>>,
                         Token<"a name", Key>, Word<"of">, Object> {};

struct Item : Token<"a value", Scalar> {};
struct List : seq<one<'['>, Blanks, opt<peg::list<Item, seq<one<','>, Blanks>>>,
                  Token<"a closing bracket", one<']'>>> {};
struct Datum : sor<List, Token<"a value", Scalar>> {};

struct NewName : seq<sor<Word<"named">, HiddenWord<"called">>, Token<"its name", ObjectName>> {};
struct InEntrance : seq<opt<Word<"the">>, HiddenWord<"entrance|door">, Word<"of">> {};
struct Heading : seq<Word<"heading">, Amount, opt<HiddenWord<"degrees">>> {};
struct Assignment : seq<Token<"a setting", Key>, Token<"an equals sign", one<'='>>, Datum> {};
struct PlaceObject
    : seq<Word<"place">, Article, Token<"a kind of object", ObjectName>, opt<NewName>, At,
          opt<InEntrance>, Spot, opt<Comma, Heading>,
          opt<Comma, Word<"with">, Assignment,
              star<Comma, opt<HiddenWord<"and">>, at<Key, Blanks, one<'='>>, Assignment>>> {};

struct RemoveObject : seq<Word<"remove">, opt<Word<"the">>, Object> {};
struct SetObject : seq<Word<"set">, KeyOfObject, Word<"to">, Datum> {};
struct Send : seq<Word<"send">, Datum, Word<"to">, KeyOfObject> {};
struct Click : seq<Word<"click">, opt<HiddenWord<"on">>, Object> {};
struct Connect : seq<Word<"connect">, KeyOfObject, Word<"to">, KeyOfObject> {};
struct Disconnect : seq<Word<"disconnect">, KeyOfObject, Word<"from">, KeyOfObject> {};
struct Command : sor<PlaceObject, RemoveObject, SetObject, Send, Click, Connect, Disconnect> {};

// Changes to the city.

struct Circle : seq<Amount, Token<"a comma", one<','>>, Amount, Word<"radius">, Amount,
                    opt<Word<"m">>, opt<Word<"on">, Word<"level">, Amount>> {};
struct DoorOf : seq<opt<Word<"the">>, Word<"door~">, Word<"of">> {};
struct Obstacle : seq<Word<"obstacle">, Token<"its name", Name>> {};
struct Close : seq<Word<"close">, opt<DoorOf>, Place> {};
struct Reopen : seq<Word<"reopen">, opt<DoorOf>, Place> {};
struct AddObstacle : seq<Word<"add">, opt<Word<"an">>, Obstacle, Word<"at">, Circle> {};
struct RemoveObstacle : seq<Word<"remove">, opt<Word<"the">>, Obstacle> {};
struct Tag : seq<Word<"tag">, sor<Token<"a name in quotes", QuotedPlace>, Circle>, Word<"as">,
                 Token<"a tag", Name>> {};
struct Untag : seq<Word<"untag">, Token<"a tag", Name>> {};
struct Change : sor<Close, Reopen, AddObstacle, RemoveObstacle, Tag, Untag> {};

}  // namespace throng::rbbs::grammar

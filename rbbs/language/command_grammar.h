// The sentences that command objects, and those that change the city.
#pragma once

#include "rbbs/language/order_grammar.h"

namespace throng::rbbs::grammar {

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

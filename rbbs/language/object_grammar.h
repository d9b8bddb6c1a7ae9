// The sentences that are about objects.
#pragma once

#include "rbbs/language/order_grammar.h"

namespace throng::rbbs::grammar {

struct Object : peg::seq<Word<"object">, Token<"the object's name", ObjectName>> {};
/// The name of a setting or a port.
struct Key : peg::sor<Quoted, peg::plus<NameLetter>> {};
struct KeyOfObject
    : peg::seq<peg::opt<Word<"the">>, peg::opt<HiddenWord<"port">, peg::not_at<HiddenWord<"of">>>,
               Token<"a name", Key>, Word<"of">, Object> {};

struct Item : Token<"a value", Scalar> {};
struct List
    : peg::seq<peg::one<'['>, Blanks, peg::opt<peg::list<Item, peg::seq<peg::one<','>, Blanks>>>,
               Token<"a closing bracket", peg::one<']'>>> {};
struct Datum : peg::sor<List, Token<"a value", Scalar>> {};

struct NewName
    : peg::seq<peg::sor<Word<"named">, HiddenWord<"called">>, Token<"its name", ObjectName>> {};
struct InEntrance : peg::seq<peg::opt<Word<"the">>, HiddenWord<"entrance|door">, Word<"of">> {};
struct Heading : peg::seq<Word<"heading">, Amount, peg::opt<HiddenWord<"degrees">>> {};
struct Assignment
    : peg::seq<Token<"a setting", Key>, Token<"an equals sign", peg::one<'='>>, Datum> {};
struct PlaceObject
    : peg::seq<Word<"place">, Article, Token<"a kind of object", ObjectName>, peg::opt<NewName>, At,
               peg::opt<InEntrance>, Spot, peg::opt<Comma, Heading>,
               peg::opt<Comma, Word<"with">, Assignment,
                        peg::star<Comma, peg::opt<HiddenWord<"and">>,
                                  peg::at<Key, Blanks, peg::one<'='>>, Assignment>>> {};

struct RemoveObject : peg::seq<Word<"remove">, peg::opt<Word<"the">>, Object> {};
struct SetObject : peg::seq<Word<"set">, KeyOfObject, Word<"to">, Datum> {};
struct Send : peg::seq<Word<"send">, Datum, Word<"to">, KeyOfObject> {};
struct Click : peg::seq<Word<"click">, peg::opt<HiddenWord<"on">>, Object> {};
struct Connect : peg::seq<Word<"connect">, KeyOfObject, Word<"to">, KeyOfObject> {};
struct Disconnect : peg::seq<Word<"disconnect">, KeyOfObject, Word<"from">, KeyOfObject> {};
struct Command : peg::sor<PlaceObject, RemoveObject, SetObject, Send, Click, Connect, Disconnect> {
};

}  // namespace throng::rbbs::grammar

#pragma once

// The sentences that change the city.

#include "rbbs/language/order_grammar.h"

namespace throng::rbbs::grammar {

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

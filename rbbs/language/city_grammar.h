#pragma once

// The sentences that change the city.

#include "rbbs/language/order_grammar.h"

namespace throng::rbbs::grammar {

struct Circle : peg::seq<Amount, Token<"a comma", peg::one<','>>, Amount, Word<"radius">, Amount,
                         peg::opt<Word<"m">>, peg::opt<Word<"on">, Word<"level">, Amount>> {};
struct DoorOf : peg::seq<peg::opt<Word<"the">>, Word<"door~">, Word<"of">> {};
struct Obstacle : peg::seq<Word<"obstacle">, Token<"its name", Name>> {};
struct Close : peg::seq<Word<"close">, peg::opt<DoorOf>, Place> {};
struct Reopen : peg::seq<Word<"reopen">, peg::opt<DoorOf>, Place> {};
struct AddObstacle : peg::seq<Word<"add">, peg::opt<Word<"an">>, Obstacle, Word<"at">, Circle> {};
struct RemoveObstacle : peg::seq<Word<"remove">, peg::opt<Word<"the">>, Obstacle> {};
struct Tag : peg::seq<Word<"tag">, peg::sor<Token<"a name in quotes", QuotedPlace>, Circle>,
                      Word<"as">, Token<"a tag", Name>> {};
struct Untag : peg::seq<Word<"untag">, Token<"a tag", Name>> {};
struct Change : peg::sor<Close, Reopen, AddObstacle, RemoveObstacle, Tag, Untag> {};

}  // namespace throng::rbbs::grammar

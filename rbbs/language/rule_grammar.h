#pragma once

// Facts, conditions, actions and rules.

#include "rbbs/language/city_grammar.h"
#include "rbbs/language/object_grammar.h"

namespace throng::rbbs::grammar {

// Descriptions of a subject.

struct Denial : Word<"not|no longer|never"> {};
struct DoNot : Word<"no longer|does not|do not|doesn't|don't"> {};
struct Emphasis : peg::opt<Cue<"now|still|also|already">> {};
struct IsNot : Cue<"isn't|aren't"> {};
struct Be
    : peg::seq<peg::sor<Word<"is|are|be|become~|'s|'re">, IsNot>, Emphasis, peg::opt<Denial>> {};

struct Words : peg::sor<Quoted, WordsUntil<Cue<"to|from|anymore|any more|again">>> {};
struct Errand : peg::sor<Quoted, WordsUntil<Cue<"anymore|any more">,
                                            peg::seq<Cue<"to">, peg::sor<FiniteVerb, Cue<"be">>>>> {
};
struct Kin : peg::sor<Who, One> {};
struct Tie : Kinship {};
struct Relation : peg::seq<peg::opt<Cue<"a|an">>, peg::at<Name, Gap, Cue<"of|with">>,
                           peg::not_at<Cue<"afraid|tired|full|out|together">>, Tie, Cue<"of|with">,
                           peg::not_at<Cue<"a chance|probability">>, Kin> {};
struct OfSort : peg::seq<Word<"a|an">, SortName> {};
struct With : peg::seq<peg::opt<Cue<"together">>, Word<"with">, Who> {};
struct State : Token<"a state", Words> {};

struct Manner : Word<"quickly|together|alone|in a hurry"> {};
struct Bound : peg::seq<Word<"to|towards|toward|into">, Site> {};
struct Source : peg::seq<Word<"from">, Site> {};
struct Bearing : Word<"north|south|east|west"> {};
struct Walking : Word<"going|walking|heading|coming"> {};
struct Walks : Word<"go~|walk~|head~|come~"> {};
struct Course : peg::star<peg::sor<Manner, Bound, Source, Bearing>> {};
struct Doing : Word<"sitting|standing|waiting|talking|applauding|following"> {};
struct Aboard : peg::seq<Cue<"on|riding on|riding">, peg::at<Cue<"the bus|a bus|bus">>> {};
struct Using : peg::seq<peg::sor<Word<"using">, Aboard>, Article, Token<"an object", Words>> {};
struct Complement : peg::sor<peg::seq<Walking, Course>, Using, Doing, With, Manner, Relation,
                             Location, OfSort, State> {};

struct Duty : peg::seq<Word<"has to|have to|must|need~ to">, Token<"a duty", Errand>> {};
struct NoneOf : Cue<"no"> {};
struct Possession
    : peg::seq<Word<"has|have">, peg::opt<Cue<"got">>, peg::opt<NoneOf>, Token<"a thing", Words>> {
};
struct Mood : peg::seq<Word<"feel~">, peg::opt<Denial>, Token<"a mood", Words>> {};
struct Arrival : peg::seq<Cue<"arrive~ at|arrive~ in|has arrived at|have arrived at|reach~|has "
                              "reached|have reached">,
                          Site> {};
struct Entering : peg::seq<Cue<"enter~|has entered|have entered">, Site> {};
struct Picked : peg::seq<Cue<"pick~ up|pick~|has picked|have picked">, Token<"a thing", Words>> {};
struct Description : peg::seq<Emphasis, peg::opt<DoNot>,
                              peg::sor<peg::seq<Be, Complement>, Duty, Arrival, Entering, Picked,
                                       Possession, Mood, peg::seq<Walks, Course>>,
                              peg::opt<Cue<"anymore|any more|again">>> {};

struct ObjectThing : peg::seq<Cue<"object">, Token<"the object's name", Thing>> {};
struct Subject : peg::sor<Named, Share, All, Nobody, Partner, Pronoun, ObjectThing, One, Definite> {
};
/// If the subject is left out, the previous clause's subject applies.
template <class Predicate>
struct Predication
    : peg::sor<
          peg::seq<Subject, peg::opt<peg::one<':', ','>, Gap>, Predicate>,
          peg::seq<
              peg::at<peg::sor<FiniteVerb,
                               Cue<"also|now|still|phone~|call~|stop~|talk~|use~|play~|"
                                   "form~|queue~|spread~|face~|walk~|lose~|ride~|catch|catches">>>,
              Predicate>> {};

// Conditions.

struct Comparing
    : Word<"more than|at least|fewer than|less than|at most|exactly|over|under|above|below"> {};
struct Quantity : peg::seq<peg::opt<Comparing>, HowMany> {};
struct Counting : peg::sor<peg::seq<Word<"there are|there is">, Quantity, Those>,
                           peg::seq<Quantity, Those, Description>> {};

struct After : peg::seq<Word<"after|past">, TimeOfDay> {};
struct Before : peg::seq<Word<"before">, TimeOfDay> {};
struct Between : peg::seq<Word<"between">, TimeOfDay, Word<"and">, TimeOfDay> {};
struct Exactly : TimeOfDay {};
struct Timing : peg::seq<Cue<"it is|it's|the time is">, peg::opt<Denial>,
                         peg::sor<After, Before, Between, Exactly>> {};
struct Elapsed : peg::seq<peg::at<peg::digit>, Time, Word<"have passed|has passed">> {};

struct ObjectField
    : peg::seq<peg::opt<Cue<"the">>, peg::at<Key, Gap, Cue<"of object">>, Key, Gap, Cue<"of">> {};
struct ObjectTest
    : peg::seq<peg::opt<ObjectField>, Object, Be, peg::opt<Comparing>, Token<"a value", Scalar>> {};
struct EventOff : Word<"off|over"> {};
struct EventTest : peg::seq<Event, peg::sor<peg::seq<Be, peg::sor<Word<"on|active">, EventOff>>,
                                            Cue<"starts|has started">>> {};
struct Claiming : Predication<Description> {};

struct Condition;
struct Factor
    : peg::sor<peg::seq<peg::one<'('>, Gap, Condition, Token<"a closing bracket", peg::one<')'>>>,
               Timing, Elapsed, Counting, ObjectTest, EventTest, Claiming> {};
struct Negation : peg::seq<Word<"not">, Factor> {};
struct AndAlso : peg::seq<Comma, Word<"and|but">, peg::sor<Negation, Factor>> {};
struct Conjunction : peg::seq<peg::sor<Negation, Factor>, peg::star<AndAlso>> {};
struct OrElse : peg::seq<Comma, Word<"or">, Conjunction> {};
struct Condition : peg::seq<Conjunction, peg::star<OrElse>> {};

// Actions.

struct Goods : Token<"a thing", Words> {};
struct Giver : peg::seq<Word<"from">, Who> {};
struct Pick
    : peg::seq<peg::not_at<TakeTheBus>, Word<"pick~ up|pick~|take~">, Goods, peg::opt<Giver>> {};
struct Drop : peg::seq<Word<"drop~|lose~">, Goods> {};
struct Give : peg::seq<Word<"give~">, Goods, Word<"to">, Who> {};
struct Rendezvous : peg::seq<At, Spot> {};
struct Meet : peg::seq<Word<"meet~">, Who, peg::opt<Rendezvous>> {};
struct Phone : peg::seq<Word<"phone~|call~">, Who> {};
struct CarryOn : Word<"carry on|carries on"> {};
struct GoTowards : peg::seq<Cue<"go~|walk~|head~">, peg::opt<Quickly>, Bearing,
                            peg::at<peg::sor<End, Joint, peg::one<','>>>> {};
struct Becoming : Description {};
struct Act : peg::sor<Pick, Drop, Give, Meet, Phone, CarryOn, GoTowards, Go, Steer, Becoming> {};
struct Effect : peg::seq<Word<"cause~">, Who, Word<"to">> {};
struct Acting : Predication<peg::seq<peg::opt<Effect>, Act>> {};
struct AnyDeed : peg::sor<Change, Command, Order, Acting> {};

struct AndThen : Cue<"and then|then"> {};
struct Deeds : peg::list<AnyDeed, peg::sor<peg::seq<Comma, peg::sor<AndThen, Word<"and">>>,
                                           peg::seq<peg::one<',', ';'>, Gap>>> {};

// Rules.

struct Probability : peg::sor<Percentage, Amount> {};
struct Chance
    : peg::sor<
          peg::seq<Word<"with a chance of|with probability|with a probability of">, Probability>,
          peg::seq<Cue<"with a">, Probability, Word<"chance">>> {};
struct Daily : peg::seq<Cue<"every day at|each day at|daily at">, TimeOfDay> {};
struct AtTime : peg::seq<Word<"at">, TimeOfDay> {};
struct Every : peg::seq<Word<"every">, Time> {};
struct Later : peg::seq<Word<"after|in">, Time> {};
struct Schedule
    : peg::seq<peg::sor<Daily, AtTime, Every, Later>, peg::opt<peg::one<',', ':'>, Gap>> {};

struct Unscheduled : peg::success {};
struct LastSchedule : peg::seq<peg::at<Cue<"at|after">>, Unscheduled, Schedule> {};

struct If : peg::seq<Word<"if|when|whenever">, Condition> {};
struct Starts : Word<"start rule"> {};
struct Title : Token<"the rule's name", Name> {};
struct Parent : peg::seq<Word<"under">, peg::opt<Cue<"rule">>, Token<"a rule's name", Name>> {};
struct Header : peg::seq<peg::sor<Starts, Word<"rule">>, Title, peg::opt<Parent>,
                         peg::opt<Comma, Chance>, peg::opt<peg::one<':', ',', '-'>, Gap>> {};
struct Consequence : peg::seq<peg::opt<Chance, Comma>, Deeds, peg::opt<Comma, Chance>> {};
struct Rule
    : peg::seq<peg::opt<Header>, peg::opt<Schedule>,
               peg::sor<peg::seq<If, Comma, peg::opt<Word<"then">>, Comma, Consequence>,
                        peg::seq<Consequence, peg::opt<Comma, peg::sor<If, LastSchedule>>>>> {};

struct NewSort : SortName {};
struct KindOf : peg::seq<peg::opt<Cue<"a|an">>, NewSort, Cue<"is|are">,
                         Cue<"a kind of|a sort of|kinds of|sorts of">, peg::opt<Cue<"a|an">>,
                         Token<"a sort", Name>> {};
struct Forget
    : peg::seq<Word<"forget">, peg::opt<Cue<"the">>, Word<"rule">, Token<"a rule's name", Name>> {};
struct Statement : peg::sor<peg::seq<peg::at<peg::opt<Cue<"a|an">>, Name, Gap, Cue<"is|are">,
                                             Cue<"a kind of|a sort of|kinds of|sorts of">>,
                                     KindOf>,
                            Forget, Rule> {};

}  // namespace throng::rbbs::grammar

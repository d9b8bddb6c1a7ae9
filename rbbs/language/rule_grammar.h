#pragma once

// Facts, conditions, actions and rules.

#include "rbbs/language/order_grammar.h"

namespace throng::rbbs::grammar {

// Descriptions of a subject.

struct NegationWord : Word<"not|no longer|never"> {};
struct DoNot : Word<"no longer|does not|do not|doesn't|don't"> {};
struct Emphasis : opt<HiddenWord<"now|still|also|already">> {};
struct IsNot : HiddenWord<"isn't|aren't"> {};
struct Be : seq<sor<Word<"is|are|be|become~|'s|'re">, IsNot>, Emphasis, opt<NegationWord>> {};

struct FactText : sor<Quoted, WordsUntil<HiddenWord<"to|from|anymore|any more|again">>> {};
using Thing = Token<"a thing", FactText>;
struct DutyText
    : sor<Quoted, WordsUntil<HiddenWord<"anymore|any more">,
                             seq<HiddenWord<"to">, sor<FiniteVerb, HiddenWord<"be">>>>> {};
struct RelationTarget : sor<Who, One> {};
struct RelationTrait : RelationName {};
struct Relation
    : seq<opt<HiddenWord<"a|an">>, at<Name, Blanks, HiddenWord<"of|with">>,
          not_at<HiddenWord<"afraid|tired|full|out|together">>, RelationTrait,
          HiddenWord<"of|with">, not_at<HiddenWord<"a chance|probability">>, RelationTarget> {};
struct OfSort : seq<Word<"a|an">, SortName> {};
struct With : seq<opt<HiddenWord<"together">>, Word<"with">, Who> {};
struct State : Token<"a state", FactText> {};

struct MannerAdverb : Word<"quickly|together|alone|in a hurry"> {};
struct Towards : seq<Word<"to|towards|toward|into">, MidClausePlace> {};
struct Source : seq<Word<"from">, MidClausePlace> {};
struct CompassDirection : Word<"north|south|east|west"> {};
struct Walking : Word<"going|walking|heading|coming"> {};
struct Walks : Word<"go~|walk~|head~|come~"> {};
struct WalkModifiers : star<sor<MannerAdverb, Towards, Source, CompassDirection>> {};
struct ActivityWord : Word<"sitting|standing|waiting|talking|applauding|following"> {};
struct Aboard : seq<HiddenWord<"on|riding on|riding">, at<HiddenWord<"the bus|a bus|bus">>> {};
struct Using : seq<sor<Word<"using">, Aboard>, Article, Token<"an object", FactText>> {};
struct Complement : sor<seq<Walking, WalkModifiers>, Using, ActivityWord, With, MannerAdverb,
                        Relation, Location, OfSort, State> {};

struct Duty : seq<Word<"has to|have to|must|need~ to">, Token<"a duty", DutyText>> {};
struct NoneOf : HiddenWord<"no"> {};
struct Possession : seq<Word<"has|have">, opt<HiddenWord<"got">>, opt<NoneOf>, Thing> {};
struct Mood : seq<Word<"feel~">, opt<NegationWord>, Token<"a mood", FactText>> {};
struct Arrival : seq<HiddenWord<"arrive~ at|arrive~ in|has arrived at|have arrived at|reach~|has "
                                "reached|have reached">,
                     MidClausePlace> {};
struct Entering : seq<HiddenWord<"enter~|has entered|have entered">, MidClausePlace> {};
struct Picked : seq<HiddenWord<"pick~ up|pick~|has picked|have picked">, Thing> {};
struct Description : seq<Emphasis, opt<DoNot>,
                         sor<seq<Be, Complement>, Duty, Arrival, Entering, Picked, Possession, Mood,
                             seq<Walks, WalkModifiers>>,
                         opt<HiddenWord<"anymore|any more|again">>> {};

struct ObjectSubject : seq<HiddenWord<"object">, Token<"the object's name", ObjectName>> {};
struct Subject : sor<Named, Share, All, Nobody, Partner, Pronoun, ObjectSubject, One, Definite> {};
/// If the subject is left out, the previous clause's subject applies.
template <class VerbPhrase>
struct SubjectClause : sor<seq<Subject, opt<one<':', ','>, Blanks>, VerbPhrase>,
                           seq<at<sor<FiniteVerb, HiddenWord<"also|now|still|phone~|call~|stop~|"
                                                             "talk~|use~|play~|"
                                                             "form~|queue~|spread~|face~|walk~|"
                                                             "lose~|ride~|catch|catches">>>,
                               VerbPhrase>> {};

// Conditions.

struct ComparisonWord
    : Word<"more than|at least|fewer than|less than|at most|exactly|over|under|above|below"> {};
struct Quantity : seq<opt<ComparisonWord>, HowMany> {};
struct CountTest : sor<seq<Word<"there are|there is">, Quantity, PluralNoun>,
                       seq<Quantity, PluralNoun, Description>> {};

struct After : seq<Word<"after|past">, TimeOfDay> {};
struct Before : seq<Word<"before">, TimeOfDay> {};
struct Between : seq<Word<"between">, TimeOfDay, Word<"and">, TimeOfDay> {};
struct Exactly : TimeOfDay {};
struct TimeOfDayTest : seq<HiddenWord<"it is|it's|the time is">, opt<NegationWord>,
                           sor<After, Before, Between, Exactly>> {};
struct ElapsedTest : seq<at<peg::digit>, Time, Word<"have passed|has passed">> {};

struct ObjectField : seq<opt<HiddenWord<"the">>, at<Key, Blanks, HiddenWord<"of object">>, Key,
                         Blanks, HiddenWord<"of">> {};
struct ObjectTest
    : seq<opt<ObjectField>, Object, Be, opt<ComparisonWord>, Token<"a value", Scalar>> {};
struct EventOff : Word<"off|over"> {};
struct EventTest
    : seq<Event, sor<seq<Be, sor<Word<"on|active">, EventOff>>, HiddenWord<"starts|has started">>> {
};
struct ClaimTest : SubjectClause<Description> {};

struct Condition;
struct Factor : sor<seq<one<'('>, Blanks, Condition, Token<"a closing bracket", one<')'>>>,
                    TimeOfDayTest, ElapsedTest, CountTest, ObjectTest, EventTest, ClaimTest> {};
struct Negation : seq<Word<"not">, Factor> {};
struct AndAlso : seq<Comma, Word<"and|but">, sor<Negation, Factor>> {};
struct Conjunction : seq<sor<Negation, Factor>, star<AndAlso>> {};
struct OrElse : seq<Comma, Word<"or">, Conjunction> {};
struct Condition : seq<Conjunction, star<OrElse>> {};

// Actions.

struct Goods : Thing {};
struct Giver : seq<Word<"from">, Who> {};
struct Pick : seq<not_at<TakeTheBus>, Word<"pick~ up|pick~|take~">, Goods, opt<Giver>> {};
struct Drop : seq<Word<"drop~|lose~">, Goods> {};
struct Give : seq<Word<"give~">, Goods, Word<"to">, Who> {};
struct MeetingPlace : seq<At, Spot> {};
struct Meet : seq<Word<"meet~">, Who, opt<MeetingPlace>> {};
struct Phone : seq<Word<"phone~|call~">, Who> {};
struct CarryOn : Word<"carry on|carries on"> {};
struct GoTowards : seq<HiddenWord<"go~|walk~|head~">, opt<Quickly>, CompassDirection,
                       at<sor<End, Connective, one<','>>>> {};
struct SetFact : Description {};
struct SubjectAction : sor<Pick, Drop, Give, Meet, Phone, CarryOn, GoTowards, Go, Steer, SetFact> {
};
struct Causes : seq<Word<"cause~">, Who, Word<"to">> {};
struct ActionClause : SubjectClause<seq<opt<Causes>, SubjectAction>> {};
struct AnyAction : sor<Change, Command, Order, ActionClause> {};

struct AndThen : HiddenWord<"and then|then"> {};
struct ActionList
    : peg::list<AnyAction, sor<seq<Comma, sor<AndThen, Word<"and">>>, seq<one<',', ';'>, Blanks>>> {
};

// Rules.

struct Probability : sor<Percentage, Amount> {};
struct Chance
    : sor<seq<Word<"with a chance of|with probability|with a probability of">, Probability>,
          seq<HiddenWord<"with a">, Probability, Word<"chance">>> {};
struct Daily : seq<HiddenWord<"every day at|each day at|daily at">, TimeOfDay> {};
struct AtTime : seq<Word<"at">, TimeOfDay> {};
struct Every : seq<Word<"every">, Time> {};
struct Later : seq<Word<"after|in">, Time> {};
struct Schedule : seq<sor<Daily, AtTime, Every, Later>, opt<one<',', ':'>, Blanks>> {};

struct Unscheduled : peg::success {};
struct LastSchedule : seq<at<HiddenWord<"at|after">>, Unscheduled, Schedule> {};

struct If : seq<Word<"if|when|whenever">, Condition> {};
struct StartRule : Word<"start rule"> {};
struct RuleName : Token<"the rule's name", Name> {};
struct Parent : seq<Word<"under">, opt<HiddenWord<"rule">>, Token<"a rule's name", Name>> {};
struct Header : seq<sor<StartRule, Word<"rule">>, RuleName, opt<Parent>, opt<Comma, Chance>,
                    opt<one<':', ',', '-'>, Blanks>> {};
struct Consequence : seq<opt<Chance, Comma>, ActionList, opt<Comma, Chance>> {};
struct Rule : seq<opt<Header>, opt<Schedule>,
                  sor<seq<If, Comma, opt<Word<"then">>, Comma, Consequence>,
                      seq<Consequence, opt<Comma, sor<If, LastSchedule>>>>> {};

struct NewSort : SortName {};
using AKindOf = HiddenWord<"a kind of|a sort of|kinds of|sorts of">;
struct KindOf : seq<opt<HiddenWord<"a|an">>, NewSort, HiddenWord<"is|are">, AKindOf,
                    opt<HiddenWord<"a|an">>, Token<"a sort", Name>> {};
struct Forget
    : seq<Word<"forget">, opt<HiddenWord<"the">>, Word<"rule">, Token<"a rule's name", Name>> {};
struct Statement
    : sor<seq<at<opt<HiddenWord<"a|an">>, Name, Blanks, HiddenWord<"is|are">, AKindOf>, KindOf>,
          Forget, Rule> {};

}  // namespace throng::rbbs::grammar

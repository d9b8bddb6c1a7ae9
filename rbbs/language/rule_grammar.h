#pragma once

// Facts, conditions, actions and rules.

#include "rbbs/language/city_grammar.h"
#include "rbbs/language/object_grammar.h"

namespace throng::rbbs::grammar {

// Descriptions of a subject.

struct NegationWord : Word<"not|no longer|never"> {};
struct DoNot : Word<"no longer|does not|do not|doesn't|don't"> {};
struct Emphasis : peg::opt<HiddenWord<"now|still|also|already">> {};
struct IsNot : HiddenWord<"isn't|aren't"> {};
struct Be : peg::seq<peg::sor<Word<"is|are|be|become~|'s|'re">, IsNot>, Emphasis,
                     peg::opt<NegationWord>> {};

struct FactText : peg::sor<Quoted, WordsUntil<HiddenWord<"to|from|anymore|any more|again">>> {};
struct DutyText
    : peg::sor<Quoted,
               WordsUntil<HiddenWord<"anymore|any more">,
                          peg::seq<HiddenWord<"to">, peg::sor<FiniteVerb, HiddenWord<"be">>>>> {};
struct RelationTarget : peg::sor<Who, One> {};
struct RelationTrait : RelationName {};
struct Relation
    : peg::seq<peg::opt<HiddenWord<"a|an">>, peg::at<Name, Blanks, HiddenWord<"of|with">>,
               peg::not_at<HiddenWord<"afraid|tired|full|out|together">>, RelationTrait,
               HiddenWord<"of|with">, peg::not_at<HiddenWord<"a chance|probability">>,
               RelationTarget> {};
struct OfSort : peg::seq<Word<"a|an">, SortName> {};
struct With : peg::seq<peg::opt<HiddenWord<"together">>, Word<"with">, Who> {};
struct State : Token<"a state", FactText> {};

struct MannerAdverb : Word<"quickly|together|alone|in a hurry"> {};
struct Towards : peg::seq<Word<"to|towards|toward|into">, MidClausePlace> {};
struct Source : peg::seq<Word<"from">, MidClausePlace> {};
struct CompassDirection : Word<"north|south|east|west"> {};
struct Walking : Word<"going|walking|heading|coming"> {};
struct Walks : Word<"go~|walk~|head~|come~"> {};
struct WalkModifiers : peg::star<peg::sor<MannerAdverb, Towards, Source, CompassDirection>> {};
struct ActivityWord : Word<"sitting|standing|waiting|talking|applauding|following"> {};
struct Aboard
    : peg::seq<HiddenWord<"on|riding on|riding">, peg::at<HiddenWord<"the bus|a bus|bus">>> {};
struct Using : peg::seq<peg::sor<Word<"using">, Aboard>, Article, Token<"an object", FactText>> {};
struct Complement : peg::sor<peg::seq<Walking, WalkModifiers>, Using, ActivityWord, With,
                             MannerAdverb, Relation, Location, OfSort, State> {};

struct Duty : peg::seq<Word<"has to|have to|must|need~ to">, Token<"a duty", DutyText>> {};
struct NoneOf : HiddenWord<"no"> {};
struct Possession : peg::seq<Word<"has|have">, peg::opt<HiddenWord<"got">>, peg::opt<NoneOf>,
                             Token<"a thing", FactText>> {};
struct Mood : peg::seq<Word<"feel~">, peg::opt<NegationWord>, Token<"a mood", FactText>> {};
struct Arrival
    : peg::seq<HiddenWord<"arrive~ at|arrive~ in|has arrived at|have arrived at|reach~|has "
                          "reached|have reached">,
               MidClausePlace> {};
struct Entering : peg::seq<HiddenWord<"enter~|has entered|have entered">, MidClausePlace> {};
struct Picked
    : peg::seq<HiddenWord<"pick~ up|pick~|has picked|have picked">, Token<"a thing", FactText>> {};
struct Description : peg::seq<Emphasis, peg::opt<DoNot>,
                              peg::sor<peg::seq<Be, Complement>, Duty, Arrival, Entering, Picked,
                                       Possession, Mood, peg::seq<Walks, WalkModifiers>>,
                              peg::opt<HiddenWord<"anymore|any more|again">>> {};

struct ObjectSubject : peg::seq<HiddenWord<"object">, Token<"the object's name", ObjectName>> {};
struct Subject
    : peg::sor<Named, Share, All, Nobody, Partner, Pronoun, ObjectSubject, One, Definite> {};
/// If the subject is left out, the previous clause's subject applies.
template <class Predicate>
struct SubjectClause
    : peg::sor<peg::seq<Subject, peg::opt<peg::one<':', ','>, Blanks>, Predicate>,
               peg::seq<peg::at<peg::sor<FiniteVerb, HiddenWord<"also|now|still|phone~|call~|stop~|"
                                                                "talk~|use~|play~|"
                                                                "form~|queue~|spread~|face~|walk~|"
                                                                "lose~|ride~|catch|catches">>>,
                        Predicate>> {};

// Conditions.

struct ComparisonWord
    : Word<"more than|at least|fewer than|less than|at most|exactly|over|under|above|below"> {};
struct Quantity : peg::seq<peg::opt<ComparisonWord>, HowMany> {};
struct CountTest : peg::sor<peg::seq<Word<"there are|there is">, Quantity, PluralNoun>,
                            peg::seq<Quantity, PluralNoun, Description>> {};

struct After : peg::seq<Word<"after|past">, TimeOfDay> {};
struct Before : peg::seq<Word<"before">, TimeOfDay> {};
struct Between : peg::seq<Word<"between">, TimeOfDay, Word<"and">, TimeOfDay> {};
struct Exactly : TimeOfDay {};
struct TimeOfDayTest : peg::seq<HiddenWord<"it is|it's|the time is">, peg::opt<NegationWord>,
                                peg::sor<After, Before, Between, Exactly>> {};
struct ElapsedTest : peg::seq<peg::at<peg::digit>, Time, Word<"have passed|has passed">> {};

struct ObjectField
    : peg::seq<peg::opt<HiddenWord<"the">>, peg::at<Key, Blanks, HiddenWord<"of object">>, Key,
               Blanks, HiddenWord<"of">> {};
struct ObjectTest : peg::seq<peg::opt<ObjectField>, Object, Be, peg::opt<ComparisonWord>,
                             Token<"a value", Scalar>> {};
struct EventOff : Word<"off|over"> {};
struct EventTest : peg::seq<Event, peg::sor<peg::seq<Be, peg::sor<Word<"on|active">, EventOff>>,
                                            HiddenWord<"starts|has started">>> {};
struct ClaimTest : SubjectClause<Description> {};

struct Condition;
struct Factor
    : peg::sor<
          peg::seq<peg::one<'('>, Blanks, Condition, Token<"a closing bracket", peg::one<')'>>>,
          TimeOfDayTest, ElapsedTest, CountTest, ObjectTest, EventTest, ClaimTest> {};
struct Negation : peg::seq<Word<"not">, Factor> {};
struct AndAlso : peg::seq<Comma, Word<"and|but">, peg::sor<Negation, Factor>> {};
struct Conjunction : peg::seq<peg::sor<Negation, Factor>, peg::star<AndAlso>> {};
struct OrElse : peg::seq<Comma, Word<"or">, Conjunction> {};
struct Condition : peg::seq<Conjunction, peg::star<OrElse>> {};

// Actions.

struct Goods : Token<"a thing", FactText> {};
struct Giver : peg::seq<Word<"from">, Who> {};
struct Pick
    : peg::seq<peg::not_at<TakeTheBus>, Word<"pick~ up|pick~|take~">, Goods, peg::opt<Giver>> {};
struct Drop : peg::seq<Word<"drop~|lose~">, Goods> {};
struct Give : peg::seq<Word<"give~">, Goods, Word<"to">, Who> {};
struct MeetingPlace : peg::seq<At, Spot> {};
struct Meet : peg::seq<Word<"meet~">, Who, peg::opt<MeetingPlace>> {};
struct Phone : peg::seq<Word<"phone~|call~">, Who> {};
struct CarryOn : Word<"carry on|carries on"> {};
struct GoTowards : peg::seq<HiddenWord<"go~|walk~|head~">, peg::opt<Quickly>, CompassDirection,
                            peg::at<peg::sor<End, Connective, peg::one<','>>>> {};
struct SetFact : Description {};
struct SubjectAction
    : peg::sor<Pick, Drop, Give, Meet, Phone, CarryOn, GoTowards, Go, Steer, SetFact> {};
struct Causes : peg::seq<Word<"cause~">, Who, Word<"to">> {};
struct ActionClause : SubjectClause<peg::seq<peg::opt<Causes>, SubjectAction>> {};
struct AnyAction : peg::sor<Change, Command, Order, ActionClause> {};

struct AndThen : HiddenWord<"and then|then"> {};
struct ActionList : peg::list<AnyAction, peg::sor<peg::seq<Comma, peg::sor<AndThen, Word<"and">>>,
                                                  peg::seq<peg::one<',', ';'>, Blanks>>> {};

// Rules.

struct Probability : peg::sor<Percentage, Amount> {};
struct Chance
    : peg::sor<
          peg::seq<Word<"with a chance of|with probability|with a probability of">, Probability>,
          peg::seq<HiddenWord<"with a">, Probability, Word<"chance">>> {};
struct Daily : peg::seq<HiddenWord<"every day at|each day at|daily at">, TimeOfDay> {};
struct AtTime : peg::seq<Word<"at">, TimeOfDay> {};
struct Every : peg::seq<Word<"every">, Time> {};
struct Later : peg::seq<Word<"after|in">, Time> {};
struct Schedule
    : peg::seq<peg::sor<Daily, AtTime, Every, Later>, peg::opt<peg::one<',', ':'>, Blanks>> {};

struct Unscheduled : peg::success {};
struct LastSchedule : peg::seq<peg::at<HiddenWord<"at|after">>, Unscheduled, Schedule> {};

struct If : peg::seq<Word<"if|when|whenever">, Condition> {};
struct StartRule : Word<"start rule"> {};
struct RuleName : Token<"the rule's name", Name> {};
struct Parent
    : peg::seq<Word<"under">, peg::opt<HiddenWord<"rule">>, Token<"a rule's name", Name>> {};
struct Header : peg::seq<peg::sor<StartRule, Word<"rule">>, RuleName, peg::opt<Parent>,
                         peg::opt<Comma, Chance>, peg::opt<peg::one<':', ',', '-'>, Blanks>> {};
struct Consequence : peg::seq<peg::opt<Chance, Comma>, ActionList, peg::opt<Comma, Chance>> {};
struct Rule
    : peg::seq<peg::opt<Header>, peg::opt<Schedule>,
               peg::sor<peg::seq<If, Comma, peg::opt<Word<"then">>, Comma, Consequence>,
                        peg::seq<Consequence, peg::opt<Comma, peg::sor<If, LastSchedule>>>>> {};

struct NewSort : SortName {};
struct KindOf : peg::seq<peg::opt<HiddenWord<"a|an">>, NewSort, HiddenWord<"is|are">,
                         HiddenWord<"a kind of|a sort of|kinds of|sorts of">,
                         peg::opt<HiddenWord<"a|an">>, Token<"a sort", Name>> {};
struct Forget : peg::seq<Word<"forget">, peg::opt<HiddenWord<"the">>, Word<"rule">,
                         Token<"a rule's name", Name>> {};
struct Statement
    : peg::sor<peg::seq<peg::at<peg::opt<HiddenWord<"a|an">>, Name, Blanks, HiddenWord<"is|are">,
                                HiddenWord<"a kind of|a sort of|kinds of|sorts of">>,
                        KindOf>,
               Forget, Rule> {};

}  // namespace throng::rbbs::grammar

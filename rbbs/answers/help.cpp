#include "rbbs/answers/help.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "rbbs/language/words.h"

namespace throng::rbbs {
namespace {

constexpr std::string_view first_steps =
    R"(create group G of 2 at "Town Museum"   a new group, at a place with that name or of that kind
group G: go to the supermarket         to the nearest place of that kind, or with that name
group G has to buy bread               a duty, which the stock rules take up
if it is raining, then everybody goes to the cafe
where is group G
why is group G here
step 600                               runs that many ticks of 0.1 s, then pauses
stop                                   ends the run)";

constexpr auto pages = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"orders", R"(create group G of 2 at "Town Museum"   or of 2 children; or at 20, 45
group G: go to the park in a circle and sit for 2 min, then to 20, 45
crowd people: go to the cafe with weight 3 or the bakery, repeatedly
group G: take the bus to the stadium   `go` takes one if it is quicker, and `walk` never does
person 12: follow group G              orders are for a group, a crowd, a person or everybody
group G: applaud                       or wait, sit, talk, leave, use the door, play wave, halt
group G: steer 1, 0.5                  in metres a second, east and north
half of the people in the park go to the cafe quickly
release group G                        it goes back to its own plan; `guide` holds it
set the speed of crowd people to 1     or plan, flock, avoid, formation, on_arrival, stay, profile
split 2 from group G as group H        and: merge group H into group G
add 20 people to crowd people          and: remove group G
start event alarm at the park radius 50 for 2 min
end event alarm)"},
    {"facts", R"(a shopper is a kind of person          a new sort
person 12 is a shopper                 or a man, a woman, a child
group G is hungry                      a state; and: is no longer hungry
group G has an umbrella                and: picks bread, drops it, gives bread to group H
group G has to buy bread               or visit a museum, meet a friend, or a duty of your own
everyone in the park feels tired       a mood
group G is a friend of group H         or family, a colleague, or a relation of your own
group G phones its friend              or meets, follows
the weather is stormy                  anything else can have facts too)"},
    {"rules", R"(if a group is hungry, then it goes to the cafe
start rule "tea": if a person feels tired and it is after 3 pm, then it goes to the cafe
rule "rested" under "tea": if it is in the cafe, then it no longer feels tired
if more than 20 people are in the park, then 25% of the people in the park go to the cafe
if object kiosk is closed, then everybody feels annoyed with a chance of 10%
the alarm causes everyone in the park to feel afraid
at 8:30 am, group G goes to the museum together
every 10 min, add 5 people to crowd people
forget rule "tea"
load rules from "daily.rules"          it is reloaded whenever it is saved
reload rules)"},
    {"questions", R"(where is group G
why is group G here                    the rules and facts that led to it
why did rule "tea" not fire            or: ... for group G
how many people are in the park        or children, groups; are walking, have bread, feel tired
what is at 20, 45                      or at a place
describe group G                       its sorts, facts and relations
what is the state of object B          the same as: describe object B
find rest near group G                 the best that offer it, or are of that kind
list groups                            and: list rules, list objects of kind bench
status)"},
    {"minds", R"(set the mind of group G to commuter    by its blueprint's name, or none
set the fatigue of person 12 to 0.8    an attribute; and: raise or lower it by 0.1
set the tolerance of hunger of everybody to 0.9
tell person 12 call                    a message, and perhaps: with "hello"
take over person 12                    orders then come before all else
hand back person 12
why is person 12 here                  its demons and votes; `describe` has its attributes
place a farm named Hill at 20, 45      or a home, a shop, a school, a venue)"},
    {"objects", R"(group G: get food                      or use the bench, use "Big Kiosk" to buy
place a bench named B at 20, 45 heading 90 with length = 2.4
set the seats of object B to 4         and: remove object B
describe object B
send "hay" to mouth of object cow      and: click object cow
connect udder of object cow to bowl of object cat)"},
    {"city",
     R"(close "High Street"                    a street, a place in the open, or a building's doors
reopen "High Street"
add obstacle van at 12, 40 radius 2    in metres, as `where is` gives them
remove obstacle van
tag "Central Park" as avoid            or a circle; routes weigh tags such as avoid and prefer
untag avoid)"},
    {"clock", R"(pause
resume
step 600                               runs that many ticks of 0.1 s, then pauses
speed 4                                times real time, or max
checkpoint                             saves the run for `throng resume`
stop                                   ends the run)"},
});

}  // namespace

std::vector<std::string> help_topics() {
  std::vector<std::string> topics;
  topics.reserve(pages.size());
  for (const auto& [topic, page] : pages) {
    topics.emplace_back(topic);
  }
  return topics;
}

std::string help_on(const std::string& topic) {
  if (topic.empty())
    return fmt::format("{}\nhelp rules{:29}more on one of: {}", first_steps, "",
                       fmt::join(help_topics(), ", "));
  for (const auto& [name, page] : pages) {
    if (stem_of(name) == stem_of(topic)) return std::string(page);
  }
  // For a word that is no topic, list the examples that contain it.
  std::vector<std::string_view> found;
  for (const auto& [name, page] : pages) {
    std::ranges::copy_if(split(page, '\n'), std::back_inserter(found), [&](std::string_view line) {
      return fold(line).find(fold(topic)) != std::string::npos;
    });
  }
  if (!found.empty()) return fmt::to_string(fmt::join(found, "\n"));
  throw InputError("there is no help on \"{}\"; the topics are {}{}", topic,
                   fmt::join(help_topics(), ", "), did_you_mean(topic, help_topics()));
}

}  // namespace throng::rbbs

#include "rbbs/answers/help.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "rbbs/language/words.h"

namespace throng::rbbs {
namespace {

constexpr std::string_view first_steps =
    R"(create group G of 2 at "Town Museum"   creates two people at a place, given by name or kind
group G: go to the supermarket         sends them to the nearest place of that kind or name
group G has to buy bread               gives them a duty, which built-in rules carry out
if it is raining, then everybody goes to the cafe
where is group G
why is group G here
step 600                               runs 600 ticks of 0.1 s, then pauses
stop                                   ends the run)";

constexpr auto pages = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"orders", R"(create group G of 2 at "Town Museum"   also: of 2 children; at 20, 45 (a point)
group G: go to the park in a circle and sit for 2 min, then to 20, 45
crowd people: go to the cafe with weight 3 or the bakery, repeatedly
group G: take the bus to the stadium   `go` uses a bus only if quicker; `walk` never does
person 12: follow group G              you can order a group, a crowd, a person or everybody
group G: applaud                       also: wait, sit, talk, leave, use the door, play wave, halt
group G: steer 1, 0.5                  walks at 1 m/s east and 0.5 m/s north
half of the people in the park go to the cafe quickly
release group G                        returns it to its own plan; `guide` makes it wait for orders
set the speed of crowd people to 1     also: plan, flock, avoid, formation, on_arrival, stay, profile
make crowd people eager                or calm; in between: set the eagerness of crowd people to 0.5
split 2 from group G as group H        to undo: merge group H into group G
add 20 people to crowd people          to remove people: remove group G
start event alarm at the park radius 50 for 2 min
end event alarm)"},
    {"facts",
     R"(a shopper is a kind of person          defines a sort, which is a category of people
person 12 is a shopper                 gives a person a sort; also: a man, a woman, a child
group G is hungry                      sets a state; to clear it: is no longer hungry
group G has an umbrella                a possession; also: picks bread, drops it, gives bread to group H
group G has to buy bread               a duty; also: visit a museum, meet a friend, or your own
everyone in the park feels tired       sets a mood
group G is a friend of group H         a relation; also: family, a colleague, or your own
group G phones its friend              acts on a relation; also: meets, follows
the weather is stormy                  things other than people can have facts too)"},
    {"rules", R"(if a group is hungry, then it goes to the cafe
start rule "tea": if a person feels tired and it is after 3 pm, then it goes to the cafe
rule "rested" under "tea": if it is in the cafe, then it no longer feels tired
if more than 20 people are in the park, then 25% of the people in the park go to the cafe
if object kiosk is closed, then everybody feels annoyed with a chance of 10%
the alarm causes everyone in the park to feel afraid
at 8:30 am, group G goes to the museum together
every 10 min, add 5 people to crowd people
forget rule "tea"
load rules from "daily.rules"          the file is loaded again whenever you save it
reload rules)"},
    {"questions", R"(where is group G
why is group G here                    lists the rules and facts that brought it there
why did rule "tea" not fire            to ask about one group, add: for group G
how many people are in the park        also: children, groups; are walking, have bread, feel tired
what is at 20, 45                      takes a point or a place
describe group G                       lists its sorts, facts and relations
what is the state of object B          the same as: describe object B
find rest near group G                 lists the best objects that offer rest, or are of that kind
list groups                            also: list rules, list objects of kind bench
status)"},
    {"minds",
     R"(set the mind of group G to commuter    takes a blueprint's name, or none to remove the mind
set the fatigue of person 12 to 0.8    sets an attribute; also: raise or lower it by 0.1
set the tolerance of hunger of everybody to 0.9
tell person 12 call                    sends the message "call"; to add a value: with "hello"
take over person 12                    your orders then override everything else
hand back person 12
why is person 12 here                  shows the mind's demons and votes; `describe` shows attributes
place a farm named Hill at 20, 45      adds a building; also: a home, a shop, a school, a venue)"},
    {"objects",
     R"(group G: get food                      also: use the bench, use "Big Kiosk" to buy
place a bench named B at 20, 45 heading 90 with length = 2.4
set the seats of object B to 4         changes a setting; to delete the object: remove object B
describe object B
send "hay" to mouth of object cow      sends a value to a port; also: click object cow
connect udder of object cow to bowl of object cat)"},
    {"city",
     R"(close "High Street"                    closes a street, an outdoor place, or a building's doors
reopen "High Street"
add obstacle van at 12, 40 radius 2    in metres, with coordinates as `where is` reports them
remove obstacle van
tag "Central Park" as avoid            or tag a circle; tags such as avoid and prefer affect routes
untag avoid)"},
    {"clock", R"(pause
resume
step 600                               runs 600 ticks of 0.1 s, then pauses
speed 4                                runs at 4 times real time; also: speed max
checkpoint                             saves the run, so that `throng resume` can continue it
stop                                   ends the run)"},
});

}  // namespace

std::vector<std::string> help_topics() {
  std::vector<std::string> topics;
  std::ranges::transform(pages, std::back_inserter(topics),
                         [](auto& page) { return std::string(page.first); });
  return topics;
}

std::string help_on(const std::string& topic) {
  if (topic.empty())
    return fmt::format("{}\nhelp rules{:29}shows a topic: {}", first_steps, "",
                       fmt::join(help_topics(), ", "));
  // For a word that is no topic, list the examples that contain it.
  std::vector<std::string_view> found;
  for (const auto& [name, page] : pages) {
    if (stem_of(name) == stem_of(topic)) return std::string(page);
    std::ranges::copy_if(split(page, '\n'), std::back_inserter(found), [&](std::string_view line) {
      return fold(line).find(fold(topic)) != std::string::npos;
    });
  }
  if (!found.empty()) return fmt::to_string(fmt::join(found, "\n"));
  throw InputError("there is no help on \"{}\"; the topics are {}{}", topic,
                   fmt::join(help_topics(), ", "), did_you_mean(topic, help_topics()));
}

}  // namespace throng::rbbs

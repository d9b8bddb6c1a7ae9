#include "rbbs/sentence.h"

#include "tests/expect.h"
#include "tests/property.h"

namespace throng::rbbs {
namespace {

using Verb = Sentence::Verb;

TEST(Sentence, Creating) {
  const Sentence expected{Verb::create, "G", "\"Ateneum\"", 2};
  EXPECT_EQ(parse_sentence("create group G of 2 at \"Ateneum\""), expected);
  EXPECT_EQ(parse_sentence("  CREATE a Group “G” of 2 people\tin “Ateneum”. "), expected);
  EXPECT_EQ(parse_sentence("create group Семья of 3 at the town museum"),
            (Sentence{Verb::create, "Семья", "town museum", 3}));
}

TEST(Sentence, Ordering) {
  const Sentence expected{Verb::go, "G", "supermarket"};
  EXPECT_EQ(parse_sentence("group G: go to the supermarket"), expected);
  EXPECT_EQ(parse_sentence("Group G, walk to the nearest supermarket!"), expected);
  EXPECT_EQ(parse_sentence("group people-12 go to St. John’s"),
            (Sentence{Verb::go, "people-12", "St. John's"}));
  EXPECT_EQ(parse_sentence("group G: go to theatre").place, "theatre");
  EXPECT_EQ(parse_sentence("group G: go to a").place, "a");
}

TEST(Sentence, AskingAndWorkingTheClock) {
  EXPECT_EQ(parse_sentence("Where is group G?"), (Sentence{Verb::where, "G"}));
  EXPECT_EQ(parse_sentence("step 600"), (Sentence{.verb = Verb::step, .count = 600}));
  EXPECT_EQ(parse_sentence("step").count, 1);
  EXPECT_EQ(parse_sentence("step 99999999999").count, UINT32_MAX);
  for (const auto& [text, verb] : {std::pair{"pause", Verb::pause},
                                   {"RESUME", Verb::resume},
                                   {"checkpoint", Verb::checkpoint},
                                   {"stop.", Verb::stop},
                                   {"status", Verb::status},
                                   {"help", Verb::help}}) {
    EXPECT_EQ(parse_sentence(text).verb, verb);
  }
}

TEST(Sentence, ChangingTheCity) {
  EXPECT_EQ(parse_sentence("close High Street"),
            (Sentence{.verb = Verb::close, .place = "High Street"}));
  EXPECT_EQ(parse_sentence("reopen the door of \"Town Market\""),
            (Sentence{.verb = Verb::reopen, .place = "\"Town Market\""}));
  EXPECT_EQ(parse_sentence("add obstacle van at -12.5, 40 radius 2 m on level -1."),
            (Sentence{.verb = Verb::add_obstacle, .name = "van", .numbers = {-12.5, 40, 2, -1}}));
  EXPECT_EQ(parse_sentence("remove the obstacle van"),
            (Sentence{.verb = Verb::remove_obstacle, .name = "van"}));
  EXPECT_EQ(parse_sentence("tag \"Central Park\" as avoid"),
            (Sentence{.verb = Verb::tag, .place = "\"Central Park\"", .name = "avoid"}));
  EXPECT_EQ(parse_sentence("untag avoid"), (Sentence{.verb = Verb::untag, .name = "avoid"}));
}

TEST(Sentence, AnErrorPointsToTheWord) {
  EXPECT_REFUSED(parse_sentence("create grup G"),
                 "\"grup\" at column 8 is not understood: expected \"a\" or \"group\"; did you "
                 "mean \"group\"?");
  EXPECT_REFUSED(parse_sentence("create group Ä of two"),
                 "\"two\" at column 19 is not understood: expected a number");
  EXPECT_REFUSED(parse_sentence("group G: go to"), "ends where");
  EXPECT_REFUSED(parse_sentence("group G: go to \"Kiasma"), "never closed");
  EXPECT_REFUSED(parse_sentence("step -5"), "\"-5\" at column 6");
  EXPECT_REFUSED(parse_sentence("stop now"), "expected the end of the sentence");
  EXPECT_REFUSED(parse_sentence("pasue"), "did you mean \"pause\"?");
}

TEST(Sentence, AnyBytesAreUnderstoodOrRefused) {
  tests::expect_property([](const std::string& junk) {
    const std::string start = *rc::gen::element<std::string>("", "group ", "group G: go to ",
                                                             "create group G of ", "step ");
    try {
      const Sentence sentence = parse_sentence(start + junk);
      RC_ASSERT(sentence.verb != Verb::go || !sentence.place.empty());
    } catch (const InputError& error) {
      RC_ASSERT(!std::string_view(error.what()).empty());
    }
  });
}

}  // namespace
}  // namespace throng::rbbs

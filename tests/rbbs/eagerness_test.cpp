#include "rbbs/language/sentence.h"
#include "tests/support/expect.h"

namespace throng::rbbs {
namespace {

TEST(Eagerness, IsSetByANumberOrAWord) {
  for (const auto& [text, eagerness] : {std::pair{"set the eagerness of crowd fans to 0.8", 0.8F},
                                        {"set eagerness of crowd fans to eager", 1.0F},
                                        {"set the eagerness of crowd fans to calm", 0.0F},
                                        {"Make crowd fans eager.", 1.0F},
                                        {"make crowd fans calm", 0.0F}}) {
    const proto::Order order = parse_sentence(text).order;
    EXPECT_EQ(order.who().crowd(), "fans") << text;
    EXPECT_TRUE(order.set().has_eagerness()) << text;
    EXPECT_EQ(order.set().eagerness(), eagerness) << text;
  }
  EXPECT_REFUSED(parse_sentence("make crowd fans eagre"), "did you mean \"eager\"");
}

TEST(Eagerness, IsAnActionOfARule) {
  for (const char* text :
       {"if a person is in the park, then make it eager",
        "if the gate is open make crowd fans eager",
        "make everyone in the park eager if the gate is open", "make the children eager at 08:30",
        "crowd fans goes to the town museum and make half of crowd fans eager"}) {
    EXPECT_EQ(parse_sentence(text).statement.actions.back().order.set().eagerness(), 1) << text;
  }
}

TEST(Eagerness, LeavesItsWordsToFactsAndAttributes) {
  for (const char* text : {"group G is eager", "the sea is calm", "group G has to help make tea",
                           "group G has to stay calm"}) {
    EXPECT_EQ(parse_sentence(text).statement.actions.back().kind, RuleAction::Kind::fact) << text;
  }
  EXPECT_EQ(
      parse_sentence("set the attribute eagerness of person 1 to 2").order.adjust().attribute(),
      "eagerness");
}

}  // namespace
}  // namespace throng::rbbs

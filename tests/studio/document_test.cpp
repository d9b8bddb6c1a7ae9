#include "tests/expect.h"
#include "tests/property.h"
#include "viewer/studio/files/entries.h"
#include "viewer/studio/files/ground.h"

namespace throng::studio {
namespace {

constexpr std::size_t first = 0, second = 1;

const std::string commented = R"(# About it.
Think-Every = 2   # often
list = [
  "a",  # the first
  "é",
]

# A part.
[[part]]
name = "leaf"
at = [0, "width / 2"]

[[part]]
name = 'post'
look.colour = "red"

[slots]
count = 1
)";

std::string after(const std::function<void(Document&)>& change,
                  const std::string& text = commented) {
  Document document(text);
  change(document);
  return document.text();
}

std::string with(std::string_view old, std::string_view replacement) {
  return std::string(commented).replace(commented.find(old), old.size(), replacement);
}

TEST(Document, SettingAValueLeavesAllElse) {
  EXPECT_EQ(after([](Document& any) { any.set({"think_every"}, "0.5"); }), with("= 2 ", "= 0.5 "));
  EXPECT_EQ(after([](Document& any) { any.set({"list", second}, "3"); }), with("\"é\"", "3"));
}

TEST(Document, ANewKeyGoesUnderItsOwnHeader) {
  EXPECT_EQ(after([](Document& any) { any.set({"part", first, "glows"}, "true"); }),
            with("2\"]\n", "2\"]\nglows = true\n"));
  EXPECT_EQ(after([](Document& any) { any.set({"part", second, "look", "shine"}, "1"); }),
            with("\"red\"\n", "\"red\"\nlook.shine = 1\n"));
  EXPECT_EQ(after([](Document& any) { any.set({"priority"}, "1"); }),
            with(",\n]\n", ",\n]\npriority = 1\n"));
}

TEST(Document, AnEntryGoesWithItsCommentAndComesAfterItsLike) {
  EXPECT_EQ(after([](Document& any) { any.erase({"part", first}); }),
            with("\n# A part.\n[[part]]\nname = \"leaf\"\nat = [0, \"width / 2\"]\n", ""));
  EXPECT_EQ(after([](Document& any) { any.add_table({"part"}, {{"name", "\"x\""}}); }),
            with("\n[slots]", "\n[[part]]\nname = \"x\"\n\n[slots]"));
  EXPECT_EQ(after([](Document& any) { any.add_value({"list"}, "1"); }),
            with("\"é\",\n", "\"é\",\n  1,\n"));
}

TEST(Document, AnyEditsReadBackAndKeepTheOpeningComment) {
  const std::vector<Address> addresses{{"think_every"},         {"new"},
                                       {"slots", "count"},      {"slots", "at"},
                                       {"table", "in", "it"},   {"list", first},
                                       {"part", first, "name"}, {"part", first, "look", "colour"},
                                       {"table", "a b/c"},      {"table", "in"}};
  tests::expect_property([&](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& edits) {
    Document document(commented);
    for (const auto& [where, what] : edits) {
      const Address& address = addresses[where % addresses.size()];
      const std::string text(2, static_cast<char>(what % 128));
      if (what % 3 == 0) {
        document.erase(address);
        RC_ASSERT(address.front() == addresses[5].front() || !document.root().at(address));
      } else {
        document.set(address, spelt_text(text));
        RC_ASSERT(document.root().at(address).text == text);
      }
    }
    RC_ASSERT(document.text().starts_with("# About it.\n"));
  });
}

TEST(Document, WhatIsTypedCannotAddAKey) {
  EXPECT_EQ(spelt_as_typed("[1, 2]"), "[1, 2]");
  EXPECT_EQ(spelt_as_typed("08:30"), "\"08:30\"");
  EXPECT_EQ(Document("a = " + spelt_as_typed("1\nb = 2")).root().children.size(), 1U);
  EXPECT_REFUSED(Document("a = 1\nb = ", "x.toml"), "x.toml:2");
}

TEST(Entries, ASumStaysASum) {
  EXPECT_EQ(shifted("0.5", 0.25), "0.75");
  EXPECT_EQ(shifted("\"width / 2\"", -0.25), "\"width / 2 - 0.25\"");
  EXPECT_EQ(shifted("\"-width - 0.25\"", 1), "\"-width + 0.75\"");
  EXPECT_EQ(shifted("\"width + 1\"", -1), "\"width\"");
}

TEST(Entries, ThoseThatNameAnEntryFollowItsName) {
  const auto rename = [](Document& any) {
    rename_entry(any, form_named("object"), {"part", first}, "wing");
  };
  EXPECT_EQ(
      after(rename, "part = [{name = 'leaf'}]\ncommand = [{name = 'leaf', part = ['x', 'Leaf']}]"),
      "part = [{name = \"wing\"}]\ncommand = [{name = 'leaf', part = ['x', \"wing\"]}]");
}

TEST(Entries, AWireIsMadeAndParted) {
  Document scenario("[[wire]]\nfrom = 'a.out'\nto = ['b.in', 'c.in']\n");
  toggle_wire(scenario, "a.out", "b.in");
  toggle_wire(scenario, "d.out", "b.in");
  toggle_wire(scenario, "A.out", "c.in");
  ASSERT_EQ(scenario.root()["wire"].entries().size(), 1U);
  EXPECT_EQ(scenario.root().at({"wire", first, "from"}).text, "d.out");
}

TEST(Ground, IsPaintedAndRubbedOutFarFromTheOrigin) {
  const Ground ground = Ground::box({385'000, 6'672'000}, {385'010.25, 6'672'004});
  EXPECT_THAT(ground.wkt(), testing::HasSubstr("385010.25 6672004"));
  const Ground cut = Ground::stroke({{385'005, 6'671'990}, {385'005, 6'672'010}}, 1);
  EXPECT_EQ(Ground(ground.without(cut).wkt()).rings().size(), 2U);
  EXPECT_TRUE(cut.without(cut.with(ground)).empty());
  EXPECT_TRUE(Ground("POLYGON ((0 0, 1").empty());
}

}  // namespace
}  // namespace throng::studio

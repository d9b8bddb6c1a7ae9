#include "tests/support/expect.h"
#include "tests/support/property.h"
#include "viewer/studio/files/entries.h"
#include "viewer/studio/files/tools/polygon_area.h"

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

std::string after(const std::function<void(TomlDocument&)>& change,
                  const std::string& text = commented) {
  TomlDocument document(text);
  change(document);
  return document.text();
}

std::string with(std::string_view old, std::string_view replacement) {
  return std::string(commented).replace(commented.find(old), old.size(), replacement);
}

TEST(TomlDocument, SettingAValueLeavesAllElse) {
  EXPECT_EQ(after([](TomlDocument& any) { any.set({"think_every"}, "0.5"); }),
            with("= 2 ", "= 0.5 "));
  EXPECT_EQ(after([](TomlDocument& any) { any.set({"list", second}, "3"); }), with("\"é\"", "3"));
}

TEST(TomlDocument, ANewKeyGoesUnderItsOwnHeader) {
  EXPECT_EQ(after([](TomlDocument& any) { any.set({"part", first, "glows"}, "true"); }),
            with("2\"]\n", "2\"]\nglows = true\n"));
  EXPECT_EQ(after([](TomlDocument& any) { any.set({"part", second, "look", "shine"}, "1"); }),
            with("\"red\"\n", "\"red\"\nlook.shine = 1\n"));
  EXPECT_EQ(after([](TomlDocument& any) { any.set({"priority"}, "1"); }),
            with(",\n]\n", ",\n]\npriority = 1\n"));
}

TEST(TomlDocument, AnEntryGoesWithItsCommentAndComesAfterItsLike) {
  EXPECT_EQ(after([](TomlDocument& any) { any.erase({"part", first}); }),
            with("\n# A part.\n[[part]]\nname = \"leaf\"\nat = [0, \"width / 2\"]\n", ""));
  EXPECT_EQ(after([](TomlDocument& any) { any.add_table({"part"}, {{"name", "\"x\""}}); }),
            with("\n[slots]", "\n[[part]]\nname = \"x\"\n\n[slots]"));
  EXPECT_EQ(after([](TomlDocument& any) { any.add_value({"list"}, "1"); }),
            with("\"é\",\n", "\"é\",\n  1,\n"));
}

TEST(TomlDocument, AnyEditsReadBackAndKeepTheOpeningComment) {
  const std::vector<TomlPath> addresses{{"think_every"},         {"new"},
                                        {"slots", "count"},      {"slots", "at"},
                                        {"table", "in", "it"},   {"list", first},
                                        {"part", first, "name"}, {"part", first, "look", "colour"},
                                        {"table", "a b/c"},      {"table", "in"}};
  tests::expect_property([&](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& edits) {
    TomlDocument document(commented);
    for (const auto& [where, what] : edits) {
      const TomlPath& address = addresses[where % addresses.size()];
      const std::string text(2, static_cast<char>(what % 128));
      if (what % 3 == 0) {
        document.erase(address);
        RC_ASSERT(address.front() == addresses[5].front() || !document.root().at(address));
      } else {
        document.set(address, toml_string(text));
        RC_ASSERT(document.root().at(address).text == text);
      }
    }
    RC_ASSERT(document.text().starts_with("# About it.\n"));
  });
}

TEST(TomlDocument, WhatIsTypedCannotAddAKey) {
  EXPECT_EQ(toml_from_input("[1, 2]"), "[1, 2]");
  EXPECT_EQ(toml_from_input("08:30"), "\"08:30\"");
  EXPECT_EQ(TomlDocument("a = " + toml_from_input("1\nb = 2")).root().children.size(), 1U);
  EXPECT_REFUSED(TomlDocument("a = 1\nb = ", "x.toml"), "x.toml:2");
}

TEST(Entries, ASumStaysASum) {
  EXPECT_EQ(add_to_formula("0.5", 0.25), "0.75");
  EXPECT_EQ(add_to_formula("\"width / 2\"", -0.25), "\"width / 2 - 0.25\"");
  EXPECT_EQ(add_to_formula("\"-width - 0.25\"", 1), "\"-width + 0.75\"");
  EXPECT_EQ(add_to_formula("\"width + 1\"", -1), "\"width\"");
}

TEST(Entries, ThoseThatNameAnEntryFollowItsName) {
  const auto rename = [](TomlDocument& any) {
    rename_entry(any, form_named("object"), {"part", first}, "wing");
  };
  EXPECT_EQ(
      after(rename, "part = [{name = 'leaf'}]\ncommand = [{name = 'leaf', part = ['x', 'Leaf']}]"),
      "part = [{name = \"wing\"}]\ncommand = [{name = 'leaf', part = ['x', \"wing\"]}]");
}

TEST(Entries, AWireIsMadeAndParted) {
  TomlDocument scenario("[[wire]]\nfrom = 'a.out'\nto = ['b.in', 'c.in']\n");
  toggle_wire(scenario, "a.out", "b.in");
  toggle_wire(scenario, "d.out", "b.in");
  toggle_wire(scenario, "A.out", "c.in");
  ASSERT_EQ(scenario.root()["wire"].entries().size(), 1U);
  EXPECT_EQ(scenario.root().at({"wire", first, "from"}).text, "d.out");
}

TEST(Ground, IsPaintedAndRubbedOutFarFromTheOrigin) {
  const PolygonArea ground = PolygonArea::box({385'000, 6'672'000}, {385'010.25, 6'672'004});
  EXPECT_THAT(ground.wkt(), testing::HasSubstr("385010.25 6672004"));
  const PolygonArea cut = PolygonArea::stroke({{385'005, 6'671'990}, {385'005, 6'672'010}}, 1);
  EXPECT_EQ(PolygonArea(ground.difference_with(cut).wkt()).rings().size(), 2U);
  EXPECT_TRUE(cut.difference_with(cut.union_with(ground)).empty());
  EXPECT_TRUE(PolygonArea("POLYGON ((0 0, 1").empty());
}

}  // namespace
}  // namespace throng::studio

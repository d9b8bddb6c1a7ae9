#include "deploy/scenario/scenario.h"

#include <fmt/format.h>

#include "base/time.h"
#include "tests/support/expect.h"

namespace throng::deploy {
namespace {

const std::string clean = R"toml([run]
duration = "90s"
checkpoint_every = "1m"
[city]
walkable = "POLYGON ((500000 5400000, 500012 5400000, 500012 5400012, 500000 5400000))"
[[crowd]]
name = "Ann’s"
positions = [[500008.125, 5400001]]
goal = "exit"
on_arrival = "leave"
)toml";

proto::RunSpec read(const std::string& text) {
  return parse_scenario(text, "in/a.toml").spec;
}

std::string with(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(Scenario, LargeCoordinatesLoseNothing) {
  const proto::RunSpec spec = read(clean);
  EXPECT_EQ(spec.origin().x() + spec.crowds(0).positions(0).x(), 500008.125);
  EXPECT_EQ(spec.duration(), 900);
  EXPECT_EQ(spec.checkpoint_every(), 600);
  EXPECT_EQ(spec.crowds(0).name(), "Ann’s");
}

TEST(Scenario, IsTheSameAsPeopleReallySaveIt) {
  const std::string expected = read(clean).DebugString();
  for (const std::string& text :
       {"\xEF\xBB\xBF" + with(clean, "\n", "\r\n"), with(clean, "\"exit\"", "“exit”"),
        with(clean, "[[crowd]]", "[[Crowd]]"),
        with(clean, "on_arrival = \"leave\"", "On-Arrival = \"LEAVE\""),
        with(clean, "POLYGON", "polygon")}) {
    EXPECT_EQ(read(text).DebugString(), expected);
  }
}

TEST(Scenario, ErrorsNameTheFileTheLineAndTheCause) {
  EXPECT_REFUSED(read(with(clean, "goal", "gaol")),
                 "in/a.toml:9: unknown key \"gaol\" in crowd; did you mean \"goal\"?");
  EXPECT_REFUSED(read(with(clean, "90s", "soon")),
                 "in/a.toml:2: duration: \"soon\" is not a duration");
  EXPECT_REFUSED(read(with(clean, ", 500000 5400000))", "))")),
                 "in/a.toml:5: walkable: not a WKT polygon");
  EXPECT_REFUSED(read(with(clean, "\"leave\"", "\"fly\"")), "in/a.toml:10: on_arrival: must be");
  EXPECT_REFUSED(read(with(clean, "\"exit\"", "\"exit")), "in/a.toml:9:");
  EXPECT_REFUSED(read(clean + "speed = 30"),
                 "in/a.toml:11: speed: must be a number from 0.1 to 2.4");
  EXPECT_REFUSED(read(clean + "people = 3"), "either positions, or people with an area");
  EXPECT_REFUSED(read(clean + "GOAL = 'x'"), "is given twice");
  EXPECT_REFUSED(read("[[crowd]]\npeople = 3"), "in/a.toml:1: crowd: needs the key \"area\"");
  EXPECT_REFUSED(read("[city]\nmap = 'gone.osm'"), "in/a.toml:2: map: in/gone.osm: cannot open");
  EXPECT_REFUSED(read("[city]\nwalkable = 'POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))'"),
                 "Self-intersection");
}

TEST(Scenario, ChangesAndProfilesAreChecked) {
  EXPECT_EQ(read("[[change]]\nat = '2m'\nclose = 'High Street'").changes(0).target(),
            "High Street");
  EXPECT_REFUSED(read("[[change]]\nclose = 'a'\ntag = 'b'"), "in/a.toml:1: change: needs one of");
  EXPECT_REFUSED(read("[[change]]\nobstacle = 'van'"), "needs an area");
  EXPECT_REFUSED(read("[[profile]]\nname = 'p'\nweights = { step = 2 }"),
                 "in/a.toml:3: step: no ground has that tag; did you mean \"steps\"?");
}

TEST(Scenario, NestingPastTheLimitIsRefused) {
  const auto many = [](std::string_view text) {
    return fmt::format("{}", fmt::join(std::vector(100'000, text), ""));
  };
  EXPECT_REFUSED(parse_scenario("\n[" + many("'a,'.") + "b]", "deep.toml"),
                 "deep.toml:2: a key can");
  EXPECT_REFUSED(parse_scenario("x = " + many("["), "deep.toml"), "depth of 256");
  EXPECT_REFUSED(
      parse_scenario("[city]\nwalkable = '" + many("GEOMETRYCOLLECTION (") + "'", "deep.toml"),
      "more brackets");
}

TEST(RunOptions, AreCheckedAndTheTownIsPopulated) {
  EXPECT_EQ(settings_for("", {}).spec.people(), 800);
  EXPECT_EQ(settings_for("", {{"people", "0"}}).spec.people(), 0);
  EXPECT_EQ(settings_for("", {{"record", "1/4"}}).spec.record(), 0.25);
  EXPECT_EQ(settings_for("", {{"speed", "MAX"}}).spec.speed(), 0);
  EXPECT_REFUSED(settings_for("", {{"people", "1e9"}}),
                 "--people: must be a whole number from 0 to 10000000");
  EXPECT_REFUSED(settings_for("", {{"listen", "tcp://*:5555"}}), "needs keys");
}

}  // namespace
}  // namespace throng::deploy

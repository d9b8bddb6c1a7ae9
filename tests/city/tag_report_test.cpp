// What the import says about the tags that it did not obey.

#include "city/import/osm/tag_report.h"

#include "tests/city/written_tags.h"
#include "tests/support/map_sketch.h"

namespace throng::city {
namespace {

/// What the report says about a map of one way, whose middle node has tags too.
std::string findings_on(const Tags& way, const Tags& node) {
  Map map{.points = {{2, {1, 0}, node}}};
  map.lines.push_back({1, {1, 2, 3}, {{0, 0}, {1, 0}, {2, 0}}, way});
  ImportReport report;
  report_tags(map, report);
  std::string text;
  for (const auto& [finding, objects] : report.tags) {
    text +=
        fmt::format("{}{} {}", text.empty() ? "" : ", ", name_of(finding.treatment), finding.key);
  }
  return text;
}

TEST(TagReport, NamesEveryMovementTagThatIsNotObeyed) {
  expect_cases(on_a_street, [](const Tags& way) { return findings_on(way, {}); },
               {{"name=High Street + surface=asphalt + sidewalk:left:surface=sett", ""},
                {"oneway=yes + lanes=2 + turn:lanes=left|through + maxspeed=DE:urban", ""},
                {"access=no + psv=yes + sidewalk=both + source:maxspeed=survey", ""},
                {"maxspeed=30 + maxspeed:type=XY:urban", ""},
                {"access=perhaps + foot=yes + vehicle=yes", "ignored access"},
                {"access=yes;perhaps", "ignored access"},
                {"access=unknown", "guessed access"},
                {"access:conditional=no", "ignored access:conditional"},
                {"access:conditional=no @ snow", "guessed access:conditional"},
                {"hgv=no", "ignored hgv"},
                {"barrier=guard_rail", "ignored barrier"},
                {"oneway=sometimes", "ignored oneway"},
                {"oneway=reversible", "guessed oneway"},
                {"maxspeed=fast", "ignored maxspeed"},
                {"maxspeed=500", "clamped maxspeed"},
                {"maxspeed=XY:rural", "guessed maxspeed"},
                {"maxspeed:advisory=20", "ignored maxspeed:advisory"},
                {"maxspeed:type=odd", "ignored maxspeed:type"},
                {"width=-2", "ignored width"},
                {"width=3 cubits", "ignored width"},
                {"est_width=900", "clamped est_width"},
                {"lanes=many", "ignored lanes"},
                {"lanes=99", "clamped lanes"},
                {"lanes=1.5", "guessed lanes"},
                {"sidewalk=this", "ignored sidewalk"},
                {"sidewalk:both=odd", "ignored sidewalk:both"},
                {"junction=odd", "ignored junction"},
                {"layer=40", "clamped layer"},
                {"level=2", "ignored level"},
                {"cycleway=lane", "ignored cycleway"},
                {"traffic_calming=table", "ignored traffic_calming"}});
  expect_cases("highway=", [](const Tags& way) { return findings_on(way, {}); },
               {{"odd + maxspeed=30", "ignored highway"},
                {"proposed + oneway=yes", ""},
                {"footway + sidewalk=both", "ignored sidewalk"},
                {"footway + width=0.2", "clamped width"},
                {"steps + wheelchair=yes", "ignored wheelchair"},
                {"steps + conveying=odd", "ignored conveying"},
                {"steps + conveying=yes", "guessed conveying"}});
  expect_cases("",
               [](const Tags& node) { return findings_on(tags_written("highway=primary"), node); },
               {{"barrier=bollard + bicycle=yes", ""},
                {"highway=crossing + crossing=zebra + kerb=lowered", ""},
                {"barrier=odd", "guessed barrier"},
                {"barrier=gate + locked=nightime", "ignored locked"},
                {"barrier=gate + opening_hours=when we like", "ignored opening_hours"},
                {"highway=odd", "ignored highway"},
                {"highway=primary", "ignored highway"},
                {"highway=traffic_signals + traffic_signals:direction=up",
                 "ignored traffic_signals:direction"}});
}

TEST(TagReport, CountsAnObjectOnceAndNamesDroppedBarriers) {
  // The missing node splits the way in two.
  MapSketch sketch;
  sketch.line(east_west, "highway=residential").point({0, 40}, "barrier=bollard");
  sketch.raw(fmt::format(
      "<way id='70'><nd ref='{}'/><nd ref='{}'/><nd ref='999'/><nd ref='{}'/><nd ref='{}'/>"
      "<tag k='highway' v='service'/><tag k='maxspeed' v='slow'/></way>",
      sketch.node_at({-100, 0}), sketch.node_at({-100, 20}), sketch.node_at({100, 20}),
      sketch.node_at({100, 0})));
  const SketchedCity city(sketch);
  std::vector<std::string> lines;
  lines.reserve(city.report.tags.size());
  for (const auto& [finding, objects] : city.report.tags) {
    lines.push_back(
        fmt::format("{} {} {}", objects.size(), name_of(finding.treatment), finding.value));
  }
  EXPECT_THAT(lines, testing::ElementsAre("1 dropped bollard", "1 ignored slow"));
}

TEST(TagReport, PutsTheRareValuesOfAKeyOnOneLine) {
  ImportReport report;
  for (const int width : {1, 2, 3, 4, 5, 6}) {
    report.add({.key = "width", .value = std::to_string(width), .why = "odd"},
               MapObject::way(width));
  }
  report.add({.key = "width", .value = "6", .why = "odd"}, MapObject::way(7));
  EXPECT_THAT(
      list_tags(report),
      testing::AllOf(testing::StartsWith("Tags ignored: odd\n        2  width=6  (way 6)\n"),
                     testing::EndsWith("        2  width=4 or 5  (way 4)\n")));
}

}  // namespace
}  // namespace throng::city

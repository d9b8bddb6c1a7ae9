// What single tags mean.

#include "city/import/osm/map/tags.h"

#include "city/import/osm/road_network/link_tags.h"
#include "tests/city/written_tags.h"
#include "tests/support/map_sketch.h"

namespace throng::city {
namespace {

/// On a Wednesday in May.
bool holds_at(const OpeningHours& hours, int hour) {
  return hours.contains(Calendar(), static_cast<Tick>(hour) * 3600 * ticks_per_second);
}

/// A sign each for walkers, wheelchairs, bicycles, cars and buses: `=` both ways, `>` forwards,
/// `<` backwards, `.` neither, and `d` both ways for those whose destination is there.
std::string who_passes(const Tags& tags, int hour = 12) {
  std::string signs;
  for (const Traveller who : all_travellers) {
    const Access forward = access_of(tags, who, WayDirection::forward);
    const bool goes_on = holds_at(forward.hours, hour);
    const bool goes_back = holds_at(access_of(tags, who, WayDirection::backward).hours, hour);
    const char both = holds_at(forward.destination_only, hour) ? 'd' : '=';
    signs += goes_on && goes_back ? both : goes_on ? '>' : goes_back ? '<' : '.';
  }
  return signs;
}

std::string at_noon(const Tags& tags) {
  return who_passes(tags);
}

TEST(TagTable, EachKindOfWayAdmitsItsUsualTravellers) {
  expect_cases("highway=", at_noon,
               {{"motorway", "...>>"},
                {"trunk", "====="},
                {"trunk + motorroad=yes", "...=="},
                {"busway", "===.="},
                {"living_street", "====="},
                {"service + service=emergency_access", "===.."},
                {"track", "===.."},
                {"pedestrian", "==..."},
                {"footway + access=yes", "==..."},
                {"footway + bicycle=yes", "===.."},
                {"cycleway", "===.."},
                {"steps", "=...."}});
}

TEST(TagTable, TheNarrowestClassDecidesAccess) {
  expect_cases(on_a_street, at_noon,
               {{"access=no", "....."},
                {"access=private + foot=yes", "==..."},
                {"access=private + wheelchair=yes", "....."},
                {"access=permit", "....."},
                {"access=military", "....."},
                {"access=permissive", "====="},
                {"access=discouraged", "====="},
                {"access=unknown", "====="},
                {"access=customers", "ddddd"},
                {"access=agricultural", "==..."},
                {"access=psv", "....="},
                {"access=no + psv=designated", "....="},
                {"vehicle=no + bicycle=yes", "===.."},
                {"motor_vehicle=emergency", "===.."},
                {"motor_vehicle=delivery", "===.."},
                {"motor_vehicle=destination", "===dd"},
                {"motor_vehicle=agricultural;forestry", "===.."},
                {"motor_vehicle=delivery; destination", "===dd"},
                {"motor_vehicle=no + motorcar=yes", "====."},
                {"psv=yes + bus=no", "====."},
                {"hgv=no", "====="},
                {"bicycle=dismount", "==.=="},
                {"bicycle=use_sidepath", "==.=="},
                {"wheelchair=no", "=.==="},
                {"motor_vehicle:backward=no", "===>>"},
                {"vehicle:forward=no + bus=yes", "==<<="},
                {"foot=use_sidepath + sidewalk=both", "====="},
                {"kerb=raised", "====="},
                {"barrier=guard_rail", "====="},
                {"disused=yes + foot=designated", "....."}});
}

TEST(TagTable, OneWayRulesBindVehiclesAndSometimesWalkers) {
  expect_cases(on_a_street, at_noon,
               {{"oneway=yes", "==>>>"},
                {"oneway=-1", "==<<<"},
                {"oneway=alternating", "====="},
                {"oneway=reversible", "==..."},
                {"junction=roundabout", "==>>>"},
                {"junction=circular + oneway=no", "====="},
                {"oneway:motor_vehicle=yes", "===>>"},
                {"oneway:bicycle=yes", "==>=="},
                {"oneway=yes + oneway:bicycle=no", "===>>"},
                {"oneway=yes + cycleway=opposite", "===>>"},
                {"oneway=yes + cycleway:left=opposite_lane", "===>>"},
                {"oneway=yes + cycleway:left:oneway=-1", "===>>"},
                {"oneway=yes + cycleway:right:oneway=no", "===>>"},
                {"oneway=yes + cycleway:right=separate + cycleway:right:oneway=no", "==>>>"},
                {"oneway=yes + bicycle:backward=yes", "===>>"},
                {"oneway=yes + oneway:psv=no", "==>>="},
                {"oneway=yes + busway=opposite_lane", "==>>="},
                {"oneway=yes + lanes:bus:backward=1", "==>>="}});
  expect_cases("highway=", at_noon,
               {{"footway + oneway=yes", ">>..."},
                {"footway + oneway=yes + bicycle=yes", "==>.."},
                {"footway + oneway=yes + oneway:foot=no", "==..."},
                {"footway + oneway:foot=-1", "<<..."},
                {"footway + foot:backward=no", ">>..."},
                {"footway + conveying=forward", ">>..."},
                {"path + oneway=yes", "==>.."},
                {"pedestrian + oneway=yes", "==..."},
                {"steps + oneway=yes", ">...."},
                {"steps + conveying=backward", "<...."},
                {"steps + conveying=yes", "=...."}});
}

TEST(TagTable, WhatIsTooLargeCannotPass) {
  expect_cases("", at_noon,
               {{"highway=footway + width=0.6", "=...."},
                {"highway=footway + width=0.2", "=...."},
                {"highway=footway + est_width=70 cm", "=...."},
                {"highway=footway + width=1", "==..."},
                {"highway=residential + width=1.5", "===.."},
                {"highway=service + width=2.2", "====."},
                {"highway=primary + maxwidth=6'6\"", "====."},
                {"highway=primary + maxheight=2.5", "====."},
                {"highway=primary + maxheight=default", "====="},
                {"highway=primary + maxweight=3500 kg", "====."},
                {"highway=primary + maxweight=3.5 + maxweight:bus=none", "====="},
                {"highway=primary + maxlength=12", "====="},
                {"barrier=gate + width=1.2", "===.."},
                {"barrier=cycle_barrier + maxwidth:physical=0.7", "=.=.."},
                {"barrier=bollard + width=0.2", "===.."}});
}

TEST(TagTable, EachBarrierStopsItsUsualTravellers) {
  expect_cases("barrier=", at_noon,
               {{"bollard", "===.."},
                {"bollard + psv=yes", "===.="},
                {"bollard + access=no", "===.."},
                {"bollard + bollard=rising", "====="},
                {"block", "===.."},
                {"block + vehicle=yes", "====="},
                {"chain", "===.."},
                {"chain + access=yes", "====="},
                {"jersey_barrier", "===.."},
                {"cycle_barrier", "===.."},
                {"bus_trap", "===.="},
                {"height_restrictor", "====."},
                {"height_restrictor + maxheight=4", "====="},
                {"cattle_grid", "====="},
                {"toll_booth", "====="},
                {"entrance", "====="},
                {"gate", "====="},
                {"gate + access=private", "....."},
                {"gate + locked=yes", "....."},
                {"gate + locked=yes + foot=yes", "==..."},
                {"lift_gate + access=private", "==..."},
                {"stile", "=...."},
                {"kissing_gate", "=...."},
                {"kissing_gate + wheelchair=yes", "==..."},
                {"turnstile", "=...."},
                {"full-height_turnstile + oneway=yes", ">...."},
                {"kerb", "====="},
                {"kerb + kerb=raised", "=.=.."},
                {"wall", "....."},
                {"something_new + access=private", "....."},
                {"something_new", "===.."}});
}

TEST(TagTable, ConditionsHoldAtTheirTimes) {
  const auto at_eight_and_noon = [](const Tags& tags) {
    return who_passes(tags, 8) + " " + who_passes(tags, 12);
  };
  expect_cases(
      on_a_street, at_eight_and_noon,
      {{"motor_vehicle:conditional=no @ (Mo-Fr 07:00-09:00)", "===.. ====="},
       {"motor_vehicle:conditional=no @ Sa-Su 07:00-09:00", "===== ====="},
       {"access:conditional=no @ (22:00-09:00) + bus=yes", "....= ====="},
       {"vehicle=no + vehicle:conditional=yes @ (06:00-11:00)", "===== ==..."},
       {"motorcar:conditional=no @ (Sa 01:00-02:00; We 07:00-13:00); destination @ (11:00-13:00)",
        "===.= ===d="},
       {"motorcar:conditional=delivery;destination @ 07:00-09:00; no @ 11:00-13:00", "===d= ===.="},
       {"vehicle:conditional=no @ (weight>7.5 AND 07:00-09:00)", "====. ====="},
       {"vehicle:conditional=no @ (07:00-09:00) AND (length > 5 m)", "====. ====="},
       {"vehicle:conditional=no @ (07:00-09:00 and 16:00-18:00)", "==... ====="},
       {"vehicle:conditional=no @ wet", "===== ====="},
       {"oneway:conditional=yes @ (07:00-09:00)", "==>>> ====="},
       {"oneway=reversible + oneway:conditional=yes @ (06:00-10:00); -1 @ (11:00-19:00)",
        "==>>> ==<<<"},
       {"opening_hours=10:00-18:00", "..... ====="}});
  expect_cases("barrier=gate + ", at_eight_and_noon,
               {{"opening_hours=Mo-Fr 09:00-17:00", "..... ====="},
                {"locked=yes + opening_hours=09:00-17:00", "..... ====="}});
}

TEST(TagTable, EntrancesAndLiftsCanBeClosed) {
  const auto state = [](const Tags& tags) {
    const bool is_open_lift = node_profile_of(tags).is_lift && admits_walkers(tags);
    return std::string(is_public_entrance(tags) || is_open_lift ? "open" : "closed");
  };
  expect_cases("", state,
               {{"entrance=main", "open"},
                {"entrance=yes + access=customers", "open"},
                {"entrance=staircase + access=private", "open"},
                {"entrance=service + access=private", "closed"},
                {"entrance=yes + access=no", "closed"},
                {"entrance=yes + locked=yes", "closed"},
                {"entrance=no", "closed"},
                {"entrance=emergency", "closed"},
                {"entrance=exit", "closed"},
                {"disused:entrance=yes", "closed"},
                {"highway=elevator", "open"},
                {"highway=elevator + access=private", "closed"},
                {"highway=elevator + disused=yes", "closed"},
                {"highway=elevator + access=yes + operational_status=out_of_order", "closed"},
                {"disused:highway=elevator", "closed"}});
}

std::array<RoadGraphs::Link, 2> links_with(const Tags& tags) {
  return links_for(tags, DrivingSide::right);
}

TEST(TagTable, SpeedLimitsAreReadInEveryForm) {
  // The limits forwards and backwards, and then those for some modes or times.
  const auto limits = [](const Tags& tags) {
    const auto [forward, backward] = links_with(tags);
    std::string text = fmt::format("{:.0f} {:.0f}", forward.speed * 3.6, backward.speed * 3.6);
    for (const RoadGraphs::SpeedRule& rule : forward.speed_rules) {
      text += fmt::format(", {:.0f}{}{}", rule.speed * 3.6,
                          has_mode(rule.travel_modes, TravelMode::car) ? "" : " not for cars",
                          holds_at(rule.hours, 12) ? "" : " not at noon");
    }
    return text;
  };
  expect_cases(on_a_street, limits,
               {{"maxspeed=fast", "30 30"},
                {"maxspeed=signals", "30 30"},
                {"maxspeed=40 km/h", "40 40"},
                {"maxspeed=20 mph", "32 32"},
                {"maxspeed=10 knots", "19 19"},
                {"maxspeed=walk", "6 6"},
                {"maxspeed=none", "130 130"},
                {"maxspeed=60;40", "40 40"},
                {"maxspeed=DE:rural", "100 100"},
                {"maxspeed=FR:rural", "80 80"},
                {"maxspeed=RU:urban", "60 60"},
                {"maxspeed=XY:urban", "50 50"},
                {"maxspeed=DE:zone20", "20 20"},
                {"maxspeed=DE:zone:20", "20 20"},
                {"maxspeed=GB:nsl_single", "97 97"},
                {"maxspeed:type=GB:zone20", "32 32"},
                {"maxspeed:type=DE:rural + maxspeed=70", "70 70"},
                {"source:maxspeed=IT:urban", "50 50"},
                {"source:maxspeed=survey", "30 30"},
                {"zone:maxspeed=FR:20", "20 20"},
                {"maxspeed=50 + maxspeed:backward=40", "50 40"},
                {"maxspeed:hgv=10", "30 30"},
                {"maxspeed:bus=20", "30 30, 20 not for cars"},
                {"maxspeed:conditional=20 @ (22:00-06:00)", "30 30, 20 not at noon"},
                {"maxspeed:conditional=20 @ wet", "30 30"}});
}

TEST(TagTable, BusLanesAreFoundByEverySpelling) {
  // The lanes from the left, forwards and then backwards. `b` is a bus lane that is free at noon.
  const auto lanes = [](const Tags& tags) {
    std::string text;
    for (const RoadGraphs::Link& link : links_with(tags)) {
      for (int lane = 0; lane < link.lanes && link.travel_modes != 0; ++lane) {
        const bool is_reserved = (link.bus_lanes >> lane & 1) != 0;
        text += !is_reserved ? '-' : holds_at(link.bus_lane_hours, 12) ? 'B' : 'b';
      }
      text += link.is_alternating ? '~' : '/';
    }
    return text;
  };
  expect_cases("highway=primary + ", lanes,
               {{"lanes=4", "--/--/"},
                {"lanes=3 + lanes:forward=2", "--/-/"},
                {"lanes=3 + lanes:both_ways=1", "-/-/"},
                {"lanes=4 + busway=lane", "-B/-B/"},
                {"lanes=4 + busway:left=lane", "--/-B/"},
                {"lanes=4 + lanes:psv=2", "-B/-B/"},
                {"lanes=4 + lanes:bus:forward=1", "-B/--/"},
                {"lanes=4 + bus:lanes:backward=designated|", "--/B-/"},
                {"cycleway:right=share_busway", "-B/-/"},
                {"oneway=yes + lanes=3 + lanes:bus=1", "--B//"},
                {"oneway=yes + lanes=2 + busway:left=lane", "B-//"},
                {"oneway=yes + lanes=3 + psv:lanes=|designated|", "-B-//"},
                {"oneway=yes + lanes=2 + access:lanes=yes|no + bus:lanes=yes|yes", "-B//"},
                {"oneway=yes + lanes=2 + vehicle:lanes=yes|no|yes", "--//"},
                {"oneway=yes + lanes=2 + lanes:bus:conditional=1 @ (07:00-09:00)", "-b//"},
                {"oneway=yes + lanes=3 + busway:left=opposite_lane", "--/-/"},
                {"oneway=alternating", "-~-~"},
                {"lanes=1 + bridge=yes", "-~-~"},
                {"lanes=1", "-/-/"}});
}

TEST(TagTable, TurnRestrictionsBindTheVehiclesThatTheyName) {
  // For bicycles, cars and buses at noon: `n` forbids the turn, and `o` all others.
  const auto bans = [](const Tags& tags) {
    std::string signs;
    for (const auto& [travel_mode, who] : road_users) {
      const RestrictionHours hours = restriction_for(tags, who);
      signs += holds_at(hours.no, 12) ? 'n' : holds_at(hours.only, 12) ? 'o' : '.';
    }
    return signs;
  };
  expect_cases("type=restriction", bans,
               {{" + restriction=no_left_turn", "nnn"},
                {" + restriction=no_entry", "nnn"},
                {" + restriction=only_straight_on", "ooo"},
                {" + restriction=no_right_turn_on_red", "..."},
                {" + restriction=no_u_turn + except=psv; bicycle", ".n."},
                {" + restriction:bus=only_left_turn", "..o"},
                {" + restriction:motor_vehicle=no_left_turn", ".nn"},
                {" + restriction:hgv=no_left_turn", "..."},
                {":hgv + restriction=no_left_turn", "..."},
                {":motorcar + restriction=no_left_turn", ".n."},
                {" + restriction:conditional=no_left_turn @ (11:00-13:00)", "nnn"},
                {" + restriction:conditional=no_left_turn @ (07:00-09:00)", "..."},
                {" + restriction:conditional=no_left_turn @ (length>6)", "..n"},
                {" + restriction=no_exit + restriction:conditional=none @ (11:00-13:00)", "..."},
                {" + restriction=no_left_turn + opening_hours=07:00-09:00", "..."},
                {" + restriction=no_left_turn + hour_on=7 + hour_off=9", "..."},
                {" + restriction=no_left_turn + day_on=Monday + day_off=Friday", "nnn"}});
}

TEST(TagTable, SidewalksAndWidthsAreAsTagged) {
  // The width, between a sign for each sidewalk: `s` is mapped separately.
  const auto section = [](const Tags& tags) {
    const WayProfile way = profile_of(tags);
    const auto side = [&](std::size_t which) {
      if (const auto width = way.tagged_sidewalk_widths.at(which))
        return fmt::format("[{}]", *width);
      return std::string(way.is_sidewalk_separate.at(which) ? "s"
                         : way.has_sidewalk.at(which)       ? "|"
                                                            : "");
    };
    return fmt::format("{}{:g}{}", side(0), 2 * way.half_width, side(1));
  };
  expect_cases(on_a_street, section,
               {{"sidewalk=both", "|6|"},
                {"sidewalk=left", "|6"},
                {"sidewalk=none", "6"},
                {"sidewalk=separate", "s6s"},
                {"sidewalk:both=no", "6"},
                {"sidewalk:left=separate + sidewalk:right=no", "s6"},
                {"sidewalk=no + sidewalk:right=lane", "6|"},
                {"footway=right", "6|"},
                {"tunnel=yes", "6"},
                {"tunnel=yes + sidewalk:left=yes", "|6"},
                {"sidewalk:both:width=1.5 + sidewalk:right:width=4", "[1.5]6[4]"},
                {"width=3.5", "|3.5|"},
                {"width=12 + width:carriageway=7", "|7|"},
                {"width=1.5", "1.5"}});
  expect_cases("", section,
               {{"highway=footway + width=0.8", "0.8"},
                {"highway=footway + width=0.3", "0.5"},
                {"highway=footway + width=wide", "2.5"},
                {"highway=path + est_width=1", "1"},
                {"highway=steps + width=1.2 m + est_width=3", "1.2"},
                {"railway=platform", "2.5"}});
}

TEST(TagTable, LevelsComeFromLayerThenLevelThenStructure) {
  expect_cases("highway=", [](const Tags& tags) { return std::to_string(level_of(tags)); },
               {{"footway + level=-1", "-1"},
                {"footway + level=-1 + layer=-2", "-2"},
                {"footway + level=0 + bridge=yes", "1"},
                {"footway + layer=0 + tunnel=yes", "0"},
                {"footway + layer=-1 + tunnel=building_passage", "0"},
                {"steps + level=0;1", "1"},
                {"steps + level=-3--1", "-3"},
                {"residential + level=2", "0"}});
}

TEST(TagTable, ABasementOrAFenceDoesNotRemoveAnArea) {
  EXPECT_TRUE(is_solid_building(tags_written("building=retail + level=-1;0;1")));
  EXPECT_FALSE(is_solid_building(tags_written("building=retail + level=-2;-1")));
  EXPECT_TRUE(is_park(tags_written("leisure=park + barrier=fence")));
  EXPECT_TRUE(is_square(tags_written("type=multipolygon + highway=pedestrian + barrier=wall")));
}

}  // namespace
}  // namespace throng::city

#include "city/routing/road_router.h"
#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"

namespace throng::city {
namespace {

/// A box, or with one height a flat rectangle.
ScenePart box(std::vector<std::string> path, const Box& plan, float low, float high) {
  ScenePart part{std::move(path), {}};
  const Ring corners = Shape::of(plan).rings.front();
  const auto add_quad = [&](Vertex a, Vertex b, Vertex c, Vertex d) {
    part.triangles.insert(part.triangles.end(), {{a, b, c}, {a, c, d}});
  };
  for (const float z : {low, high}) {
    add_quad({corners[0], z}, {corners[1], z}, {corners[2], z}, {corners[3], z});
  }
  for (std::size_t i = 0; i < 4 && high > low; ++i) {
    add_quad({corners[i], low}, {corners[(i + 1) % 4], low}, {corners[(i + 1) % 4], high},
             {corners[i], high});
  }
  return part;
}

SketchedCity imported(std::vector<ScenePart> parts) {
  return SketchedCity(import_scene({std::move(parts)}, "Model"));
}

TEST(Scene, CliffsWaterAndFlatObstaclesBlockAndARowOfBollardsDoesNot) {
  const auto is_open = [](std::vector<ScenePart> parts) {
    parts.push_back(box({"sidewalk_1"}, {{0, 0}, {20, 4}}, 0, 0));
    parts.push_back(box({"place_cafe_End"}, {{18, 0}, {20, 4}}, 0, 0));
    return !imported(std::move(parts)).route({1, 2}, "cafe").route.empty();
  };
  const Box across{{8, -1}, {11, 5}};
  EXPECT_TRUE(is_open({box({"parcel_1"}, across, 0, 0.2F)}));
  EXPECT_FALSE(is_open({box({"parcel_1"}, across, 0, 1.2F)}));
  EXPECT_FALSE(is_open({box({"water_pond"}, across, 0.02F, 0.02F)}));
  EXPECT_TRUE(is_open({box({"water_brook"}, across, -0.5F, -0.5F)}));
  EXPECT_FALSE(is_open({box({"obstacle_mat"}, across, 0.02F, 0.02F)}));

  ScenePart bollards = box({"obstacle_row"}, {{9, 0}, {9.3F, 0.3F}}, 0, 1);
  const ScenePart other = box({}, {{9, 3.7F}, {9.3F, 4}}, 0, 1);
  bollards.triangles.insert(bollards.triangles.end(), other.triangles.begin(),
                            other.triangles.end());
  EXPECT_TRUE(is_open({bollards, box({"tree_1"}, {{3, 3.5F}, {3.4F, 4}}, 0, 3),
                       box({"lamp_1"}, {{5, 3.5F}, {5.2F, 4}}, 0, 3)}));
}

TEST(Scene, TheTreeComesFromNamesAndConnectivityFromAdjacency) {
  const SketchedCity city =
      imported({box({"quarter_Old_Town", "block_7", "street_Mill_Lane", "Sidewalk.001"},
                    {{0, 3}, {40, 6}}, 0, 0.1F),
                box({"sidewalk_Mill_Lane_2"}, {{0, -6}, {40, -3}}, 0, 0.1F),
                box({"roadway_Mill_Lane"}, {{0, -3}, {30, 3}}, 0, 0),
                box({"crossing_Mill_Lane"}, {{30, -3}, {33, 3}}, 0, 0),
                box({"junction_1"}, {{33, -3}, {40, 3}}, 0, 0),
                box({"parcel_Yard"}, {{0, -16}, {10, -6.1F}}, 0.1F, 0.1F)});
  EXPECT_THAT(
      city.atlas.enclosing_areas({{5, 4}}),
      testing::ElementsAre(EnclosingArea{"", "sidewalk"}, EnclosingArea{"Mill Lane", "street"},
                           EnclosingArea{"7", "block"}, EnclosingArea{"Old Town", "quarter"},
                           EnclosingArea{"Model", "city"}));
  EXPECT_THAT(city.kinds_along(city.route({5, 4}, "yard").route), testing::Contains("crossing"));
  EXPECT_FLOAT_EQ(city.atlas.height_at({{5, 4}}), 0.1F);
  EXPECT_GT(RoadRouter(city.atlas)
                .route(TravelMode::car, {{0, 0}}, std::array{Vec2{40, 0}}, 1)
                .answer.route.length(),
            20);
}

TEST(Scene, ShownObjectsObstaclesAndSmartObjectsAreToldApart) {
  const SketchedCity city = imported(
      {box({"Plane"}, {{0, 0}, {30, 10}}, 0, 0), box({"decor_bush"}, {{2, 2}, {4, 4}}, 0, 1),
       box({"obstacle_bin"}, {{6, 2}, {8, 4}}, 0, 1),
       box({"object_bench_Old_Bench"}, {{10, 2}, {12, 4}}, 0, 1),
       box({"Cube"}, {{14, 2}, {16, 4}}, 0, 1), box({"wall_lintel"}, {{18, 2}, {20, 4}}, 2.2F, 3)});
  for (const auto& [x, is_free] :
       {std::pair{3.0F, true}, {7, false}, {11, true}, {15, false}, {19, true}}) {
    EXPECT_EQ(city.is_walkable({x, 3}), is_free) << x;
  }
  const std::vector<Prop>& props = city.atlas.city().props;
  ASSERT_EQ(props.size(), 4);
  EXPECT_EQ(props[0].role, Prop::Role::decor);
  EXPECT_EQ(props[1].role, Prop::Role::obstacle);
  EXPECT_EQ(std::tie(props[2].role, props[2].kind, props[2].name),
            std::tuple(Prop::Role::smart_object, "bench", "Old Bench"));
  EXPECT_THAT(city.report.notes, testing::Contains("node \"Cube\" is taken to be an obstacle"));
}

TEST(Scene, ARampJoinsTwoFloors) {
  ScenePart ramp{{"ramp"},
                 {{Vertex{{5, 0}, 0}, {{20, 0}, 3}, {{20, 3}, 3}},
                  {Vertex{{5, 0}, 0}, {{20, 3}, 3}, {{5, 3}, 0}}}};
  const SketchedCity city = imported({box({"floor_Below"}, {{0, 0}, {30, 10}}, -0.2F, 0), ramp,
                                      box({"floor_Above"}, {{20, 0}, {30, 10}}, 2.8F, 3)});
  const Route route = city.route({25, 8}, "above").route;
  ASSERT_FALSE(route.empty());
  EXPECT_EQ(route.waypoints.back().level, 1);
  EXPECT_GT(route.length(), 28);
  EXPECT_FALSE(city.is_walkable({10, 1})) << "there is no headroom under the ramp";
  EXPECT_NEAR(city.atlas.height_at({{12.5F, 1}, 100}), 1.5, 0.01);
}

TEST(Scene, MistakesAreNamed) {
  const Box plan{{0, 0}, {9, 9}};
  EXPECT_REFUSED(imported({box({"sidewlak_north"}, plan, 0, 0)}),
                 "node \"sidewlak_north\" looks mistyped; did you mean \"sidewalk_north\"?");
  EXPECT_REFUSED(imported({box({"decor_tree"}, plan, 0, 5)}), "there is no ground");
  EXPECT_REFUSED(imported({box({"sidewalk_1"}, {{0, 0}, {9, 0}}, 0, 3)}), "which axis is up?");
}

}  // namespace
}  // namespace throng::city

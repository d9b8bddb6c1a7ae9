#include "tests/support/expect.h"
#include "tests/support/test_world.h"
#include "viewer/core/math/daylight.h"
#include "viewer/core/session/viewpoint.h"

namespace throng::viewer {
namespace {

const Camera slanted{.focus = {10, 20, 0}, .distance = 80, .heading = 1, .pitch = 0.7F};

Vec3 ground_at(const Camera& camera, Vec2 pixel) {
  const Ray ray = Projector(camera).ray_through(pixel);
  return ray.at(ray.distance_to_height(0).value());
}

TEST(Camera, ItsRaysItsLensAndItsMatricesAgree) {
  const Vec2 pixel{200, 600};
  const Vec3 point = ground_at(slanted, pixel);
  EXPECT_LT(distance(Projector(slanted).pixel_of(point).value(), pixel), 0.01F);
  const osg::Vec3d on_screen = osg::Vec3d(point) * slanted.view() * slanted.projection();
  EXPECT_NEAR((on_screen.x() + 1) / 2 * slanted.size.x, pixel.x, 0.01);
  EXPECT_NEAR((1 - on_screen.y()) / 2 * slanted.size.y, pixel.y, 0.01);
  EXPECT_FALSE(Projector(slanted).pixel_of(slanted.eye() - slanted.forward()));
}

TEST(Camera, TheGroundStaysUnderThePointerWhenZoomedOrDragged) {
  const Vec2 pixel{900, 200};
  Camera camera = slanted;
  camera.zoom(0.5F, pixel);
  EXPECT_EQ(camera.distance, 40);
  EXPECT_LT((ground_at(camera, pixel) - ground_at(slanted, pixel)).length(), 0.01F);
  camera.pan(pixel, {300, 500});
  EXPECT_LT((ground_at(camera, {300, 500}) - ground_at(slanted, pixel)).length(), 0.01F);
}

TEST(Camera, ItsFootprintHoldsWhatItSeesAndLittleElse) {
  const Box footprint = slanted.footprint(1000);
  for (const Vec2 corner : {Vec2{0, 0}, {1280, 0}, {0, 720}, {1280, 720}}) {
    EXPECT_TRUE(footprint.grown(4).contains(xy_of(ground_at(slanted, corner))));
  }
  EXPECT_LT(footprint.size().x, 300);
}

TEST(Viewpoint, IsReadInAnyCaseAndWithCurlyQuotes) {
  EXPECT_EQ(parse_viewpoint(" AIR ").kind, Viewpoint::Kind::air);
  EXPECT_EQ(parse_viewpoint("street: “Town Museum”").place, "Town Museum");
  EXPECT_EQ(parse_viewpoint("Follow:Person 12").subject.person.value, 12U);
  EXPECT_EQ(parse_viewpoint("eyes:group \"a b\"").subject.group, "a b");
  EXPECT_THAT(parse_viewpoint("-1.5, 2,30").numbers, testing::ElementsAre(-1.5, 2, 30));
  EXPECT_REFUSED(parse_viewpoint("stret"), "did you mean \"street\"");
  EXPECT_REFUSED(parse_viewpoint("follow:12"), "follow:person 12");
  EXPECT_REFUSED(parse_viewpoint("1,2,30,0,91"), "pitch");
}

TEST(RayCaster, MeetsARoofAWallOrTheGround) {
  const city::Atlas& town = tests::town();
  const RayCaster ray_caster(town);
  const city::Solid& building = town.city().solids[{0}];
  const Vec2 middle = building.shape.bounds().centre();
  const RayHit roof = ray_caster.cast({with_z(middle, 100), {0, 0, -1}}, {}).value();
  EXPECT_TRUE(roof.is_solid);
  EXPECT_FLOAT_EQ(roof.point.z(), building.height);

  const Vec2 outside{middle.x, building.shape.bounds().low.y - 3};
  EXPECT_NEAR(ray_caster.cast({with_z(outside, 2), {0, 1, 0}}, {}).value().metres, 3, 0.02);
  EXPECT_FALSE(ray_caster.cast({with_z(outside, 100), {0, 0, -1}}, {}).value().is_solid);
  EXPECT_FALSE(ray_caster.is_clear(with_z(outside, 2), with_z(middle, building.height + 1), {}));
  EXPECT_TRUE(ray_caster.is_clear(with_z(outside, 50), with_z(middle, building.height + 1), {}));
}

TEST(LandmarkIndex, FindsPartsOfNamesAndKindsAndEachStreetOnce) {
  const LandmarkIndex landmark_index(tests::town());
  ASSERT_EQ(landmark_index.search("high str", 5).size(), 1U);
  EXPECT_EQ(landmark_index.search("SUPERMARKET", 5).at(0)->name, "Town Market");
  EXPECT_TRUE(landmark_index.search("nowhere", 5).empty());
}

TEST(Daylight, TheSunGoesFromEastToWestAndNightFalls) {
  const city::Origin helsinki{.is_georeferenced = true, .lon_lat = {25, 60}};
  EXPECT_GT(daylight_at(helsinki, 7).sun.x(), 0.8F);
  EXPECT_LT(daylight_at(helsinki, 12).sun.y(), -0.6F);
  EXPECT_LT(daylight_at(helsinki, 24 + 17).sun.x(), -0.8F);
  EXPECT_GT(daylight_at({.is_georeferenced = true, .lon_lat = {151, -34}}, 12).sun.y(), 0.2F);
  EXPECT_EQ(daylight_at(helsinki, 12).night, 0);
  EXPECT_EQ(daylight_at(helsinki, 0).night, 1);
}

}  // namespace
}  // namespace throng::viewer

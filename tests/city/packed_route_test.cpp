#include "city/model/routes/packed_route.h"

#include "base/archive.h"
#include "base/random.h"
#include "tests/support/expect.h"

namespace throng::city {
namespace {

Route wander(float extent, Random& random) {
  Route route{.place = {3}};
  const Vec2 end = random.near({}, 4000);
  for (int turn = 0; turn < 20; ++turn) {
    route.waypoints.push_back({random.near(end, extent), static_cast<Level>(turn % 4 - 2),
                               random.uniform(0, 7.7F), random.uniform(0, 0.5F)});
  }
  route.waypoints.push_back({end});
  return route;
}

TEST(PackedRoute, IsNearTheRouteAndEndsOnItsVeryPoint) {
  Random random(1, 0, 0, "test");
  for (const float extent : {5.0F, 100.0F, 1600.0F}) {
    const Route route = wander(extent, random);
    const auto packed = from_bytes<PackedRoute>(to_bytes(pack(route)));
    ASSERT_EQ(packed.waypoints.size(), route.waypoints.size());
    EXPECT_EQ(packed.place, route.place);
    EXPECT_EQ(packed.waypoints.back().point, route.waypoints.back().point);
    EXPECT_LT(to_bytes(packed).size(), to_bytes(route).size() / 2);
    for (std::size_t index = 0; index < route.waypoints.size(); ++index) {
      const Waypoint& exact = route.waypoints[index];
      EXPECT_LT(distance(packed.waypoints[index].point, exact.point), extent / 45'000 + 0.001F);
      EXPECT_EQ(packed.waypoints[index].level, exact.level);
      EXPECT_NEAR(packed.waypoints[index].width_left, exact.width_left, 0.065);
      EXPECT_NEAR(packed.waypoints[index].width_right, exact.width_right, 0.017);
    }
  }
}

TEST(PackedRoute, KeepsWhatItCannotPack) {
  Random random(1, 0, 0, "test");
  std::array routes{wander(9000, random), wander(50, random), wander(50, random), Route()};
  routes[1].waypoints[4].is_shaft = true;
  routes[2].waypoints[4].level = 300;
  for (const Route& route : routes) {
    const auto packed = from_bytes<PackedRoute>(to_bytes(pack(route)));
    EXPECT_EQ(to_bytes(packed.waypoints.unpacked()), to_bytes(route.waypoints));
  }
}

TEST(PackedRoute, ADamagedOneIsRefused) {
  Random random(1, 0, 0, "test");
  auto stored = pack(wander(50, random)).waypoints.to_stored();
  stored.packed.pop_back();
  EXPECT_REFUSED(PackedWaypoints::from_stored(stored), "damaged");
}

}  // namespace
}  // namespace throng::city

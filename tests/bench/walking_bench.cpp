// Our walking beside DetourCrowd's, on the same open square with the same people and goals, on one
// thread. Rates are person-steps per CPU-second.

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <benchmark/benchmark.h>

#include <chrono>

#include "base/threads.h"
#include "tests/support/test_world.h"

namespace throng::tests {
namespace {

constexpr int warm_up_ticks = 20;
constexpr int timed_ticks = 100;

void report(benchmark::State& state, double total_speed) {
  const auto people = static_cast<double>(state.range(0));
  state.counters["steps"] = {people, benchmark::Counter::kIsIterationInvariantRate};
  state.counters["m/s"] = total_speed / people;
}

void throng_walking(benchmark::State& state) {
  with_threads(1, [&] {
    TestWorld world(open_square(static_cast<int>(state.range(0))));
    world.validates = false;
    world.step(warm_up_ticks);
    for ([[maybe_unused]] auto tick : state) {
      world.step();
    }
    double total_speed = 0;
    for (const agentlib::Body& body : world.bodies()) {
      total_speed += length(body.velocity);
    }
    report(state, total_speed);
  });
}

/// Everybody in the town is told in one tick to flee at once. CITY finds a whole window's routes
/// together, so each tick of the window is charged an equal share of that time.
void mass_flight(benchmark::State& state) {
  with_threads(1, [&] {
    TestWorld world(fmt::format("[run]\ntown = 6\npeople = {}", state.range(0)));
    world.validates = false;
    world.step(warm_up_ticks);
    proto::Order order;
    order.mutable_who()->set_everybody(true);
    proto::Reaction& reaction = *order.mutable_set()->add_reactions();
    reaction.set_event("alarm");
    reaction.set_flees(true);
    reaction.mutable_plan()->add_goals()->mutable_at()->set_place("park");
    world.crowds.execute(order);
    world.say("start event alarm");

    using Clock = std::chrono::steady_clock;
    double routing_seconds = 0;
    const auto note_routing = [&](const std::string& service, const proto::GrantDone& result) {
      if (service == proto::city_service) routing_seconds = result.costs(0).seconds();
    };
    double routing_share = 0;
    double longest = 0;
    for ([[maybe_unused]] auto tick : state) {
      const bool begins_window = world.population.tick() % proto::window_ticks == 0;
      const Clock::time_point start = Clock::now();
      world.cluster.step(note_routing);
      const std::chrono::duration<double> elapsed = Clock::now() - start;
      if (begins_window) routing_share = routing_seconds / proto::window_ticks;
      longest = std::max(longest, elapsed.count() - routing_seconds + routing_share);
    }
    state.counters["longest_ms"] = 1000 * longest;
  });
}

/// The square as a navmesh of one polygon.
std::shared_ptr<dtNavMesh> mesh_over(const Box& floor) {
  const auto side = static_cast<std::uint16_t>(std::ceil(floor.size().x));
  const std::array<std::uint16_t, 12> corners{0, 0, 0, 0, 0, side, side, 0, side, side, 0, 0};
  constexpr std::uint16_t wall = 0x800f;
  const std::array<std::uint16_t, 8> polygon{0, 1, 2, 3, wall, wall, wall, wall};
  const std::uint16_t flags = 1;
  const std::uint8_t area = 0;
  dtNavMeshCreateParams params{.verts = corners.data(),
                               .vertCount = 4,
                               .polys = polygon.data(),
                               .polyFlags = &flags,
                               .polyAreas = &area,
                               .polyCount = 1,
                               .nvp = 4,
                               .bmin = {floor.low.x, 0, floor.low.y},
                               .bmax = {floor.high.x + 1, 2, floor.high.y + 1},
                               .walkableHeight = 2,
                               .cs = 1,
                               .ch = 1};
  unsigned char* data = nullptr;
  int size = 0;
  std::shared_ptr<dtNavMesh> mesh(dtAllocNavMesh(), dtFreeNavMesh);
  if (!dtCreateNavMeshData(&params, &data, &size) ||
      dtStatusFailed(mesh->init(data, size, DT_TILE_FREE_DATA))) {
    throw Failure("Detour cannot make the square");
  }
  return mesh;
}

/// With the cheapest avoidance that Recast's demo offers.
void copy_people(const TestWorld& world, dtNavMesh& mesh, dtCrowd& crowd) {
  const float radius = agentlib::model::wall_distance;
  if (!crowd.init(static_cast<int>(world.bodies().size()), radius, &mesh))
    throw Failure("Detour cannot make the crowd");
  dtObstacleAvoidanceParams avoidance = *crowd.getObstacleAvoidanceParams(0);
  avoidance.velBias = 0.5F;
  avoidance.adaptiveDivs = 5;
  avoidance.adaptiveRings = 2;
  avoidance.adaptiveDepth = 1;
  crowd.setObstacleAvoidanceParams(0, &avoidance);

  const dtPolyRef floor = mesh.getPolyRefBase(mesh.getTileAt(0, 0, 0));
  for (const agentlib::Body& body : world.bodies()) {
    const agentlib::Party& party = world.population.party(world.population.people()[body.id].party);
    const dtCrowdAgentParams params{.radius = radius,
                                    .height = 1.8F,
                                    .maxAcceleration = 8,
                                    .maxSpeed = party.shared_speed,
                                    .collisionQueryRange = agentlib::model::neighbour_range,
                                    .updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE};
    const Vec2 goal = party.route.waypoints.back().point;
    const int agent =
        crowd.addAgent(std::array{body.position.x, 0.0F, body.position.y}.data(), &params);
    crowd.requestMoveTarget(agent, floor, std::array{goal.x, 0.0F, goal.y}.data());
  }
}

/// The share who have another's centre nearer than any two bodies can stand.
double overlap_in(dtCrowd& crowd) {
  constexpr float too_close = 0.25F;
  int overlapping = 0;
  for (int index = 0; index < crowd.getAgentCount(); ++index) {
    // Its neighbours are listed nearest first, by the square of their distance.
    const dtCrowdAgent& agent = *crowd.getAgent(index);
    overlapping += static_cast<int>(agent.nneis > 0 && agent.neis[0].dist < square(too_close));
  }
  return static_cast<double>(overlapping) / crowd.getAgentCount();
}

void detour_crowd(benchmark::State& state) {
  const TestWorld world(open_square(static_cast<int>(state.range(0))));
  const auto mesh = mesh_over(world.atlas.city().areas[world.atlas.area_at({})].shape.bounds());
  dtCrowd crowd;
  copy_people(world, *mesh, crowd);
  for (int tick = 0; tick < warm_up_ticks; ++tick) {
    crowd.update(seconds_per_tick, nullptr);
  }
  for ([[maybe_unused]] auto tick : state) {
    crowd.update(seconds_per_tick, nullptr);
  }
  double total_speed = 0;
  for (int agent = 0; agent < crowd.getAgentCount(); ++agent) {
    total_speed += length({crowd.getAgent(agent)->vel[0], crowd.getAgent(agent)->vel[2]});
  }
  state.counters["overlap"] = overlap_in(crowd);
  report(state, total_speed);
}

BENCHMARK(throng_walking)
    ->Arg(10'000)
    ->Arg(100'000)
    ->Iterations(timed_ticks)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(mass_flight)->Arg(10'000)->Iterations(timed_ticks)->Unit(benchmark::kMillisecond);
// DetourCrowd hangs at about 25,000.
BENCHMARK(detour_crowd)->Arg(10'000)->Iterations(timed_ticks)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::tests

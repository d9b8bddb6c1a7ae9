// People stand in a circle around a city's first place, and each walks to the opposite side. It
// uses agentlib alone, without a cluster: circle X.city [THREADS]

#include <iostream>
#include <numbers>

#include "agentlib/population.h"
#include "base/threads.h"
#include "city/model/city_file.h"

using namespace throng;

namespace {

constexpr std::uint32_t people = 24;
constexpr float radius = 4;

void add_walker(agentlib::Population& population, Vec2 from, Vec2 to) {
  const PersonId person = population.add_person(GroupId{0}, {}, {from});
  const auto party = population.add_party();
  population.join(person, party);
  population.place(person);
  population.set_route(party, {.waypoints = {{from}, {to}}});
  population.set_off(person);
}

void walk(const Path& city_file) {
  const city::Atlas atlas(city::load_city(city_file));
  if (atlas.city().places.size() == 0) throw InputError("the city has no places");
  const Vec2 middle = atlas.city().places[PlaceId{0}].position.point;
  agentlib::Population population(atlas, Seed{1});
  for (std::uint32_t index = 0; index < people; ++index) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) / people;
    const Vec2 out = Vec2{std::cos(angle), std::sin(angle)} * radius;
    if (!population.has_room({middle + out})) throw InputError("there is no room for the circle");
    add_walker(population, middle + out, middle - out);
  }
  population.commit();

  std::set<PersonId> arrived;
  std::uint64_t hash = 0;
  while (arrived.size() < people && population.tick() < 120 * ticks_per_second) {
    for (const agentlib::Notice& notice : population.steer_everyone()) {
      if (notice.progress == agentlib::Progress::arrived) arrived.insert(notice.person);
    }
    population.bring_out();
    hash = population.move();
  }
  std::cout << fmt::format("{} of {} arrived in {} s, with the hash {:x}\n", arrived.size(), people,
                           seconds_of(population.tick()), hash);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw InputError("usage: circle X.city [THREADS]");
  with_threads(argc > 2 ? std::stoi(argv[2]) : 0, [&] { walk(argv[1]); });
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

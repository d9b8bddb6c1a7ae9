#pragma once

#include "deploy/scenario/scenario.h"
#include "tests/support/object_test_world.h"

namespace throng::tests {

/// One of the examples, as a scenario that can be read from any folder.
inline std::string example_scenario(const std::string& name) {
  const Path folder = source_directory() / "examples";
  std::string text = read_file(folder / (name + ".toml"));
  const std::string own_files = "= \"" + name;
  for (auto at = text.find(own_files); at != std::string::npos; at = text.find(own_files)) {
    text.insert(at + 3, folder.string() + "/");
  }
  return text;
}

/// One person in the yard, with that mind.
inline std::string person_with_mind(const std::string& mind, const std::string& rest = "",
                                    Vec2 at = {5, 10}) {
  return fmt::format("[[crowd]]\npositions = [[{}, {}]]\nspeed_spread = 0\nmind = '{}'\n{}\n", at.x,
                     at.y, mind, rest);
}

inline const mind::Mind& mind_of(const TestWorld& world, std::uint32_t person = 0) {
  return *world.crowds.minds().find({person});
}

inline float attribute_of(const TestWorld& world, std::string_view name, std::uint32_t person = 0) {
  const mind::Mind& mind = mind_of(world, person);
  const mind::Blueprint& blueprint = world.crowds.minds().blueprint_of(mind);
  return mind.attributes[mind::require_attribute(blueprint.attributes, name)].value;
}

/// What the events of that type were about, in order.
inline std::vector<std::string> event_details(const TestWorld& world, std::string_view type) {
  std::vector<std::string> all;
  for (const LogEvent& event : world.events_of(type)) {
    all.push_back(type == "error" ? event.why : event.what);
  }
  return all;
}

/// That of the first person outdoors, over that many ticks.
inline float speed_over(TestWorld& world, Tick ticks) {
  const Vec2 before = world.positions().front();
  world.step(ticks);
  return distance(before, world.positions().front()) / static_cast<float>(seconds_of(ticks));
}

}  // namespace throng::tests

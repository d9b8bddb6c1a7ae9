#pragma once

#include <unistd.h>

#include <fstream>

#include "tests/support/expect.h"
#include "tests/support/figures.h"
#include "tests/support/test_world.h"

namespace throng::tests {

/// Open ground of 40 m by 20, with the places `west` and `east` at its ends. More tables follow.
inline std::string yard_scenario(const std::string& extra_toml) {
  return fmt::format(
      "[city]\nwalkable = {}\n[[place]]\nname = 'west'\narea = {}\n[[place]]\nname = 'east'\n"
      "area = {}\n{}\n",
      wkt_box(0, 0, 40, 20), wkt_box(0, 0, 4, 20), wkt_box(36, 0, 40, 20), extra_toml);
}

/// The same, parted at x = 20 by a wall with a gap of that width in its middle.
inline std::string walled_yard_scenario(double gap, const std::string& extra_toml) {
  std::string text = yard_scenario(extra_toml);
  const std::string open = wkt_box(0, 0, 40, 20);
  return text.replace(
      text.find(open), open.size(),
      fmt::format("'POLYGON ((0 0, 19.9 0, 19.9 {0}, 20.1 {0}, 20.1 0, 40 0, 40 20, "
                  "20.1 20, 20.1 {1}, 19.9 {1}, 19.9 20, 0 20, 0 0))'",
                  10 - gap / 2, 10 + gap / 2));
}

/// An object named `it` in the middle of the yard, facing east.
inline std::string object_in_middle(const std::string& kind, const std::string& settings = "") {
  return fmt::format("[[object]]\nname = 'it'\nkind = '{}'\nat = [20, 10]\nsettings = {{{}}}\n",
                     kind, settings);
}

/// A crowd that starts on one side of the yard and makes for the other.
inline std::string crowd_crossing_to(const std::string& side, int people,
                                     const std::string& extra_toml = "") {
  return fmt::format("[[crowd]]\nname = '{0}bound'\npeople = {1}\narea = {2}\ngoal = '{0}'\n{3}\n",
                     side, people, side == "east" ? wkt_box(5, 5, 13, 15) : wkt_box(27, 5, 35, 15),
                     extra_toml);
}

/// A folder of a user's own kinds of object or parts of minds, by file name.
class UserFiles {
 public:
  explicit UserFiles(std::initializer_list<std::pair<std::string, std::string>> files) {
    std::filesystem::create_directories(folder_);
    for (const auto& [name, text] : files) {
      std::ofstream(folder_ / name) << text;
    }
  }
  UserFiles(const UserFiles&) = delete;
  UserFiles& operator=(const UserFiles&) = delete;
  ~UserFiles() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  const Path& folder() const { return folder_; }

  /// The yard, as a scenario that knows them.
  std::string yard_with_objects(const std::string& extra_toml) const {
    return fmt::format("[run]\nobjects = '{}'\n{}", folder_.string(), yard_scenario(extra_toml));
  }

  std::string yard_with_minds(const std::string& extra_toml) const {
    return fmt::format("[run]\nminds = '{}'\n{}", folder_.string(), yard_scenario(extra_toml));
  }

 private:
  Path folder_ = Path(testing::TempDir()) / fmt::format("throng-kinds-{}", getpid());
};

/// Who the events of that type are about, in order.
inline std::vector<std::string> event_subjects(const TestWorld& world, std::string_view type) {
  std::vector<std::string> names;
  for (const auto& event : world.events_of(type)) {
    names.push_back(event.who);
  }
  return names;
}

inline bool step_until_all_arrive(TestWorld& world, Tick max_ticks) {
  return world.step_until([&] { return world.crowds.trips().arrived == world.people().size(); },
                          max_ticks);
}

/// Every so many ticks, a copy is restored from a checkpoint and must go on in the same way.
inline void expect_to_survive_checkpoints(const std::string& scenario, TestWorld& world, Tick ticks,
                                          Tick stride) {
  for (const Tick end = world.tick + ticks; world.tick < end;) {
    TestWorld restored(scenario, world);
    world.step(stride);
    restored.step(stride);
    ASSERT_TRUE(restored.state() == world.state()) << "at tick " << world.tick;
  }
}

}  // namespace throng::tests

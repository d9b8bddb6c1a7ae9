#include "tests/support/random_floor.h"

#include <algorithm>
#include <array>

#include "base/region/region.h"

namespace throng::tests {
namespace {

constexpr float narrowest_door = 0.5F;
constexpr float half_wall = 0.1F;

Region bar_along(const Segment& axis, float half_width) {
  return Region::along(std::array{axis.from, axis.to}, half_width, Region::EndCap::flat);
}

/// The passage through a door, between two distances to the right of its threshold.
Region passage_through(const Segment& door, float from, float to) {
  const Vec2 outwards = right_of(door.direction());
  return bar_along({door.at(0.5F) + outwards * from, door.at(0.5F) + outwards * to},
                   door.length() / 2);
}

/// Tries parts at random, and keeps those that leave every door clear.
class FloorBuilder {
 public:
  explicit FloorBuilder(Seed seed) : seed_(seed), random_(seed, 0, 0, "random floor") {
    hall_ = {{}, {random_.uniform(12, 26), random_.uniform(10, 18)}};
    floor_ = Region(Shape::of(hall_));
    Shape::of(hall_).for_each_edge([this](const Segment& edge) { walls_.push_back(edge); });
  }

  RandomFloor build() {
    add_up_to(1 + random_.below(3), &FloorBuilder::try_exit);
    add_up_to(random_.below(4), &FloorBuilder::try_partition);
    add_up_to(random_.below(7), &FloorBuilder::try_pillar);
    add_crowd(60 + random_.below(120), "exit");
    if (random_.below(2) == 0) add_crowd(10 + random_.below(40), "exit 1");
    return {floor_.shape(), doors_,
            fmt::format("[run]\nseed = {}\nduration = '10m'\n[city]\nwalkable = '{}'\n{}", seed_,
                        floor_.wkt(0, 0, 3), tables_)};
  }

 private:
  void add_up_to(std::uint32_t count, bool (FloorBuilder::*attempt)()) {
    for (int tries = 0; tries < 100 && count > 0; ++tries) {
      if ((this->*attempt)()) --count;
    }
  }

  Vec2 random_direction() { return unit(random_.near({}, 1)); }

  /// Returns false unless a door fits at a random point of the wall.
  bool try_door(const Segment& wall) {
    const float width = random_.below(4) == 0 ? narrowest_door : random_.uniform(0.6F, 1.6F);
    const Vec2 middle = wall.at(random_.uniform());
    const Vec2 half = wall.direction() * (width / 2);
    const Segment door{middle - half, middle + half};
    const auto is_in_the_way = [&](const Segment& other) {
      const bool is_own_wall = other.from == wall.from && other.to == wall.to;
      return !is_own_wall && crowds_door(other, door);
    };
    if (std::ranges::any_of(walls_, is_in_the_way) || std::ranges::any_of(doors_, is_in_the_way))
      return false;
    doors_.push_back(door);
    return true;
  }

  static bool crowds_door(const Segment& wall, const Segment& door) {
    return gap_between(wall, door) < 1;
  }

  bool crowds_any_door(const Segment& wall) const {
    return std::ranges::any_of(doors_, [&](const auto& door) { return crowds_door(wall, door); });
  }

  bool try_exit() {
    if (!try_door(walls_[random_.below(4)])) return false;
    floor_ = floor_ | passage_through(doors_.back(), -0.1F, 1.5F);
    tables_ += fmt::format("[[place]]\nname = 'exit {}'\nkind = 'exit'\narea = '{}'\n",
                           doors_.size(), passage_through(doors_.back(), 0.5F, 1.5F).wkt(0, 0, 3));
    return true;
  }

  Vec2 first_wall_from(Vec2 point, Vec2 direction) const {
    const Segment ray{point, point + direction * length(hall_.size())};
    float nearest = 1;
    for (const Segment& wall : walls_) {
      nearest = std::min(nearest, ray.intersection(wall).value_or(1));
    }
    return ray.at(nearest);
  }

  bool try_partition() {
    const Vec2 point = random_.in(hall_.grown(-3));
    const Vec2 direction = std::array{Vec2{1, 0}, Vec2{0, 1}, random_direction()}[random_.below(3)];
    const Segment wall{first_wall_from(point, direction), first_wall_from(point, -direction)};
    const std::size_t first_door = doors_.size();
    if (crowds_any_door(wall) || !try_door(wall)) return false;
    if (random_.below(2) == 0) try_door(wall);
    walls_.push_back(wall);
    floor_ = floor_ - Region::along(std::array{wall.from, wall.to}, half_wall);
    for (const Segment& door : std::span(doors_).subspan(first_door)) {
      floor_ = floor_ | passage_through(door, -2 * half_wall, 2 * half_wall);
    }
    return true;
  }

  /// From a post to a free-standing wall 3 m long. People can pass on every side.
  bool try_pillar() {
    constexpr float most_half_width = 0.3F;
    const Vec2 point = random_.in(hall_);
    const Vec2 direction = random_direction();
    const Segment axis{point, point + direction * random_.uniform(0.3F, 3)};
    const auto is_near = [&](const Segment& wall) {
      return gap_between(wall, axis) < narrowest_door + 2 * most_half_width;
    };
    if (std::ranges::any_of(walls_, is_near)) return false;
    walls_.push_back(axis);
    floor_ = floor_ - bar_along(axis, random_.uniform(half_wall, most_half_width));
    return true;
  }

  void add_crowd(std::uint32_t people, std::string_view goal) {
    tables_ +=
        fmt::format("[[crowd]]\npeople = {}\narea = '{}'\ngoal = '{}'\non_arrival = 'leave'\n",
                    people, Region(Shape::of(hall_)).wkt(0, 0, 3), goal);
  }

  Seed seed_;
  Random random_;
  Box hall_;
  Region floor_;
  /// Their centre lines, starting with the hall's four sides.
  std::vector<Segment> walls_;
  std::vector<Segment> doors_;
  std::string tables_;
};

}  // namespace

RandomFloor random_floor(Seed seed) {
  return FloorBuilder(seed).build();
}

}  // namespace throng::tests

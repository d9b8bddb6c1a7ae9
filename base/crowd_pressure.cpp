#include "base/crowd_pressure.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace throng::inline base {
namespace {

/// The weights have a radius of 1 m, so 0.2 % of their sum lies beyond this distance.
constexpr float weight_cutoff = pressure_reach / 2;
constexpr float max_rise_between_neighbours = 1;

/// Returns exp(-squared_distance), without libm, whose results vary by host.
double gaussian_weight(double squared_distance) {
  constexpr int halvings = 5;
  const double x = squared_distance / (1 << halvings);
  double weight = 1 - x * (1 - x * (1.0 / 2 - x * (1.0 / 6 - x * (1.0 / 24))));
  for (int round = 0; round < halvings; ++round) {
    weight *= weight;
  }
  return weight;
}

/// The weighted mean and variance of velocities. The variance is a small difference of large sums
/// in a crowd that moves as one, hence the double precision.
struct VelocityMoments {
  double weight = 0;
  double x = 0;
  double y = 0;
  double squares = 0;

  void add(Vec2 velocity, double added) {
    weight += added;
    x += added * velocity.x;
    y += added * velocity.y;
    squares += added * velocity.x * velocity.x + added * velocity.y * velocity.y;
  }
  double density() const { return weight / std::numbers::pi; }
  Vec2 mean() const { return {static_cast<float>(x / weight), static_cast<float>(y / weight)}; }
  double variance() const { return std::max((squares - (x * x + y * y) / weight) / weight, 0.0); }
};

/// People sorted into east-west strips. Unlike a grid, this costs nothing for empty ground.
class PeopleInStrips {
 public:
  explicit PeopleInStrips(std::span<const MovingPoint> people) {
    entries_.reserve(people.size());
    for (const MovingPoint& person : people) {
      entries_.push_back({{strip_of(person.position.y), person.position.x},
                          person.position.y,
                          person.z,
                          entries_.size()});
    }
    std::ranges::stable_sort(entries_, {}, &Entry::key);
  }

  /// Weighs `velocities`, which has one for each person, by their distance from `centre`.
  VelocityMoments around(const MovingPoint& centre, std::span<const Vec2> velocities) const {
    const auto [x, y] = centre.position;
    VelocityMoments moments;
    for (int strip = strip_of(y) - 1; strip <= strip_of(y) + 1; ++strip) {
      const Key last{strip, x + weight_cutoff};
      auto entry =
          std::ranges::lower_bound(entries_, Key{strip, x - weight_cutoff}, {}, &Entry::key);
      for (; entry != entries_.end() && entry->key <= last; ++entry) {
        const float apart = distance_squared({entry->key.second, entry->y}, centre.position);
        if (apart < square(weight_cutoff) &&
            std::abs(entry->z - centre.z) < max_rise_between_neighbours)
          moments.add(velocities[entry->person], gaussian_weight(apart));
      }
    }
    return moments;
  }

 private:
  /// A strip, and x.
  using Key = std::pair<int, float>;
  struct Entry {
    Key key;
    float y = 0;
    float z = 0;
    std::size_t person = 0;
  };

  static int strip_of(float y) { return floor_to_int(y / weight_cutoff); }

  std::vector<Entry> entries_;
};

}  // namespace

std::vector<std::optional<float>> crowd_pressures(std::span<const MovingPoint> people) {
  const PeopleInStrips strips(people);
  std::vector<Vec2> own_velocities(people.size());
  std::ranges::transform(people, own_velocities.begin(), &MovingPoint::velocity);

  // The threshold was found for the variance of the local velocity. That of people's own velocities
  // is far higher, because it also counts their shuffling in a calm queue.
  std::vector<Vec2> local_velocities(people.size());
  std::vector<std::size_t> in_dense_crowd;
  for (std::size_t index = 0; index < people.size(); ++index) {
    const VelocityMoments local = strips.around(people[index], own_velocities);
    local_velocities[index] = local.mean();
    if (local.density() >= min_pressure_density) in_dense_crowd.push_back(index);
  }

  std::vector<std::optional<float>> pressures(people.size());
  for (const std::size_t index : in_dense_crowd) {
    const VelocityMoments local = strips.around(people[index], local_velocities);
    pressures[index] = static_cast<float>(local.density() * local.variance());
  }
  return pressures;
}

}  // namespace throng::inline base

#include "agentlib/core/pose.h"

#include <algorithm>

namespace throng::agentlib {

float Clip::seconds() const {
  float last = 0;
  for (const std::vector<Key>& track : keys) {
    if (!track.empty()) last = std::max(last, track.back().seconds);
  }
  return last;
}

Clip::Value Clip::sample(std::size_t channel, Tick since_start) const {
  const std::vector<Key>& track = keys.at(channel);
  if (track.empty()) return {};
  // fmod is exact, so its result is the same on every host.
  const double period = seconds();
  const double elapsed = seconds_of(since_start);
  const auto now = static_cast<float>(loops && period > 0 ? std::fmod(elapsed, period) : elapsed);
  const auto next = std::ranges::upper_bound(track, now, {}, &Key::seconds);
  if (next == track.begin()) return track.front().value;
  if (next == track.end()) return track.back().value;

  const Key& last = *std::prev(next);
  const float fraction = (now - last.seconds) / (next->seconds - last.seconds);
  Value value{};
  for (std::size_t axis = 0; axis < value.size(); ++axis) {
    value[axis] = last.value[axis] + (next->value[axis] - last.value[axis]) * fraction;
  }
  return value;
}

}  // namespace throng::agentlib

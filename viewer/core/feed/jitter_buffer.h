#pragma once

#include <deque>

#include "viewer/core/feed/feed.h"

namespace throng::viewer {

/// A jitter buffer for frames that arrive unevenly. Playback runs a little behind the newest frame,
/// at a rate that reaches that frame only if the next one is late.
class JitterBuffer {
 public:
  /// Replaces any buffered frames of the same or a later tick.
  void add(SnapshotPtr snapshot) {
    if (!frames_.empty() && snapshot->tick <= frames_.back()->tick) {
      std::erase_if(frames_, [&](const SnapshotPtr& old) { return old->tick >= snapshot->tick; });
    } else {
      interval_ = std::lerp(interval_, std::min(std::exchange(since_last_, 0), max_interval), 0.3);
    }
    frames_.push_back(std::move(snapshot));
    rate_ = (frames_.back()->tick - playback_.tick) / (lag_factor * interval_);
    move_to(playback_.tick);
  }

  void advance(Seconds elapsed) {
    since_last_ += elapsed.count();
    if (!frames_.empty()) move_to(playback_.tick + std::max(rate_, 0.0) * elapsed.count());
  }

  /// Moves as near to `tick` as the buffered frames allow, and stops there until the next `add`.
  void hold_at(double tick) {
    rate_ = 0;
    move_to(tick);
  }

  const PlaybackState& playback() const { return playback_; }
  std::optional<Tick> newest() const {
    return frames_.empty() ? std::nullopt : std::optional(frames_.back()->tick);
  }

 private:
  static constexpr double lag_factor = 1.6;
  static constexpr double max_interval = 1;
  static constexpr std::size_t max_frames = 8;

  void move_to(double tick) {
    while (frames_.size() > max_frames || (frames_.size() > 1 && frames_[1]->tick <= tick)) {
      frames_.pop_front();
    }
    playback_ = {frames_.front(), frames_[frames_.size() > 1 ? 1 : 0],
                 std::clamp<double>(tick, frames_.front()->tick, frames_.back()->tick)};
  }

  std::deque<SnapshotPtr> frames_;
  PlaybackState playback_;
  /// In ticks per second.
  double rate_ = 0;
  /// The smoothed time between the arrivals of frames, in seconds.
  double interval_ = 0.1;
  double since_last_ = 0;
};

}  // namespace throng::viewer

#pragma once

#include "base/record_file.h"
#include "crowd/crowds.h"
#include "proto/frame_source.h"

namespace throng::crowd {

/// Writes the whole world's frame, so many times a simulated second.
class Recorder {
 public:
  /// Goes on after the first `keep` bytes of the file, which hold the frames up to `tick`.
  Recorder(const Path& path, double frames_per_second, const city::Origin& origin, Tick tick,
           std::uint64_t keep);

  /// Call with the state before each tick, and once more at the end. A frame is written only once.
  void record(const proto::FrameSource& world, const Roster& roster);
  /// Makes the file durable, and returns its size.
  std::uint64_t sync() { return file_.sync(); }

 private:
  Tick tick_of(std::uint64_t frame) const;

  RecordWriter file_;
  double frames_per_second_;
  std::uint64_t next_frame_ = 0;
  std::size_t groups_named_ = 0;
  std::optional<std::uint64_t> fixtures_version_;
};

}  // namespace throng::crowd

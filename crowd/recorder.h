#pragma once

#include "crowd/crowds.h"
#include "proto/frame_source.h"
#include "proto/service.h"

namespace throng::crowd {

/// Makes the whole world's frame so many times a simulated second, for the controller to write.
class Recorder {
 public:
  /// A restored run has its frames up to and including the present tick.
  Recorder(proto::Service& service, const city::Origin& origin);

  /// Call with the state before each tick, and once more at the end. A frame is made only once.
  void record(const proto::FrameSource& world, const Roster& roster);

 private:
  Tick tick_of(std::uint64_t frame) const;

  proto::Service& service_;
  std::uint64_t next_frame_ = 0;
  std::size_t groups_named_ = 0;
  std::optional<std::uint64_t> fixtures_version_;
};

}  // namespace throng::crowd

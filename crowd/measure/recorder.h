#pragma once

#include "crowd/model/roster.h"
#include "proto/service/frame_source.h"
#include "proto/service/service.h"

namespace throng::crowd {

/// Builds frames of the whole world at the run's recording rate, for the controller to write.
class Recorder {
 public:
  /// A restored run already has its frames up to and including the current tick.
  Recorder(proto::Service& service, const city::Origin& origin);

  /// Call before each tick, and once more at the end. No frame is recorded twice.
  void record(const proto::FrameSource& world, const Roster& roster);

 private:
  Tick tick_of(std::uint64_t frame) const;

  proto::Service& service_;
  std::uint64_t next_frame_ = 0;
  std::size_t groups_named_ = 0;
  std::optional<std::uint64_t> fixtures_version_;
};

}  // namespace throng::crowd

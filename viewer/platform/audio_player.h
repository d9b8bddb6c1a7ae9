#pragma once

#include <memory>
#include <set>

#include "viewer/core/session/session.h"

namespace throng::viewer {

/// Plays objects' sounds with positional audio. The sound device is opened when the first sound is
/// due. If there is no device, nothing is played.
class AudioPlayer {
 public:
  AudioPlayer();
  ~AudioPlayer();

  void update(const Session& session);

 private:
  class Device;

  std::unique_ptr<Device> device_;
  /// The last snapshot's sounds, by object and tick. One sound is listed in several snapshots.
  std::set<std::pair<ObjectId, Tick>> played_;
};

}  // namespace throng::viewer

#pragma once

#include <map>
#include <memory>
#include <set>

#include "viewer/core/session.h"

namespace throng::viewer {

/// Plays objects' sounds with positional audio. The sound device is opened when the first sound is
/// due. If there is no device, nothing is played.
class Loudspeaker {
 public:
  Loudspeaker();
  Loudspeaker(const Loudspeaker&) = delete;
  Loudspeaker& operator=(const Loudspeaker&) = delete;
  ~Loudspeaker();

  void update(const Session& session);

 private:
  class Device;

  std::unique_ptr<Device> device_;
  /// The last snapshot's sounds, by object and tick. One sound is listed in several snapshots.
  std::set<std::pair<ObjectId, Tick>> played_;
};

}  // namespace throng::viewer

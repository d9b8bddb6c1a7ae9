#pragma once

#include <map>
#include <memory>
#include <set>

#include "viewer/core/session.h"

namespace throng::viewer {

/// Plays the objects' sounds, from where they are. The sound device is opened only when the first
/// is due, and without one all stays silent.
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
  /// Those of the last snapshot, by object and tick. Each is in several.
  std::set<std::pair<ObjectId, Tick>> played_;
};

}  // namespace throng::viewer

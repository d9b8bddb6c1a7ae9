#pragma once

#include <AL/al.h>
#include <AL/alc.h>

#include <set>

#include "viewer/core/session/session.h"

namespace throng::viewer {

/// Plays objects' sounds with positional audio. The sound device is opened when the first sound is
/// due. If there is no device, nothing is played.
class AudioPlayer {
 public:
  AudioPlayer() = default;
  AudioPlayer(const AudioPlayer&) = delete;
  AudioPlayer& operator=(const AudioPlayer&) = delete;
  ~AudioPlayer();

  void update(const Session& session);

 private:
  /// `from` is in camera space. The voice that was started longest ago is reused.
  void play(const Sound& sound, const Vec3& from, const Fixtures& fixtures);
  ALuint buffer_for(const Sound& sound, const Fixtures& fixtures);

  bool has_tried_device_ = false;
  ALCdevice* device_ = nullptr;
  ALCcontext* context_ = nullptr;
  std::array<ALuint, 16> voices_{};
  std::size_t play_count_ = 0;
  std::map<std::tuple<std::string, float, float>, ALuint> buffers_;
  /// The last snapshot's sounds, by object and tick. One sound is listed in several snapshots.
  std::set<std::pair<ObjectId, Tick>> played_;
};

}  // namespace throng::viewer

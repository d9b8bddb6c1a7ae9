#include "viewer/platform/audio_player.h"

#include <sndfile.h>
#include <sys/mman.h>
#include <unistd.h>

#include <numeric>

namespace throng::viewer {
namespace {

constexpr int max_seconds = 60;

/// Sounds are mono, because OpenAL positions only mono sources.
struct Samples {
  std::vector<std::int16_t> values;
  int rate = 44'100;
};

/// Returns a sine tone that decays like a chime.
Samples make_tone(float hertz, float seconds) {
  constexpr float amplitude = 12'000;
  constexpr float attack_seconds = 0.003F;
  Samples tone;
  const auto rate = static_cast<float>(tone.rate);
  seconds = std::clamp<float>(seconds, 0.01F, max_seconds);
  tone.values.resize(static_cast<std::size_t>(seconds * rate));
  for (std::size_t index = 0; index < tone.values.size(); ++index) {
    const float time = static_cast<float>(index) / rate;
    const float envelope = std::min(time / attack_seconds, 1.0F) * square(1 - time / seconds);
    tone.values[index] =
        static_cast<std::int16_t>(amplitude * envelope * std::sin(2 * pi * hertz * time));
  }
  return tone;
}

/// Decodes a sound file and mixes it to mono. Returns no samples if it cannot be decoded.
Samples decode_sound(const std::string& bytes) {
  const int descriptor = memfd_create("sound", MFD_CLOEXEC);
  SF_INFO format{};
  const bool is_stored = pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes);
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
      sf_open_fd(descriptor, SFM_READ, &format, SF_TRUE), sf_close);
  if (!is_stored || !file) return {};
  constexpr std::size_t max_samples = 48'000 * max_seconds;
  Samples sound{{}, format.samplerate};
  std::vector<float> channels(format.channels);
  while (sound.values.size() < max_samples && sf_readf_float(file.get(), channels.data(), 1) == 1) {
    const float level =
        std::reduce(channels.begin(), channels.end()) / static_cast<float>(channels.size());
    sound.values.push_back(static_cast<std::int16_t>(std::clamp(level, -1.0F, 1.0F) * INT16_MAX));
  }
  return sound;
}

}  // namespace

AudioPlayer::~AudioPlayer() {
  if (context_ != nullptr) {
    alDeleteSources(static_cast<ALsizei>(voices_.size()), voices_.data());
    for (const auto& [sound, buffer] : buffers_) {
      alDeleteBuffers(1, &buffer);
    }
    alcMakeContextCurrent(nullptr);
    alcDestroyContext(context_);
  }
  if (device_ != nullptr) alcCloseDevice(device_);
}

ALuint AudioPlayer::buffer_for(const Sound& sound, const Fixtures& fixtures) {
  ALuint& buffer = buffers_[{sound.file(), sound.hertz(), sound.seconds()}];
  if (buffer != 0) return buffer;
  const std::string* file = find_in(fixtures.files, sound.file());
  const Samples samples =
      file != nullptr ? decode_sound(*file) : make_tone(sound.hertz(), sound.seconds());
  alGenBuffers(1, &buffer);
  alBufferData(buffer, AL_FORMAT_MONO16, samples.values.data(),
               static_cast<ALsizei>(std::span(samples.values).size_bytes()), samples.rate);
  return buffer;
}

void AudioPlayer::play(const Sound& sound, const Vec3& from, const Fixtures& fixtures) {
  constexpr float reference_distance = 12;
  if (!std::exchange(has_tried_device_, true)) {
    device_ = alcOpenDevice(nullptr);
    if (device_ != nullptr) context_ = alcCreateContext(device_, nullptr);
    if (context_ == nullptr) return;
    alcMakeContextCurrent(context_);
    alGenSources(static_cast<ALsizei>(voices_.size()), voices_.data());
  }
  if (context_ == nullptr) return;
  const ALuint voice = voices_.at(play_count_++ % voices_.size());
  alSourceStop(voice);
  alSourcei(voice, AL_BUFFER, static_cast<ALint>(buffer_for(sound, fixtures)));
  alSourcef(voice, AL_REFERENCE_DISTANCE, reference_distance);
  alSourcefv(voice, AL_POSITION, from.ptr());
  alSourcePlay(voice);
}

void AudioPlayer::update(const Session& session) {
  constexpr float max_distance = 200;
  const InterpolatedObjects objects = session.objects();
  std::set<std::pair<ObjectId, Tick>> present;
  for (const Sound& sound : session.snapshot().sounds) {
    const ObjectId id{sound.object()};
    present.emplace(id, sound.tick());
    if (played_.contains({id, sound.tick()}) || !objects.contains(id)) continue;
    const Vec3 from = objects.bounds_of(id).center() * session.camera.view();
    if (from.length() <= max_distance) play(sound, from, objects.fixtures());
  }
  played_ = std::move(present);
}

}  // namespace throng::viewer

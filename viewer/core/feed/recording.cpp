#include "viewer/core/feed/recording.h"

#include "base/bytes.h"
#include "base/text.h"
#include "proto/files.pb.h"
#include "proto/message.h"
#include "proto/storage/run_files.h"

namespace throng::viewer {

Recording::Recording(const Path& path) : file_(path, recording_format) {
  file_.next();  // Skips the header, which only repeats what the city holds.
  auto fixtures = std::make_shared<const Fixtures>();
  for (std::uint64_t position = file_.position(); const auto record = file_.next();
       position = file_.position()) {
    const auto entry = proto::parse<proto::RecordingEntry>(*record);
    if (entry.has_fixtures()) fixtures = std::make_shared<Fixtures>(entry.fixtures());
    for (const proto::RecordingEntry::GroupName& group : entry.new_groups()) {
      group_names_[{group.group()}] = group.name();
      groups_[fold(group.name())] = {group.group()};
    }
    entries_.push_back({entry.tick(), position, fixtures});
  }
  if (entries_.empty()) throw InputError("{}: holds no frame", path.string());
}

std::size_t Recording::index_at(double tick) const {
  const auto later = std::ranges::upper_bound(
      entries_, tick, {}, [](const Entry& entry) -> double { return entry.tick; });
  return std::max<std::size_t>(later - entries_.begin(), 1) - 1;
}

SnapshotPtr Recording::frame(std::size_t index) {
  const auto cached = std::ranges::find(cache_, index, &decltype(cache_)::value_type::first);
  if (cached != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, cached);
    return cached->second;
  }
  file_.seek(entries_[index].position);
  const auto entry = proto::parse<proto::RecordingEntry>(file_.next().value_or(""));
  auto snapshot = std::make_shared<Snapshot>(
      decode_frame(proto::parse<proto::Frame>(decompress(entry.frame()))));
  snapshot->fixtures = entries_[index].fixtures;

  // 48 frames cover playback, trails and routes. Very large crowds get fewer, to bound memory.
  constexpr std::size_t max_cached_people = 6'000'000;
  const std::size_t max_frames =
      std::clamp<std::size_t>(max_cached_people / (snapshot->people.size() + 1), 3, 48);
  cache_.emplace_front(index, snapshot);
  cache_.resize(std::min(cache_.size(), max_frames));
  return snapshot;
}

}  // namespace throng::viewer

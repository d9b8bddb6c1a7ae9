#include "crowd/recorder.h"

#include "base/bytes.h"
#include "proto/files.pb.h"
#include "proto/run_files.h"

namespace throng::crowd {

Recorder::Recorder(const Path& path, double frames_per_second, const city::Origin& origin,
                   Tick tick, std::uint64_t keep)
    : file_(path, proto::recording_format, keep), frames_per_second_(frames_per_second) {
  if (keep > 0) {
    while (tick_of(next_frame_) <= tick) {
      ++next_frame_;
    }
    return;
  }
  proto::RecordingHeader header;
  proto::Georeference& wire = *header.mutable_origin();
  wire.set_x(origin.x);
  wire.set_y(origin.y);
  wire.set_on_earth(origin.on_earth);
  wire.set_lon(origin.place.lon);
  wire.set_lat(origin.place.lat);
  file_.append(header.SerializeAsString());
}

Tick Recorder::tick_of(std::uint64_t frame) const {
  const double tick =
      std::round(static_cast<double>(frame) * ticks_per_second / frames_per_second_);
  return static_cast<Tick>(std::min<double>(tick, never));
}

void Recorder::record(const proto::FrameSource& world, const Roster& roster) {
  if (world.tick() < tick_of(next_frame_)) return;
  ++next_frame_;

  proto::RecordingEntry entry;
  entry.set_tick(world.tick());
  for (; groups_named_ < roster.groups().size(); ++groups_named_) {
    const GroupId id = GroupId::at(groups_named_);
    if (roster.groups()[id].name.empty()) continue;
    proto::RecordingEntry::GroupName& group = *entry.add_new_groups();
    group.set_group(id.value);
    group.set_name(roster.groups()[id].name);
  }
  if (std::exchange(fixtures_version_, world.fixtures_version()) != world.fixtures_version())
    *entry.mutable_fixtures() = world.fixtures();
  entry.set_frame(compress(world.frame({}).SerializeAsString()));
  file_.append(entry.SerializeAsString());
}

}  // namespace throng::crowd

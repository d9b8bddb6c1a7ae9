#include "crowd/measure/recorder.h"

#include "base/bytes.h"
#include "proto/files.pb.h"

namespace throng::crowd {

Recorder::Recorder(proto::Service& service, const city::Origin& origin) : service_(service) {
  if (service.saved()) {
    while (tick_of(next_frame_) <= service.tick()) {
      ++next_frame_;
    }
    return;
  }
  proto::RecordingHeader header;
  proto::Georeference& wire = *header.mutable_origin();
  wire.set_x(origin.x);
  wire.set_y(origin.y);
  wire.set_on_earth(origin.is_georeferenced);
  wire.set_lon(origin.lon_lat.lon);
  wire.set_lat(origin.lon_lat.lat);
  service_.record(header.SerializeAsString());
}

Tick Recorder::tick_of(std::uint64_t frame) const {
  const double tick =
      std::round(static_cast<double>(frame) * ticks_per_second / service_.run().record());
  return static_cast<Tick>(std::min<double>(tick, never));
}

void Recorder::record(const proto::FrameSource& world, const Roster& roster) {
  if (world.tick() < tick_of(next_frame_)) return;
  ++next_frame_;

  proto::RecordingEntry entry;
  entry.set_tick(world.tick());
  for (; groups_named_ < roster.groups().id_count(); ++groups_named_) {
    const GroupId id = GroupId::at(groups_named_);
    const std::string name = roster.groups().contains(id) ? roster.name_of(id) : "";
    if (name.empty()) continue;
    proto::RecordingEntry::GroupName& group = *entry.add_new_groups();
    group.set_group(id.value);
    group.set_name(name);
  }
  if (std::exchange(fixtures_version_, world.fixtures_version()) != world.fixtures_version())
    *entry.mutable_fixtures() = world.fixtures();
  entry.set_frame(compress(world.frame({}).SerializeAsString()));
  service_.record(entry.SerializeAsString());
}

}  // namespace throng::crowd

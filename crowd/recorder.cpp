#include "crowd/recorder.h"

#include "base/bytes.h"
#include "proto/files.pb.h"
#include "proto/run_files.h"

namespace throng::crowd {
namespace {

std::int32_t millimetres(float metres) {
  return static_cast<std::int32_t>(std::lrint(double{metres} * 1000));
}

}  // namespace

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

void Recorder::record(Tick tick, const agentlib::Population& population, const Crowds& crowds) {
  if (tick < tick_of(next_frame_)) return;
  ++next_frame_;

  proto::Frame frame;
  frame.set_tick(tick);
  for (; groups_named_ < crowds.roster().groups().size(); ++groups_named_) {
    const GroupId id = GroupId::at(groups_named_);
    const std::string& name = crowds.roster().groups()[id].name;
    if (name.empty()) continue;
    proto::Frame::GroupName& entry = *frame.add_new_groups();
    entry.set_group(id.value);
    entry.set_name(name);
  }

  const agentlib::Bodies& bodies = population.bodies();
  std::uint32_t last_id = 0;
  std::uint32_t last_group = 0;
  for (const PersonId id : population.people().ids()) {
    if (!bodies.contains(id)) continue;
    const agentlib::Person& person = population.people()[id];
    const agentlib::Slot slot = bodies.slot_of(id);
    frame.add_id_steps(id.value - std::exchange(last_id, id.value));
    frame.add_group_steps(static_cast<std::int32_t>(person.group.value -
                                                    std::exchange(last_group, person.group.value)));
    frame.add_x(millimetres(bodies.position_at(slot).x));
    frame.add_y(millimetres(bodies.position_at(slot).y));
    frame.add_z(millimetres(bodies.columns().z[slot]));
    frame.add_states(population.is_walking(id)                   ? proto::Frame::WALKING
                     : person.pose() == agentlib::Pose::reaching ? proto::Frame::USING
                                                                 : proto::Frame::WAITING);
  }
  file_.append(compress(frame.SerializeAsString()));
}

}  // namespace throng::crowd

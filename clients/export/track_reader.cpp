#include "clients/export/track_reader.h"

#include "base/bytes.h"
#include "city/model/vehicle_types.h"
#include "proto/limits.h"
#include "proto/message.h"
#include "proto/storage/stored_files.h"

namespace throng::clients {
namespace {

RecordReader open_recording(const proto::RunFiles& files, const proto::RunSpec& run) {
  if (run.record() == 0 && !std::filesystem::exists(files.recording()))
    throw InputError("{}: has no recording; run with --record, such as --record 1",
                     files.directory.string());
  return proto::read_output(files.recording(),
                            [&] { return RecordReader(files.recording(), recording_format); });
}

std::optional<std::string> next_record(const proto::RunFiles& files, RecordReader& recording) {
  return proto::read_output(files.recording(), [&] { return recording.next(); });
}

const char* name_of(proto::Frame::State state) {
  return state == proto::Frame::WALKING  ? "walking"
         : state == proto::Frame::USING  ? "using"
         : state == proto::Frame::RIDING ? "riding"
                                         : "waiting";
}

}  // namespace

TrackReader::TrackReader(const proto::RunFiles& run_files, const proto::RunSpec& run,
                         const ExportFilter& export_filter)
    : files(run_files),
      filter(export_filter),
      frames_per_second(run.record()),
      reader_(open_recording(files, run)),
      origin_(
          proto::parse<proto::RecordingHeader>(next_record(files, reader_).value_or("")).origin()),
      projection_({origin_.lon(), origin_.lat()}) {}

bool TrackReader::next() {
  while (const auto record = next_record(files, reader_)) {
    const auto entry = proto::parse<proto::RecordingEntry>(*record);
    ++frames_read_;
    if (entry.tick() > filter.until) return false;
    for (const proto::RecordingEntry::GroupName& group : entry.new_groups()) {
      group_names_[group.group()] = group.name();
    }
    if (!filter.includes(entry.tick())) continue;
    frame_ = proto::parse<proto::Frame>(decompress(entry.frame()));
    samples_.clear();
    add_samples();
    return true;
  }
  proto::require_fully_read(files, files.recording(), reader_);
  return false;
}

void TrackReader::add(Sample sample, std::int32_t east, std::int32_t north, std::int32_t up) {
  sample.x = origin_.x() + east / 1000.0;
  sample.y = origin_.y() + north / 1000.0;
  sample.z = up / 1000.0;
  if (!filter.region || filter.region->contains(sample.x, sample.y)) samples_.push_back(sample);
}

void TrackReader::add_samples() {
  const int count = frame_.id_steps_size();
  for (const int size : {frame_.group_steps_size(), frame_.x_size(), frame_.y_size(),
                         frame_.z_size(), frame_.states_size(), frame_.headings_size(),
                         frame_.velocity_x_size(), frame_.velocity_y_size()}) {
    if (size != count) throw InputError("the recording's frame for tick {} is damaged", tick());
  }
  std::uint32_t id = 0;
  std::uint32_t group = 0;
  for (int i = 0; i < count; ++i) {
    id += frame_.id_steps(i);
    group += frame_.group_steps(i);
    const auto name = group_names_.find(group);
    add({.id = id,
         .kind = "person",
         .state = name_of(frame_.states(i)),
         .group = name == group_names_.end() ? std::string_view() : name->second,
         .heading = static_cast<double>(frame_.headings(i)),
         .speed = std::hypot(frame_.velocity_x(i), frame_.velocity_y(i)) / 100},
        frame_.x(i), frame_.y(i), frame_.z(i));
  }
  for (const proto::Frame::Vehicle& vehicle : frame_.vehicles()) {
    add({.id = static_cast<std::uint32_t>(proto::first_vehicle_id + vehicle.number()),
         .kind = city::vehicle_type_of(city::known_vehicle_kind(vehicle.kind())).name,
         .state = vehicle.speed() > 0 ? "driving" : "waiting",
         .group = vehicle.name(),
         .heading = vehicle.heading() / 100.0,
         .speed = vehicle.speed() / 100.0,
         .length = vehicle.length() / 100.0},
        vehicle.x(), vehicle.y(), vehicle.z());
  }
}

}  // namespace throng::clients

#include "clients/export.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <iostream>
#include <unordered_map>

#include "base/bytes.h"
#include "base/text.h"
#include "base/time.h"
#include "city/model/origin.h"
#include "clients/json_forms.h"
#include "proto/files.pb.h"
#include "proto/limits.h"
#include "proto/message.h"
#include "proto/run_files.h"

namespace throng::clients {
namespace {

using Sink = std::function<void(std::string_view)>;

const char* name_of(proto::Frame::State state) {
  return state == proto::Frame::WALKING  ? "walking"
         : state == proto::Frame::USING  ? "using"
         : state == proto::Frame::RIDING ? "riding"
                                         : "waiting";
}

class TrackWriter {
 public:
  explicit TrackWriter(proto::Georeference origin)
      : origin_(std::move(origin)), projection_({origin_.lon(), origin_.lat()}) {}

  std::string rows_of(const proto::RecordingEntry& entry) {
    const auto frame = proto::parse<proto::Frame>(decompress(entry.frame()));
    const int count = frame.id_steps_size();
    if (frame.group_steps_size() != count || frame.x_size() != count || frame.y_size() != count ||
        frame.z_size() != count || frame.states_size() != count) {
      throw InputError("the recording's frame for tick {} is damaged", frame.tick());
    }
    for (const proto::RecordingEntry::GroupName& group : entry.new_groups()) {
      group_fields_[group.group()] = csv_field(group.name());
    }
    const std::string time = fmt::format("{:.1f}", seconds_of(frame.tick()));
    fmt::memory_buffer rows;
    std::uint32_t id = 0;
    std::uint32_t group = 0;
    for (int i = 0; i < count; ++i) {
      id += frame.id_steps(i);
      group += frame.group_steps(i);
      const auto name = group_fields_.find(group);
      fmt::format_to(std::back_inserter(rows), "{},{},person,{},{},", time, id,
                     name_of(frame.states(i)),
                     name == group_fields_.end() ? std::string_view() : name->second);
      end_row(rows, frame.x(i), frame.y(i), frame.z(i));
    }
    for (const proto::Frame::Vehicle& vehicle : frame.vehicles()) {
      fmt::format_to(std::back_inserter(rows), "{},{},{},{},{},", time,
                     proto::first_vehicle_id + vehicle.number(),
                     fold(proto::Frame::Vehicle::Kind_Name(vehicle.kind())),
                     vehicle.speed() > 0 ? "driving" : "waiting", csv_field(vehicle.name()));
      end_row(rows, vehicle.x(), vehicle.y(), vehicle.z());
    }
    return fmt::to_string(rows);
  }

 private:
  /// From millimetres.
  void end_row(fmt::memory_buffer& rows, std::int32_t east, std::int32_t north,
               std::int32_t up) const {
    const double x = east / 1000.0;
    const double y = north / 1000.0;
    fmt::format_to(std::back_inserter(rows), "{:.3f},{:.3f},{:.3f},", origin_.x() + x,
                   origin_.y() + y, up / 1000.0);
    if (origin_.on_earth()) {
      const city::LonLat place = projection_.to_earth(x, y);
      fmt::format_to(std::back_inserter(rows), "{:.8f},{:.8f}\n", place.lon, place.lat);
    } else {
      fmt::format_to(std::back_inserter(rows), ",\n");
    }
  }
  proto::Georeference origin_;
  city::Projection projection_;
  std::unordered_map<std::uint32_t, std::string> group_fields_;
};

void write_tracks(RecordReader& recording, const Sink& write) {
  write("time,id,kind,state,group,x,y,z,lon,lat\n");
  TrackWriter tracks(proto::parse<proto::RecordingHeader>(recording.next().value_or("")).origin());
  while (const auto record = recording.next()) {
    write(tracks.rows_of(proto::parse<proto::RecordingEntry>(*record)));
  }
}

void write_events(RecordReader& events, const Sink& write) {
  while (const auto record = events.next()) {
    const auto batch = proto::parse<proto::EventBatch>(*record);
    std::string lines;
    for (const proto::Event& event : batch.events()) {
      lines += to_json(event).dump() + "\n";
    }
    write(lines);
  }
}

void write_to_standard_output(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw Failure("cannot write to standard output");
}

}  // namespace

std::string csv_field(std::string_view text) {
  const bool looks_like_a_formula = text.find_first_of("=+-@\t\r") == 0;
  if (!looks_like_a_formula && text.find_first_of(",;\"\n\r") == std::string_view::npos)
    return std::string(text);
  std::string field = looks_like_a_formula ? "\"'" : "\"";
  for (const char letter : text) {
    field.append(letter == '"' ? 2 : 1, letter);
  }
  return field + '"';
}

void export_run(const Path& directory, const std::string& format, const Path& output) {
  constexpr std::array formats{"csv", "events"};
  const bool is_csv = fold(format) == "csv";
  if (!is_csv && fold(format) != "events") {
    throw InputError("--format: \"{}\" is not one of csv and events{}", format,
                     did_you_mean(format, formats));
  }
  const proto::RunFiles files{directory};
  if (!std::filesystem::exists(files.spec()))
    throw InputError("{}: is not a run directory", directory.string());
  if (is_csv && !std::filesystem::exists(files.recording())) {
    throw InputError("{}: has no recording; run with --record, such as --record 1",
                     directory.string());
  }
  for (const Path& own : files.all()) {
    std::error_code one_is_missing;
    if (std::filesystem::equivalent(own, output, one_is_missing))
      throw InputError("{}: is a part of the run", output.string());
  }

  RecordReader reader = is_csv ? RecordReader(files.recording(), recording_format)
                               : RecordReader(files.events(), events_format);
  std::optional<File> file;
  if (!output.empty()) file.emplace(output, O_WRONLY | O_CREAT | O_TRUNC);
  const Sink write = [&](std::string_view text) {
    file ? file->write(text) : write_to_standard_output(text);
  };
  (is_csv ? write_tracks : write_events)(reader, write);
}

}  // namespace throng::clients

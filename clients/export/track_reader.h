#pragma once

#include <cmath>
#include <functional>
#include <numbers>
#include <unordered_map>

#include "base/time.h"
#include "city/model/origin.h"
#include "clients/user_region.h"
#include "proto/files.pb.h"
#include "proto/storage/run_files.h"

namespace throng::clients {

/// Receives the bytes of an export.
using Sink = std::function<void(std::string_view)>;

struct ExportFilter {
  Tick from = 0;
  Tick until = never;
  std::optional<UserRegion> region;

  bool includes(Tick tick) const { return tick >= from && tick <= until; }
};

/// A person or a vehicle in one frame. The string views are valid until the next frame is read.
struct Sample {
  std::uint32_t id = 0;
  /// These have the same values as the columns of the CSV export.
  std::string_view kind, state, group;
  /// The position in the user's coordinates.
  double x = 0, y = 0, z = 0;
  /// Degrees anticlockwise from east.
  double heading = 0;
  double speed = 0;
  /// The vehicle's length in metres; 0 for a person.
  double length = 0;

  bool is_a_person() const { return kind == "person"; }
  bool is_on_foot() const { return is_a_person() && state != "riding"; }
  double east() const { return std::cos(heading * (std::numbers::pi / 180)); }
  double north() const { return std::sin(heading * (std::numbers::pi / 180)); }
};

/// Reads a recording a frame at a time.
class TrackReader {
 public:
  /// Throws InputError if the run has no recording.
  TrackReader(const proto::RunFiles& run_files, const proto::RunSpec& run,
              const ExportFilter& export_filter);

  /// Advances to the next frame that passes the filter. Returns false after the last frame.
  bool next();
  Tick tick() const { return frame_.tick(); }
  /// Frames are numbered from the first frame of the run, whatever the filter.
  std::uint64_t frame_number() const { return frames_read_ - 1; }
  /// Returns people in order of id, and then vehicles.
  const std::vector<Sample>& samples() const { return samples_; }

  bool is_georeferenced() const { return origin_.on_earth(); }
  city::LonLat lon_lat_of(const Sample& sample) const {
    return projection_.to_lon_lat(sample.x - origin_.x(), sample.y - origin_.y());
  }

  const proto::RunFiles files;
  const ExportFilter filter;
  const double frames_per_second;

 private:
  void add_samples();
  /// The position is in millimetres from the origin.
  void add(Sample sample, std::int32_t east, std::int32_t north, std::int32_t up);

  RecordReader reader_;
  proto::Georeference origin_;
  city::Projection projection_;
  std::unordered_map<std::uint32_t, std::string> group_names_;
  proto::Frame frame_;
  std::uint64_t frames_read_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace throng::clients

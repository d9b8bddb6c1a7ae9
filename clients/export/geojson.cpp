#include "clients/export/geojson.h"

#include <fmt/format.h>

#include "clients/json_output.h"

namespace throng::clients {
namespace {

/// Collects each track into a LineString, and writes it when the track ends or the buffer is full.
class FeatureWriter {
 public:
  explicit FeatureWriter(const Sink& write) : write_(write) {}

  void add_frame(const TrackReader& tracks) {
    constexpr std::size_t max_points = 2'000'000;
    for (const Sample& sample : tracks.samples()) {
      Track& track = open_[sample.id];
      if (!track.points.empty() && track.group != sample.group) flush_track(sample.id, track);
      track.kind = sample.kind;
      track.group = sample.group;
      track.points.push_back({tracks.lon_lat_of(sample), tracks.tick()});
      ++points_;
    }
    const bool is_full = points_ > max_points + 2 * open_.size();
    for (auto next = open_.begin(); next != open_.end();) {
      auto& [id, track] = *next;
      const bool has_ended = track.points.back().tick != tracks.tick();
      if (has_ended || (is_full && track.points.size() > 1)) flush_track(id, track);
      points_ -= has_ended ? 1 : 0;
      next = has_ended ? open_.erase(next) : std::next(next);
    }
  }

  void finish() {
    for (auto& [id, track] : open_) {
      flush_track(id, track);
    }
  }

 private:
  struct TimedPoint {
    city::LonLat place;
    Tick tick = 0;
  };
  struct Track {
    std::string_view kind;
    std::string group;
    std::vector<TimedPoint> points;
    /// The first point has already been written, as the end of the previous feature.
    bool is_continued = false;
  };

  /// Writes the buffered points, and keeps the last one as the start of the next feature.
  void flush_track(std::uint32_t id, Track& track) {
    const bool is_a_point = track.points.size() == 1;
    if (std::exchange(track.is_continued, true) && is_a_point) return;
    std::vector<std::string> places;
    std::vector<double> times;
    for (const auto& [place, tick] : track.points) {
      places.push_back(fmt::format("[{:.8f},{:.8f}]", place.lon, place.lat));
      times.push_back(seconds_of(tick));
    }
    const Json properties{{"id", id},
                          {"kind", track.kind},
                          {"group", track.group},
                          {"start", times.front()},
                          {"end", times.back()},
                          {"times", times}};
    write_(fmt::format(
        R"({}{{"type":"Feature","properties":{},"geometry":{{"type":"{}","coordinates":{}}}}})",
        std::exchange(is_first_, false) ? "\n" : ",\n", properties.dump(),
        is_a_point ? "Point" : "LineString",
        is_a_point ? places.front() : fmt::format("[{}]", fmt::join(places, ","))));
    points_ -= track.points.size() - 1;
    track.points = std::vector{track.points.back()};
  }

  const Sink& write_;
  std::map<std::uint32_t, Track> open_;
  std::size_t points_ = 0;
  bool is_first_ = true;
};

}  // namespace

void write_geojson(TrackReader& tracks, const Sink& write) {
  if (!tracks.is_georeferenced())
    throw InputError("{}: has no map, and so no longitudes and latitudes; try --format csv",
                     tracks.files.directory.string());
  write(R"({"type":"FeatureCollection","features":[)");
  FeatureWriter features(write);
  while (tracks.next()) {
    features.add_frame(tracks);
  }
  features.finish();
  write("\n]}\n");
}

}  // namespace throng::clients

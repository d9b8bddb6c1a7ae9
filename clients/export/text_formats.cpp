#include "clients/export/text_formats.h"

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

std::string csv_field(std::string_view text) {
  const bool looks_like_a_formula = text.find_first_of("=+-@\t\r") == 0;
  if (!looks_like_a_formula && text.find_first_of(",;\"\n\r") == std::string_view::npos)
    return std::string(text);
  std::string field = looks_like_a_formula ? "\"'" : "\"";
  for (const char character : text) {
    field.append(character == '"' ? 2 : 1, character);
  }
  return field + '"';
}

void write_csv(TrackReader& tracks, const Sink& write) {
  const bool is_mapped = tracks.is_georeferenced();
  write("time,id,kind,state,group,x,y,z,lon,lat\n");
  while (tracks.next()) {
    const std::string time = fmt::format("{:.1f}", seconds_of(tracks.tick()));
    for (const Sample& sample : tracks.samples()) {
      write(fmt::format("{},{},{},{},{},{:.3f},{:.3f},{:.3f},", time, sample.id, sample.kind,
                        sample.state, csv_field(sample.group), sample.x, sample.y, sample.z));
      const auto [lon, lat] = is_mapped ? tracks.lon_lat_of(sample) : city::LonLat();
      write(is_mapped ? fmt::format("{:.8f},{:.8f}\n", lon, lat) : ",\n");
    }
  }
}

// PedPy looks for units anywhere in the header, so the header must have no other words.
void write_pedpy(TrackReader& tracks, const Sink& write) {
  write(fmt::format("# framerate: {:.10g}\n# id frame x/m y/m z/m\n", tracks.frames_per_second));
  while (tracks.next()) {
    for (const Sample& sample : tracks.samples()) {
      if (sample.is_on_foot())
        write(fmt::format("{} {} {:.3f} {:.3f} {:.3f}\n", sample.id, tracks.frame_number(),
                          sample.x, sample.y, sample.z));
    }
  }
}

void write_fcd(TrackReader& tracks, const Sink& write) {
  write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<fcd-export>\n");
  while (tracks.next()) {
    write(fmt::format("    <timestep time=\"{:.2f}\">\n", seconds_of(tracks.tick())));
    for (const bool are_people : {false, true}) {
      for (const Sample& sample : tracks.samples()) {
        if (sample.is_a_person() != are_people) continue;
        // SUMO locates a vehicle by its front, and measures angles clockwise from north.
        const double ahead = sample.length / 2;
        const double angle = std::fmod(810 - sample.heading, 360);
        write(
            fmt::format("        <{} id=\"{}\" x=\"{:.3f}\" y=\"{:.3f}\" z=\"{:.3f}\" "
                        "angle=\"{:.2f}\" type=\"{}\" "
                        "speed=\"{:.2f}\" pos=\"0.00\" {}=\"\" slope=\"0.00\"/>\n",
                        are_people ? "person" : "vehicle", sample.id,
                        sample.x + ahead * sample.east(), sample.y + ahead * sample.north(),
                        sample.z, angle, sample.kind, sample.speed, are_people ? "edge" : "lane"));
      }
    }
    write("    </timestep>\n");
  }
  write("</fcd-export>\n");
}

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

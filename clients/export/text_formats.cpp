#include "clients/export/text_formats.h"

#include <fmt/format.h>

namespace throng::clients {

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

}  // namespace throng::clients

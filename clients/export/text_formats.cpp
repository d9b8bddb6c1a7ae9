// The formats that have a line for each sample.

#include "clients/export/export.h"
#include "clients/export/formats.h"

namespace throng::clients {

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

void write_csv(Tracks& tracks, const Sink& write) {
  write("time,id,kind,state,group,x,y,z,lon,lat\n");
  while (tracks.next()) {
    const std::string time = fmt::format("{:.1f}", seconds_of(tracks.tick()));
    for (const Sample& any : tracks.samples()) {
      write(fmt::format("{},{},{},{},{},{:.3f},{:.3f},{:.3f},", time, any.id, any.kind, any.state,
                        csv_field(any.group), any.x, any.y, any.z));
      const city::LonLat place = tracks.is_on_earth() ? tracks.on_earth(any) : city::LonLat();
      write(tracks.is_on_earth() ? fmt::format("{:.8f},{:.8f}\n", place.lon, place.lat) : ",\n");
    }
  }
}

// PedPy looks for units anywhere in the header, so the header must have no other words.
void write_pedpy(Tracks& tracks, const Sink& write) {
  write(fmt::format("# framerate: {:.10g}\n# id frame x/m y/m z/m\n", tracks.frames_a_second));
  while (tracks.next()) {
    for (const Sample& any : tracks.samples()) {
      if (any.is_on_foot())
        write(fmt::format("{} {} {:.3f} {:.3f} {:.3f}\n", any.id, tracks.frame_number(), any.x,
                          any.y, any.z));
    }
  }
}

void write_fcd(Tracks& tracks, const Sink& write) {
  write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<fcd-export>\n");
  while (tracks.next()) {
    write(fmt::format("    <timestep time=\"{:.2f}\">\n", seconds_of(tracks.tick())));
    for (const bool are_people : {false, true}) {
      for (const Sample& any : tracks.samples()) {
        if (any.is_a_person() != are_people) continue;
        // SUMO locates a vehicle by its front, and measures angles clockwise from north.
        const double ahead = any.length / 2;
        const double angle = std::fmod(810 - any.heading, 360);
        write(
            fmt::format("        <{} id=\"{}\" x=\"{:.3f}\" y=\"{:.3f}\" z=\"{:.3f}\" "
                        "angle=\"{:.2f}\" type=\"{}\" "
                        "speed=\"{:.2f}\" pos=\"0.00\" {}=\"\" slope=\"0.00\"/>\n",
                        are_people ? "person" : "vehicle", any.id, any.x + ahead * any.east(),
                        any.y + ahead * any.north(), any.z, angle, any.kind, any.speed,
                        are_people ? "edge" : "lane"));
      }
    }
    write("    </timestep>\n");
  }
  write("</fcd-export>\n");
}

}  // namespace throng::clients

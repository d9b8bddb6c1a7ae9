#include "clients/export/export.h"

#include <fmt/format.h>

#include <iostream>

#include "base/text.h"
#include "clients/export/jupedsim.h"
#include "clients/export/text_formats.h"
#include "clients/json_output.h"
#include "proto/storage/output_guard.h"
#include "proto/storage/stored_files.h"
#include "proto/storage/stored_journal.h"

namespace throng::clients {
namespace {

struct ExportFormat {
  std::string_view name;
  /// Null for the events, which need no tracks.
  void (*write_tracks)(TrackReader&, const Sink&);
  /// No marker is added, since other programs read these files. Throng's own layout is recognised.
  proto::OutputKind kind;
};

constexpr std::array<ExportFormat, export_formats.size()> known_formats{{
    {"csv",
     write_csv,
     {"a `csv` export", R"(time,id,kind,state,group,x,y,z,lon,lat\n($|\d+\.\d,\d+,\w+,\w+,))"}},
    {"events", nullptr, {"an `events` export", R"(\{"time":\d+\.\d+,"type":"[^"]+","who":")"}},
    {"pedpy",
     write_pedpy,
     {"a `pedpy` export", R"(# framerate: [\d.e-]+\n# id frame x/m y/m z/m\n)"
                          R"(($|\d+ \d+( -?\d+\.\d{3}){3}\n))"}},
    {"jupedsim",
     write_jupedsim,
     {"a `jupedsim` export", "SQLite format 3",
      "CREATE TABLE geometry (hash INTEGER NOT NULL UNIQUE, wkt TEXT NOT NULL)"}},
    {"fcd",
     write_fcd,
     {"an `fcd` export",
      R"(<\?xml version="1\.0" encoding="UTF-8"\?>\n<fcd-export>\n(</fcd-export>|)"
      R"( {4}<timestep time="\d+\.\d\d">\n( {4}</timestep>| {8}<\w+ id="\d+" x="-?\d+\.\d{3}")))"}},
    {"geojson",
     write_geojson,
     {"a `geojson` export",
      R"(\{"type":"FeatureCollection","features":\[\n)"
      R"((\]\}|\{"type":"Feature","properties":\{"id":\d+,"kind":"\w+","group":))"}},
}};
static_assert(std::ranges::equal(known_formats, export_formats, {}, &ExportFormat::name));

Tick parse_tick_option(const char* option, const std::string& text, const proto::RunSpec& run,
                       Tick fallback) {
  try {
    return text.empty() ? fallback : parse_time_spec(text).tick_from(run.start());
  } catch (const InputError& error) {
    throw InputError("{}: {}", option, error.what());
  }
}

ExportFilter filter_for(const ExportOptions& options, const proto::RunFiles& files,
                        const proto::RunSpec& run) {
  ExportFilter filter{parse_tick_option("--from", options.from, run, 0),
                      parse_tick_option("--until", options.until, run, never)};
  if (filter.from > 0 && std::filesystem::exists(files.summary())) {
    if (const Tick end = proto::read_summary(files).ticks; filter.from > end)
      throw InputError("--from: is not in the run, which starts at {} and lasts {:g} s",
                       format_time_of_day(run.start()), seconds_of(end));
  }
  if (filter.from > filter.until)
    throw InputError("--until: comes before --from, in a run that starts at {}",
                     format_time_of_day(run.start()));
  if (!options.region.empty()) filter.region = parse_region(options.region);
  return filter;
}

/// The PedPy and JuPedSim formats store only a frame rate, not the time of each frame.
void warn_of_uneven_frames(double frames_per_second) {
  const double ticks = frames_per_second > 0 ? ticks_per_second / frames_per_second : 0;
  if (std::abs(ticks - std::round(ticks)) > 1e-3)
    std::cerr << fmt::format(
        "throng: frames at {:g} a second are not evenly spaced, so speeds between them will waver; "
        "record at 10, 5, 2 or 1\n",
        frames_per_second);
}

void write_events(const proto::RunFiles& files, const ExportFilter& filter, const Sink& write) {
  for_each_event(files, [&](const proto::Event& event) {
    if (filter.includes(event.tick())) write(to_json(event).dump() + "\n");
  });
}

}  // namespace

void export_run(const ExportOptions& options) {
  const auto* const format =
      std::ranges::find(known_formats, fold(options.format), &ExportFormat::name);
  if (format == known_formats.end())
    throw InputError("--format: \"{}\" is not one of {}{}", options.format,
                     fmt::join(export_formats, ", "), did_you_mean(options.format, export_formats));
  const proto::RunFiles files{options.directory};
  const proto::RunSpec run = read_spec(files);
  const ExportFilter filter = filter_for(options, files, run);
  if (format->write_tracks == nullptr && filter.region)
    throw InputError("--region: events have no position");
  const bool is_to_stdout = options.output.empty() || options.output == "-";
  const proto::OutputFile output =
      proto::OutputGuard(proto::files_of_runs(files.directory))
          .claim(is_to_stdout ? "/dev/stdout" : options.output, format->kind, options.overwrite);
  if (format->name == "pedpy" || format->name == "jupedsim") warn_of_uneven_frames(run.record());
  proto::warn_of_journal_damage(files, run);

  output.write_in_pieces([&](const Sink& write) {
    if (format->write_tracks == nullptr) return write_events(files, filter, write);
    TrackReader tracks(files, run, filter);
    format->write_tracks(tracks, write);
  });
}

}  // namespace throng::clients

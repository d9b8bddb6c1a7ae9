#include "clients/export/export.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "base/text.h"
#include "clients/export/jupedsim.h"
#include "clients/export/text_formats.h"
#include "clients/json_output.h"
#include "proto/storage/stored_files.h"

namespace throng::clients {
namespace {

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

/// Writes to a temporary file first, so that an existing file survives until `finish`.
class Output {
 public:
  explicit Output(Path path) : path_(std::move(path)) {
    if (path_.empty()) return;
    std::error_code ignored;
    const auto status = std::filesystem::symlink_status(path_, ignored);
    // Links, pipes and devices are written to directly.
    if (!exists(status) || is_regular_file(status))
      temp_path_ = fmt::format("{}.{}.part", path_.string(), getpid());
  }
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() {
    std::error_code ignored;
    if (!temp_path_.empty()) std::filesystem::remove(temp_path_, ignored);
  }

  void write(std::string_view bytes) {
    constexpr std::size_t block = 1 << 16;
    buffer_ += bytes;
    if (buffer_.size() >= block) flush();
  }

  void finish() {
    flush();
    if (!temp_path_.empty()) std::filesystem::rename(temp_path_, path_);
  }

 private:
  void flush() {
    if (!path_.empty() && !file_)
      file_.emplace(temp_path_.empty() ? path_ : temp_path_, O_WRONLY | O_CREAT | O_TRUNC);
    file_ ? file_->write(buffer_) : print_now(buffer_);
    buffer_.clear();
  }

  Path path_;
  Path temp_path_;
  std::optional<File> file_;
  std::string buffer_;
};

}  // namespace

void export_run(const ExportOptions& options) {
  const std::map<std::string, void (*)(TrackReader&, const Sink&)> writers{
      {"csv", write_csv},
      {"pedpy", write_pedpy},
      {"jupedsim", write_jupedsim},
      {"fcd", write_fcd},
      {"geojson", write_geojson}};
  const std::string format = fold(options.format);
  if (std::ranges::count(export_formats, format) == 0)
    throw InputError("--format: \"{}\" is not one of {}{}", options.format,
                     fmt::join(export_formats, ", "), did_you_mean(options.format, export_formats));
  const proto::RunFiles files{options.directory};
  const proto::RunSpec run = read_spec(files);
  const ExportFilter filter = filter_for(options, files, run);
  proto::require_not_a_run_file(options.output);
  if (format == "pedpy" || format == "jupedsim") warn_of_uneven_frames(run.record());

  Output output(options.output == "-" ? "" : options.output);
  const Sink write = std::bind_front(&Output::write, &output);
  if (format == "events") {
    if (filter.region) throw InputError("--region: events have no position");
    for_each_event(files, [&](const proto::Event& event) {
      if (filter.includes(event.tick())) write(to_json(event).dump() + "\n");
    });
  } else {
    TrackReader tracks(files, run, filter);
    writers.at(format)(tracks, write);
  }
  output.finish();
}

}  // namespace throng::clients

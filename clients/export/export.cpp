#include "clients/export/export.h"

#include <fcntl.h>

#include <iostream>

#include "base/text.h"
#include "clients/export/formats.h"
#include "clients/json_forms.h"
#include "clients/stored_events.h"

namespace throng::clients {
namespace {

Tick tick_in(const char* option, const std::string& text, const proto::RunSpec& run, Tick usual) {
  try {
    return text.empty() ? usual : parse_when(text).tick_from(run.start());
  } catch (const InputError& error) {
    throw InputError("{}: {}", option, error.what());
  }
}

Filter filter_for(const ExportOptions& options, const proto::RunSpec& run) {
  Filter filter{tick_in("--from", options.from, run, 0),
                tick_in("--until", options.until, run, never)};
  if (filter.from > filter.until)
    throw InputError("--until: comes before --from, in a run that starts at {}",
                     format_time_of_day(run.start()));
  if (!options.region.empty()) filter.region = parse_region(options.region);
  return filter;
}

void write_events(const proto::RunFiles& files, const Filter& filter, const Sink& write) {
  for_each_event(files, [&](const proto::Event& event) {
    if (filter.takes(event.tick())) write(to_json(event).dump() + "\n");
  });
}

/// It is opened by the first bytes, so that a refusal leaves an earlier file as it was.
class Output {
 public:
  explicit Output(Path path) : path_(std::move(path)) {}

  void write(std::string_view bytes) {
    constexpr std::size_t block = 1 << 16;
    waiting_ += bytes;
    if (waiting_.size() >= block) flush();
  }

  void flush() {
    if (!path_.empty()) {
      if (!file_) file_.emplace(path_, O_WRONLY | O_CREAT | O_TRUNC);
      file_->write(waiting_);
    } else if (!(std::cout << waiting_ << std::flush)) {
      throw Failure("cannot write to standard output");
    }
    waiting_.clear();
  }

 private:
  Path path_;
  std::optional<File> file_;
  std::string waiting_;
};

}  // namespace

void export_run(const ExportOptions& options) {
  const std::map<std::string, void (*)(Tracks&, const Sink&)> writers{{"csv", write_csv},
                                                                      {"pedpy", write_pedpy},
                                                                      {"jupedsim", write_jupedsim},
                                                                      {"fcd", write_fcd},
                                                                      {"geojson", write_geojson}};
  const std::string format = fold(options.format);
  if (std::ranges::count(export_formats, format) == 0) {
    throw InputError("--format: \"{}\" is not one of {}{}", options.format,
                     fmt::join(export_formats, ", "), did_you_mean(options.format, export_formats));
  }
  const proto::RunFiles files{options.directory};
  const proto::RunSpec run = read_spec(files);
  const Filter filter = filter_for(options, run);
  for (const Path& own : files.all()) {
    std::error_code one_is_missing;
    if (std::filesystem::equivalent(own, options.output, one_is_missing))
      throw InputError("{}: is a part of the run", options.output);
  }

  Output output(options.output == "-" ? "" : options.output);
  const Sink write = std::bind_front(&Output::write, &output);
  if (format == "events") {
    if (filter.region) throw InputError("--region: events have no position");
    write_events(files, filter, write);
  } else {
    Tracks tracks(files, run, filter);
    writers.at(format)(tracks, write);
  }
  output.flush();
}

}  // namespace throng::clients

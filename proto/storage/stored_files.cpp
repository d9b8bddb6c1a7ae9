#include "proto/storage/stored_files.h"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "base/untrusted.h"
#include "migration/run/run_files.h"
#include "proto/message.h"
#include "proto/storage/output_guard.h"
#include "proto/storage/run_replacement.h"
#include "proto/storage/stored_checks.h"

namespace throng::proto {

RunSpec read_spec(const RunFiles& files) {
  settle_replacement(files.directory);
  if (std::filesystem::exists(files.spec())) {
    const StoredRecord record = read_single_record(files.spec(), spec_format);
    RunSpec spec;
    read_untrusted(files.spec().string(), [&] {
      parse_into(spec, record.bytes);
      if (record.version == 1) migration::upgrade_from_0_1(spec);
      check_stored(spec);
    });
    // The run may be somebody else's, so only a command line can allow a program.
    spec.clear_allowed_programs();
    return spec;
  }
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(files.directory, ignored)) {
    if (is_seed_directory(entry.path()))
      throw InputError("{}: holds several seeds; name one, such as {}", files.directory.string(),
                       entry.path().string());
  }
  if (!files_of_runs(files.directory).empty())
    throw InputError("{}: is missing, and the run's other files cannot be used without it",
                     files.spec().string());
  throw InputError("{}: is not a run directory: it has no {}", files.directory.string(),
                   files.spec().filename().string());
}

RunSummary read_summary(const RunFiles& files) {
  if (!std::filesystem::exists(files.summary()))
    throw InputError("{0}: has not ended; stop it, or if it was cut off, `throng resume {0}`",
                     files.directory.string());
  try {
    const auto json = nlohmann::json::parse(read_file(files.summary()));
    return {json.at("ticks"),         json.at("people"),       json.at("trips_started"),
            json.at("trips_arrived"), json.at("trips_failed"), json.at("state_hash")};
  } catch (const nlohmann::json::exception&) {
    throw InputError("{}: is not as the run wrote it", files.summary().string());
  }
}

void fail_to_read_output(const Path& file, const InputError& cause) {
  const std::string remedy =
      fmt::format("`throng resume {}` writes it anew", file.parent_path().string());
  if (!std::filesystem::exists(file)) throw InputError("{}: is missing; {}", file.string(), remedy);
  // A file that this user may not read need not be damaged.
  if (access(file.c_str(), R_OK) != 0) throw InputError("{}", cause.what());
  throw InputError("{}; delete it, and {}", cause.what(), remedy);
}

void for_each_event(const RunFiles& files, const std::function<void(const Event&)>& visit) {
  const Path file = files.events();
  RecordReader reader = read_output(file, [&] { return RecordReader(file, events_format); });
  while (const auto record = read_output(file, [&] { return reader.next(); })) {
    const auto batch = parse<EventBatch>(*record);
    std::ranges::for_each(batch.events(), visit);
  }
  require_fully_read(files, file, reader);
}

void require_fully_read(const RunFiles& files, const Path& file, const RecordReader& reader) {
  if (std::filesystem::exists(files.summary()) && reader.position() < size_or_zero(file))
    throw InputError("{}: is cut short after byte {}; `throng resume {}` writes it anew",
                     file.string(), reader.position(), files.directory.string());
}

}  // namespace throng::proto

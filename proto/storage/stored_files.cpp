#include "proto/storage/stored_files.h"

#include <nlohmann/json.hpp>

#include "base/untrusted.h"
#include "migration/run/run_files.h"
#include "proto/message.h"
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

void for_each_event(const RunFiles& files, const std::function<void(const Event&)>& visit) {
  RecordReader reader(files.events(), events_format);
  while (const auto record = reader.next()) {
    const auto batch = parse<EventBatch>(*record);
    std::ranges::for_each(batch.events(), visit);
  }
  require_fully_read(files, files.events(), reader);
}

void require_fully_read(const RunFiles& files, const Path& file, const RecordReader& reader) {
  if (std::filesystem::exists(files.summary()) && reader.position() < size_or_zero(file))
    throw InputError("{}: is cut short after byte {}; `throng resume {}` writes it anew",
                     file.string(), reader.position(), files.directory.string());
}

}  // namespace throng::proto

#include "controller/storage/run_versions.h"

#include "base/error.h"

namespace throng::controller {

std::optional<OtherVersion> other_version_of(const StoredRun& run) {
  std::optional<OtherVersion> other;
  std::string version = run.spec.version();
  const auto end_stretch = [&](Tick end) {
    if (version != program_version() && end > 0) other = {version, end};
  };
  for (const proto::JournalEntry& entry : run.journal) {
    if (!entry.has_version()) continue;
    end_stretch(entry.tick());
    version = entry.version();
  }
  end_stretch(run.reached);
  return other;
}

void require_no_rewrite(const StoredRun& run, Tick duration) {
  const std::string directory = run.files.directory.string();
  const auto refuse = [&](const std::string& version, const std::string& extent) {
    throw InputError(
        "{0}: Throng {1} recorded this run{2}, and going on from {3:g} s would rewrite that "
        "record. Go on in a copy instead: `throng resume {0} --out DIR`",
        directory, version, extent, seconds_of(run.checkpoint.tick()));
  };
  const std::optional<OtherVersion> other = other_version_of(run);
  if (other && other->until > run.checkpoint.tick())
    refuse(other->version, fmt::format(" up to {:g} s", seconds_of(other->until)));
  if (run.last_version() == program_version()) return;
  // If the fingerprints are lost, only the other files show that the run went further.
  if (size_or_zero(run.files.events()) > run.checkpoint.events_size() ||
      size_or_zero(run.files.recording()) > run.checkpoint.recording_size())
    refuse(run.last_version(), "");
  // With no tick left to run, going on would only replace the summary and the report.
  if (other && other->until == duration && run.has_ended_cleanly())
    throw InputError("{}: Throng {} has finished this run", directory, other->version);
}

void note_version(StoredRun& run) {
  if (run.last_version() != program_version()) run.append(version_entry(run.checkpoint.tick()));
}

}  // namespace throng::controller

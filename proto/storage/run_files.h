#pragma once

#include <vector>

#include "base/record_file.h"

namespace throng::proto {

/// The paths of the files in a run directory.
struct RunFiles {
  Path directory;

  Path spec() const { return directory / "run.bin"; }
  Path city() const { return directory / "run.city"; }
  Path journal() const { return directory / "journal.bin"; }
  Path journal_end() const { return directory / "journal.end"; }
  Path checkpoint() const { return directory / "checkpoint.bin"; }
  Path previous_checkpoint() const { return directory / "checkpoint-before.bin"; }
  Path fingerprints() const { return directory / "fingerprints.bin"; }
  Path recording() const { return directory / "recording.bin"; }
  Path events() const { return directory / "events.bin"; }
  Path measures() const { return directory / "measures.bin"; }
  Path report() const { return directory / "report.html"; }
  Path trace() const { return directory / "trace.jsonl"; }
  Path cluster() const { return directory / "cluster.json"; }
  Path cluster_address() const { return directory / "cluster-address.json"; }
  Path summary() const { return directory / "summary.json"; }

  /// Returns the path under which a damaged file is kept.
  static Path damaged(const Path& file) { return file.string() + ".damaged"; }

  std::vector<Path> all() const {
    std::vector files{spec(),        city(),       journal(),
                      journal_end(), checkpoint(), previous_checkpoint()};
    files.insert(files.end(), {fingerprints(), recording(), events(), measures(), report(), trace(),
                               cluster(), cluster_address(), summary()});
    for (const Path& file : {journal(), checkpoint(), previous_checkpoint()}) {
      files.push_back(damaged(file));
    }
    return files;
  }
};

/// Returns the directory in which `--seeds` stores the run of one seed.
inline Path seed_directory(const Path& folder, std::uint64_t seed) {
  return folder / ("seed-" + std::to_string(seed));
}
inline bool is_seed_directory(const Path& directory) {
  const std::string name = directory.filename().string();
  constexpr std::string_view stem = "seed-";
  return name.starts_with(stem) && name.size() > stem.size() &&
         name.find_first_not_of("0123456789", stem.size()) == std::string::npos &&
         std::filesystem::exists(RunFiles{directory}.spec());
}

}  // namespace throng::proto

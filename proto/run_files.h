#pragma once

#include <array>

#include "base/record_file.h"

namespace throng::proto {

inline constexpr FileFormat spec_format{"run", 1};
inline constexpr FileFormat journal_format{"journal", 1};
inline constexpr FileFormat checkpoint_format{"checkpoint", 1};
inline constexpr FileFormat recording_format{"recording", 1};
inline constexpr FileFormat events_format{"events", 1};

/// Where a run keeps its files.
struct RunFiles {
  Path directory;

  Path spec() const { return directory / "run.bin"; }
  Path city() const { return directory / "run.city"; }
  Path journal() const { return directory / "journal.bin"; }
  Path checkpoint() const { return directory / "checkpoint.bin"; }
  Path recording() const { return directory / "recording.bin"; }
  Path events() const { return directory / "events.bin"; }
  Path trace() const { return directory / "trace.jsonl"; }
  Path cluster() const { return directory / "cluster.json"; }
  Path summary() const { return directory / "summary.json"; }

  auto all() const {
    return std::array{spec(),   city(),  journal(), checkpoint(), recording(),
                      events(), trace(), cluster(), summary()};
  }
};

}  // namespace throng::proto

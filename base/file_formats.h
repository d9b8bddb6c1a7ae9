#pragma once

// Every binary format, with the version that is written.

#include <string_view>

namespace throng::inline base {

struct FileFormat {
  std::string_view name;
  int version = 0;
};

inline constexpr FileFormat city_format{"city", 1};
inline constexpr FileFormat spec_format{"run", 1};
inline constexpr FileFormat journal_format{"journal", 1};
inline constexpr FileFormat checkpoint_format{"checkpoint", 1};
inline constexpr FileFormat fingerprints_format{"fingerprints", 1};
inline constexpr FileFormat recording_format{"recording", 1};
inline constexpr FileFormat events_format{"events", 1};
inline constexpr FileFormat measures_format{"measures", 1};

}  // namespace throng::inline base

#pragma once

// Every binary format, with the version that is written. `migration/` converts earlier versions.

#include <cstdint>
#include <string_view>

namespace throng::inline base {

/// The version of this program, such as "0.2.0".
std::string_view program_version();

struct FileFormat {
  std::string_view name;
  std::uint32_t version = 0;
};

inline constexpr FileFormat city_format{"city", 2};
inline constexpr FileFormat spec_format{"run", 2};
inline constexpr FileFormat journal_format{"journal", 2};
inline constexpr FileFormat journal_end_format{"journal-end", 1};
inline constexpr FileFormat checkpoint_format{"checkpoint", 2};
inline constexpr FileFormat fingerprints_format{"fingerprints", 1};
inline constexpr FileFormat recording_format{"recording", 1};
inline constexpr FileFormat events_format{"events", 1};
inline constexpr FileFormat measures_format{"measures", 1};

/// One part of stored state; see base/sections.h. Raise the version when stored values change their
/// meaning. The sections of a checkpoint are declared beside the code that writes them.
struct Section {
  std::string_view name;
  std::uint32_t version = 1;
  /// False for data that affects no result, such as spellings and statistics.
  bool is_hashed = true;
  /// False for numbers that are as a user's file has them, in any unit and from any origin.
  bool is_in_city_coordinates = true;
};

inline constexpr Section city_blob{"city"};
inline constexpr Section city_change_blob{"city change"};
inline constexpr Section floor_plan_blob{"floor plan"};
inline constexpr Section mesh_blob{.name = "mesh", .is_in_city_coordinates = false};
inline constexpr Section shafts_blob{"shafts"};
inline constexpr Section timetable_blob{"timetable"};

}  // namespace throng::inline base

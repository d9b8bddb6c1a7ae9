#pragma once

// Who may pass along a way, through a node or over an area, in which direction, and when.

#include <array>

#include "city/import/osm/map/tag_reader.h"

namespace throng::city {

struct Access {
  /// When the traveller may pass.
  OpeningHours hours;
  /// When that is only for reaching somewhere there, and not for passing through.
  OpeningHours destination_only = OpeningHours::at_no_time();

  bool is_ever_open() const { return !hours.is_never(); }
  bool operator==(const Access&) const = default;
};

/// Obeys the access hierarchy and what the kind of way or barrier implies, one-way rules and
/// `conveying`, `opening_hours`, and limits on size and weight. Each can be conditional.
Access access_of(const TagReader& tags, Traveller who, WayDirection direction);
/// The times at which the traveller may pass in one direction or the other.
OpeningHours hours_of(const TagReader& tags, Traveller who);
/// Whether people may walk there at some time.
bool admits_walkers(const TagReader& tags);

/// Returns `hours` with the times of a setting added or taken away.
OpeningHours updated(OpeningHours hours, const TagReader::Setting& setting, bool is_included);

/// Reads one access value, or a list of them. Returns nothing if the value is not known.
enum class Permission : std::uint8_t { no, destination, yes };
std::optional<Permission> permission_in(std::string_view value, Traveller who);

}  // namespace throng::city

#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.h"

namespace throng::inline base {

/// Looks up places by name or kind. Every service uses this class, so all agree on what a name
/// means.
class PlaceNames {
 public:
  /// Places must be added in order of id.
  void add(PlaceId id, const std::string& name, const std::vector<std::string>& kinds,
           bool is_reachable);

  /// Returns the reachable places of that kind, or else of that name, in order of id. A goal in
  /// double quotes is tried as a name first.
  std::span<const PlaceId> find(std::string_view goal) const;

  /// Explains why `find` returned nothing, and suggests a similar name if there is one.
  std::string explain_not_found(std::string_view goal) const;

  /// These two list the names and kinds of the reachable places, in their original spelling.
  std::vector<std::string> names() const { return spellings_in(names_); }
  std::vector<std::string> kinds() const { return spellings_in(kinds_); }

 private:
  struct Entry {
    std::string spelling;
    std::vector<PlaceId> reachable;
  };

  static std::vector<std::string> spellings_in(const std::map<std::string, Entry>& entries);
  const Entry* entry_for(std::string_view goal) const;

  std::map<std::string, Entry> names_;
  std::map<std::string, Entry> kinds_;
};

/// The extra kind under which places with an activity are indexed, such as `place to sit`.
inline std::string kind_for_activity(std::string_view activity) {
  return "place to " + std::string(activity);
}

/// Strips the double quotes that mark a goal as a name.
std::string_view unquoted(std::string_view goal);

}  // namespace throng::inline base

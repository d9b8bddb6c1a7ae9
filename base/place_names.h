#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.h"

namespace throng::inline base {

/// Finds places by what people call them. Every service uses this, so they all agree on what a
/// name means.
class PlaceNames {
 public:
  /// Places must be added in order of id.
  void add(PlaceId id, const std::string& name, const std::vector<std::string>& kinds,
           bool is_reachable);

  /// The reachable places of that kind, or else of that name, in order of id. A name in double
  /// quotes is tried as a name first.
  std::span<const PlaceId> find(std::string_view goal) const;

  /// Why `find` gives nothing, with a near match if there is one.
  std::string explain_absence(std::string_view goal) const;

  /// Those of places that can be reached, as they are spelt.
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

/// The kind under which places are filed where something can be done: `place to sit`.
inline std::string kind_for_activity(std::string_view activity) {
  return "place to " + std::string(activity);
}

/// A goal without the double quotes that mark it as a name.
std::string_view unquoted(std::string_view goal);

}  // namespace throng::inline base

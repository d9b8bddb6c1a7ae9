#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace throng::city {

/// A node, a way or a relation of a map.
struct MapObject {
  enum class Type : std::uint8_t { node, way, relation };

  static MapObject node(std::int64_t number) { return {Type::node, number}; }
  static MapObject way(std::int64_t number) { return {Type::way, number}; }
  static MapObject relation(std::int64_t number) { return {Type::relation, number}; }

  Type type = Type::node;
  std::int64_t id = 0;

  auto operator<=>(const MapObject&) const = default;
};

/// Returns `way 12` or the like.
std::string to_string(MapObject object);

/// How a tag was treated other than as it says.
struct TagFinding {
  enum class Treatment : std::uint8_t {
    /// The whole object, such as a signal or a barrier, is left out.
    dropped,
    ignored,
    /// The value was brought within bounds.
    clamped,
    guessed,
  };

  Treatment treatment = Treatment::ignored;
  std::string key;
  std::string value;
  /// Completes the sentence "KEY=VALUE is ignored: ...".
  std::string why;

  auto operator<=>(const TagFinding&) const = default;
};

const char* name_of(TagFinding::Treatment treatment);

/// The summary of an import: counts keyed by description, and notes on individual problems.
struct ImportReport {
  using Counts = std::map<std::string, std::size_t>;

  /// An object counts once for a finding, however often it is added.
  void add(TagFinding finding, MapObject object) { tags[std::move(finding)].insert(object); }

  Counts found;
  Counts inferred;
  Counts left_out;
  std::map<TagFinding, std::set<MapObject>> tags;
  std::vector<std::string> notes;
};

/// Lists the tags under a heading for each treatment and reason, the commonest values first.
std::string list_tags(const ImportReport& report);
/// Says in one line how many tags had each treatment, and names the commonest of each.
std::string summarise_tags(const ImportReport& report);

}  // namespace throng::city

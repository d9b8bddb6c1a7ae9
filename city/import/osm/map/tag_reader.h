#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "city/compile/import_report.h"
#include "city/import/osm/map/map.h"
#include "city/import/osm/map/tag_table.h"
#include "city/model/opening_hours.h"

namespace throng::city {

/// Along the order of a way's nodes, or against it.
enum class WayDirection : std::uint8_t { forward, backward };

inline constexpr std::array way_directions{WayDirection::forward, WayDirection::backward};

/// An object's tags together with those that the table implies. The reader notes which of them it
/// has made sense of, so that `findings` can name all the others.
class TagReader {
 public:
  /// A value that applies to a traveller, from a tag such as `maxspeed:bus:forward:conditional`.
  struct Setting {
    std::string_view value;
    OpeningHours hours;
    /// Whether the key names a class of traveller, and whether it names a direction.
    bool has_class = false;
    bool has_direction = false;
  };

  /// The conversion is implicit, so that every function of a reader also takes plain tags.
  TagReader(const Tags& tags);

  const Tags& tags() const { return tags_; }

  /// Offers `accept` the values of a key, from the weakest. It returns whether it understood one.
  void read(std::string_view key, const std::function<bool(std::string_view)>& accept) const;
  /// The same for all the keys on a subject, such as `oneway`, that apply to a traveller who goes
  /// in that direction. Those of the subject `access` are `foot`, `bus:forward` and so on.
  void read(std::string_view subject, Traveller who, WayDirection direction,
            const std::function<bool(const Setting&)>& accept) const;

  /// Returns the value of one of the table's own keys, such as `.use`, or an empty string.
  std::string_view word(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  /// Returns the meaning that a vocabulary of the table gives a key's value, or an empty string.
  std::string_view meaning(std::string_view key, std::string_view vocabulary) const;
  std::optional<float> length(std::string_view key, float low, float high) const;
  /// The times that the key `opening_hours` gives, or else always.
  OpeningHours opening_hours() const;

  /// These two are for use inside `accept`, and report on the tag that is being read.
  void remark(TagFinding::Treatment treatment, std::string why) const;
  float clamp(float value, float low, float high, std::string_view unit) const;

  /// The movement tags that have not been read, or were not taken as they stand.
  std::vector<TagFinding> findings() const;

 private:
  /// A key without its qualifiers, and those.
  struct QualifiedKey {
    std::string subject;
    std::string_view traveller_class;
    std::optional<WayDirection> direction;
    bool is_conditional = false;
  };

  /// A rule that applies, with the tag that met its first condition.
  struct Match {
    const TagRule* rule = nullptr;
    std::string_view key;
    std::string_view value;
  };

  struct Entry {
    std::string_view key;
    std::string_view value;
    /// For an implied tag, the rule that implies it.
    Match source;
    bool is_offered = false;
    bool is_understood = false;
  };

  static QualifiedKey qualify(std::string_view key);
  void offer(Entry& entry, const std::function<bool()>& accept) const;
  bool is_obeyed(const Match& match) const;
  std::optional<TagFinding> finding_on(const Entry& entry) const;

  const Tags& tags_;
  std::vector<Match> matches_;
  // Reading changes only this log of what has been read.
  /// The implied tags in the table's order, and then the object's own.
  mutable std::vector<Entry> entries_;
  /// The key of each entry, once a read has needed them.
  mutable std::vector<QualifiedKey> keys_;
  mutable const Entry* current_ = nullptr;
  mutable std::vector<TagFinding> remarks_;
};

}  // namespace throng::city

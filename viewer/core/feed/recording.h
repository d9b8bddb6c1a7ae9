#pragma once

#include <list>

#include "base/record_file.h"
#include "viewer/core/frame/snapshot.h"

namespace throng::viewer {

/// Random access to the frames of a recording, with a small LRU cache.
class Recording {
 public:
  /// Throws InputError if the file is damaged, or holds no frame.
  explicit Recording(const Path& path);

  std::size_t size() const { return entries_.size(); }
  Tick tick_of(std::size_t index) const { return entries_[index].tick; }
  /// Returns the last frame at or before `tick`, or the first frame if there is none.
  std::size_t index_at(double tick) const;
  SnapshotPtr frame(std::size_t index);
  /// Returns an empty string for an unknown group.
  std::string name_of(GroupId id) const {
    return group_names_.contains(id) ? group_names_.at(id) : "";
  }
  /// Keyed by case-folded name.
  const std::map<std::string, GroupId>& groups() const { return groups_; }

 private:
  struct Entry {
    Tick tick = 0;
    std::uint64_t position = 0;
    std::shared_ptr<const Fixtures> fixtures;
  };

  RecordReader file_;
  std::vector<Entry> entries_;
  std::map<GroupId, std::string> group_names_;
  std::map<std::string, GroupId> groups_;
  /// Pairs of frame index and frame, most recently used first.
  std::list<std::pair<std::size_t, SnapshotPtr>> cache_;
};

}  // namespace throng::viewer

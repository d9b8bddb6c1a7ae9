#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "base/files.h"

struct zip;

namespace throng::city {

/// One row of a GTFS table.
struct FeedRow {
  using Columns = std::map<std::string, std::size_t, std::less<>>;

  const Columns& columns;
  const std::vector<std::string>& fields;
  std::size_t line = 0;

  /// Returns the trimmed field, or an empty string if the table has no such column.
  std::string_view operator[](std::string_view column) const;
  /// These two throw InputError for a missing or invalid field.
  std::string_view require(std::string_view column) const;
  double number(std::string_view column, double min_value, double max_value) const;
  /// An enumerated field, from 0 to `max_value`, which may be empty. Throws InputError.
  int option(std::string_view column, int max_value, int otherwise) const;
};

/// The tables of a GTFS feed, in a zip file or a folder. Tables are streamed, because those of a
/// national feed do not fit in memory.
class Feed {
 public:
  /// Throws InputError if the path is neither a zip file nor a folder.
  explicit Feed(Path path);

  const Path& path() const { return path_; }
  bool has(const std::string& table) const { return files_.contains(table); }
  /// The table's file, for messages.
  std::string source_of(const std::string& table) const {
    return (path_ / files_.at(table)).string();
  }
  /// Throws InputError if the table is missing. Adds the file and line to errors from `visit`.
  void read(const std::string& table, const std::function<void(const FeedRow&)>& visit) const;

 private:
  /// Returns a function that reads the file's next chunk, which is empty at the end of the file.
  std::function<std::string()> open(const std::string& name) const;

  Path path_;
  /// The archive is null if the feed is a folder.
  std::shared_ptr<zip> archive_;
  /// Maps each lower-case file name, without its folder, to the file's path in the feed.
  std::map<std::string, std::string> files_;
};

}  // namespace throng::city

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "base/files.h"

struct zip;

namespace throng::city {

/// One line of one of a feed's tables.
class FeedRow {
 public:
  using Columns = std::map<std::string, std::size_t, std::less<>>;

  FeedRow(const Columns& columns, const std::vector<std::string>& fields)
      : columns_(columns), fields_(fields) {}

  /// Without blanks around it. Empty if the table has no such column.
  std::string_view operator[](std::string_view column) const;
  /// These throw InputError.
  std::string_view require(std::string_view column) const;
  double number(std::string_view column, double least, double most) const;

 private:
  const Columns& columns_;
  const std::vector<std::string>& fields_;
};

/// The tables of a GTFS feed, in a zip file or in a folder. They are read a piece at a time, since
/// a country's do not fit in memory.
class Feed {
 public:
  /// Throws InputError.
  explicit Feed(Path path);

  const Path& path() const { return path_; }
  bool has(const std::string& table) const { return files_.contains(table); }
  /// Throws InputError if the table is missing. Those of `visit` get the file and line.
  void read(const std::string& table, const std::function<void(const FeedRow&)>& visit) const;

 private:
  /// Gives the next piece of a file; empty at its end.
  std::function<std::string()> open(const std::string& name) const;

  Path path_;
  /// Null for a folder.
  std::shared_ptr<zip> archive_;
  /// By name in lower case and without a folder.
  std::map<std::string, std::string> files_;
};

}  // namespace throng::city

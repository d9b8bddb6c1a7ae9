#pragma once

#include <memory>

#include "agentlib/mind/library/blueprint.h"
#include "base/files.h"

namespace throng::mind {

struct SourceFile {
  std::string path;
  std::string bytes;

  THRONG_FIELDS(path, bytes);
};

/// Whether the file is named like a part, as `tired.blueprint.toml` is.
bool is_part_file(const Path& path);

/// The sort of part that a file holds, such as `demon` for `fear.demon.toml`.
std::string sort_of_file(const Path& path);

/// The parts that are built into the program.
std::vector<SourceFile> stock_files();

/// Reads a part's file, and its script if it has one. Throws InputError.
std::vector<SourceFile> load_part(const Path& path);

/// All the mind parts of a run, and the blueprints that are assembled from them.
class Library {
 public:
  /// A part replaces an earlier part of the same sort and name. Throws InputError, with the file,
  /// the line and the cause.
  explicit Library(std::span<const SourceFile> files);

  const Table<BlueprintId, Blueprint>& blueprints() const { return blueprints_; }
  /// Throws InputError, with a suggestion, if there is no such blueprint.
  BlueprintId blueprint_named(std::string_view name) const;
  /// The attributes of all domains.
  std::span<const AttributeKind> attributes() const { return attributes_; }
  /// The folded names of the events that any blueprint can sense.
  std::set<std::string> events() const;
  /// Names everything that stored state refers to by index, in order.
  std::string layout() const;
  script::Sandbox& sandbox() const { return *sandbox_; }

 private:
  std::unique_ptr<script::Sandbox> sandbox_;
  std::vector<AttributeKind> attributes_;
  Table<BlueprintId, Blueprint> blueprints_;
};

}  // namespace throng::mind

#pragma once

#include <functional>
#include <memory>

#include "agentlib/mind/library/blueprint.h"
#include "base/files.h"

namespace throng::mind {

struct SourceFile {
  std::string path;
  std::string bytes;

  static auto fields(auto& self) { return std::tie(self.path, self.bytes); }
};

/// Whether its name is that of a part's file, such as `tired.blueprint.toml`.
bool is_part_file(const Path& path);

/// `demon` for `fear.demon.toml`.
std::string sort_of_file(const Path& path);

/// Built into the program.
std::vector<SourceFile> stock_files();

/// A part's file, and its script if it has one. Throws InputError.
std::vector<SourceFile> load_part(const Path& path);

/// All the parts that a run has, and the minds that can be made of them.
class Library {
 public:
  /// A part takes the place of an earlier one of its sort and name. Throws InputError, with the
  /// file, the line and the cause.
  explicit Library(std::span<const SourceFile> files);

  const Table<BlueprintId, Blueprint>& blueprints() const { return blueprints_; }
  /// Throws InputError, with the near match.
  BlueprintId blueprint_named(std::string_view name) const;
  /// Of all domains.
  std::span<const AttributeKind> attributes() const { return attributes_; }
  /// The folded names of those that any mind can sense.
  std::set<std::string> events() const;
  script::Sandbox& sandbox() const { return *sandbox_; }

 private:
  /// Makes a blueprint of an outline. It is in assembly.cpp.
  class Assembly;

  void add(const Path& path, const std::function<const std::string&(const Path&)>& load);
  void assemble();

  std::unique_ptr<script::Sandbox> sandbox_;
  std::vector<Domain> domains_;
  std::vector<Generator> generators_;
  std::vector<Process> processes_;
  std::vector<Behaviour> behaviours_;
  std::vector<Demon> demons_;
  std::vector<Outline> outlines_;
  std::vector<AttributeKind> attributes_;
  Table<BlueprintId, Blueprint> blueprints_;
};

}  // namespace throng::mind

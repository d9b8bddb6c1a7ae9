#pragma once

#include "agentlib/mind/library/library.h"
#include "smartobjects/kinds/kind.h"
#include "viewer/studio/files/catalogue.h"

namespace throng::studio {

/// An error that one of Throng's parsers reports for a file.
struct FileError {
  /// `file` is empty and `line` is 0 if the message names no file in the catalogue.
  std::string file;
  std::size_t line = 0;
  std::string message;
};

/// Parses a message of the form `file:line: cause`.
FileError parse_file_error(const std::string& message, const Catalogue& catalogue);

/// Validates items with the parsers that a run uses. Results are computed lazily and cached.
class Validator {
 public:
  /// Binary files, such as meshes, are read from under `root`.
  Validator(const Catalogue& catalogue, Path root)
      : catalogue_(catalogue), root_(std::move(root)) {}

  /// An error in any mind part is reported for all of them, because no mind can then run. A
  /// scenario is only checked for TOML syntax: the run reports its other errors.
  const std::optional<FileError>& error_of(const Item& item) const;
  // `blueprint_of` and `kind_of` return null if the item has a problem.
  const mind::Blueprint* blueprint_of(const Item& item) const;
  const smartobjects::Kind* kind_of(const Item& item) const;

 private:
  void read(const Item& item) const;

  const Catalogue& catalogue_;
  Path root_;
  mutable std::map<const Item*, std::optional<FileError>> errors_;
  mutable std::optional<mind::Library> minds_;
  mutable std::map<const Item*, smartobjects::Kind> kinds_;
};

}  // namespace throng::studio

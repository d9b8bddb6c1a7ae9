#pragma once

#include "agentlib/mind/library/library.h"
#include "smartobjects/kinds/kind.h"
#include "viewer/studio/files/catalogue.h"

namespace throng::studio {

/// What one of Throng's readers has against a file.
struct Problem {
  /// Empty, and zero, if the message names none of the folder's.
  std::string file;
  std::size_t line = 0;
  std::string message;
};

/// From a message of the form `file:line: cause`.
Problem problem_in(const std::string& message, const Catalogue& catalogue);

/// Reads items as a run would, each once and only when it is asked for.
class Checks {
 public:
  /// Files that are no text are looked for under `root`.
  Checks(const Catalogue& catalogue, Path root) : catalogue_(catalogue), root_(std::move(root)) {}

  /// A mind's part has that of any part, since none can run then. A scenario is only checked for
  /// being TOML: the run says the rest.
  const std::optional<Problem>& problem_of(const Item& item) const;
  // These two are null if there is a problem.
  const mind::Blueprint* blueprint_of(const Item& item) const;
  const smartobjects::Kind* kind_of(const Item& item) const;

 private:
  void read(const Item& item) const;
  std::vector<mind::SourceFile> mind_files() const;

  const Catalogue& catalogue_;
  Path root_;
  mutable std::map<const Item*, std::optional<Problem>> problems_;
  mutable std::optional<mind::Library> minds_;
  mutable std::map<const Item*, smartobjects::Kind> kinds_;
};

}  // namespace throng::studio

#pragma once

#include "agentlib/mind/library/parts.h"
#include "base/toml/table.h"

namespace throng::mind {

/// Resolves the path of a script relative to the part's file.
inline Path script_path(const Path& part, const TomlValue& script) {
  return (part.parent_path() / script.text()).lexically_normal();
}

/// Reads one file as one sort of part. Every method throws InputError, with the file and line.
class PartReader {
 public:
  using Loader = std::function<const std::string&(const Path&)>;

  /// Scripts are compiled into the sandbox.
  PartReader(const Path& path, Loader load, script::Sandbox& sandbox)
      : path_(path),
        load_(std::move(load)),
        sandbox_(sandbox),
        document_(parse_toml(load_(path), path)) {}

  Domain domain() const;
  Generator generator() const;
  Process process() const;
  Behaviour behaviour() const;
  Demon demon() const;
  BlueprintSpec blueprint_spec() const;

 private:
  /// Reads the keys that all parts share, and returns the table for reading the rest.
  TomlTable open(Part& part, const char* what, std::vector<std::string_view> keys) const;
  std::vector<State> states_of(const Part& part, const TomlValue& script) const;

  Path path_;
  Loader load_;
  script::Sandbox& sandbox_;
  toml::table document_;
};

}  // namespace throng::mind

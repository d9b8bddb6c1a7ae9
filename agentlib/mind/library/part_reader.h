#pragma once

#include <functional>

#include "agentlib/mind/library/parts.h"
#include "base/toml/table.h"

namespace throng::mind {

/// Resolves the path of a script relative to the part's file.
inline Path script_path(const Path& part, const TomlValue& script) {
  return (part.parent_path() / script.text()).lexically_normal();
}

/// A part's file, and the sandbox into which its script is compiled.
struct PartFile {
  Path path;
  std::function<const std::string&(const Path&)> load;
  script::Sandbox& sandbox;
  toml::table document = parse_toml(load(path), path);
};

/// Adds the part, or replaces one of the same name. Throws InputError, with the file and line.
void read_part(const PartFile& file, const std::string& sort, Parts& parts);

}  // namespace throng::mind

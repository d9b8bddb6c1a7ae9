#include "viewer/studio/files/project_inputs.h"

#include "base/text.h"

namespace throng::studio {
namespace {

bool is_gtfs_table(const Path& path) {
  return fold(path.extension().string()) == ".txt";
}

}  // namespace

// A file that is being edited may not parse, so any quoted text counts as a path if it exists.
std::vector<Path> inputs_of(const ProjectFolder& folder) {
  std::set<Path> inputs;
  for (const std::string& path : folder.paths()) {
    const Path file = folder.root() / path;
    inputs.insert(file);
    for (const char quote : {'"', '\''}) {
      for (const std::string_view text : split(*folder.text_of(path), quote)) {
        const Path named = file.parent_path() / text;
        std::error_code ignored;
        if (std::filesystem::is_regular_file(named, ignored)) inputs.insert(named);
        if (!std::filesystem::exists(named / "stop_times.txt", ignored)) continue;
        const std::vector<Path> tables = list_files(named, is_gtfs_table);
        inputs.insert(tables.begin(), tables.end());
      }
    }
  }
  return {inputs.begin(), inputs.end()};
}

}  // namespace throng::studio

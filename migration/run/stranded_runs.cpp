#include "migration/run/stranded_runs.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "base/record_framing.h"

namespace throng::migration {
namespace {

// A run's files in 0.1. The spec is the last to be moved or removed, because it marks the folder.
constexpr const char* spec_name = "run.bin";
constexpr std::array set_up_names{"run.city", "trace.jsonl", "cluster.json", spec_name};
constexpr std::array result_names{"journal.bin",
                                  "checkpoint.bin",
                                  "checkpoint-before.bin",
                                  "fingerprints.bin",
                                  "recording.bin",
                                  "events.bin",
                                  "measures.bin",
                                  "report.html",
                                  "summary.json",
                                  "journal.bin.damaged",
                                  "checkpoint.bin.damaged",
                                  "checkpoint-before.bin.damaged"};

bool has_results(const Path& folder) {
  return std::ranges::any_of(
      result_names, [&](const char* name) { return std::filesystem::exists(folder / name); });
}

bool is_stranded_run(const std::filesystem::directory_entry& entry) {
  constexpr std::string_view stem = "replaced-";
  const std::string name = entry.path().filename().string();
  const Path spec = entry.path() / spec_name;
  std::error_code ignored;
  return name.starts_with(stem) && name.size() > stem.size() &&
         name.find_first_not_of("0123456789", stem.size()) == std::string::npos &&
         !entry.is_symlink(ignored) && std::filesystem::is_regular_file(spec, ignored) &&
         version_in(File(spec, O_RDONLY).read(max_first_line_size), spec_format.name);
}

void restore_stranded_run(const Path& folder, const Path& directory) {
  namespace fs = std::filesystem;
  if (fs::exists(directory / spec_name)) {
    if (has_results(directory)) return;
    for (const char* name : set_up_names) {
      fs::remove(directory / name);
    }
  }
  // Without a spec, what is in place is the part of the run that had not been moved away yet.
  std::vector<const char*> names(result_names.begin(), result_names.end());
  names.insert(names.end(), set_up_names.begin(), set_up_names.end());
  std::erase_if(names, [&](const char* name) { return !fs::exists(folder / name); });
  if (std::ranges::any_of(names, [&](const char* name) { return fs::exists(directory / name); }))
    return;
  for (const char* name : names) {
    fs::rename(folder / name, directory / name);
  }
  std::error_code holds_other_files;
  fs::remove(folder, holds_other_files);
  std::cerr << fmt::format(
      "throng: {}: the run that an interrupted --overwrite left there is back "
      "in its place\n",
      folder.string());
}

}  // namespace

std::vector<Path> stranded_runs(const Path& directory) {
  std::vector<Path> folders;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory, ignored)) {
    if (is_stranded_run(entry)) folders.push_back(entry.path());
  }
  std::ranges::sort(folders);
  return folders;
}

void restore_stranded_runs(const Path& directory) {
  // After several kills, all but one of the folders hold a run that never started.
  std::vector<Path> folders = stranded_runs(directory);
  std::ranges::stable_sort(folders, {}, has_results);
  for (const Path& folder : folders) {
    restore_stranded_run(folder, directory);
  }
}

}  // namespace throng::migration

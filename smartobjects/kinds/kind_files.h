// Object files. A run holds a copy of each, including the stock files, so that it needs no shared
// disk and resumes unchanged under a later release.
#pragma once

#include <functional>

#include "base/files.h"
#include "smartobjects/kinds/kind.h"

namespace throng::proto {
class ReviseKinds;
class RunSpec;
}  // namespace throng::proto

namespace throng::smartobjects {

enum class FileRole : std::uint8_t { description, script, mesh, picture, sound };

/// Returns a file's bytes, or for a mesh a serialised city::Scene. Throws InputError.
using FileLoader = std::function<std::string(const Path&, FileRole)>;

/// The kind is named after the file. Throws InputError, with the file, the line and the cause.
Kind read_kind(const Path& path, const FileLoader& load);

void add_stock_kinds(proto::RunSpec& run);

/// Reads a kind, and adds its files to the run. The kind replaces an earlier one of the same name.
Kind add_kind(const Path& path, const FileLoader& load, proto::RunSpec& run);

std::vector<Kind> load_kinds(const proto::RunSpec& run);

/// Returns a RunSpec that holds only the run's object files, with the revision applied. Files are
/// replaced in place, so every KindId stays valid. Throws InputError if the files are too large.
proto::RunSpec with_revision(const proto::RunSpec& run, const proto::ReviseKinds& revision);

/// Throws InputError if the run has no such file.
const std::string& object_file_bytes(const proto::RunSpec& run, const std::string& path);

}  // namespace throng::smartobjects

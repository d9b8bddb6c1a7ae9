// Objects' files. A run carries all of them with it, the stock ones too, so that it needs no shared
// disk and goes on unchanged under a later release.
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

/// Gives a file's bytes; for a mesh, those of a city::Scene. Throws InputError.
using FileLoader = std::function<std::string(const Path&, FileRole)>;

/// The kind is named after the file. Throws InputError, with the file, the line and the cause.
Kind read_kind(const Path& path, const FileLoader& load);

void add_stock_kinds(proto::RunSpec& run);

/// Reads a kind, and adds its files to the run. It takes the place of an earlier one of that name.
Kind add_kind(const Path& path, const FileLoader& load, proto::RunSpec& run);

std::vector<Kind> kinds_in(const proto::RunSpec& run);

/// The run's object files alone, with those of the revision in place of the ones that they replace.
/// So each kind keeps its position. Throws InputError if they are too large.
proto::RunSpec with_revision(const proto::RunSpec& run, const proto::ReviseKinds& revision);

/// Throws InputError if the run has no such file.
const std::string& file_in(const proto::RunSpec& run, const std::string& path);

}  // namespace throng::smartobjects

#include "smartobjects/kinds/kind_files.h"

#include "base/bytes.h"
#include "base/error.h"
#include "proto/revisions.pb.h"

namespace throng::smartobjects {
namespace {

constexpr std::size_t max_object_file_bytes = 8 << 20;

void add_file(proto::RunSpec& run, const std::string& path, std::string bytes, bool is_kind) {
  std::size_t total = bytes.size();
  for (const proto::ObjectFile& file : run.object_files()) {
    if (file.path() == path && file.bytes() == bytes && !is_kind) return;
    total += file.bytes().size();
  }
  if (total > max_object_file_bytes)
    throw InputError("{}: a run's object files can take at most {} MiB", path,
                     max_object_file_bytes >> 20);
  proto::ObjectFile& file = *run.add_object_files();
  file.set_path(path);
  file.set_bytes(std::move(bytes));
  file.set_is_kind(is_kind);
}

}  // namespace

void add_stock_kinds(proto::RunSpec& run) {
  static const std::map<std::string, std::string> files{
#include "stock_objects.inc"
  };
  for (const auto& [name, text] : files) {
    add_file(run, std::string(stock_folder) + name, text, name.ends_with(".toml"));
  }
}

Kind add_kind(const Path& path, const FileLoader& load, proto::RunSpec& run) {
  require_utf8(path);
  return read_kind(path, [&](const Path& file, FileRole role) {
    std::string bytes = load(file, role);
    add_file(run, file.string(), bytes, role == FileRole::description);
    return bytes;
  });
}

std::vector<Kind> load_kinds(const proto::RunSpec& run) {
  std::vector<Kind> kinds;
  for (const proto::ObjectFile& file : run.object_files()) {
    if (!file.is_kind()) continue;
    Hasher files;
    Kind kind = read_kind(file.path(), [&](const Path& path, FileRole) {
      const std::string& bytes = object_file_bytes(run, path.native());
      files.add(bytes);
      return bytes;
    });
    kind.hash = files.hash();
    const auto earlier = index_of(kinds, kind.name);
    (earlier ? kinds[*earlier] : kinds.emplace_back()) = std::move(kind);
  }
  return kinds;
}

proto::RunSpec with_revision(const proto::RunSpec& run, const proto::ReviseKinds& revision) {
  const auto name_of = [](const proto::ObjectFile& file) {
    return file.is_kind() ? "kind " + fold(Path(file.path()).stem().string())
                          : "file " + file.path();
  };
  std::map<std::string, const proto::ObjectFile*> latest;
  std::vector<std::string> order;
  for (const auto* files : {&run.object_files(), &revision.files()}) {
    for (const proto::ObjectFile& file : *files) {
      if (latest.insert_or_assign(name_of(file), &file).second) order.push_back(name_of(file));
    }
  }
  proto::RunSpec revised;
  for (const std::string& name : order) {
    add_file(revised, latest[name]->path(), latest[name]->bytes(), latest[name]->is_kind());
  }
  return revised;
}

const std::string& object_file_bytes(const proto::RunSpec& run, const std::string& path) {
  const auto found = std::ranges::find(run.object_files(), path, &proto::ObjectFile::path);
  if (found == run.object_files().end()) throw InputError("the run has no file {}", path);
  return found->bytes();
}

}  // namespace throng::smartobjects

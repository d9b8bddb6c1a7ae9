#include "proto/storage/output_guard.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <regex>

#include "base/atomic_file.h"
#include "base/error.h"
#include "proto/storage/run_files.h"

namespace throng::proto {
namespace {

std::filesystem::file_type type_of(const Path& path) {
  std::error_code ignored;
  return std::filesystem::status(path, ignored).type();
}

/// Unlike `exists`, this is true of a link that leads nowhere.
bool is_taken(const Path& path) {
  std::error_code ignored;
  return exists(std::filesystem::symlink_status(path, ignored));
}

/// Follows every link but the last component, which need not exist.
Path with_real_folder(const Path& path) {
  const Path absolute = std::filesystem::absolute(path);
  std::error_code error;
  const Path folder = std::filesystem::weakly_canonical(absolute.parent_path(), error);
  if (error) throw InputError("{}: {}", path.string(), error.message());
  return folder / absolute.filename();
}

Path real_directory(const Path& directory) {
  return with_real_folder(directory / "any").parent_path();
}

/// Returns the descriptor that a target such as that of /dev/stdout stands for.
std::optional<int> own_descriptor(const Path& target) {
  std::error_code ignored;
  if (target.parent_path() != std::filesystem::canonical("/proc/self/fd", ignored))
    return std::nullopt;
  const std::string name = target.filename().string();
  int descriptor = -1;
  std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return descriptor;
}

Path target_of(const Path& path) {
  constexpr int max_links = 40;
  if (path.empty()) throw InputError("the name of a file to write cannot be empty");
  Path target = with_real_folder(path);
  std::error_code ignored;
  for (int links = 0; std::filesystem::is_symlink(target, ignored) && !own_descriptor(target);
       ++links) {
    if (links == max_links) throw InputError("{}: its links form a loop", path.string());
    target = with_real_folder(target.parent_path() / std::filesystem::read_symlink(target));
  }
  return target;
}

/// Writing to a stream replaces nothing. An open descriptor is a stream even if it leads to a file,
/// because whoever opened it has chosen between appending and replacing.
bool is_stream(const Path& target) {
  using enum std::filesystem::file_type;
  return own_descriptor(target) || type_of(target) == fifo || type_of(target) == character;
}

File open_stream(const Path& path, const Path& target) {
  const std::optional<int> descriptor = own_descriptor(target);
  return descriptor ? File::adopt(path, fcntl(*descriptor, F_DUPFD_CLOEXEC, 0))
                    : File(target, O_WRONLY);
}

void require_open_for_writing(const Path& path, int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
    throw InputError("{}: is not open for writing", path.string());
}

/// A damaged run may have lost any of its files.
bool holds_a_run(const RunFiles& files) {
  return is_taken(files.spec()) || is_taken(files.journal()) || is_taken(files.checkpoint());
}

bool is_part_of_a_run(const Path& target) {
  const RunFiles files{target.parent_path()};
  return std::ranges::count(files.all(), target) > 0 && holds_a_run(files);
}

/// Compares inodes, so neither a link nor another spelling of the path hides an input.
bool is_among(const std::vector<Path>& files, const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) &&
         std::ranges::any_of(files, [&](const Path& file) {
           return std::filesystem::equivalent(file, path, ignored);
         });
}

bool is_of_kind(const Path& file, const OutputKind& kind) {
  constexpr std::size_t bytes_for_phrase = 1 << 16;
  // std::regex recurses once for each character.
  constexpr std::size_t bytes_for_signature = 512;
  if (access(file.c_str(), R_OK) != 0) return false;
  const std::string start = File(file, O_RDONLY).read(bytes_for_phrase);
  return start.find(kind.phrase) != std::string::npos &&
         std::regex_search(start.substr(0, bytes_for_signature),
                           std::regex(kind.signature.begin(), kind.signature.end()),
                           std::regex_constants::match_continuous);
}

/// Joins small pieces into blocks, since each write is a system call.
void write_in_blocks(auto& file, const std::function<void(const OutputFile::Sink&)>& produce) {
  constexpr std::size_t block = 1 << 16;
  std::string buffer;
  produce([&](std::string_view piece) {
    if (buffer.size() + piece.size() < block) {
      buffer += piece;
      return;
    }
    file.write(buffer);
    file.write(piece);
    buffer.clear();
  });
  file.write(buffer);
}

}  // namespace

OutputFile::OutputFile(Path path, Path target, const OutputKind& kind, bool overwrite,
                       Inputs inputs)
    : path_(std::move(path)),
      target_(std::move(target)),
      kind_(kind),
      overwrite_(overwrite),
      inputs_(std::move(inputs)) {}

void OutputFile::check() const {
  using Type = std::filesystem::file_type;
  const std::string name = path_.string();
  if (is_among(*inputs_, target_)) {
    throw InputError("{}: {}is the input, and would be replaced; choose another name", name,
                     is_part_of_a_run(target_) ? "is a part of a run that " : "");
  }
  if (is_stream_) return;
  std::error_code ignored;
  const auto type = std::filesystem::symlink_status(target_, ignored).type();
  const bool is_there = is_taken(target_);
  if (type == Type::directory) throw InputError("{}: is a directory, not a file", name);
  if (is_there && type != Type::regular && type != Type::symlink)
    throw InputError("{}: is not an ordinary file", name);
  if (overwrite_) return;

  constexpr std::string_view advice = "choose another name, or add --overwrite";
  if (is_part_of_a_run(target_) && target_.filename() != kind_.name_in_a_run)
    throw InputError("{}: is a part of a run; {}", name, advice);
  if (type == Type::symlink) throw InputError("{}: is a link; {}", name, advice);
  if (!is_there || size_or_zero(target_) == 0) return;
  if (kind_.signature.empty())
    throw InputError("{}: exists already, and is not replaced; {}", name, advice);
  if (!is_of_kind(target_, kind_))
    throw InputError("{}: exists, and is not {} that Throng wrote; {}", name, kind_.name, advice);
}

void OutputFile::write(std::string_view bytes) const {
  write_in_pieces([&](const Sink& sink) { sink(bytes); });
}

void OutputFile::write_in_pieces(const std::function<void(const Sink&)>& produce) const {
  if (is_stream_) {
    File stream = open_stream(path_, target_);
    return write_in_blocks(stream, produce);
  }
  constexpr unsigned owner_only = 0600;
  AtomicFile file(target_, kind_.is_secret ? owner_only : 0);
  write_in_blocks(file, produce);
  check();
  kind_.is_durable ? file.commit() : file.publish();
}

void OutputFile::remove() const {
  check();
  if (!is_stream_) std::filesystem::remove(target_);
}

OutputGuard::OutputGuard(std::vector<Path> inputs)
    : inputs_(std::make_shared<const std::vector<Path>>(std::move(inputs))) {}

OutputFile OutputGuard::claim(const Path& path, const OutputKind& kind, bool overwrite) {
  OutputFile file(path, target_of(path), kind, overwrite, inputs_);
  file.is_stream_ = is_stream(file.target_);
  if (const auto descriptor = own_descriptor(file.target_))
    require_open_for_writing(path, *descriptor);
  return claim_file(std::move(file));
}

OutputFile OutputGuard::claim_in(const Path& directory, const Path& name, const OutputKind& kind,
                                 bool overwrite) {
  const Path path = directory / name;
  return claim_file({path, with_real_folder(path), kind, overwrite, inputs_});
}

OutputFile OutputGuard::claim_file(OutputFile file) {
  file.check();
  if (file.is_stream_) return file;
  const Path folder = file.target_.parent_path();
  if (is_taken(folder) || !planned_directories_.contains(folder))
    AtomicFile::require_writable(file.target_);
  if (planned_directories_.contains(file.target_))
    throw InputError("{}: will be a directory, not a file", file.path_.string());
  reserve(file.path_, file.target_);
  return file;
}

void OutputGuard::claim_run(const Path& directory, bool overwrite) {
  plan_directory(directory);
  const RunFiles files{real_directory(directory)};
  const std::vector<Path> parts = files.all();
  const auto as_given = [&](const Path& part) { return (directory / part.filename()).string(); };
  for (const Path& part : parts) {
    if (is_among(*inputs_, part))
      throw InputError("{}: is the input, and would be replaced; choose another --out",
                       as_given(part));
    if (type_of(part) == std::filesystem::file_type::directory)
      throw InputError("{}: is a directory, where a run needs a file; choose another --out",
                       as_given(part));
    reserve(as_given(part), part);
  }
  const auto taken = std::ranges::find_if(parts, is_taken);
  if (overwrite || taken == parts.end()) return;
  constexpr std::string_view advice = "choose another --out, or add --overwrite";
  if (holds_a_run(files))
    throw InputError("{}: holds an earlier run{}; {}", directory.string(),
                     is_taken(files.spec()) ? "" : ", whose run.bin is missing", advice);
  throw InputError("{}: exists, and a run would replace it; {}", as_given(*taken), advice);
}

void OutputGuard::plan_directory(const Path& directory) {
  Path folder = real_directory(directory);
  for (; !is_taken(folder); folder = folder.parent_path()) {
    planned_directories_.insert(folder);
  }
  if (type_of(folder) != std::filesystem::file_type::directory)
    throw InputError("{}: cannot make the directory: {} is not a directory", directory.string(),
                     folder.string());
}

void OutputGuard::reserve(const Path& path, const Path& target) {
  if (!reserved_.insert(target).second)
    throw InputError("{}: two outputs would go there; choose another name for one", path.string());
}

std::vector<Path> files_of_runs(const Path& directory) {
  std::vector<Path> files;
  const auto add = [&](const RunFiles& run) {
    std::ranges::copy(run.all(), std::back_inserter(files));
  };
  if (holds_a_run({directory})) add({directory});
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory, ignored)) {
    if (is_seed_directory(entry.path())) add({entry.path()});
  }
  return files;
}

}  // namespace throng::proto

// The only way to write to a path that a user chose. docs/commands.md gives the rules.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace throng::proto {

/// One kind of file that a command writes.
struct OutputKind {
  /// Completes "is not ... that Throng wrote", such as "a CSV export".
  std::string_view name;
  /// A regular expression that the start of such a file matches, as any release wrote it, and that
  /// of another program's file does not. Empty if the file could not be made a second time.
  std::string_view signature{};
  /// Text that must also be in the first 64 KiB, where the start does not settle it.
  std::string_view phrase{};
  /// The name that such a file has in a run directory, if it belongs there.
  std::string_view name_in_a_run{};
  /// Only the file's owner may read it.
  bool is_secret = false;
  /// False for a file that is rewritten too often to wait for the disk.
  bool is_durable = true;
};

/// The permission to write one file, which only an `OutputGuard` gives. Each use checks the path
/// again, because a file may have appeared there since.
class OutputFile {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// As the user gave it.
  const Path& path() const { return path_; }

  /// An earlier file stays whole until the new one is. Pipes and devices are written to directly.
  void write(std::string_view bytes) const;
  /// The same, for contents that `produce` passes to its argument piece by piece.
  void write_in_pieces(const std::function<void(const Sink&)>& produce) const;
  /// Removes the earlier file, if there is one.
  void remove() const;

 private:
  friend class OutputGuard;
  using Inputs = std::shared_ptr<const std::vector<Path>>;

  OutputFile(Path path, Path target, const OutputKind& kind, bool overwrite, Inputs inputs);

  /// Throws InputError unless what is at the path now may be replaced.
  void check() const;

  Path path_;
  /// The absolute path that is written to, with no links among its folders.
  Path target_;
  bool is_stream_ = false;
  OutputKind kind_;
  bool overwrite_;
  Inputs inputs_;
};

/// Decides where one command may write. Claim every output before the long work starts: a claim
/// changes nothing on disk, and throws InputError if it is refused.
///
/// An input is never written to, by whatever name. Without `overwrite`, neither is a part of a run,
/// nor any other file, unless it is empty or is Throng's own earlier output of the same kind.
class OutputGuard {
 public:
  explicit OutputGuard(std::vector<Path> inputs = {});

  /// For a path that the user gave. A link is followed, and may lead to a pipe or a device.
  [[nodiscard]] OutputFile claim(const Path& path, const OutputKind& kind, bool overwrite);
  /// For a name that Throng chose. A link of that name is never followed, because the directory may
  /// have come from somebody else.
  [[nodiscard]] OutputFile claim_in(const Path& directory, const Path& name, const OutputKind& kind,
                                    bool overwrite);

  /// Claims all the files of a run in `directory`, which the caller may then replace or remove.
  /// Without `overwrite`, none of them may exist.
  void claim_run(const Path& directory, bool overwrite);

  /// Says that the command will make this directory, so files in it can be claimed already.
  void plan_directory(const Path& directory);

 private:
  OutputFile claim_file(OutputFile file);
  /// Refuses a second output to the same file.
  void reserve(const Path& path, const Path& target);

  OutputFile::Inputs inputs_;
  std::set<Path> reserved_;
  std::set<Path> planned_directories_;
};

/// Returns the files of a run, or those of all the runs in a folder of seeds.
std::vector<Path> files_of_runs(const Path& directory);

}  // namespace throng::proto

#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/files.h"
#include "viewer/core/lookup.h"

namespace throng::studio {

using viewer::find_by;
using viewer::find_in;

/// The text files of a folder, with unsaved edits and an undo history. Paths are relative to the
/// folder. Other programs may change the files, and their changes are never overwritten.
class ProjectFolder {
 public:
  /// File contents by path. nullopt means that the file does not exist.
  using Texts = std::map<std::string, std::optional<std::string>>;

  static constexpr std::size_t max_entries = 20'000;
  static constexpr std::uint64_t max_file_size = 8 << 20;

  /// Throws InputError if `root` is not a folder, or holds more than `max_entries` files.
  explicit ProjectFolder(const Path& root);

  const Path& root() const { return root_; }
  std::vector<std::string> paths() const;
  /// Returns UTF-8 with `\n` line endings, whatever is on disk, or null if there is no such file.
  const std::string* text_of(const std::string& path) const;
  /// The paths of the files that the studio does not edit, such as meshes and maps.
  const std::set<std::string>& assets() const { return assets_; }
  /// Increases with every change, whether it was made here or outside.
  std::uint64_t version() const { return version_; }

  /// Records an undo step. Successive changes with the same label merge, until `end_step`.
  void change(const std::string& label, const Texts& texts);
  void end_step() { is_step_open_ = false; }
  /// Adds follow-up changes to the last undo step.
  void amend(const Texts& texts);
  /// These return the step's label, or an empty string if there is no step.
  std::string next_undo() const { return undo_stack_.empty() ? "" : undo_stack_.back().label; }
  std::string next_redo() const { return redo_stack_.empty() ? "" : redo_stack_.back().label; }
  void undo() { move_step(undo_stack_, redo_stack_); }
  void redo() { move_step(redo_stack_, undo_stack_); }

  bool is_saved() const {
    return std::ranges::all_of(files_, [](const auto& any) { return any.second.is_saved; });
  }
  /// Writes each changed file atomically. The next call retries the files that failed.
  void save();
  /// Reads the files that other programs have changed.
  void reload();
  /// Returns and clears the pending messages for the user.
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  struct TextFile {
    std::optional<std::string> text;
    /// The bytes that were last read or written.
    std::optional<std::string> on_disk;
    std::pair<std::filesystem::file_time_type, std::uint64_t> stamp;
    bool is_saved = true;
    /// The file exists, but cannot be read as editable text.
    bool is_unreadable = false;
  };
  struct Step {
    std::string label;
    Texts before, after;
  };

  std::set<std::string> scan();
  void apply(const Texts& texts, Step& step);
  void move_step(std::vector<Step>& from, std::vector<Step>& to);
  /// Returns whether the file on disk differed from `file.on_disk`.
  bool read_from_disk(const std::string& path, TextFile& file);
  void write(const std::string& path, TextFile& file);

  Path root_;
  std::map<std::string, TextFile> files_;
  std::set<std::string> assets_;
  std::vector<Step> undo_stack_, redo_stack_;
  bool is_step_open_ = false;
  std::uint64_t version_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace throng::studio

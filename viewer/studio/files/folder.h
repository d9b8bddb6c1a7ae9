#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/files.h"

namespace throng::studio {

/// The text files of a folder, as they are being edited, with the history of that. Paths are
/// relative to it. Somebody else may change the files meanwhile, and theirs is never written over.
class Folder {
 public:
  /// By path. Nothing stands for a file that is not there.
  using Texts = std::map<std::string, std::optional<std::string>>;

  static constexpr std::size_t most_entries = 20'000;
  static constexpr std::uint64_t largest_file = 8 << 20;

  /// Throws InputError if it is no folder, or has too much in it.
  explicit Folder(const Path& root);

  const Path& root() const { return root_; }
  std::vector<std::string> paths() const;
  /// In UTF-8 and with `\n`, however it was saved. Null if there is no such file.
  const std::string* text_of(const std::string& path) const;
  /// The files that are not text, such as meshes and maps.
  const std::set<std::string>& assets() const { return assets_; }
  /// Counts changes of any kind.
  std::uint64_t version() const { return version_; }

  /// One step of the history. Those with one label make one, until `end_step`.
  void change(const std::string& label, const Texts& texts);
  void end_step() { is_step_open_ = false; }
  /// Adds what has to follow from the last step to that step.
  void amend(const Texts& texts);
  /// Empty if there is nothing to take back, or to do again.
  std::string next_undo() const { return done_.empty() ? "" : done_.back().label; }
  std::string next_redo() const { return undone_.empty() ? "" : undone_.back().label; }
  void undo() { go_back(done_, undone_); }
  void redo() { go_back(undone_, done_); }

  bool is_saved() const;
  /// Each file whole or not at all. What cannot be written is tried again by the next call.
  void save();
  /// Takes in what others have changed.
  void look_outside();
  /// What the user should be told.
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  struct TextFile {
    std::optional<std::string> text;
    /// The bytes that were last read or written.
    std::optional<std::string> on_disk;
    std::pair<std::filesystem::file_time_type, std::uint64_t> stamp;
    bool is_saved = true;
    /// It is on the disk, but is no text that can be edited.
    bool is_unreadable = false;
  };
  struct Step {
    std::string label;
    Texts before, after;
  };

  std::set<std::string> survey();
  void put(const Texts& texts, Step& step);
  void go_back(std::vector<Step>& from, std::vector<Step>& to);
  /// Returns whether the disk had something else than was thought.
  bool take_from_disk(const std::string& path, TextFile& file);
  void write(const std::string& path, TextFile& file);

  Path root_;
  std::map<std::string, TextFile> files_;
  std::set<std::string> assets_;
  std::vector<Step> done_, undone_;
  bool is_step_open_ = false;
  std::uint64_t version_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace throng::studio
